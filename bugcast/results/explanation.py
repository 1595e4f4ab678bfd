"""What `explain` returns."""

from msgspec import Struct

from bugcast.results.items import Fix, Item
from bugcast.results.ranking import ByItem
from bugcast.results.report import Report


class Reason(Struct, frozen=True):
    text: str
    factor: float  # The risk is this many times what it would be if the fact were typical of the repository.


class ExplainedFix(Fix, frozen=True):
    corrected: list[str]  # These commits wrote the lines that the fix changed.


class Explanation(Report, frozen=True, kw_only=True):
    item: Item  # Its `loc` is 0 if it is not ranked: a silenced method, or a file with no code.
    by: ByItem
    times_average: float  # This is its risk per line over the repository's.
    reasons: list[Reason]  # Past fixes come first, then changes, then shape.
    advice: str  # This says what to do about a `high` or `medium` method.
    fixes: list[ExplainedFix]  # The newest comes first.
    methods: list[Item]  # A file has its methods here, with the riskiest first and the silenced last.
    metrics: dict[str, float]  # A method has its metrics here.
