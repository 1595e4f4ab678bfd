"""Bands, which say whether code is likely enough to need a fix to deserve a warning.

They go by total risk, and not by risk per line as the order does. So more tangle never lowers a band.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

import numpy as np
from msgspec import Meta, Struct

from bugcast.results.items import Band
from bugcast.support.arrays import Floats

_STANDS_OUT = 1.5  # An item stands out at this many times the mean risk of all the rest.

_Share = Annotated[float, Meta(ge=0, le=1)]


class BandSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The table `[bands]` of the settings."""

    high: _Share = 0.05
    medium: _Share = 0.20
    floor: Annotated[float, Meta(ge=0)] | None = None  # It is a risk per line.


class Scale(NamedTuple):
    """The fixed levels for one kind of item, which apply whatever the rest of the repository is like."""

    floor_lines: int  # To be `high`, it needs the risk of this many lines at the floor. `medium` needs half.
    always_high: float  # It is `high` above this many expected fixes a year,
    always_medium: float  # and at least `medium` above this many.


# Of the methods above 0.3 expected fixes, about half or more get a fix within a year. Above 0.1, a quarter or more do.
METHODS = Scale(floor_lines=40, always_high=0.3, always_medium=0.1)
FILES = Scale(floor_lines=200, always_high=3.0, always_medium=1.0)


@dataclass(frozen=True)
class Thresholds:
    """Code is in a band if its risk is above that band's threshold, unless it is trivial."""

    high: float
    medium: float

    @classmethod
    def of(cls, risk: Floats, loc: Floats, scale: Scale, settings: BandSettings, default_floor: float) -> Self:
        """A band holds the riskiest items that together have its share of the lines."""
        floor = scale.floor_lines * (default_floor if settings.floor is None else settings.floor)
        order = np.argsort(-risk, kind="stable")

        def threshold(share: float, always: float, least: float) -> float:
            return max(min(_risk_after(share, risk[order], loc[order]), always), least) if share else float("inf")

        return cls(
            threshold(settings.high, scale.always_high, floor),
            threshold(settings.medium, scale.always_medium, floor / 2),
        )

    def band(self, risk: float, is_trivial: bool) -> Band:
        if is_trivial:
            return Band.LOW
        if risk > self.high:
            return Band.HIGH
        return Band.MEDIUM if risk > self.medium else Band.LOW


def _risk_after(share: float, falling_risk: Floats, loc: Floats) -> float:
    """Return a risk between the last item within this share of the lines and the first one beyond it.

    It lies halfway, so that the slightest edit does not lift the next item into the band.
    """
    middles = np.cumsum(loc) - loc / 2
    within = int(np.searchsorted(middles, share * loc.sum(), side="right"))
    # In a small repository the worst item alone is over the share. It is let in if it stands out.
    if not within and len(loc) > 1 and falling_risk[0] > _STANDS_OUT * falling_risk[1:].mean():
        within = 1
    if within == len(falling_risk):
        return 0.0
    if within == 0:  # Nothing is in the band now, and an item would have to stand out to get there.
        return float(_STANDS_OUT * falling_risk[0])
    return float(np.sqrt(falling_risk[within - 1] * falling_risk[within]))
