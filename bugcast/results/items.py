"""The smallest parts of a result: a band, a ranked file or method, and a past fix."""

from enum import StrEnum

from msgspec import Struct


class Band(StrEnum):
    """Whether code deserves a warning. A band is equal to its name: `item.band == "high"`."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    @property
    def level(self) -> int:
        """Bands are compared by this number, from 0 for `low` to 2 for `high`."""
        return list(Band).index(self)


class Item(Struct, frozen=True):
    """A file or a method, with its forecast."""

    path: str  # It starts from the repository's root, and has forward slashes.
    name: str
    start_line: int  # Lines count from 1, and `end_line` is included.
    end_line: int
    loc: int  # These are the lines of code: no blanks, comments or imports.
    risk: float  # This many bug fixes are expected in the next 12 months.
    risk_per_loc: float
    band: Band
    reasons: list[str]


class Fix(Struct, frozen=True):
    """A commit that fixed a bug."""

    commit: str  # This is its short hash.
    day: str
    title: str
