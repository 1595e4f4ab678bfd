"""The server's state: open documents and their folders, and keeping what the editor shows up to date."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from bugcast.support.errors import BugcastError
from bugcast.support.progress import Progress
from bugcast.support.text import printable
from bugcast_server import features
from bugcast_server.assessment import Assessment
from bugcast_server.folder import Folder, folder_around
from bugcast_server.indexer import index_in_child
from bugcast_server.settings import EditorSettings, read_editor_settings

STATUS = "bugcast/status"

_TYPING_PAUSE = 0.4  # seconds
_SECONDS_BETWEEN_LOOKS = 1.0


@dataclass
class Document:
    path: Path
    folder: Folder
    on_disk: bool
    assessment: Assessment | None = None
    timer: asyncio.TimerHandle | None = None


def local_path(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path).resolve() if path else None


class Session:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self.settings = EditorSettings()
        self.documents: dict[str, Document] = {}
        self._folders: dict[Path, Folder] = {}
        self._renewing: asyncio.Task[None] | None = None
        self._told: dict[object, str] = {}
        self._next_look: asyncio.TimerHandle | None = None

    @property
    def open_folders(self) -> list[Path]:
        return [folder.resolve() for folder in self._folders_as_opened()]

    def uri_of(self, file: Path) -> str:
        """Spell a resolved path as the editor does. It may have opened the folder through a link."""
        for folder in self._folders_as_opened():
            if file.is_relative_to(folder.resolve()):
                return (folder / file.relative_to(folder.resolve())).as_uri()
        return file.as_uri()

    def _folders_as_opened(self) -> list[Path]:
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        return [Path(path) for path in map(to_fs_path, uris) if path]

    def configure(self, given: object) -> None:
        try:
            self.settings = read_editor_settings(given)
        except BugcastError as error:
            self._tell("settings", str(error))
        self._refresh(None)

    def open(self, uri: str) -> None:
        if not (path := local_path(uri)) or path.suffix != ".java":
            return
        try:
            folder = folder_around(path, self.open_folders)
        except BugcastError as error:
            self._tell("git", str(error))
            return
        folder = self._folders.setdefault(folder.root.path, folder)
        self.documents[uri] = Document(path, folder, path.exists())
        folder.forget_uncommitted_change()
        if not self._catch_up(folder):
            self.publish(uri)
        self._next_look = self._next_look or asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_LOOKS, self._look)

    def edited(self, uri: str) -> None:
        if self.settings.while_typing and (document := self.documents.get(uri)):
            if document.timer:
                document.timer.cancel()
            document.timer = asyncio.get_running_loop().call_later(_TYPING_PAUSE, self.publish, uri)

    def saved(self, uri: str) -> None:
        if not (document := self.documents.get(uri)):
            return
        folder = document.folder
        folder.was_saved_to = True
        if self._catch_up(folder):
            return
        self.publish(uri)
        # With no committed code to compare with, the files on disk stand in for it, and one of them has changed.
        if not (folder.indexing or folder.problem or folder.has_commit_to_compare_with):
            self._start_indexing(folder)

    def close(self, uri: str) -> None:
        if self.documents.pop(uri, None):
            self._send(uri, [])

    def stop(self) -> None:
        for folder in self._folders.values():
            if folder.indexing:
                folder.indexing.cancel()

    def assessed(self, uri: str) -> Assessment | None:
        """Return the assessment of the text that the editor holds now, if it has one."""
        with suppress(BugcastError):
            return self._assess(uri) if uri in self.documents else None
        return None

    def publish(self, uri: str) -> None:
        if not (document := self.documents.get(uri)):
            return
        diagnostics = []
        status = {"uri": uri, "band": None, "indexing": bool(document.folder.indexing)}
        try:
            if assessment := self._assess(uri):
                diagnostics = features.diagnostics(assessment, self.settings, self._server.workspace.position_codec)
                status["band"], text = features.file_summary(assessment)
            else:
                text = document.folder.problem or "not ranked: test, generated, vendored or excluded code"
        except BugcastError as error:
            diagnostics, text = [features.not_scored(str(error))], f"not scored: {error}"
        self._send(uri, diagnostics)
        self._server.protocol.notify(STATUS, status | {"text": ". ".join([text, *document.folder.cautions])})

    def _assess(self, uri: str) -> Assessment | None:
        document, text = self.documents[uri], self._server.workspace.get_text_document(uri).source
        if not document.assessment or document.assessment.text != text:
            document.assessment = document.folder.assess(document.path, text)
        return document.assessment

    def _send(self, uri: str, diagnostics: list[types.Diagnostic]) -> None:
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))

    def _look(self) -> None:
        """Editors do not all report changes to files, least of all under `.git`, so look while a document is open."""
        self._next_look = (
            asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_LOOKS, self._look) if self.documents else None
        )
        for folder in dict.fromkeys(document.folder for document in self.documents.values()):
            self._catch_up(folder)
            if folder.was_saved_to and not self._renewing:
                folder.was_saved_to = False
                self._renewing = asyncio.create_task(self._follow_moved_code(folder))
        for uri, document in self.documents.items():
            if document.on_disk != document.path.exists():
                document.on_disk = not document.on_disk
                if document.on_disk:
                    self.publish(uri)
                else:
                    self._send(uri, [])

    async def _follow_moved_code(self, folder: Folder) -> None:
        """A save is answered at once. Whether it moved code between files is found out a moment later."""
        try:
            open_files = [document.path for document in self.documents.values() if document.folder is folder]
            if await folder.renew_uncommitted_change(open_files):
                self._refresh(folder)
        finally:
            self._renewing = None

    def _catch_up(self, folder: Folder) -> bool:
        """Tell whether anything had changed, in which case the folder's documents have been published."""
        if not folder.reload_if_changed():
            return False
        self._tell(folder.root, folder.problem)
        self._start_indexing(folder)
        self._refresh(folder)
        return True

    def _start_indexing(self, folder: Folder) -> None:
        if folder.indexing:
            folder.indexing.cancel()
        folder.indexing = (
            asyncio.create_task(self._index(folder)) if folder.should_index and not folder.problem else None
        )

    async def _index(self, folder: Folder) -> None:
        try:
            async with self._progress(f"bugcast: indexing {folder.root.path.name}") as progress:
                folder.use_index(await index_in_child(folder.root.path, progress))
            self._tell((folder.root, "index"), "")
        except BugcastError as error:
            folder.use_index(None)
            folder.problem = str(error)
            self._tell((folder.root, "index"), folder.problem)
        folder.indexing = None
        self._refresh(folder)

    def _refresh(self, folder: Folder | None) -> None:
        for uri, document in self.documents.items():
            if folder in (None, document.folder):
                document.assessment = None
                if document.path.exists() or not document.on_disk:
                    self.publish(uri)
        workspace = self._server.client_capabilities.workspace
        if self.documents and workspace and workspace.code_lens and workspace.code_lens.refresh_support:
            self._server.workspace_code_lens_refresh(None)

    @asynccontextmanager
    async def _progress(self, title: str) -> AsyncIterator[Progress]:
        window = self._server.client_capabilities.window
        bar = self._server.work_done_progress
        token = secrets.token_hex(8)
        shown = False
        if window and window.work_done_progress:
            with suppress(JsonRpcException, TimeoutError):
                await asyncio.wait_for(asyncio.shield(bar.create_async(token)), 1)
                bar.begin(token, types.WorkDoneProgressBegin(title))
                shown = True

        def report(label: str, done: int, total: int) -> None:
            if shown and total:
                bar.report(token, types.WorkDoneProgressReport(message=f"{label}: {done:,} of {total:,}"))

        try:
            yield report
        finally:
            if shown:
                bar.end(token, types.WorkDoneProgressEnd())
            bar.tokens.pop(token, None)

    def _tell(self, about: object, problem: str) -> None:
        """Show one pop-up for a problem, however often it is met."""
        if problem and problem != self._told.get(about):
            self._server.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, f"bugcast: {printable(problem)}")
            )
        self._told[about] = problem
