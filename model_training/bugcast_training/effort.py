"""How many of the later fixes a reader meets in the first lines of a ranking, and how sure that figure is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bugcast.support.arrays import Floats
from bugcast_training.labels import LaterFixes

BUDGETS = (0.05, 0.20)
LEAST_FIXES = 10  # fewer say nothing

_DRAWS = 2000


@dataclass(frozen=True)
class Trial:
    """One date: the lines of each row, the fixes that came, and the rankings to be judged, highest first."""

    lines: Floats
    later_fixes: LaterFixes
    priorities: Mapping[str, NDArray[Any]]

    def per_fix(self) -> tuple[Floats, dict[str, Floats]]:
        """The weight of each fix; and for each ranking, how much of that is within each budget."""
        later_fixes = self.later_fixes
        fixes, fix = np.unique(later_fixes.fix, return_inverse=True)

        def summed(values: Floats) -> Floats:
            return np.bincount(fix, values, len(fixes)).astype(np.float64)

        found = {
            name: np.stack(
                [summed(later_fixes.share * read[later_fixes.row]) for read in _read(priority, self.lines)], axis=1
            )
            for name, priority in self.priorities.items()
        }
        return summed(later_fixes.share), found

    def shares(self) -> dict[str, Floats]:
        """For each ranking, the share of the fixes within each budget."""
        weights, credits = self.per_fix()
        return {name: credit.sum(axis=0) / max(weights.sum(), 1e-12) for name, credit in credits.items()}


@dataclass(frozen=True)
class Shares:
    """For each ranking, its share of the fixes within each budget: as found, and in resamples of the same cases."""

    found: dict[str, Floats]
    draws: dict[str, Floats]

    @classmethod
    def of_fixes(cls, trials: Sequence[Trial]) -> Self:
        """All dates are pooled, and the fixes are resampled."""
        weights, credits = zip(*(trial.per_fix() for trial in trials), strict=True)
        return cls.of(
            np.concatenate(weights), {name: np.concatenate([c[name] for c in credits]) for name in credits[0]}
        )

    @classmethod
    def of(cls, weights: Floats, credits: Mapping[str, Floats]) -> Self:
        random, cases = np.random.default_rng(0), len(weights)
        table = np.column_stack([weights, *credits.values()])
        sums = np.array(
            [table.sum(axis=0), *(table[random.integers(0, cases or 1, cases)].sum(axis=0) for _ in range(_DRAWS))]
        )
        shares = dict(zip(credits, np.hsplit(sums[:, 1:] / np.maximum(sums[:, :1], 1e-12), len(credits)), strict=True))
        return cls({name: each[0] for name, each in shares.items()}, {name: each[1:] for name, each in shares.items()})

    def interval(self, name: str, less: str | None = None) -> Floats:
        """The 95% interval for each budget: of a share, or of its lead over another ranking's."""
        return np.asarray(np.quantile(self.draws[name] - (self.draws[less] if less else 0), [0.025, 0.975], axis=0).T)

    def record(self, name: str) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for budget, share, interval in zip(BUDGETS, self.found[name], self.interval(name), strict=True):
            record |= {f"in_{budget:.0%}": round(float(share), 3), f"interval_{budget:.0%}": interval.round(3).tolist()}
        return record


def by_method(priority: NDArray[Any], is_method: NDArray[np.bool_]) -> Floats:
    """Code that is in no method is read last, as no ranking by method holds it."""
    return np.where(is_method, priority, -np.inf)


def _read(priority: NDArray[Any], lines: Floats) -> list[Floats]:
    """For each budget, how much of each row is read. Ties are read at an even pace."""
    _, tie = np.unique(-priority, return_inverse=True)
    size = np.bincount(tie, lines)
    before = np.cumsum(size) - size
    return [np.clip((budget * size.sum() - before) / np.maximum(size, 1e-12), 0, 1)[tie] for budget in BUDGETS]
