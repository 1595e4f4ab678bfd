"""Writing JSON and CSV."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bugcast.results.report import Report, parsed_in_part

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_json(report: Mapping[str, Any]) -> None:
    """Put each of the report's `items` on a line of its own, so that `grep` and `diff` can read the JSON too."""
    fields = []
    for key, value in report.items():
        if key == "items":
            fields.append('"items": [' + ",".join(f"\n  {json.dumps(item)}" for item in value) + "]")
        else:
            fields.append(f"{json.dumps(key)}: {json.dumps(value)}")
    sys.stdout.write("{" + ",\n ".join(fields) + "}\n")


def write_csv(columns: Sequence[str], rows: Iterable[Iterable[Any]], report: Report) -> None:
    """Each row must begin with a path. A skipped file gets a row with only that and a note."""

    def note_on(path: str) -> str:
        notes = [parsed_in_part(report.error_lines[path])] if path in report.error_lines else []
        if report.no_history:
            notes.append(f"no history: {report.no_history}")
        return "; ".join(notes + report.cautions)

    write_rows([[*columns, "note"]])
    write_rows([path, *rest, note_on(path)] for path, *rest in rows)
    empty_cells = [""] * (len(columns) - 1)
    write_rows([file.path, *empty_cells, f"skipped: {file.reason}"] for file in report.skipped)


def write_rows(rows: Iterable[Iterable[Any]]) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerows([_as_text(cell) if isinstance(cell, (str, list)) else cell for cell in row] for row in rows)


def _as_text(cell: str | list[str]) -> str:
    """A spreadsheet would run a cell that begins like a formula, unless a quote comes first."""
    text = "; ".join(cell) if isinstance(cell, list) else cell
    return "'" + text if text.lstrip(" ").startswith(_FORMULA_STARTS) else text
