"""Measure the order within a change, on our own labels. `left_out.py` prints this.

It asks what `judges/review.py` asks: what share of the later fixing of a change's written lines lies in the first
fifth of them?
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from pinned import print_row

from bugcast.support.arrays import Floats
from bugcast.support.curves import effort_curve
from bugcast_training.effort import methods_first
from bugcast_training.mining import EditTable

EFFORT = 0.2
LEAST_FILES = 2
LEAST_WRITTEN_LINES = 30
LEAST_FIXING = 0.03


class ScoredChange(NamedTuple):
    change: EditTable
    log_rates: Mapping[str, Floats]


def is_worth_ordering(change: EditTable) -> bool:
    return bool(
        len(np.unique(change.file_index)) >= LEAST_FILES
        and change.written_lines.sum() >= LEAST_WRITTEN_LINES
        and change.soft_labels_of_written_lines.sum() >= LEAST_FIXING
    )


def share_met(priority: Floats, change: EditTable) -> float:
    """Rows of equal priority, such as those of one file, are read at an even pace."""
    lines_read, fixing_met = effort_curve(priority, change.written_lines, change.soft_labels_of_written_lines)
    return float(np.interp(EFFORT, lines_read, fixing_met))


def shares_by_order(change: EditTable, log_rates: Floats) -> dict[str, float]:
    rate = np.exp(log_rates)

    def file_sums(values: Floats) -> Floats:
        """Give each row the sum over its file."""
        return np.asarray(np.bincount(change.file_index, values)[change.file_index], np.float64)

    # A review counts a file's touched methods whole, and its loose code only if no method was touched.
    touches_a_method = file_sums(change.is_method.astype(np.float64)) > 0
    lines_to_read = np.where(change.is_method, change.loc, np.where(touches_a_method, 0, change.written_lines))
    file_risk = file_sums(rate * lines_to_read)
    return {
        "methods by risk per line": share_met(methods_first(rate, change.is_method), change),
        "files by risk per line": share_met(file_risk / file_sums(lines_to_read), change),
    }


def print_orders(scored_changes: Sequence[ScoredChange]) -> None:
    shares: dict[str, list[dict[str, float]]] = defaultdict(list)
    for change, log_rates in scored_changes:
        for model, of_model in log_rates.items():
            shares[model].append(shares_by_order(change, of_model))
    orders = list(next(iter(shares.values()))[0])
    print_row(f"within {len(scored_changes)} changes", *orders)
    for model, of_changes in shares.items():
        print_row(model, *(float(np.mean([of_change[order] for of_change in of_changes])) for order in orders))
