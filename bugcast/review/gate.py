"""When a change has made a method worse, and when the gate stops it for that."""

from typing import NamedTuple

from bugcast.history.commits import line_keys
from bugcast.project.comparison import EarlierSelf
from bugcast.results.items import Band
from bugcast.results.review import Verdict
from bugcast.scoring.scores import Scores

# A method's total risk must rise by more than a share of what it was, and by more than the risk of some of its lines.
_MARGIN_SHARE = 0.25
_MARGIN_LINES = 10
_MARGIN_LINES_IF_NEW = 30  # New code in a busy file is often `high`, and most of it should pass.
# In a small repository the margin is narrower.
_LEAST_LINES = 6
_MOST_OF_A_REPOSITORY = 0.01
# A busy line has a call or a condition. Real code has no more than this many lines for each.
_LINES_FOR_A_BUSY_LINE = 2.5


class Judgement(NamedTuple):
    verdict: Verdict
    fails: bool


def judge(scores: Scores, row: int, earlier: EarlierSelf, busy_lines: int, fail_on: Band | None) -> Judgement:
    """A method fails if its risk rose past the margin, and it reaches the band that the gate was given."""
    risk, loc = float(scores.risk[row]), int(scores.loc[row])
    is_worse = is_past_margin(earlier, risk, loc, scores.calibration.lines)
    fails = is_worse and fail_on is not None and _band_reached(scores, row, earlier, busy_lines) >= fail_on.level
    if earlier.is_new:
        return Judgement("new", fails)
    return Judgement("worse" if is_worse else "edited", fails)


def is_past_margin(earlier: EarlierSelf, risk: float, loc: int, repository_lines: float) -> bool:
    usual_lines = _MARGIN_LINES_IF_NEW if earlier.is_new else _MARGIN_LINES
    lines = min(usual_lines, max(_MOST_OF_A_REPOSITORY * repository_lines, _LEAST_LINES))
    return risk - earlier.risk > max(_MARGIN_SHARE * earlier.risk, lines * risk / max(loc, 1))


def busy_lines_of(text: bytes) -> list[bool]:
    """Tell, for each line, whether it has a call or a condition."""
    return [bool(key) and b"(" in line for key, line in zip(line_keys(text), text.split(b"\n"), strict=False)]


def _band_reached(scores: Scores, row: int, earlier: EarlierSelf, busy_lines: int) -> int:
    """Return a band's level. Enough dull lines would thin any method out of its band, so two others count as well.

    They are the band that it was in, and the next one up if it would be there without the dull lines.
    """
    level = scores.band_of_row(row).level
    if busy_lines >= _LEAST_LINES:
        unpadded_loc = min(scores.loc[row], _LINES_FOR_A_BUSY_LINE * busy_lines)
        if scores.band_of_rate(scores.risk[row] / unpadded_loc).level > level:
            level += 1
    return max(level, earlier.band.level)
