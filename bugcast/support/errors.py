"""The one error that bugcast raises on purpose. Any other exception is a bug in bugcast."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class BugcastError(Exception):
    """Bad usage, bad input or a broken install. The message is one line that names the cause and any remedy."""


@contextmanager
def os_errors_explained() -> Iterator[None]:
    """Report a failure of the operating system, such as a full disk, as a `BugcastError`."""
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has gone, so there is nobody to tell.
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and not (error.filename or error.winerror):
            raise BrokenPipeError from None  # This is how Windows reports a write to a pipe whose reader has gone.
        cause = error.strerror or str(error)
        raise BugcastError(f"{error.filename}: {cause}" if error.filename else cause) from error
