"""Turning scores into the items of a result, each with its reasons."""

from collections.abc import Sequence

from bugcast.results.explanation import Reason
from bugcast.results.items import Item
from bugcast.scoring.reasons import file_reasons, method_reasons
from bugcast.scoring.scores import Scores
from bugcast.support.text import rounded


def method_item(scores: Scores, row: int, reasons: Sequence[Reason] = ()) -> Item:
    """A silenced method has no lines to read, and so no risk."""
    rows = scores.rows
    method = rows.method_at(row)
    rate, loc = float(scores.rate[row]), int(scores.loc[row])
    return Item(
        path=rows.file_at(row).path,
        name=method.name,
        start_line=method.start_line,
        end_line=method.end_line,
        loc=loc,
        risk=rounded(rate * loc),
        risk_per_loc=rounded(rate),
        band=scores.band_of_row(row),
        reasons=[reason.text for reason in reasons],
    )


def file_item(scores: Scores, file_index: int, reasons: Sequence[Reason] = ()) -> Item:
    file = scores.files[file_index]
    rate, loc = float(scores.file_rate[file_index]), int(scores.file_loc[file_index])
    return Item(
        path=file.path,
        name=file.name,
        start_line=1,
        end_line=file.outline.lines,
        loc=loc,
        risk=rounded(rate * loc),
        risk_per_loc=rounded(rate),
        band=scores.band_of_file(file_index),
        reasons=[reason.text for reason in reasons],
    )


def method_items(scores: Scores, rows: Sequence[int]) -> list[Item]:
    """Finding reasons is the costly part, so ask for all the items at once, and only for those that are shown."""
    return [method_item(scores, row, reasons) for row, reasons in zip(rows, method_reasons(scores, rows), strict=True)]


def file_items(scores: Scores, file_indexes: Sequence[int]) -> list[Item]:
    reasons_of_files = file_reasons(scores, file_indexes)
    return [file_item(scores, index, reasons) for index, reasons in zip(file_indexes, reasons_of_files, strict=True)]
