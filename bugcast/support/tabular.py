"""CSV files as people save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bugcast.support.errors import BugcastError
from bugcast.support.text import read_text

_DELIMITERS = ",;\t|\N{FULLWIDTH COMMA}\N{FULLWIDTH SEMICOLON}"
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
    """Read a CSV file with the delimiter that gives it a header nearest to the top.

    `is_header` is given the plain names of a record's cells.
    """
    text = read_text(path)
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    headers = {}
    for delimiter in _DELIMITERS:
        for record in islice(_read_records(path, text, delimiter), _MOST_TITLE_RECORDS):
            if is_header([plain_name(cell) for cell in record.cells]):
                headers[delimiter] = record
                break
    if not headers:
        return Sheet([], list(_read_records(path, text, ",")))
    # Under a wrong delimiter, a piece of some later cell can pass for the name of a column.
    delimiter = min(headers, key=lambda candidate: headers[candidate].line)
    header = headers[delimiter]
    records = _read_records(path, text, delimiter)
    return Sheet(header.cells, [row for row in records if row.line > header.line and row.cells != header.cells])


def _read_records(path: Path, text: str, delimiter: str) -> Iterator[Record]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for raw_cells in reader:
            # Normalise only after splitting, or a full-width comma or quote in a cell would become CSV syntax.
            cells = [unicodedata.normalize("NFKC", cell).strip() for cell in raw_cells]
            if any(cells):
                yield Record(reader.line_num, cells)
    except csv.Error as error:
        raise BugcastError(f"{path}: line {reader.line_num}: {error}") from None
