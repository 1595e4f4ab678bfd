"""What is found out about a change. Every format presents this and nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bugcast.reports.gaps import Gaps
from bugcast_hooks.gate import Standing

if TYPE_CHECKING:  # a change with no Java must not wait for numpy
    from bugcast.scoring.items import Item

EFFORT = 0.2


@dataclass(frozen=True)
class Fix:
    commit: str
    day: str
    title: str


@dataclass(frozen=True)
class ChangedMethod:
    item: "Item"
    verdict: str  # `new`, `worse`, `edited` (and not made worse), or `unchanged` in a file that has no diff
    before: Standing
    lines: tuple[int, int]  # its first run of changed lines
    fixes: list[Fix] = field(default_factory=list)  # that had touched the lines being changed, newest first
    fails: bool = False

    @property
    def is_raised(self) -> bool:
        return self.verdict in ("new", "worse")

    @property
    def is_notable(self) -> bool:
        return self.fails or self.item.band != "low"


@dataclass(frozen=True)
class File:
    item: "Item"  # over the methods that the change touches
    methods: list[ChangedMethod]  # riskiest first
    fixes: list[Fix] = field(default_factory=list)
    note: str = ""


@dataclass(frozen=True)
class Silenced:
    path: str
    name: str
    line: int


@dataclass(frozen=True)
class Companion:
    path: str
    of: str
    together: int
    changes: int  # of the file that it goes with, lately


@dataclass(frozen=True)
class Odds:
    chance: float  # that the change will need a fix
    percentile: int | None  # None with too few changes to compare with
    compared: int


@dataclass(frozen=True)
class Review:
    subject: str
    base: str | None
    fail_on: str | None
    gaps: Gaps
    files: list[File] = field(default_factory=list)  # riskiest first
    odds: Odds | None = None
    silenced: list[Silenced] = field(default_factory=list)
    companions: list[Companion] = field(default_factory=list)

    @property
    def methods(self) -> Iterator[ChangedMethod]:
        return (method for file in self.files for method in file.methods)

    @property
    def failures(self) -> list[ChangedMethod]:
        return [method for method in self.methods if method.fails]

    @property
    def lines(self) -> int:
        return sum(file.item.loc for file in self.files)

    @property
    def read_first(self) -> int:
        """How many files it takes to spend `EFFORT` of the reading."""
        left = EFFORT * self.lines
        for number, file in enumerate(self.files):
            if left <= 0:
                return number
            left -= file.item.loc
        return len(self.files)
