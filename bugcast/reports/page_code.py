"""The files and methods of a page. They are held as a list for each field, which keeps the page small."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from bugcast.project.modules import package_of
from bugcast.results.explanation import Reason
from bugcast.scoring.reasons import file_reasons, method_reasons
from bugcast.scoring.scores import Scores
from bugcast.support.arrays import Floats
from bugcast.support.text import printable

Columns = dict[str, list[Any]]


class Code(Struct, frozen=True):
    files: Columns = {}
    methods: Columns = {}
    reasons: list[str] = []  # Many items share a reason, so each has only the indexes of its own.
    mean_rate: float = 0  # This is the risk per line of the whole repository.


def code_of(scores: Scores, groups: Mapping[str, Callable[[str], str]], figures: Mapping[str, Floats]) -> Code:
    """Tabulate all that has lines to read.

    Args:
        groups: For each kind of group besides packages, such as "module", the function that names that of a path.
        figures: For each figure besides the risk, its value in each row. A file gets the sum of its rows.
    """
    rows, prediction = scores.rows, scores.prediction
    file_indexes = np.flatnonzero(scores.file_loc).tolist()
    method_rows = np.flatnonzero(rows.is_method & (scores.loc > 0)).tolist()
    index_of_reason: dict[str, int] = {}

    def indexes_of(reasons: list[Reason]) -> list[int]:
        return [index_of_reason.setdefault(reason.text, len(index_of_reason)) for reason in reasons]

    java_files = [scores.files[index] for index in file_indexes]
    files: Columns = {
        "path": [printable(file.path) for file in java_files],
        "package": [printable(package_of(file)) for file in java_files],
        "loc": scores.file_loc[file_indexes].astype(int).tolist(),
        "band": [scores.band_of_file(index) for index in file_indexes],
        "trivial": prediction.file_is_trivial[file_indexes].astype(int).tolist(),
        "reason_indexes": [indexes_of(reasons) for reasons in file_reasons(scores, file_indexes)],
    }
    for kind, group_of in groups.items():
        files[kind] = [printable(group_of(file.path)) for file in java_files]

    java_methods = [rows.method_at(row) for row in method_rows]
    methods: Columns = {
        "name": [printable(method.name) for method in java_methods],
        "file_index": np.searchsorted(file_indexes, rows.file_index[method_rows]).tolist(),
        "line": [method.start_line for method in java_methods],
        "loc": scores.loc[method_rows].astype(int).tolist(),
        "band": [scores.band_of_row(row) for row in method_rows],
        "trivial": prediction.is_trivial[method_rows].astype(int).tolist(),
        "reason_indexes": [indexes_of(reasons) for reasons in method_reasons(scores, method_rows)],
    }
    for name, of_rows in {"risk": scores.risk, **figures}.items():
        files[name] = _shortened(rows.file_sums(of_rows)[file_indexes])
        methods[name] = _shortened(of_rows[method_rows])
    return Code(files, methods, [printable(reason) for reason in index_of_reason], scores.calibration.mean_rate)


def _shortened(figures: Floats) -> list[float]:
    """Keep five digits, which is more than the page shows."""
    return [float(f"{figure:.5g}") for figure in figures.tolist()]
