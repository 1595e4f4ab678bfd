"""Features, for training and for serving alike: a function of one file and of the snapshot's `Context`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.history.changes import Changes
from bugcast.java.method_metrics import MethodMetrics
from bugcast.scoring.feature_names import DENSITIES, PER_LINE, TRAIT_FLAGS
from bugcast.scoring.history_features import Touches, history_columns
from bugcast.scoring.rows import Columns, JavaFile, Rows

_NO_UNIT = (0,) * (len(MethodMetrics._fields) + len(TRAIT_FLAGS))
_SMALL_PACKAGE = 200  # lines: the density of a smaller package is drawn towards the repository's


@dataclass(frozen=True)
class Facts:
    """All that the files say by themselves."""

    rows: Rows
    columns: Columns
    touches: Touches | None
    file_touches: Touches | None

    @classmethod
    def of(cls, files: Sequence[JavaFile], changes: Changes | None) -> Self:
        rows = Rows(files)
        columns = _shape_columns(rows)
        if changes is None:
            return cls(rows, columns, None, None)
        touches = Touches.of(rows, changes)
        by_file = touches.by_file(rows)
        columns |= history_columns(touches, changes, rows.loc)
        for name, values in history_columns(by_file, changes, rows.file_sums(rows.loc)).items():
            columns[f"file_{name}"] = values[rows.file]
        return cls(rows, columns, touches, by_file)


@dataclass(frozen=True)
class Context:
    """What one file's features need to know of all the others."""

    callers: Counter[str]
    namesakes: Counter[str]
    users: Counter[str]
    per_line: dict[str, float]  # the repository's mean of each density
    packages: dict[str, dict[str, float]]  # for each density, each package's against the repository's

    @classmethod
    def of(cls, facts: Facts) -> Self:
        rows = facts.rows
        per_line, packages = {}, {}
        if facts.touches:
            numbers: dict[str, int] = {}
            package = np.array([numbers.setdefault(file.package, len(numbers)) for file in rows.files], int)[rows.file]
            lines = np.bincount(package, rows.loc) + _SMALL_PACKAGE
            for name in DENSITIES:
                # The 1 keeps a repository with hardly a fix from magnifying the little that it has.
                per_line[name] = (facts.columns[name].sum() + 1) / max(rows.loc.sum(), 1)
                relative = (np.bincount(package, facts.columns[name]) / per_line[name] + _SMALL_PACKAGE) / lines
                packages[name] = dict(zip(numbers, relative.tolist(), strict=True))
        return cls(
            Counter(name for file in rows.files for name in file.outline.called_names),
            Counter(unit.simple_name for unit in rows.units if unit),
            Counter(name for file in rows.files for name in file.outline.type_names),
            per_line,
            packages,
        )


def features(facts: Facts, context: Context) -> Columns:
    rows, columns = facts.rows, dict(facts.columns)
    names = [unit.simple_name if unit else "" for unit in rows.units]
    columns["callers"] = np.array([context.callers[name] for name in names], np.float64)
    columns["namesakes"] = np.array([context.namesakes[name] for name in names], np.float64)
    columns["file_users"] = np.array([context.users[file.class_name] for file in rows.files], np.float64)[rows.file]
    for name, mean in context.per_line.items():
        columns[name] = columns[name] / np.maximum(rows.loc, 1) / mean
        columns[f"file_{name}"] = columns[f"file_{name}"] / np.maximum(columns["file_loc"], 1) / mean
        by_file = [context.packages[name].get(file.package, 1.0) for file in rows.files]
        columns[f"package_{name}"] = np.array(by_file, np.float64)[rows.file]
    return columns


def matrix(columns: Columns, names: Sequence[str]) -> NDArray[np.float32]:
    return np.stack([columns[name] for name in names], axis=1, dtype=np.float32)


def _shape_columns(rows: Rows) -> Columns:
    names = [*MethodMetrics._fields, *TRAIT_FLAGS]
    table = np.array([unit.metrics + unit.traits if unit else _NO_UNIT for unit in rows.units], np.float64)
    columns = dict(zip(names, table.reshape(-1, len(names)).T, strict=True))
    columns["loc"], columns["is_loose"] = rows.loc, (~rows.is_unit).astype(np.float64)
    for name in PER_LINE:
        columns[f"{name}_per_line"] = columns[name] / np.maximum(rows.loc, 1)
    file_loc = rows.file_sums(rows.loc)
    of_file = {
        "loc": file_loc,
        "units": np.diff(rows.starts) - 1.0,
        "imports": np.array([file.outline.imports for file in rows.files], np.float64),
        "locks": rows.file_sums(columns["locks"]),
        "cognitive_per_line": rows.file_sums(columns["cognitive"]) / np.maximum(file_loc, 1),
        "catches_per_line": rows.file_sums(columns["catches"]) / np.maximum(file_loc, 1),
        "doc_per_line": rows.file_sums(columns["doc_lines"]) / np.maximum(file_loc, 1),
    }
    return columns | {f"file_{name}": values[rows.file] for name, values in of_file.items()}
