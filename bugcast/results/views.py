"""The items of a ranking, with what `--coverage` and `--since` add to them."""

from msgspec import Struct

from bugcast.results.coverage import CoverageStatus
from bugcast.results.items import Band, Item
from bugcast.results.review import Verdict


class ItemCoverage(Struct, frozen=True):
    """What the tests ran of a file or a method."""

    status: CoverageStatus
    note: str  # Unless the code was measured, this says why not.
    untested_risk: float  # This part of its risk is in lines and branches that no test ran, or that were not measured.
    lines_run: int
    lines_to_run: int
    missed_lines: list[int]
    missed_branch_lines: list[int]  # A test reached each of these lines, and did not take all of its branches.


class GroupCoverage(Struct, frozen=True):
    """What the tests ran of many files."""

    untested_risk: float
    unmeasured_risk: float  # This part of the untested risk is in code that no report has measured.
    unmeasured_files: int
    lines_run: int
    lines_to_run: int


class ItemSince(Struct, frozen=True):
    """What became of a file or a method since an earlier commit."""

    verdict: Verdict  # It is never `unchanged`, as such code is not listed.
    risk_before: float  # This was its forecast at that commit.
    band_before: Band | None  # New code has none.
    changed_risk: float  # This part of today's risk is in code that has changed.


class GroupSince(Struct, frozen=True):
    """What became of many files since an earlier commit."""

    risk_before: float  # This was the forecast at that commit, for these files and those that were removed.
    changed_risk: float
    changed_files: int  # The new files are among these.
    removed_files: int
    changed_methods: int
    changed_high_methods: int


class RankedItem(Item, frozen=True, omit_defaults=True):
    """A file or a method. It has `coverage` and `since` only if they were asked for."""

    coverage: ItemCoverage | None = None
    since: ItemSince | None = None


class Group(Struct, frozen=True, omit_defaults=True):
    """The files of one package, module or owner. Each file is in exactly one group."""

    path: str  # This is the deepest folder that holds all its files. It is "" for the root.
    name: str
    files: int
    loc: int
    risk: float
    risk_per_loc: float
    share: float  # It has this share of the risk of all that was ranked.
    high_methods: int
    medium_methods: int
    riskiest_files: list[str]  # These few files do most to give it its place in the order.
    coverage: GroupCoverage | None = None
    since: GroupSince | None = None
