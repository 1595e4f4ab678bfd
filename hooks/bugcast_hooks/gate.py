"""When a change has made a method worse, and when that stops it."""

from typing import NamedTuple

BANDS = ("low", "medium", "high")

# Total risk must rise by both: a share of what it was, and the risk of some of the method's lines.
_SHARE = 0.25
_LINES, _LINES_IF_NEW = 10, 30  # new code in a busy file is often `high`, and most of it should pass
_LEAST_LINES, _MOST_OF_A_REPOSITORY = 6, 0.01
_LINES_PER_BUSY = 2.5


class Standing(NamedTuple):
    """A method before or after the change."""

    risk: float
    loc: float
    band: str


def is_past_margin(before: Standing, after: Standing, is_new: bool, repository_lines: float) -> bool:
    lines = min(_LINES_IF_NEW if is_new else _LINES, max(_MOST_OF_A_REPOSITORY * repository_lines, _LEAST_LINES))
    return after.risk - before.risk > max(_SHARE * before.risk, lines * after.risk / max(after.loc, 1))


def reaches(before: Standing, after: Standing, band: str, unpadded_band: str) -> bool:
    """Enough dull lines would thin any method out of a band, so what it was, or would be without them, counts."""
    was, now, unpadded = map(BANDS.index, (before.band, after.band, unpadded_band))
    return max(was, now, min(unpadded, now + 1)) >= BANDS.index(band)


def unpadded_rate(after: Standing, busy_lines: int) -> float:
    """A busy line has a call or a condition. Real code has few others for each."""
    return after.risk / (min(after.loc, _LINES_PER_BUSY * busy_lines) if busy_lines >= _LEAST_LINES else after.loc)
