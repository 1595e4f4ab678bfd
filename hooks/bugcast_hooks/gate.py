"""When a change has made a method worse, and when that stops it."""

from typing import NamedTuple

BANDS = ("low", "medium", "high")

MARGIN = 0.25  # of the risk before
MARGIN_LINES = 6  # the risk of this many of the method's lines, so that a guard or two is never too much

EXPLANATION = f"its total risk rose by more than {MARGIN:.0%} and by more than the risk of {MARGIN_LINES} of its lines"


class Standing(NamedTuple):
    """A method before or after the change."""

    risk: float
    loc: float
    band: str


def is_worse(before: Standing, after: Standing) -> bool:
    return after.risk - before.risk > max(MARGIN * before.risk, MARGIN_LINES * after.risk / max(after.loc, 1))


def fails(before: Standing, after: Standing, band: str) -> bool:
    """The band before counts too, or enough dull lines would thin a method out of it."""
    return is_worse(before, after) and max(map(BANDS.index, (before.band, after.band))) >= BANDS.index(band)
