"""What to do about a method that is likely to need a fix."""

from bugcast.scoring.scores import Scores

_WORTH_SPLITTING = 15  # cognitive complexity


def advice_on(scores: Scores, row: int) -> str:
    method = scores.rows.method_at(row)
    if scores.fixes_among(scores.later_changes_to_row(row)):
        return "Before you change it, check that a test covers each past fix."
    if method.metrics.cognitive > _WORTH_SPLITTING:
        return "Cover its branches with tests, and then split it."
    return "Have changes to it reviewed first, and cover them with tests."
