"""The keys of bugs, from a tracker's CSV export."""

import re
from pathlib import Path

from bugcast.support.errors import BugcastError
from bugcast.support.tabular import Record, read_sheet

# These are plain names. Where an export has several of them, the first in the list is used.
_KEY_COLUMNS = ("issuekey", "key", "bugid", "iid", "number", "issue", "issueid", "id")
_TYPE_COLUMNS = ("issuetype", "type", "workitemtype", "worktype", "tracker")

_BUG_TYPE = re.compile(r"bug|defect", re.IGNORECASE)
# A spreadsheet may save the number 12 as 12.0 or 12,00.
_KEY = re.compile(r"(?P<key>[A-Z][A-Z0-9_]+-\d+)|#?(?P<number>\d+)(?:[.,]0+)?")
_MENTION = re.compile(
    r"(?:#|\bGH-|/ISSUES/|\bID=|\b(?:BUG|BZ|ISSUE)[ :]*)(?P<number>\d+)\b|(?<![A-Z0-9])(?P<key>[A-Z][A-Z0-9_]+-\d+)"
)


def mentioned_keys(message: str) -> set[str]:
    """Return the keys (`PROJ-12`) and issue numbers (`12`) that a commit message mentions."""
    return {mention["number"] or mention["key"] for mention in _MENTION.finditer(message.upper())}


def read_bug_keys(path: Path) -> frozenset[str]:
    """Read the keys (`PROJ-12`) and numbers (`12`) in an export. If it has a column for the type, read only bugs."""
    sheet = read_sheet(path, is_header=lambda names: any(name in _KEY_COLUMNS for name in names))
    key_column = sheet.column(_KEY_COLUMNS)
    type_column = sheet.column(_TYPE_COLUMNS)
    if key_column is None and not _is_list_of_keys(sheet.rows):
        raise BugcastError(
            f"{path}: found no column named 'Issue key', 'Key', 'Number' or 'ID', and no plain list of keys"
        )
    keys = set()
    for record in sheet.rows:
        if type_column is not None and not _BUG_TYPE.search(record.cell(type_column)):
            continue
        text = "".join(record.cells) if key_column is None else record.cell(key_column)
        if not text:
            continue
        match = _KEY.fullmatch(text.upper())
        if not match:
            raise BugcastError(f"{path}: line {record.line}: {text[:40]!r} is not a key such as PROJ-12 or 12")
        keys.add(match["key"] or str(int(match["number"])))
    if not keys:
        wanted = "a key" if type_column is None else "the type Bug or Defect"
        raise BugcastError(f"{path}: no row has {wanted}")
    return frozenset(keys)


def _is_list_of_keys(records: list[Record]) -> bool:
    """Tell whether there are records, and each holds one key and nothing else."""
    for record in records:
        filled_cells = [cell for cell in record.cells if cell]
        if len(filled_cells) != 1 or not _KEY.fullmatch(filled_cells[0].upper()):
            return False
    return bool(records)
