"""Bands. They mark the riskiest share of a repository's lines, unless even those lines are not risky."""

from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from msgspec import Meta, Struct

from bugcast.results.items import Band
from bugcast.support.arrays import Floats

_STANDS_OUT = 1.5  # A method stands out at this many times the rate of all the rest.

_Share = Annotated[float, Meta(ge=0, le=1)]


class BandSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The table `[bands]` of the settings."""

    high: _Share = 0.05
    medium: _Share = 0.20
    floor: Annotated[float, Meta(ge=0)] | None = None


@dataclass(frozen=True)
class Thresholds:
    """Code is in a band if its risk per line is above that band's threshold."""

    high: float
    medium: float

    @classmethod
    def of(cls, rates: Floats, loc: Floats, settings: BandSettings, default_floor: float) -> Self:
        floor = default_floor if settings.floor is None else settings.floor
        order = np.argsort(-rates, kind="stable")
        high = _rate_after(settings.high, rates[order], loc[order])
        medium = _rate_after(settings.medium, rates[order], loc[order])
        return cls(max(high, floor), max(medium, floor / 2))

    def band(self, rate: float) -> Band:
        if rate > self.high:
            return Band.HIGH
        return Band.MEDIUM if rate > self.medium else Band.LOW


def _rate_after(share: float, falling_rates: Floats, loc: Floats) -> float:
    """Return the rate of the first item that is not within this share of the lines."""
    if not share:
        return float("inf")
    middles = np.cumsum(loc) - loc / 2
    within = int(np.searchsorted(middles, share * loc.sum(), side="right"))
    # In a small repository the worst method alone is over the share. It is let in if it stands out.
    if not within and len(loc) > 1 and falling_rates[0] > _STANDS_OUT * np.average(falling_rates[1:], weights=loc[1:]):
        within = 1
    return float(falling_rates[within]) if within < len(falling_rates) else 0.0
