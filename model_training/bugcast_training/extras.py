"""Telling the user which optional install is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from bugcast.support.errors import BugcastError


@contextmanager
def needs(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = f'run `pip install ".[{extra}]"` in bugcast\'s checkout'
        raise BugcastError(f"this needs {error.name}, which the default install leaves out: {remedy}") from None
