"""Where in a parsed file a finding about a fix is."""

from typing import NamedTuple

from bugcast.findings.code import Code
from bugcast.findings.matching import Match
from bugcast.results.findings import Finding, Original, Rule
from bugcast.results.items import Fix
from bugcast.scoring.rows import JavaFile


class Place(NamedTuple):
    path: str
    name: str
    start_line: int
    end_line: int
    is_silenced: bool

    def finding(
        self, rule: Rule, message: str, patch: str | None, fix: Fix | None, original: Original, declared: bool = False
    ) -> Finding:
        where = self.path, self.name, self.start_line, self.end_line
        return Finding(rule, *where, message, patch=patch, fix=fix, original=original, declared=declared)


def place_of(file: JavaFile, code: Code, match: Match) -> Place:
    """Where code is missing, the place is the line before which it belongs. Loose code has the name of its class."""
    lines = code.lines_of(match.start, match.end)
    start_line = lines.start + 1
    for method in file.methods:
        if method.start_line <= start_line <= method.end_line:
            return Place(file.path, method.name, start_line, lines.stop, method.silenced)
    return Place(file.path, file.class_name, start_line, lines.stop, is_silenced=False)
