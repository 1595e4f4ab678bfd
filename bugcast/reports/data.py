"""JSON and CSV."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bugcast.reports.gaps import Gaps

SCHEMA = 1

_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_json(items: Iterable[Mapping[str, Any]], gaps: Gaps, **more: Any) -> None:
    """One item on each line: valid JSON that `grep` and `diff` can also read."""
    listed = ",".join(f"\n  {json.dumps(item)}" for item in items)
    rest = "".join(f",\n {json.dumps(key)}: {json.dumps(value)}" for key, value in (gaps.as_json() | more).items())
    sys.stdout.write(f'{{"schema": {SCHEMA},\n "items": [{listed}]{rest}}}\n')


def write_csv(columns: Sequence[str], items: Iterable[Mapping[str, Any]], gaps: Gaps) -> None:
    """A skipped file gets a row with only its path and a note."""
    write_rows([[*columns, "note"]])
    write_rows([*(item[name] for name in columns), gaps.note_on(item["path"])] for item in items)
    write_rows([path, *[""] * (len(columns) - 1), f"skipped: {why}"] for path, why in gaps.skipped.items())


def write_rows(rows: Iterable[Iterable[Any]]) -> None:
    csv.writer(sys.stdout).writerows(map(_cell, row) for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        value = "; ".join(value)
    # A spreadsheet would run it.
    return "'" + value if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA) else value
