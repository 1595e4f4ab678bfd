"""A finding says what is wrong at one place, by a fact that a person can check in a minute."""

from typing import Literal

from msgspec import Struct

from bugcast.results.items import Fix

Rule = Literal["undone-fix", "missed-copy", "tangled"]


class Original(Struct, frozen=True):
    """The edit that a finding is about, as it was made: by a past fix, or by the change that is being checked."""

    path: str  # For a past fix, the path and the lines are those of its commit.
    start_line: int
    end_line: int
    diff: str


class Finding(Struct, frozen=True):
    rule: Rule
    path: str
    name: str  # This is the method that it is in.
    start_line: int
    end_line: int
    message: str  # It says what is wrong and what to do.
    fails: bool = False  # It fails the gate.
    patch: str | None = None  # If there is an edit that mends it, this is that edit as a unified diff.
    fix: Fix | None = None  # This past fix is the evidence.
    original: Original | None = None
    declared: bool = False  # The author has said that the fix is undone on purpose, so this never fails the gate.
