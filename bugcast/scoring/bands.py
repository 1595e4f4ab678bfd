"""Bands: the riskiest share of a repository's lines, unless even those are not risky."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bugcast.project.settings import Bands
from bugcast.support.arrays import Floats

_STANDS_OUT = 1.5  # times the rate of all the rest


@dataclass(frozen=True)
class Thresholds:
    """A band is for a risk per line above its threshold."""

    high: float
    medium: float

    @classmethod
    def of(cls, rates: Floats, loc: Floats, bands: Bands, floor: float) -> Self:
        order = np.argsort(-rates, kind="stable")
        rates, loc = np.append(rates[order], 0.0), loc[order]
        middles = np.cumsum(loc) - loc / 2

        def threshold(share: float) -> float:
            if not share:
                return float("inf")
            inside = int(np.searchsorted(middles, share * loc.sum(), side="right"))
            # In a small repository the worst method alone is over the share.
            if not inside and len(loc) > 1 and rates[0] > _STANDS_OUT * np.average(rates[1:-1], weights=loc[1:]):
                inside = 1
            return float(rates[inside])

        return cls(max(threshold(bands.high), floor), max(threshold(bands.medium), floor / 2))

    def band(self, rate: float) -> str:
        return "high" if rate > self.high else "medium" if rate > self.medium else "low"
