"""The feature table, for training and for ranking alike.

A file's features depend only on that file and on the `RepositoryStats`, so one file can be scored without the others.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.history.commit_table import CommitTable
from bugcast.model.feature_names import DENSITIES
from bugcast.scoring.history_features import history_columns
from bugcast.scoring.lexicon import Lexicon
from bugcast.scoring.rows import Columns, JavaFile, Rows
from bugcast.scoring.shape_features import shape_columns
from bugcast.scoring.touches import Touches

# Each package is counted with this many lines of average code, so that a small one says little.
_PRIOR_LINES_OF_A_PACKAGE = 200
_LINES_OF_A_TYPICAL_METHOD = 30  # This is about the length of the method that a random line is in.


@dataclass(frozen=True)
class Measurements:
    """All that some files say by themselves. Without history, the last three fields are None."""

    rows: Rows
    columns: Columns
    commit_table: CommitTable | None = None
    touches: Touches | None = None
    file_touches: Touches | None = None

    @classmethod
    def of(cls, files: Sequence[JavaFile], commit_table: CommitTable | None) -> Self:
        rows = Rows(files)
        columns = shape_columns(rows)
        if commit_table is None:
            return cls(rows, columns)
        touches, file_touches = Touches.of_rows_and_files(rows, commit_table)
        columns |= history_columns(touches, commit_table, rows.loc)
        for name, values in history_columns(file_touches, commit_table, rows.file_sums(rows.loc)).items():
            columns[f"file_{name}"] = rows.from_files(values)
        return cls(rows, columns, commit_table, touches, file_touches)


@dataclass(frozen=True)
class RepositoryStats:
    """What the features of one file need to know about all the others."""

    callers: dict[str, int]  # So many files call a method of each name.
    namesakes: dict[str, int]  # So many methods have each name.
    users: dict[str, int]  # So many files name each class.
    mean_per_line: dict[str, float]  # This is the repository's mean of each density.
    packages: dict[str, dict[str, float]]  # For each density, this is each package's over the repository's.
    lexicon: Lexicon | None

    @classmethod
    def of(cls, measured: Measurements) -> Self:
        rows = measured.rows
        outlines = [file.outline for file in rows.files]
        callers = Counter(name for outline in outlines for name in outline.called_names)
        namesakes = Counter(method.simple_name for method in rows.methods if method)
        users = Counter(name for outline in outlines for name in outline.type_names)
        if measured.commit_table is None:
            return cls(callers, namesakes, users, {}, {}, None)
        # The added 1 keeps a repository with hardly a fix from magnifying the little that it has.
        mean_per_line = {
            name: float((measured.columns[name].sum() + 1) / max(rows.loc.sum(), 1))
            for name in (*DENSITIES, "writing", "heat")
        }
        lexicon = Lexicon.of(rows, measured.columns["heat"] / mean_per_line["heat"])
        return cls(callers, namesakes, users, mean_per_line, _package_densities(measured, mean_per_line), lexicon)


def _package_densities(measured: Measurements, mean_per_line: dict[str, float]) -> dict[str, dict[str, float]]:
    rows = measured.rows
    index_of = {package: index for index, package in enumerate(dict.fromkeys(file.package for file in rows.files))}
    package_of_row = np.array([index_of[file.package] for file in rows.files], int)[rows.file_index]
    lines = np.bincount(package_of_row, rows.loc) + _PRIOR_LINES_OF_A_PACKAGE
    densities = {}
    for name in DENSITIES:
        lines_worth = np.bincount(package_of_row, measured.columns[name]) / mean_per_line[name]
        relative = (lines_worth + _PRIOR_LINES_OF_A_PACKAGE) / lines
        densities[name] = dict(zip(index_of, relative.tolist(), strict=True))
    return densities


def features(measured: Measurements, stats: RepositoryStats) -> Columns:
    """Complete the measurements with the features that compare them with the repository."""
    rows = measured.rows
    columns = dict(measured.columns)
    columns["callers"] = np.array([stats.callers.get(name, 0) for name in rows.simple_names], np.float64)
    columns["namesakes"] = np.array([stats.namesakes.get(name, 0) for name in rows.simple_names], np.float64)
    columns["file_users"] = rows.from_files([stats.users.get(file.class_name, 0) for file in rows.files])
    for name, mean in stats.mean_per_line.items():
        columns |= _against_the_mean(measured.columns, name, mean)
    for name, of_package in stats.packages.items():
        columns[f"package_{name}"] = rows.from_files([of_package.get(file.package, 1.0) for file in rows.files])
    if stats.lexicon:
        columns |= stats.lexicon.columns(rows)
    return columns


def _against_the_mean(measured: Columns, name: str, mean_per_line: float) -> Columns:
    """Express one of history's totals in lines of average code, and make its features from that."""
    own = measured[name] / mean_per_line
    of_file = measured[f"file_{name}"] / mean_per_line
    if name == "heat":
        return {"heat": own, "file_heat": of_file}
    return {
        name: own / np.maximum(measured["loc"], 1),
        f"total_{name}": own,
        f"file_{name}": of_file / np.maximum(measured["file_loc"], 1),
        # The method's own length is not in the divisor, or else a growing method would cool its own file.
        f"nearby_{name}": of_file / (measured["other_loc"] + _LINES_OF_A_TYPICAL_METHOD),
    }


def matrix(columns: Columns, names: Sequence[str]) -> NDArray[np.float32]:
    """Return the named features as a graph takes them, with one row for each row of the table."""
    return np.ascontiguousarray(np.stack([columns[name] for name in names], dtype=np.float32).T)
