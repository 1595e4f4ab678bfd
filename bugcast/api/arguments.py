"""Checking what a caller passes, so that a wrong argument gets a clear `BugcastError`."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from bugcast.support.errors import BugcastError

AnyPath = str | os.PathLike[str]


def as_paths(given: Iterable[AnyPath]) -> list[Path]:
    paths = []
    for path in given:
        if not isinstance(path, str | os.PathLike) or "\0" in str(path):
            raise BugcastError(f"expected the path of a file or a folder, got {path!r}")
        paths.append(Path(path))
    return paths


def one_or_more_paths(given: AnyPath | Sequence[AnyPath]) -> list[Path]:
    if isinstance(given, str) or not isinstance(given, Sequence):
        return as_paths([given])
    return as_paths(given)


def check_choice(name: str, given: object, choices: Sequence[object]) -> None:
    if given not in choices:
        raise BugcastError(f"`{name}` must be one of {', '.join(map(repr, choices))}, not {given!r}")


def check_number(name: str, given: object, least: int) -> None:
    """None is allowed too."""
    if given is not None and not (isinstance(given, int) and given >= least):
        raise BugcastError(f"`{name}` must be a whole number from {least} up, not {given!r}")


def check_revision(name: str, given: object) -> None:
    """None is allowed too."""
    if given is not None and not (isinstance(given, str) and given and "\0" not in given):
        raise BugcastError(f"`{name}` must name a commit, a branch or a tag, not {given!r}")
