"""The features that come from the text of a method and of its file."""

from itertools import chain

import numpy as np

from bugcast.java.method_metrics import MethodMetrics
from bugcast.model.feature_names import PER_LINE, TRAIT_FLAGS
from bugcast.scoring.rows import Columns, Rows

_OF_A_METHOD = (*MethodMetrics._fields, *TRAIT_FLAGS)
_OF_LOOSE_CODE = (0,) * len(_OF_A_METHOD)


def shape_columns(rows: Rows) -> Columns:
    values = [method.metrics + method.traits if method else _OF_LOOSE_CODE for method in rows.methods]
    table = np.fromiter(chain.from_iterable(values), np.float64).reshape(-1, len(_OF_A_METHOD))
    columns = dict(zip(_OF_A_METHOD, table.T, strict=True))
    columns["loc"] = rows.loc
    columns["is_loose"] = (~rows.is_method).astype(np.float64)

    lines = np.maximum(rows.loc, 1)
    for name in PER_LINE:
        columns[f"{name}_per_line"] = columns[name] / lines
    row_of_each_word, _ = rows.distinct_words
    columns["words"] = np.bincount(row_of_each_word, minlength=len(rows)).astype(np.float64)
    columns["words_per_line"] = columns["words"] / lines

    file_loc = rows.file_sums(rows.loc)
    file_lines = np.maximum(file_loc, 1)
    other_loc = rows.sums_of_others(rows.loc)
    other_lines = np.maximum(other_loc, 1)
    return columns | {
        "other_loc": other_loc,
        "other_cognitive_per_line": rows.sums_of_others(columns["cognitive"]) / other_lines,
        "other_catches_per_line": rows.sums_of_others(columns["catches"]) / other_lines,
        "share_of_file": rows.loc / rows.from_files(file_lines),
        "file_loc": rows.from_files(file_loc),
        "file_units": rows.from_files([len(file.methods) for file in rows.files]),
        "file_imports": rows.from_files([file.outline.imports for file in rows.files]),
        "file_locks": rows.from_files(rows.file_sums(columns["locks"])),
        "file_cognitive_per_line": rows.from_files(rows.file_sums(columns["cognitive"]) / file_lines),
        "file_catches_per_line": rows.from_files(rows.file_sums(columns["catches"]) / file_lines),
        "file_doc_per_line": rows.from_files(rows.file_sums(columns["doc_lines"]) / file_lines),
    }
