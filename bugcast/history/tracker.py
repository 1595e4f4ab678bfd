"""The keys of bugs, from a tracker's CSV export."""

import csv
import io
import re
import unicodedata
from pathlib import Path

from bugcast.errors import InputError
from bugcast.settings import read_text

_KEY_COLUMNS = ("issuekey", "key", "bugid", "iid", "number", "issue", "issueid", "id")
_TYPE_COLUMNS = ("issuetype", "type", "workitemtype", "worktype", "tracker")
_BUG_TYPE = re.compile(r"bug|defect", re.IGNORECASE)
_KEY = re.compile(r"([A-Z][A-Z0-9_]+-\d+)|#?(\d+)(?:[.,]0+)?")
_MENTION = re.compile(r"(?:#|\bGH-|/ISSUES/|\bID=|\b(?:BUG|BZ|ISSUE)[ :]*)(\d+)\b|(?<![A-Z0-9])([A-Z][A-Z0-9_]+-\d+)")


def mentioned_keys(message: str) -> set[str]:
    return {number or key for number, key in _MENTION.findall(message.upper())}


def read_bug_keys(path: Path) -> frozenset[str]:
    """Keys (`PROJ-12`) and numbers (`12`). Where there is a column for the type, only those of bugs."""
    text = unicodedata.normalize("NFKC", read_text(path))
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    tables = [list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in ",;\t|"]
    for rows in tables:
        for at, row in enumerate(rows[:20]):
            header = [re.sub(r"[\W_]", "", cell.lower()) for cell in row]
            if (key := _column(header, _KEY_COLUMNS)) is not None:
                return _keys(path, rows, at + 1, key, _column(header, _TYPE_COLUMNS))
    filled = [cells for row in tables[0] if (cells := [cell for cell in row if cell.strip()])]
    if filled and all(len(cells) == 1 and _KEY.fullmatch(cells[0].strip().upper()) for cells in filled):
        return _keys(path, filled, 0, 0, None)
    raise InputError(f"{path}: found no column named 'Issue key', 'Key', 'Number' or 'ID', and no plain list of keys")


def _column(header: list[str], names: tuple[str, ...]) -> int | None:
    return next((header.index(name) for name in names if name in header), None)


def _keys(path: Path, rows: list[list[str]], first: int, key_column: int, type_column: int | None) -> frozenset[str]:
    keys = set()
    for number, row in enumerate(rows[first:], first + 1):
        cells = dict(enumerate(cell.strip() for cell in row))
        key = cells.get(key_column, "")
        if not key or (type_column is not None and not _BUG_TYPE.search(cells.get(type_column, ""))):
            continue
        if not (found := _KEY.fullmatch(key.upper())):
            raise InputError(f"{path}: row {number}: {key[:40]!r} is not a key such as PROJ-12 or 12")
        keys.add(found[1] or str(int(found[2])))
    if not keys:
        raise InputError(f"{path}: no row " + ("has a key" if type_column is None else "has the type Bug or Defect"))
    return frozenset(keys)
