"""A finding says what is wrong at one place, by a fact that a person can check in a minute."""

from typing import Literal

from msgspec import Struct

from bugcast.results.items import Fix

Rule = Literal["tangled"]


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
