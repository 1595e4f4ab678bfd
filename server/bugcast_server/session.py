"""The server's state: open documents and their projects, and keeping what the editor shows up to date."""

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
from bugcast.support.text import printable
from bugcast.support.workers import Progress
from bugcast_server import findings
from bugcast_server.assessment import Assessment
from bugcast_server.index import index_in_child
from bugcast_server.options import Options, read_options
from bugcast_server.project import Project, find_root

STATUS = "bugcast/status"

_TYPING_PAUSE = 0.4
_LOOK_EVERY = 1.0  # seconds


@dataclass
class Document:
    path: Path
    project: Project
    on_disk: bool
    assessment: Assessment | None = None
    timer: asyncio.TimerHandle | None = None


def local_path(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path).resolve() if path else None


class Session:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self.options = Options()
        self.documents: dict[str, Document] = {}
        self._projects: dict[Path, Project] = {}
        self._told: dict[object, str] = {}
        self._watch: asyncio.TimerHandle | None = None

    @property
    def folders(self) -> list[Path]:
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        return list(filter(None, map(local_path, uris)))

    def configure(self, given: object) -> None:
        try:
            self.options = read_options(given)
        except BugcastError as error:
            self._tell("options", str(error))
        self._refresh(None)

    def open(self, uri: str) -> None:
        if not (path := local_path(uri)) or path.suffix != ".java":
            return
        try:
            root, repository, indexed = find_root(path, self.folders)
        except BugcastError as error:
            self._tell("git", str(error))
            return
        project = self._projects.setdefault(root, Project(root, repository, indexed))
        self.documents[uri] = Document(path, project, path.exists())
        if not self._catch_up(project):
            self.publish(uri)
        self._watch = self._watch or asyncio.get_running_loop().call_later(_LOOK_EVERY, self._look)

    def edited(self, uri: str) -> None:
        if self.options.while_typing and (document := self.documents.get(uri)):
            if document.timer:
                document.timer.cancel()
            document.timer = asyncio.get_running_loop().call_later(_TYPING_PAUSE, self.publish, uri)

    def saved(self, uri: str) -> None:
        if (document := self.documents.get(uri)) and not self._catch_up(project := document.project):
            self.publish(uri)
            # With no commit to compare with, the files on disk are the snapshot.
            if not (project.indexing or project.problem) and (not project.index or project.index.committed is None):
                self._start_indexing(project)

    def close(self, uri: str) -> None:
        if self.documents.pop(uri, None):
            self._send(uri, [])

    def stop(self) -> None:
        for project in self._projects.values():
            if project.indexing:
                project.indexing.cancel()

    def assessed(self, uri: str) -> Assessment | None:
        """Of the buffer as it is now."""
        with suppress(BugcastError):
            return self._assess(uri) if uri in self.documents else None
        return None

    def publish(self, uri: str) -> None:
        if not (document := self.documents.get(uri)):
            return
        found, status = [], {"uri": uri, "band": None, "indexing": bool(document.project.indexing)}
        try:
            if assessment := self._assess(uri):
                found = findings.diagnostics(assessment, self.options, self._server.workspace.position_codec)
                status["band"], text = findings.file_summary(assessment)
            else:
                text = document.project.problem or "not ranked: test, generated, vendored or excluded code"
        except BugcastError as error:
            found, text = [findings.not_scored(str(error))], f"not scored: {error}"
        self._send(uri, found)
        self._server.protocol.notify(STATUS, status | {"text": text})

    def _assess(self, uri: str) -> Assessment | None:
        document, text = self.documents[uri], self._server.workspace.get_text_document(uri).source
        if not document.assessment or document.assessment.text != text:
            document.assessment = document.project.assess(document.path, text)
        return document.assessment

    def _send(self, uri: str, found: list[types.Diagnostic]) -> None:
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found))

    def _look(self) -> None:
        """Editors do not all report changes to files, least of all under `.git`, so look while a document is open."""
        self._watch = asyncio.get_running_loop().call_later(_LOOK_EVERY, self._look) if self.documents else None
        for project in dict.fromkeys(document.project for document in self.documents.values()):
            self._catch_up(project)
        for uri, document in self.documents.items():
            if document.on_disk != document.path.exists():
                document.on_disk = not document.on_disk
                if document.on_disk:
                    self.publish(uri)
                else:
                    self._send(uri, [])

    def _catch_up(self, project: Project) -> bool:
        """Whether anything had changed, in which case the project's documents have been published."""
        if not project.reload_if_changed():
            return False
        self._tell(project.root, project.problem)
        self._start_indexing(project)
        self._refresh(project)
        return True

    def _start_indexing(self, project: Project) -> None:
        if project.indexing:
            project.indexing.cancel()
        project.indexing = (
            asyncio.create_task(self._index(project)) if project.indexed and not project.problem else None
        )

    async def _index(self, project: Project) -> None:
        try:
            async with self._progress(f"bugcast: indexing {project.root.name}") as progress:
                project.index = await index_in_child(project.root, progress)
            self._tell((project.root, "index"), "")
        except BugcastError as error:
            project.index, project.problem = None, str(error)
            self._tell((project.root, "index"), project.problem)
        project.indexing = None
        self._refresh(project)

    def _refresh(self, project: Project | None) -> None:
        for uri, document in self.documents.items():
            if project in (None, document.project):
                document.assessment = None
                if document.path.exists() or not document.on_disk:
                    self.publish(uri)
        workspace = self._server.client_capabilities.workspace
        if self.documents and workspace and workspace.code_lens and workspace.code_lens.refresh_support:
            self._server.workspace_code_lens_refresh(None)

    @asynccontextmanager
    async def _progress(self, title: str) -> AsyncIterator[Progress]:
        window, bar, token = (
            self._server.client_capabilities.window,
            self._server.work_done_progress,
            secrets.token_hex(8),
        )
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
        """One pop-up for a problem, however often it is met."""
        if problem and problem != self._told.get(about):
            self._server.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, f"bugcast: {printable(problem)}")
            )
        self._told[about] = problem
