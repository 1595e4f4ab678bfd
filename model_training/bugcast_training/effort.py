"""Measure what share of the later fixes a reader meets in the first lines of a ranking, and how sure that figure is.

A budget is the share of all lines that the reader has time for.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bugcast.support.arrays import Flags, Floats
from bugcast_training.labels import LaterFixes

BUDGETS = (0.05, 0.20)
SMALL_BUDGET = 0  # These two are positions in `BUDGETS`, and in any array that has a value for each budget.
LARGE_BUDGET = 1

LEAST_FIXES = 10  # Fewer fixes than this say nothing about a ranking.

_RESAMPLES = 2000
_TINY = 1e-12  # This stands in for a divisor of zero.


@dataclass(frozen=True)
class Credits:
    """Credits say how much of each case each ranking meets. A case is a fix, or a whole repository."""

    weights: Floats  # Each case is worth this much.
    by_ranking: Mapping[str, Floats]  # Each array has a row for each case and a column for each budget.


@dataclass(frozen=True)
class RankingComparison:
    """A comparison holds several rankings of the rows of one date, and the fixes by which they are judged.

    A ranking gives each row a priority, and the highest is read first.
    """

    loc: Floats
    later_fixes: LaterFixes
    priorities: Mapping[str, NDArray[Any]]

    @property
    def fixes_per_row(self) -> Floats:
        return self.later_fixes.per_row(len(self.loc))

    def credits_per_fix(self) -> Credits:
        later_fixes = self.later_fixes
        distinct_fixes, fix_of_entry = np.unique(later_fixes.commit_index, return_inverse=True)

        def sum_per_fix(values: Floats) -> Floats:
            return np.bincount(fix_of_entry, weights=values, minlength=len(distinct_fixes)).astype(np.float64)

        by_ranking = {}
        for name, priority in self.priorities.items():
            credit_per_budget = [
                sum_per_fix(later_fixes.share * part_read[later_fixes.row])
                for part_read in _parts_read(priority, self.loc)
            ]
            by_ranking[name] = np.stack(credit_per_budget, axis=1)
        return Credits(sum_per_fix(later_fixes.share), by_ranking)

    def shares(self) -> dict[str, Floats]:
        """Return, for each ranking, the share of the fixes that it meets within each budget."""
        credits = self.credits_per_fix()
        total = max(credits.weights.sum(), _TINY)
        return {name: credit.sum(axis=0) / total for name, credit in credits.by_ranking.items()}


@dataclass(frozen=True)
class BootstrapShares:
    """This gives each ranking's share of the fixes within each budget, as observed and in bootstrap resamples.

    Every ranking is measured on the same resamples, so their differences are paired.
    """

    observed: dict[str, Floats]  # Each array has a value for each budget.
    resampled: dict[str, Floats]  # Each array has a row for each resample and a column for each budget.

    @classmethod
    def over_fixes(cls, comparisons: Sequence[RankingComparison]) -> Self:
        """Pool all the dates, and resample the fixes."""
        dates = [comparison.credits_per_fix() for comparison in comparisons]
        weights = np.concatenate([date.weights for date in dates])
        by_ranking = {name: np.concatenate([date.by_ranking[name] for date in dates]) for name in dates[0].by_ranking}
        return cls.over_cases(Credits(weights, by_ranking))

    @classmethod
    def over_cases(cls, credits: Credits) -> Self:
        """Resample the cases, with replacement."""
        # One table holds the weights and then each ranking's credits, so that a resample is a single sum.
        table = np.column_stack([credits.weights, *credits.by_ranking.values()])
        case_count = len(table)
        random = np.random.default_rng(0)
        totals = [table.sum(axis=0)]
        for _ in range(_RESAMPLES):
            drawn_cases = random.integers(0, max(case_count, 1), case_count)
            totals.append(table[drawn_cases].sum(axis=0))
        total_weights, total_credits = np.hsplit(np.array(totals), [1])
        all_shares = total_credits / np.maximum(total_weights, _TINY)

        observed, resampled = {}, {}
        for name, shares in zip(credits.by_ranking, np.hsplit(all_shares, len(credits.by_ranking)), strict=True):
            observed[name] = shares[0]
            resampled[name] = shares[1:]
        return cls(observed, resampled)

    def interval(self, name: str) -> Floats:
        """Return, for each budget, the two ends of the 95% interval of a ranking's share."""
        return _middle_95_percent(self.resampled[name])

    def lead_interval(self, name: str, rival: str) -> Floats:
        """Return, for each budget, the two ends of the 95% interval of a ranking's lead over a rival."""
        return _middle_95_percent(self.resampled[name] - self.resampled[rival])

    def record(self, name: str) -> dict[str, Any]:
        """Return a ranking's figures as JSON reports and model files hold them."""
        record: dict[str, Any] = {}
        for budget, share, interval in zip(BUDGETS, self.observed[name], self.interval(name), strict=True):
            record[f"in_{budget:.0%}"] = round(float(share), 3)
            record[f"interval_{budget:.0%}"] = interval.round(3).tolist()
        return record

    def records(self) -> dict[str, dict[str, Any]]:
        return {name: self.record(name) for name in self.observed}


def methods_first(priority: NDArray[Any], is_method: Flags) -> Floats:
    """Put the code that is in no method last, since a ranking by method does not list it."""
    return np.where(is_method, priority, -np.inf)


def _middle_95_percent(resampled: Floats) -> Floats:
    return np.asarray(np.quantile(resampled, [0.025, 0.975], axis=0).T)


def _parts_read(priority: NDArray[Any], loc: Floats) -> list[Floats]:
    """Return, for each budget, what part of each row is read. Rows of equal priority are read at an even pace."""
    _, tie_of_row = np.unique(-priority, return_inverse=True)
    lines_in_tie = np.bincount(tie_of_row, weights=loc)
    lines_before_tie = np.cumsum(lines_in_tie) - lines_in_tie
    parts_read = []
    for budget in BUDGETS:
        lines_left = budget * lines_in_tie.sum() - lines_before_tie
        part_of_tie = np.clip(lines_left / np.maximum(lines_in_tie, _TINY), 0, 1)
        parts_read.append(part_of_tie[tie_of_row])
    return parts_read
