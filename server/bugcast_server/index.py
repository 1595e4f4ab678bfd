"""What the server keeps of a repository, and the child process that computes it.

Reading history takes seconds and several times the memory that scoring a buffer needs. In a child, it neither holds up
the editor nor stays in the server's heap.
"""

import asyncio
import os
import pickle
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bugcast.history.past import Past
from bugcast.project.forecast import Forecast
from bugcast.project.workspace import NoJavaFilesError, Workspace
from bugcast.scoring.scorer import Scorer, Scores
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Progress, Workers, collect_rarely

# -P keeps the current folder, which is the user's repository, off the import path.
PYTHON = (sys.executable, "-P", "-m")


@dataclass(frozen=True)
class Index:
    scorer: Scorer
    pasts: dict[str, Past]
    committed: dict[str, dict[str, float]] | None  # the risk of each method at HEAD; None without a commit
    left_out: dict[str, str]
    no_history: str


def build_index(root: Path, progress: Progress) -> Index:
    workspace = Workspace.around([root])
    with (
        Workers(progress) as workers,
        Cache(workspace.repository.cache_folder if workspace.repository else None) as cache,
    ):
        forecast = Forecast(workspace, None, cache, workers)
        files = forecast.snapshot.files if forecast.snapshot else []
    on_disk, blobs = forecast.scores, forecast.snapshot.blobs if forecast.snapshot else {}
    edited = [file for file in files if forecast.sources.blobs.get(file.path) != blobs[file.path]]
    risks = _risks(on_disk) | _risks(forecast.scorer.score(edited))
    return Index(
        forecast.scorer,
        {file.path: file.past for file in (*on_disk.rows.files, *files)},
        {file.path: risks.get(file.path, {}) for file in files} if forecast.commit else None,
        forecast.sources.left_out,
        forecast.no_history,
    )


def _risks(scores: Scores) -> dict[str, dict[str, float]]:
    rows, found = scores.rows, dict[str, dict[str, float]]()
    for unit, file, risk in zip(rows.methods, rows.file.tolist(), (scores.rate * rows.loc).tolist(), strict=True):
        found.setdefault(rows.files[file].path, {}).update({unit.name: risk} if unit else {})
    return found


async def index_in_child(root: Path, progress: Progress) -> Index | None:
    """None if there is no Java file on disk yet."""
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(*PYTHON, "bugcast_server.indexer", root, stdin=pipe, stdout=pipe)
    assert child.stdout
    try:
        while True:
            message = pickle.loads(await child.stdout.readexactly(int.from_bytes(await child.stdout.readexactly(8))))
            if isinstance(message, BugcastError):
                raise message
            if not isinstance(message, tuple):
                return message if isinstance(message, Index) else None
            progress(*message)
    except asyncio.IncompleteReadError:
        raise BugcastError(f"indexing {root} stopped early; `bugcast status` there shows why") from None
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()


def serve_parent(root: Path) -> None:
    def send(message: object) -> None:
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.write(len(data).to_bytes(8) + data)
        sys.stdout.buffer.flush()

    def end_with_parent() -> None:
        os.read(0, 1)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    collect_rarely()
    try:
        send(build_index(root, lambda *step: send(step)))
    except NoJavaFilesError:
        send(None)
    except BugcastError as error:
        send(error)
    except OSError as error:
        send(BugcastError(str(error)))
