"""The editor at the other end: what it has open, and showing things in it."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from bugcast.support.progress import Progress
from bugcast.support.text import printable
from bugcast_server.saved_files import saved_text


def local_path(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path).resolve() if path else None


class Editor:
    """Every path here is resolved. A URI is spelled as the editor does, which may be through a link."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._told: dict[object, str] = {}
        self.is_listening = True  # After a shutdown, the stream to the editor may be closed.

    # What it has open

    @property
    def codec(self) -> PositionCodec:
        return self._server.workspace.position_codec

    @property
    def open_folders(self) -> list[Path]:
        return [folder.resolve() for folder in self._folders_as_opened()]

    def text(self, uri: str) -> str:
        """Return the text of an open document."""
        return self._server.workspace.get_text_document(uri).source

    def text_of_file(self, file: Path, encoding: str) -> str:
        """Return what the editor holds, or else what is on disk."""
        for document in self._server.workspace.text_documents.values():
            if local_path(document.uri) == file:
                return self.text(document.uri)
        return saved_text(file, encoding)

    def uri_of(self, file: Path) -> str:
        for folder in self._folders_as_opened():
            resolved = folder.resolve()
            if file.is_relative_to(resolved):
                return (folder / file.relative_to(resolved)).as_uri()
        return file.as_uri()

    def _folders_as_opened(self) -> list[Path]:
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        return [Path(path) for path in map(to_fs_path, uris) if path]

    # Showing things

    def notify(self, method: str, params: dict[str, object]) -> None:
        self._server.protocol.notify(method, params)

    def show_diagnostics(self, uri: str, diagnostics: list[types.Diagnostic]) -> None:
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))

    def refresh_lenses(self) -> None:
        workspace = self._server.client_capabilities.workspace
        if workspace and workspace.code_lens and workspace.code_lens.refresh_support:
            self._server.workspace_code_lens_refresh(None)

    def tell(self, about: object, problem: str) -> None:
        """Show one pop-up for a problem, however often it is met. An empty problem means that it is over."""
        if problem and problem != self._told.get(about):
            message = f"bugcast: {printable(problem)}"
            self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
        self._told[about] = problem

    @asynccontextmanager
    async def progress_bar(self, title: str) -> AsyncIterator[Progress]:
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
            if shown and self.is_listening:
                bar.end(token, types.WorkDoneProgressEnd())
            bar.tokens.pop(token, None)
