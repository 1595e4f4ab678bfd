"""Reading a table of metrics and a label: PROMISE's, BugHunter's, ELFF's, or anyone's."""

import math
import re
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from bugcast.support.errors import BugcastError
from bugcast.support.tabular import Sheet, plain_name, read_sheet
from bugcast_training.studies.samples import Array, Samples

_LABELS = ("numberofbugs", "bug", "bugs", "bugcount", "defective", "defects", "defect", "buggy", "faulty", "label")
_NAMES = ("longname", "method", "name", "class", "classname", "file", "path")
_ORDER = ("time", "timestamp", "date")
_SIZES = ("loc", "lloc", "nloc", "sloc")
# These say which row it is, not what the code is like. A model could learn the answer from them.
_NOT_METRICS = {*_LABELS, *_NAMES, *_ORDER, "", "unnamed0", "id", "index", "row", "no", "hash", "commit", "parent"}
_NOT_METRICS |= {"version", "release", "project", "package", "name1", "startline", "endline"}
_WORDS = dict.fromkeys(("true", "yes", "y", "t", "buggy", "faulty", "defective"), True)
_WORDS |= dict.fromkeys(("false", "no", "n", "f", "clean"), False)
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def read_table(path: Path, label: str | None = None) -> Samples:
    labels = (plain_name(label),) if label else _LABELS
    sheet = read_sheet(path, lambda names: len(names) > 1 and any(name in labels for name in names))
    if (label_column := sheet.column(labels)) is None:
        wanted = repr(label) if label else "'Number of Bugs', 'bug', 'defective' or 'label' (--label names another)"
        raise BugcastError(f"{path}: found no column {wanted}")
    if not sheet.rows:
        raise BugcastError(f"{path}: there are no rows under the header")
    width = max(at for at, cell in enumerate(sheet.header) if cell) + 1
    for line, cells in sheet.rows:
        if len(cells) < width or any(cells[width:]):
            raise BugcastError(f"{path}: line {line} has {len(cells)} cells, and the header has {width}")
    line, cells = sheet.rows[-1]
    if plain_name(next(filter(None, cells))) in ("total", "totals", "sum", "average"):
        raise BugcastError(f"{path}: line {line} sums up the others: remove it")
    names = sheet.names[:width]
    chosen = [
        at
        for at, name in enumerate(names)
        if at != label_column
        and name not in _NOT_METRICS
        and any(_NUMBER.fullmatch(cells[at]) for _, cells in sheet.rows)
    ]
    if not chosen:
        raise BugcastError(f"{path}: found no column of numbers besides the label")
    _check_separators(path, sheet, chosen)
    metrics = np.array([[_number(path, sheet, line, cells, at) for at in chosen] for line, cells in sheet.rows])
    faulty = np.array(
        [
            _WORDS[word]
            if (word := cells[label_column].lower()) in _WORDS
            else _number(path, sheet, line, cells, label_column) > 0
            for line, cells in sheet.rows
        ]
    )
    columns = [names[at] for at in chosen]
    size = next((metrics[:, columns.index(name)] for name in _SIZES if name in columns), None)
    return Samples(path.stem, columns, metrics, faulty, size, _texts(path, sheet))


def _texts(path: Path, sheet: Sheet) -> dict[str, Array]:
    def cells_of(column: int) -> Array:
        return np.array([cells[column] for _, cells in sheet.rows])

    texts = {}
    if name := next((name for name in _NAMES if name in sheet.names), None):
        # PROMISE has `name` twice, for the project and for the class; pandas saves the second as `name.1`.
        texts["name"] = cells_of(max(at for at, each in enumerate(sheet.names) if each in (name, name + "1")))
    if (column := sheet.column(["hash"])) is not None:
        texts["hash"] = cells_of(column)
    if (column := sheet.column(_ORDER)) is not None:
        texts["time"] = np.array([_moment(path, line, cells[column]) for line, cells in sheet.rows])
    return texts


def _moment(path: Path, line: int, cell: str) -> float:
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        if cell.isdecimal():
            return float(cell)
        raise BugcastError(
            f"{path}: line {line}: {cell[:40]!r} is not a time such as 2024-03-31 or 1711843200"
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _number(path: Path, sheet: Sheet, line: int, cells: list[str], column: int) -> float:
    cell = cells[column]
    if _NUMBER.fullmatch(cell) and math.isfinite(value := float(cell.replace(",", "."))):
        return value
    raise BugcastError(f"{path}: line {line}, column {sheet.header[column]!r}: expected a number, found {cell[:40]!r}")


def _check_separators(path: Path, sheet: Sheet, columns: list[int]) -> None:
    """A comma is a decimal one only if no number has a point, and some number could not be thousands."""
    commas = [(line, cells[at]) for line, cells in sheet.rows for at in columns if "," in cells[at]]
    has_points = any("." in cells[at] for _, cells in sheet.rows for at in columns)
    if commas and (has_points or all(_THOUSANDS.fullmatch(cell) for _, cell in commas)):
        line, cell = commas[0]
        raise BugcastError(
            f"{path}: line {line}: the comma in {cell[:40]!r} may mark decimals or thousands;"
            " save the numbers with one kind of decimal mark and no thousands separator"
        )
