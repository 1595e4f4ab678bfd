"""Keeping a folder indexed, even if the child process that does it dies."""

import asyncio
from collections.abc import Callable
from functools import partial

from bugcast.support.errors import BugcastError
from bugcast_server.child import run_in_child
from bugcast_server.editor import Editor
from bugcast_server.folder import Folder
from bugcast_server.indexer import Index, index_folder

_SECONDS_BEFORE_EACH_TRY = (0, 1, 4)


def start_indexing(folder: Folder, editor: Editor, on_change: Callable[[], None]) -> None:
    """End any indexing of the folder that is under way. `on_change` is called whenever there is more to show."""
    if folder.indexing:
        folder.indexing.cancel()
    folder.version += 1
    folder.has_indexing_failed = False
    if folder.should_index and not folder.problem:
        folder.history_read.clear()
        folder.indexing = asyncio.create_task(_index(folder, editor, on_change))
    else:
        folder.history_read.set()
        folder.indexing = None


async def _index(folder: Folder, editor: Editor, on_change: Callable[[], None]) -> None:
    def use(index: Index | None) -> None:
        folder.use_index(index)
        folder.history_read.set()
        if index and not index.inspector:  # The last index is shown below, as the indexing ends.
            on_change()

    path = folder.root.path
    failure = ""
    for seconds in _SECONDS_BEFORE_EACH_TRY:
        await asyncio.sleep(seconds)
        try:
            async with editor.progress_bar(f"bugcast: indexing {path.name}") as progress:
                await run_in_child(partial(index_folder, path), progress, use)
        except BugcastError as error:
            failure = f"indexing {path} failed: {error}. Save a file to try again."
        else:
            failure = ""
            break
    if not folder.history_read.is_set():
        use(None)  # The index of an earlier commit must not stay in use for good.
    editor.tell((folder.root, "index"), failure)
    folder.has_indexing_failed = bool(failure)
    folder.indexing = None
    on_change()
