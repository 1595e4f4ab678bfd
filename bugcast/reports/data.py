"""JSON and CSV."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from bugcast.reports.gaps import Gaps

SCHEMA = 1

_TEXT = (str, list)
_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_json(items: Iterable[Mapping[str, Any]], gaps: Gaps, **more: Any) -> None:
    """One item on each line: valid JSON that `grep` and `diff` can also read."""
    listed = ",".join(f"\n  {json.dumps(item)}" for item in items)
    rest = "".join(f",\n {json.dumps(key)}: {json.dumps(value)}" for key, value in (gaps.as_json() | more).items())
    sys.stdout.write(f'{{"schema": {SCHEMA},\n "items": [{listed}]{rest}}}\n')


def write_csv(columns: Sequence[str], rows: Iterable[Iterable[Any]], gaps: Gaps) -> None:
    """Each row begins with a path. A skipped file gets a row with only that and a note."""
    note_on = cache(gaps.note_on)
    write_rows([[*columns, "note"]])
    write_rows([path, *rest, note_on(path)] for path, *rest in rows)
    write_rows([path, *[""] * (len(columns) - 1), f"skipped: {why}"] for path, why in gaps.skipped.items())


def write_rows(rows: Iterable[Iterable[Any]]) -> None:
    csv.writer(sys.stdout).writerows([_cell(cell) if isinstance(cell, _TEXT) else cell for cell in row] for row in rows)


def _cell(value: str | list[str]) -> str:
    text = "; ".join(value) if isinstance(value, list) else value
    # A spreadsheet would run it.
    return "'" + text if text.lstrip(" ").startswith(_FORMULA) else text
