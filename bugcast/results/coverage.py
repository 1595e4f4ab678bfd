"""What the tests ran of a file or a method, as a coverage report tells it."""

from collections.abc import Iterable
from typing import Literal, Self

from msgspec import Struct

# Only `measured` comes with lines. `missing` means that no report has the code, `outdated` that the report was made
# from another text, and `ambiguous` that it may be about a file of the same name in another module.
CoverageStatus = Literal["measured", "missing", "outdated", "ambiguous"]


class LineBranches(Struct, frozen=True):
    """How many of the branches on one line the tests took, and how many they did not."""

    line: int
    covered: int
    missed: int


class Coverage(Struct, frozen=True):
    """Lines count from 1. A line that compiles to nothing, such as `else {`, is in none of the lists."""

    status: CoverageStatus
    note: str = ""  # Unless the code was measured, this says why not, as in "no coverage report has it".
    covered_lines: list[int] = []
    partly_covered_lines: list[int] = []  # A test ran each of these, but not all of its code or branches.
    missed_lines: list[int] = []
    branches: list[LineBranches] = []

    @property
    def is_measured(self) -> bool:
        return self.status == "measured"

    @property
    def lines_run(self) -> int:
        return len(self.covered_lines) + len(self.partly_covered_lines)

    @property
    def lines_to_run(self) -> int:
        return self.lines_run + len(self.missed_lines)

    @property
    def covered_branches(self) -> int:
        return sum(branches.covered for branches in self.branches)

    @property
    def missed_branches(self) -> int:
        return sum(branches.missed for branches in self.branches)

    @property
    def untested_share(self) -> float:
        """The share of the lines and branches that no test ran. What was not measured counts as wholly untested."""
        if not self.is_measured:
            return 1.0
        total = self.lines_to_run + self.covered_branches + self.missed_branches
        return (len(self.missed_lines) + self.missed_branches) / total if total else 0.0

    def of_lines(self, lines: Iterable[int]) -> Self:
        """Keep what is known of these lines alone."""
        wanted = set(lines)
        return type(self)(
            status=self.status,
            note=self.note,
            covered_lines=[line for line in self.covered_lines if line in wanted],
            partly_covered_lines=[line for line in self.partly_covered_lines if line in wanted],
            missed_lines=[line for line in self.missed_lines if line in wanted],
            branches=[branches for branches in self.branches if branches.line in wanted],
        )


def line_ranges(lines: Iterable[int]) -> list[str]:
    """Write the lines 3, 4, 5 and 9 as "3-5" and "9"."""
    runs: list[list[int]] = []
    for line in sorted(lines):
        if runs and runs[-1][-1] == line - 1:
            runs[-1].append(line)
        else:
            runs.append([line])
    return [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
