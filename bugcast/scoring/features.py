"""Features, for training and for serving alike: a function of one file and of the snapshot's `Context`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.history.commit_table import CommitTable
from bugcast.java.method_metrics import MethodMetrics
from bugcast.model.feature_names import DENSITIES, PER_LINE, TRAIT_FLAGS
from bugcast.scoring.history_features import Touches, history_columns
from bugcast.scoring.lexicon import Lexicon
from bugcast.scoring.rows import Columns, JavaFile, Rows

_NO_UNIT = (0,) * (len(MethodMetrics._fields) + len(TRAIT_FLAGS))
_SMALL_PACKAGE = 200  # lines: the density of a smaller package is drawn towards the repository's


@dataclass(frozen=True)
class Facts:
    """All that the files say by themselves."""

    rows: Rows
    columns: Columns
    changes: CommitTable | None
    touches: Touches | None
    file_touches: Touches | None

    @classmethod
    def of(cls, files: Sequence[JavaFile], changes: CommitTable | None) -> Self:
        rows = Rows(files)
        columns = _shape_columns(rows)
        if changes is None:
            return cls(rows, columns, None, None, None)
        touches = Touches.of(rows, changes)
        by_file = touches.by_file(rows)
        columns |= history_columns(touches, changes, rows.loc)
        for name, values in history_columns(by_file, changes, rows.file_sums(rows.loc)).items():
            columns[f"file_{name}"] = values[rows.file]
        return cls(rows, columns, changes, touches, by_file)


@dataclass(frozen=True)
class Context:
    """What one file's features need to know of all the others."""

    callers: dict[str, int]
    namesakes: dict[str, int]
    users: dict[str, int]
    per_line: dict[str, float]  # the repository's mean of each density
    packages: dict[str, dict[str, float]]  # for each density, each package's against the repository's
    lexicon: Lexicon | None

    @classmethod
    def of(cls, facts: Facts) -> Self:
        rows = facts.rows
        per_line, packages, lexicon = {}, {}, None
        if facts.touches:
            numbers: dict[str, int] = {}
            package = np.array([numbers.setdefault(file.package, len(numbers)) for file in rows.files], int)[rows.file]
            lines = np.bincount(package, rows.loc) + _SMALL_PACKAGE
            for name in (*DENSITIES, "writing", "heat"):
                # The 1 keeps a repository with hardly a fix from magnifying the little that it has.
                per_line[name] = float((facts.columns[name].sum() + 1) / max(rows.loc.sum(), 1))
            lexicon = Lexicon.of(rows, facts.columns["heat"] / per_line["heat"])
            for name in DENSITIES:
                relative = (np.bincount(package, facts.columns[name]) / per_line[name] + _SMALL_PACKAGE) / lines
                packages[name] = dict(zip(numbers, relative.tolist(), strict=True))
        return cls(
            Counter(name for file in rows.files for name in file.outline.called_names),
            Counter(method.simple_name for method in rows.methods if method),
            Counter(name for file in rows.files for name in file.outline.type_names),
            per_line,
            packages,
            lexicon,
        )


def features(facts: Facts, context: Context) -> Columns:
    rows, columns = facts.rows, dict(facts.columns)
    names = [method.simple_name if method else "" for method in rows.methods]
    columns["callers"] = np.array([context.callers.get(name, 0) for name in names], np.float64)
    columns["namesakes"] = np.array([context.namesakes.get(name, 0) for name in names], np.float64)
    columns["file_users"] = np.array([context.users.get(file.class_name, 0) for file in rows.files], np.float64)[
        rows.file
    ]
    for name, mean in context.per_line.items():
        lines, file_lines = (1, 1) if name == "heat" else (np.maximum(rows.loc, 1), np.maximum(columns["file_loc"], 1))
        columns[name], columns[f"file_{name}"] = (
            columns[name] / lines / mean,
            columns[f"file_{name}"] / file_lines / mean,
        )
    packages = [file.package for file in rows.files]
    for name, relative in context.packages.items():
        columns[f"package_{name}"] = np.array([relative.get(package, 1.0) for package in packages], np.float64)[
            rows.file
        ]
    return columns | (context.lexicon.columns(rows) if context.lexicon else {})


def matrix(columns: Columns, names: Sequence[str]) -> NDArray[np.float32]:
    return np.ascontiguousarray(np.stack([columns[name] for name in names], dtype=np.float32).T)


def _shape_columns(rows: Rows) -> Columns:
    names = [*MethodMetrics._fields, *TRAIT_FLAGS]
    table = np.array([method.metrics + method.traits if method else _NO_UNIT for method in rows.methods], np.float64)
    columns = dict(zip(names, table.reshape(-1, len(names)).T, strict=True))
    columns["loc"], columns["is_loose"] = rows.loc, (~rows.is_method).astype(np.float64)
    for name in PER_LINE:
        columns[f"{name}_per_line"] = columns[name] / np.maximum(rows.loc, 1)
    file_loc = rows.file_sums(rows.loc)
    columns["words_per_line"] = np.bincount(rows.distinct_words[0], minlength=len(rows)) / np.maximum(rows.loc, 1)
    columns["share_of_file"] = rows.loc / np.maximum(file_loc, 1)[rows.file]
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
