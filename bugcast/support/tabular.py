"""CSV files as people save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bugcast.support.errors import BugcastError
from bugcast.support.text import read_text

_DELIMITERS = ",;\t|"
_MOST_TITLE_RECORDS = 20


class Record(NamedTuple):
    """One record of a CSV file, with the number of the line on which it ends."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """Return the cell in this column, or "" if the record ends before it."""
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    """A CSV file's header and the records under it."""

    header: list[str]  # This is empty if no header was found.
    rows: list[Record]  # Blank records and repeats of the header are left out.

    @property
    def names(self) -> list[str]:
        """Return the plain name of each column."""
        return [plain_name(cell) for cell in self.header]

    def column(self, wanted_names: Sequence[str]) -> int | None:
        """Return the column with the first of these plain names that the header has."""
        names = self.names
        for name in wanted_names:
            if name in names:
                return names.index(name)
        return None


def plain_name(cell: str) -> str:
    """Keep only the letters and digits of a column's name, in lower case."""
    return re.sub(r"[\W_]", "", cell.lower())


def read_sheet(path: Path, is_header: Callable[[list[str]], bool]) -> Sheet:
    """Read a CSV file with the first delimiter that gives it a header near the top.

    `is_header` is given the plain names of a record's cells.
    """
    text = unicodedata.normalize("NFKC", read_text(path))
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    for delimiter in _DELIMITERS:
        records = _read_records(path, text, delimiter)
        for index, candidate in enumerate(records[:_MOST_TITLE_RECORDS]):
            if is_header([plain_name(cell) for cell in candidate.cells]):
                header = candidate.cells
                return Sheet(header, [record for record in records[index + 1 :] if record.cells != header])
    return Sheet([], _read_records(path, text, ","))


def _read_records(path: Path, text: str, delimiter: str) -> list[Record]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    records = []
    try:
        for raw_cells in reader:
            cells = [cell.strip() for cell in raw_cells]
            if any(cells):
                records.append(Record(reader.line_num, cells))
    except csv.Error as error:
        raise BugcastError(f"{path}: line {reader.line_num}: {error}") from None
    return records
