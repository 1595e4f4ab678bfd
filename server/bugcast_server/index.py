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

from bugcast.cache import Cache
from bugcast.errors import InputError
from bugcast.forecast import Forecast
from bugcast.history.past import Past
from bugcast.scoring.reasons import Explainer
from bugcast.scoring.scorer import Scorer
from bugcast.work import Progress, Work, collect_rarely
from bugcast.workspace import NoJavaFilesError, Workspace

# -P keeps the current folder, which is the user's repository, off the import path.
PYTHON = (sys.executable, "-P", "-m")


@dataclass(frozen=True)
class Index:
    scorer: Scorer
    explainer: Explainer
    pasts: dict[str, Past]
    committed: dict[str, dict[str, float]] | None  # the risk of each method at HEAD; None without a commit
    left_out: dict[str, str]
    no_history: str


def build_index(root: Path, progress: Progress) -> Index:
    workspace = Workspace.around([root])
    with Work(progress) as work, Cache.of(workspace.repository) as cache:
        forecast = Forecast(workspace, None, cache, work)
    snapshot, base = forecast.snapshot, forecast.base
    pasts = {path: scores.rows.files[number].past for path, (scores, number) in forecast.files.items()}
    committed: dict[str, dict[str, float]] = {file.path: {} for file in snapshot.files}
    risks = base.rate * base.rows.loc
    for unit, file, risk in zip(base.rows.units, base.rows.file.tolist(), risks.tolist(), strict=True):
        if unit:
            committed[snapshot.files[file].path][unit.name] = risk
    for commit in snapshot.changes.commits if snapshot.changes else ():
        commit.edits, commit.message = [], commit.message if len(commit.parents) > 1 else commit.subject
    return Index(
        forecast.scorer,
        forecast.explainer,
        pasts | {file.path: file.past for file in snapshot.files},
        committed if snapshot.commit else None,
        forecast.sources.left_out,
        snapshot.no_history,
    )


async def index_in_child(root: Path, progress: Progress) -> Index | None:
    """None if there is no Java file on disk yet."""
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(*PYTHON, "bugcast_server.indexer", root, stdin=pipe, stdout=pipe)
    assert child.stdout
    try:
        while True:
            message = pickle.loads(await child.stdout.readexactly(int.from_bytes(await child.stdout.readexactly(8))))
            if isinstance(message, InputError):
                raise message
            if not isinstance(message, tuple):
                return message if isinstance(message, Index) else None
            progress(*message)
    except asyncio.IncompleteReadError:
        raise InputError(f"indexing {root} stopped early; `bugcast status` there shows why") from None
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
    except InputError as error:
        send(error)
    except OSError as error:
        send(InputError(str(error)))
