"""Tell the user which optional install is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from bugcast.support.errors import BugcastError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import within the block into an error that says which extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        package = f'".[{extra}]"'
        remedy = f"in bugcast's clone, run `uv tool install --python 3.13 {package}`, or `pip install {package}`"
        raise BugcastError(f"this needs {error.name}, which the default install leaves out: {remedy}") from None
