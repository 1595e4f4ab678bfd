"""What `explain` returns."""

from typing import Any

from msgspec import Struct, to_builtins

from bugcast.results.items import Fix, Item
from bugcast.results.ranking import ByItem
from bugcast.results.report import SCHEMA, Report


class Reason(Struct, frozen=True):
    text: str
    factor: float  # The risk is this many times what it would be if the fact were typical of the repository.


class ExplainedFix(Fix, frozen=True):
    corrected: list[str]  # These commits wrote the lines that the fix changed.
    subject: str  # This is the whole of what `title` may cut short.


class Explanation(Report, frozen=True, kw_only=True):
    item: Item  # Its `loc` is 0 if it is not ranked: a silenced method, or a file with no code.
    by: ByItem
    times_average: float  # This is its risk per line over the repository's.
    reasons: list[Reason]  # Past fixes come first, then changes, then shape.
    advice: str  # This says what to do about a `high` or `medium` method.
    fixes: list[ExplainedFix]  # The newest comes first.
    methods: list[Item]  # A file has its methods here, with the riskiest first and the silenced last.
    metrics: dict[str, float]  # A method has its metrics here.

    def to_dict(self) -> dict[str, Any]:
        """Return what `bugcast explain --format json` prints."""
        return {
            "schema": SCHEMA,
            "item": to_builtins(self.item),
            "by": self.by,
            "times_average": self.times_average,
            "reasons": to_builtins(self.reasons),
            "advice": self.advice,
            "fixes": to_builtins(self.fixes),
            "methods": to_builtins(self.methods),
            "metrics": self.metrics,
            **self.gaps_as_dict(),
            "history": self.history,
        }
