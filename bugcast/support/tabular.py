"""CSV files as people save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bugcast.support.errors import BugcastError
from bugcast.support.text import read_text

_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Sheet:
    header: list[str]  # as written; empty if none was found
    rows: list[tuple[int, list[str]]]  # line number and cells, of the rows that are not blank

    @property
    def names(self) -> list[str]:
        return list(map(plain_name, self.header))

    def column(self, names: Sequence[str]) -> int | None:
        """The column with the first of these plain names that the header has."""
        found = self.names
        return next((found.index(name) for name in names if name in found), None)


def plain_name(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())


def read_sheet(path: Path, is_header: Callable[[list[str]], bool]) -> Sheet:
    """The delimiter is the one with which an early row passes `is_header`, which is given plain names."""
    text = unicodedata.normalize("NFKC", read_text(path))
    csv.field_size_limit(max(len(text), csv.field_size_limit()))

    def rows(delimiter: str) -> list[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            return [(reader.line_num, cells) for row in reader if any(cells := [cell.strip() for cell in row])]
        except csv.Error as error:
            raise BugcastError(f"{path}: line {reader.line_num}: {error}") from None

    for found in map(rows, _DELIMITERS):
        for at, (_, cells) in enumerate(found[:_MOST_TITLE_ROWS]):
            if is_header(list(map(plain_name, cells))):
                return Sheet(cells, [row for row in found[at + 1 :] if row[1] != cells])
    return Sheet([], rows(_DELIMITERS[0]))
