"""Indexing a folder in a child process, which hands back a snapshot that is ready to score, with its inspector.

Reading history takes seconds, and several times the memory that scoring a file needs. In a child it neither holds up
the editor nor stays in the server's heap.
"""

import asyncio
import os
import pickle
import sys
import threading
from contextlib import suppress
from pathlib import Path

from bugcast.findings.inspector import Inspector
from bugcast.project.disk import DiskTexts, NoJavaFilesError
from bugcast.project.root import find_root
from bugcast.project.scope import Scope
from bugcast.project.snapshot import Snapshot
from bugcast.support.errors import BugcastError, os_errors_explained
from bugcast.support.progress import Progress
from bugcast.support.workers import Workers

# -P keeps the current folder, which is the user's repository, off the import path.
RUN_MODULE = (sys.executable, "-P", "-m")

_BYTES_OF_A_LENGTH = 8


async def index_in_child(folder: Path, progress: Progress) -> Inspector | None:
    """Return None if there is no Java file yet."""
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(*RUN_MODULE, __name__, folder, stdin=pipe, stdout=pipe)
    assert child.stdout
    try:
        while isinstance(message := await _receive(child.stdout), tuple):
            progress(*message)
    except asyncio.IncompleteReadError:
        raise BugcastError(f"indexing {folder} stopped early; `bugcast status` there shows why") from None
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
    if isinstance(message, BugcastError):
        raise message
    return message if isinstance(message, Inspector) else None


async def _receive(stream: asyncio.StreamReader) -> object:
    length = int.from_bytes(await stream.readexactly(_BYTES_OF_A_LENGTH))
    return pickle.loads(await stream.readexactly(length))


def _send(message: object) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    sys.stdout.buffer.write(len(data).to_bytes(_BYTES_OF_A_LENGTH) + data)
    sys.stdout.buffer.flush()


def _index(folder: Path) -> Inspector:
    root = find_root(folder)
    with Workers(lambda *step: _send(step)) as workers, Snapshot.load(root, root.head(), workers) as snapshot:
        if not snapshot.has_code_to_compare_with:
            disk = DiskTexts(root, snapshot.committed)
            snapshot.compare_with(disk, disk.list_files(Scope(root)))
        inspector = Inspector(snapshot)
        inspector.preload()
    return inspector


def _end_with_parent() -> None:
    os.read(0, 1)  # This returns when the parent closes our stdin, or dies.
    os._exit(1)


def _main(folder: Path) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        with os_errors_explained():
            _send(_index(folder))
    except NoJavaFilesError:
        _send(None)
    except BugcastError as error:
        _send(error)


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
