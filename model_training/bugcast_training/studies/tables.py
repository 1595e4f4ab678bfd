"""Read a table of metrics and a label: PROMISE's, BugHunter's, ELFF's, or anyone's."""

import math
import re
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from bugcast.support.errors import BugcastError
from bugcast.support.tabular import Sheet, plain_name, read_sheet
from bugcast_training.studies.samples import Array, Samples

# A column is known by its plain name. Where a table has several of one kind, the earliest listed here is used.
_LABEL_COLUMNS = (
    "numberofbugs",
    "bug",
    "bugs",
    "bugcount",
    "defective",
    "defects",
    "defect",
    "buggy",
    "faulty",
    "label",
)
_NAME_COLUMNS = ("longname", "method", "name", "class", "classname", "file", "path")
_TIME_COLUMNS = ("time", "timestamp", "date")
_SIZE_COLUMNS = ("loc", "lloc", "nloc", "sloc")
_INDEX_COLUMNS = ("", "unnamed0", "id", "index", "row", "no")
_PLACE_COLUMNS = (
    "hash",
    "commit",
    "parent",
    "version",
    "release",
    "project",
    "package",
    "name1",
    "startline",
    "endline",
)
# These say which row it is, not what the code is like. A model could learn the answer from them.
_NOT_METRICS = {*_LABEL_COLUMNS, *_NAME_COLUMNS, *_TIME_COLUMNS, *_INDEX_COLUMNS, *_PLACE_COLUMNS}

_FAULTY_WORDS = ("true", "yes", "y", "t", "buggy", "faulty", "defective")
_CLEAN_WORDS = ("false", "no", "n", "f", "clean")
_SUMMARY_WORDS = ("total", "totals", "sum", "average")

_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class _TableError(Exception):
    """The table cannot be used. `read_table` puts the file's path before the message."""


def read_table(path: Path, label: str | None = None) -> Samples:
    """Read a CSV file. `label` names the label's column, if that has none of the usual names."""
    label_names = (plain_name(label),) if label else _LABEL_COLUMNS

    def is_header(names: list[str]) -> bool:
        return len(names) > 1 and any(name in label_names for name in names)

    sheet = read_sheet(path, is_header)
    label_column = sheet.column(label_names)
    if label_column is None:
        wanted = repr(label) if label else "'Number of Bugs', 'bug', 'defective' or 'label' (--label names another)"
        raise BugcastError(f"{path}: found no column {wanted}")
    try:
        return _samples(path.stem, sheet, label_column)
    except _TableError as error:
        raise BugcastError(f"{path}: {error}") from None


def _samples(name: str, sheet: Sheet, label_column: int) -> Samples:
    _check_rows(sheet)
    metric_columns = _metric_columns(sheet, label_column)
    _check_decimal_marks(sheet, metric_columns)
    metrics = np.array(
        [
            [_number(cells[column], line, sheet.header[column]) for column in metric_columns]
            for line, cells in sheet.rows
        ]
    )
    is_faulty = np.array([_label(cells[label_column], line, sheet.header[label_column]) for line, cells in sheet.rows])
    metric_names = [plain_name(sheet.header[column]) for column in metric_columns]
    size_names = [size_name for size_name in _SIZE_COLUMNS if size_name in metric_names]
    loc = metrics[:, metric_names.index(size_names[0])] if size_names else None
    return Samples(name, metric_names, metrics, is_faulty, loc, _identifiers(sheet))


def _width(sheet: Sheet) -> int:
    """Count the columns, without the empty ones that a spreadsheet may leave at the end."""
    return max(column for column, heading in enumerate(sheet.header) if heading) + 1


def _check_rows(sheet: Sheet) -> None:
    if not sheet.rows:
        raise _TableError("there are no rows under the header")
    width = _width(sheet)
    for line, cells in sheet.rows:
        if len(cells) < width or any(cells[width:]):
            raise _TableError(f"line {line} has {len(cells)} cells, and the header has {width}")
    last_line, last_cells = sheet.rows[-1]
    first_filled_cell = next(cell for cell in last_cells if cell)
    if plain_name(first_filled_cell) in _SUMMARY_WORDS:
        raise _TableError(f"line {last_line} sums up the others: remove it")


def _metric_columns(sheet: Sheet, label_column: int) -> list[int]:
    """Choose the columns that hold a number in any row, other than the label and those that identify a row."""
    columns = []
    for column, name in enumerate(sheet.names[: _width(sheet)]):
        if column == label_column or name in _NOT_METRICS:
            continue
        if any(_NUMBER.fullmatch(cells[column]) for _, cells in sheet.rows):
            columns.append(column)
    if not columns:
        raise _TableError("found no column of numbers besides the label")
    return columns


def _check_decimal_marks(sheet: Sheet, columns: list[int]) -> None:
    """Take a comma for a decimal mark only if no number has a point, and some number could not be in thousands."""
    with_commas = [(line, cells[column]) for line, cells in sheet.rows for column in columns if "," in cells[column]]
    if not with_commas:
        return
    has_points = any("." in cells[column] for _, cells in sheet.rows for column in columns)
    could_be_thousands = all(_THOUSANDS.fullmatch(cell) for _, cell in with_commas)
    if has_points or could_be_thousands:
        line, cell = with_commas[0]
        raise _TableError(
            f"line {line}: the comma in {cell[:40]!r} may mark decimals or thousands;"
            " save the numbers with one kind of decimal mark and no thousands separator"
        )


def _identifiers(sheet: Sheet) -> dict[str, Array]:
    identifiers = {}
    name_column = _name_column(sheet)
    if name_column is not None:
        identifiers["name"] = np.array([cells[name_column] for _, cells in sheet.rows])
    hash_column = sheet.column(["hash"])
    if hash_column is not None:
        identifiers["hash"] = np.array([cells[hash_column] for _, cells in sheet.rows])
    time_column = sheet.column(_TIME_COLUMNS)
    if time_column is not None:
        identifiers["time"] = np.array([_timestamp(cells[time_column], line) for line, cells in sheet.rows])
    return identifiers


def _name_column(sheet: Sheet) -> int | None:
    """Find the column that names each row, and take the last if its heading is repeated.

    PROMISE has `name` twice, for the project and then for the class. pandas saves the second as `name.1`.
    """
    first_column = sheet.column(_NAME_COLUMNS)
    if first_column is None:
        return None
    names = sheet.names
    heading = names[first_column]
    return max(column for column, name in enumerate(names) if name in (heading, f"{heading}1"))


def _timestamp(cell: str, line: int) -> float:
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        if cell.isdecimal():
            return float(cell)
        raise _TableError(f"line {line}: {cell[:40]!r} is not a time such as 2024-03-31 or 1711843200") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _label(cell: str, line: int, heading: str) -> bool:
    """Say whether a row is faulty. Its label is a word, or a count of bugs."""
    word = cell.lower()
    if word in _FAULTY_WORDS:
        return True
    if word in _CLEAN_WORDS:
        return False
    return _number(cell, line, heading) > 0


def _number(cell: str, line: int, heading: str) -> float:
    if _NUMBER.fullmatch(cell):
        value = float(cell.replace(",", "."))
        if math.isfinite(value):
            return value
    raise _TableError(f"line {line}, column {heading!r}: expected a number, found {cell[:40]!r}")
