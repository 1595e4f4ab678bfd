"""The files and methods of a page. They are held as a list for each field, which keeps the page small."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from bugcast.project.modules import package_of
from bugcast.results.explanation import Reason
from bugcast.scoring.reasons import file_reasons, method_reasons
from bugcast.scoring.rows import JavaFile
from bugcast.scoring.scores import Scores
from bugcast.support.arrays import Floats
from bugcast.support.text import printable

Columns = dict[str, list[Any]]


class Code(Struct, frozen=True):
    files: Columns = {}
    methods: Columns = {}
    sentences: list[str] = []  # Many items share a sentence, so each has only the indexes of its own.
    mean_rate: float = 0  # This is the risk per line of the whole repository.


class CodeTable:
    """A table starts with the forecast of all that has lines to read. A page adds the fields that it needs."""

    def __init__(self, scores: Scores, explains_trivial: bool = False) -> None:
        self.file_indexes: list[int] = np.flatnonzero(scores.file_loc).tolist()
        self.method_rows: list[int] = np.flatnonzero(scores.rows.is_method & (scores.loc > 0)).tolist()
        self._scores = scores
        self._index_of_sentence: dict[str, int] = {}
        self.files = self._file_columns()
        self.methods = self._method_columns()
        self.add_groups("package", package_of)
        self.add_figure("risk", scores.risk)
        self._add_reasons(explains_trivial)

    def add_groups(self, level: str, name_of: Callable[[JavaFile], str]) -> None:
        self.files[level] = [printable(name_of(self._scores.files[index])) for index in self.file_indexes]

    def add_figure(self, field: str, of_rows: Floats) -> None:
        """A file gets the sum of its rows."""
        self.files[field] = _shortened(self._scores.rows.file_sums(of_rows)[self.file_indexes])
        self.methods[field] = _shortened(of_rows[self.method_rows])

    def add_sentences(self, field: str, of_files: Iterable[list[str]], of_methods: Iterable[list[str]]) -> None:
        self.files[field] = [self.indexes_of(sentences) for sentences in of_files]
        self.methods[field] = [self.indexes_of(sentences) for sentences in of_methods]

    def add_file(self, fields: Mapping[str, Any]) -> None:
        """Add a file that was not scored. It has 0 in each field that is not given."""
        for field, values in self.files.items():
            values.append(fields.get(field, 0))

    def indexes_of(self, sentences: list[str]) -> list[int]:
        known = self._index_of_sentence
        return [known.setdefault(sentence, len(known)) for sentence in sentences]

    def code(self) -> Code:
        sentences = [printable(sentence) for sentence in self._index_of_sentence]
        return Code(self.files, self.methods, sentences, self._scores.calibration.mean_rate)

    def _add_reasons(self, explains_trivial: bool) -> None:
        """Finding reasons is the costly part of a page, and about half of all code is trivial."""
        scores, prediction = self._scores, self._scores.prediction
        indexes = [index for index in self.file_indexes if explains_trivial or not prediction.file_is_trivial[index]]
        rows = [row for row in self.method_rows if explains_trivial or not prediction.is_trivial[row]]
        of_file = dict(zip(indexes, file_reasons(scores, indexes), strict=True))
        of_row = dict(zip(rows, method_reasons(scores, rows), strict=True))
        self.add_sentences(
            "reasons",
            of_files=(_texts(of_file.get(index)) for index in self.file_indexes),
            of_methods=(_texts(of_row.get(row)) for row in self.method_rows),
        )

    def _file_columns(self) -> Columns:
        scores, indexes = self._scores, self.file_indexes
        return {
            "path": [printable(scores.files[index].path) for index in indexes],
            "loc": scores.file_loc[indexes].astype(int).tolist(),
            "band": [scores.band_of_file(index) for index in indexes],
            "trivial": scores.prediction.file_is_trivial[indexes].astype(int).tolist(),
        }

    def _method_columns(self) -> Columns:
        scores, rows = self._scores, self.method_rows
        methods = [scores.rows.method_at(row) for row in rows]
        return {
            "name": [printable(method.name) for method in methods],
            "file_index": np.searchsorted(self.file_indexes, scores.rows.file_index[rows]).tolist(),
            "line": [method.start_line for method in methods],
            "loc": scores.loc[rows].astype(int).tolist(),
            "band": [scores.band_of_row(row) for row in rows],
            "trivial": scores.prediction.is_trivial[rows].astype(int).tolist(),
        }


def _texts(reasons: list[Reason] | None) -> list[str]:
    if reasons is None:
        return ["it is trivial, and so always low; bugcast explain tells more"]
    return [reason.text for reason in reasons]


def _shortened(figures: Floats) -> list[float]:
    """Keep six digits, which is more than the page shows."""
    return [float(f"{figure:.6g}") for figure in figures.tolist()]
