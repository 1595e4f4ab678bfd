"""Running a job on a whole repository in a child process.

Such a job takes seconds, and several times the memory that scoring one file needs. In a child it neither holds up the
editor nor stays in the server's heap.
"""

import asyncio
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Literal, TypeVar

from bugcast.support.errors import BugcastError, os_errors_explained
from bugcast.support.progress import Progress

T = TypeVar("T")

_Kind = Literal["progress", "result", "error", "done", "heartbeat"]

_BYTES_OF_A_LENGTH = 8
_SECONDS_BETWEEN_HEARTBEATS = 1.0

_sending = threading.Lock()


async def run_in_child(job: Callable[[Progress], Iterator[T]], progress: Progress, use: Callable[[T], None]) -> None:
    """Call `use` with each result as soon as the job yields it. Cancelling this ends the child."""
    pipe = asyncio.subprocess.PIPE
    with os_errors_explained():
        # -P keeps the current folder, which is the user's repository, off the import path.
        child = await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe)
    assert child.stdin and child.stdout
    try:
        child.stdin.write(pickle.dumps(job))
        child.stdin.close()
        while True:
            kind, content = await _receive(child.stdout)
            if kind == "progress":
                progress(*content)
            elif kind == "result":
                use(content)
            elif kind == "error":
                raise BugcastError(content)
            elif kind == "done":
                return
    except asyncio.IncompleteReadError:
        raise BugcastError("its process stopped early, and `bugcast status` may show why") from None
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.stdout.read()  # A child does not count as ended while its pipe is full.
        await child.wait()


async def _receive(stream: asyncio.StreamReader) -> tuple[_Kind, Any]:
    length = int.from_bytes(await stream.readexactly(_BYTES_OF_A_LENGTH))
    kind, content = pickle.loads(await stream.readexactly(length))
    return kind, content


# The child's side


def _send(kind: _Kind, content: object = None) -> None:
    data = pickle.dumps((kind, content), pickle.HIGHEST_PROTOCOL)
    try:
        with _sending:
            sys.stdout.buffer.write(len(data).to_bytes(_BYTES_OF_A_LENGTH) + data)
            sys.stdout.buffer.flush()
    except OSError:
        os._exit(1)  # The server is gone.


def _end_with_server() -> None:
    """Keep writing to the server, as a write fails once it is gone.

    Do not wait for the end of stdin instead. On Windows a new worker hangs as it starts, for as long as a thread is
    reading the stdin that it inherits: https://github.com/python/cpython/issues/78961
    """
    while True:
        time.sleep(_SECONDS_BETWEEN_HEARTBEATS)
        _send("heartbeat")


def _main() -> None:
    job = pickle.loads(sys.stdin.buffer.read())
    threading.Thread(target=_end_with_server, daemon=True).start()
    try:
        with os_errors_explained():
            for result in job(lambda *step: _send("progress", step)):
                _send("result", result)
        _send("done")
    except BugcastError as error:
        _send("error", str(error))
    finally:
        _sending.acquire()  # Python aborts if it exits in the middle of a heartbeat.


if __name__ == "__main__":
    _main()
