"""The keys of bugs, from a tracker's CSV export."""

import re
from pathlib import Path

from bugcast.support.errors import BugcastError
from bugcast.support.tabular import read_sheet

_KEY_COLUMNS = ("issuekey", "key", "bugid", "iid", "number", "issue", "issueid", "id")
_TYPE_COLUMNS = ("issuetype", "type", "workitemtype", "worktype", "tracker")
_BUG_TYPE = re.compile(r"bug|defect", re.IGNORECASE)
_KEY = re.compile(r"([A-Z][A-Z0-9_]+-\d+)|#?(\d+)(?:[.,]0+)?")
_MENTION = re.compile(r"(?:#|\bGH-|/ISSUES/|\bID=|\b(?:BUG|BZ|ISSUE)[ :]*)(\d+)\b|(?<![A-Z0-9])([A-Z][A-Z0-9_]+-\d+)")


def mentioned_keys(message: str) -> set[str]:
    return {number or key for number, key in _MENTION.findall(message.upper())}


def read_bug_keys(path: Path) -> frozenset[str]:
    """Keys (`PROJ-12`) and numbers (`12`). Where there is a column for the type, only those of bugs."""
    sheet = read_sheet(path, lambda names: not set(names).isdisjoint(_KEY_COLUMNS))
    key_column, type_column, rows = sheet.column(_KEY_COLUMNS), sheet.column(_TYPE_COLUMNS), sheet.rows
    if key_column is None and not (
        rows and all(sum(map(bool, cells)) == 1 and _KEY.fullmatch("".join(cells).upper()) for _, cells in rows)
    ):
        raise BugcastError(
            f"{path}: found no column named 'Issue key', 'Key', 'Number' or 'ID', and no plain list of keys"
        )
    keys = set()
    for line, row in rows:
        cells = dict(enumerate(row))
        key = "".join(row) if key_column is None else cells.get(key_column, "")
        if not key or (type_column is not None and not _BUG_TYPE.search(cells.get(type_column, ""))):
            continue
        if not (found := _KEY.fullmatch(key.upper())):
            raise BugcastError(f"{path}: line {line}: {key[:40]!r} is not a key such as PROJ-12 or 12")
        keys.add(found[1] or str(int(found[2])))
    if not keys:
        raise BugcastError(f"{path}: no row " + ("has a key" if type_column is None else "has the type Bug or Defect"))
    return frozenset(keys)
