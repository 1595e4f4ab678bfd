"""What `rank` returns."""

from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct, to_builtins

from bugcast.results.items import Band
from bugcast.results.report import SCHEMA, Report
from bugcast.results.views import Group, GroupCoverage, GroupSince, RankedItem

ByItem = Literal["file", "method"]
ByGroup = Literal["package", "module", "owner"]
By = Literal[ByItem, ByGroup]

# `rate` goes by the risk per line, `total` by the risk, and `untested` by the risk in code that no test ran.
Order = Literal["rate", "total", "untested"]

T = TypeVar("T", RankedItem, Group)


class SilencedMethod(Struct, frozen=True):
    """A method that a `bugcast: ignore` comment takes out of the ranking."""

    path: str
    name: str


class Totals(Struct, frozen=True):
    """The sums over everything that was ranked, including the items that are not listed."""

    items: int
    loc: int
    risk: float
    trivial_left_out: int  # This many of the items were passed over as trivial.
    matching: int  # This many items would be listed without `top`.


class Since(GroupSince, frozen=True):
    """The earlier commit, and what became of all the ranked files since then."""

    ref: str  # This is the commit as the caller named it.
    commit: str
    day: str
    commits: int  # This many commits have been made since.
    risk: float  # This is today's forecast for all the ranked files.
    riskiest_methods: list[RankedItem]  # These are the few changed methods that come first in the order.


class AnyRanking(Report, Generic[T], frozen=True, kw_only=True):
    items: list[T]
    by: By
    order: Order
    band: Band | None  # Only what is in this band or a higher one is listed.
    silenced: list[SilencedMethod]
    commit: str | None  # The history is read up to this commit.
    commits: int  # This many commits were read.
    root: str  # The items' paths start from this folder.
    totals: Totals
    coverage: GroupCoverage | None  # This is about all the ranked files. It is None without a coverage report.
    since: Since | None
    owners_from: str | None  # A ranking by owner names its file here, and the rules by which it was read.

    def to_dict(self) -> dict[str, Any]:
        """Return what `bugcast rank --format json` prints."""
        asked_for = {"coverage": self.coverage, "since": self.since, "owners_from": self.owners_from}
        return {
            "schema": SCHEMA,
            "items": to_builtins(self.items),
            **self.gaps_as_dict(),
            "silenced": to_builtins(self.silenced),
            "commit": self.commit,
            "history": self.history,
            "by": self.by,
            "order": self.order,
            "totals": to_builtins(self.totals),
            **{name: to_builtins(value) for name, value in asked_for.items() if value},
        }


class Ranking(AnyRanking[RankedItem], frozen=True, kw_only=True):
    """A ranking of files or of methods."""


class GroupRanking(AnyRanking[Group], frozen=True, kw_only=True):
    """A ranking of packages, modules or owners."""
