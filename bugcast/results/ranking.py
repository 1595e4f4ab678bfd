"""What `rank` returns."""

from typing import Any, Literal

from msgspec import Struct, to_builtins

from bugcast.results.items import Item
from bugcast.results.report import SCHEMA, Report

By = Literal["file", "method"]


class SilencedMethod(Struct, frozen=True):
    """A method that a `bugcast: ignore` comment takes out of the ranking."""

    path: str
    name: str


class Totals(Struct, frozen=True):
    """The sums over everything that was ranked, including the items that `top` cut off."""

    items: int
    loc: int
    risk: float
    trivial_left_out: int  # This many of the items were passed over as trivial.


class Ranking(Report, frozen=True, kw_only=True):
    items: list[Item]  # The riskiest per line comes first.
    by: By
    silenced: list[SilencedMethod]
    commit: str | None  # The history is read up to this commit.
    commits: int  # This many commits were read.
    root: str  # The items' paths start from this folder.
    totals: Totals

    def to_dict(self) -> dict[str, Any]:
        """Return what `bugcast rank --format json` prints."""
        return {
            "schema": SCHEMA,
            "items": to_builtins(self.items),
            **self.gaps_as_dict(),
            "silenced": to_builtins(self.silenced),
            "commit": self.commit,
            "history": self.history,
        }
