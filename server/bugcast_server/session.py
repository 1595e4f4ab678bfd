"""The server's state: open documents and their folders, and keeping what the editor shows up to date."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bugcast.support.errors import BugcastError
from bugcast_server import features, fix_findings
from bugcast_server.assessment import Assessment
from bugcast_server.editor import Editor, local_path
from bugcast_server.folder import Folder, folder_around
from bugcast_server.indexing import start_indexing
from bugcast_server.saved_files import Stamp, is_saved, stamp_of
from bugcast_server.settings import EditorSettings, read_editor_settings

STATUS = "bugcast/status"
SECONDS_BETWEEN_LOOKS = 1.0

_TYPING_PAUSE = 0.4  # seconds


@dataclass
class Document:
    path: Path
    folder: Folder
    stamp: Stamp | None  # It is None while the file is not on disk.
    published_text: str | None = None  # The diagnostics in the editor are those of this text.
    assessment: Assessment | None = None
    timer: asyncio.TimerHandle | None = None


class Session:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.settings = EditorSettings()
        self.documents: dict[str, Document] = {}
        self._folders: dict[Path, Folder] = {}
        self._renewing: asyncio.Task[None] | None = None
        self._next_look: asyncio.TimerHandle | None = None

    # What the editor reports

    def configure(self, given: object) -> None:
        try:
            self.settings = read_editor_settings(given)
        except BugcastError as error:
            self._editor.tell("settings", str(error))
        self._refresh(None)

    def open(self, uri: str) -> None:
        if not (path := local_path(uri)) or path.suffix != ".java":
            return
        try:
            folder = self.folder_around(path.parent)
        except BugcastError as error:
            self._editor.tell("git", str(error))
            return
        self.documents[uri] = Document(path, folder, stamp_of(path))
        folder.forget_uncommitted_change()
        if not self.catch_up(folder):
            self._publish(uri)
        self._next_look = self._next_look or asyncio.get_running_loop().call_later(SECONDS_BETWEEN_LOOKS, self._look)

    def edited(self, uri: str) -> None:
        if document := self.documents.get(uri):
            if document.timer:
                document.timer.cancel()
            document.timer = asyncio.get_running_loop().call_later(_TYPING_PAUSE, self._follow_text, uri)

    def saved(self, uri: str) -> None:
        if not (document := self.documents.get(uri)):
            return
        folder = document.folder
        folder.was_saved_to = True
        if self.catch_up(folder):
            return
        self._publish(uri)
        # With no committed code to compare with, the files on disk stand in for it, and one of them has changed.
        is_out_of_date = folder.has_indexing_failed or not folder.has_commit_to_compare_with
        if is_out_of_date and not folder.indexing and not folder.problem:
            self._start_indexing(folder)

    def close(self, uri: str) -> None:
        if self.documents.pop(uri, None):
            self._editor.show_diagnostics(uri, [])

    def stop(self) -> None:
        self._editor.is_listening = False
        for folder in self._folders.values():
            if folder.indexing:
                folder.indexing.cancel()

    # What its requests need

    def assessed(self, uri: str) -> Assessment | None:
        """Return the assessment of the text that the editor holds now, if it has one."""
        with suppress(BugcastError):
            return self._assess(uri) if uri in self.documents else None
        return None

    def folder_around(self, directory: Path) -> Folder:
        folder = folder_around(directory, self._editor.open_folders)
        known = self._folders.setdefault(folder.root.path, folder)
        if folder.should_index and not known.should_index:  # The editor has opened the folder of a lone file.
            known.should_index = True
            self._start_indexing(known)
        return known

    def catch_up(self, folder: Folder) -> bool:
        """Tell whether anything had changed, in which case the folder's documents have been published."""
        if not folder.reload_if_changed():
            return False
        self._editor.tell(folder.root, folder.problem)
        self._start_indexing(folder)
        self._refresh(folder)
        return True

    # Publishing

    def _publish(self, uri: str) -> None:
        document = self.documents[uri]
        folder = document.folder
        diagnostics = []
        band = None
        try:
            if assessment := self._assess(uri):
                diagnostics = fix_findings.diagnostics(assessment, self.settings, self._editor)
                diagnostics += features.diagnostics(assessment, self.settings, self._editor.codec)
                band, summary = features.file_summary(assessment)
            else:
                summary = folder.problem or "not ranked: test, generated, vendored or excluded code"
        except BugcastError as error:
            diagnostics = [features.not_scored(str(error))]
            summary = f"not scored: {error}"
        document.published_text = self._editor.text(uri)
        self._editor.show_diagnostics(uri, diagnostics)
        status: dict[str, object] = {
            "uri": uri,
            "band": band,
            "indexing": bool(folder.indexing),
            "auditing": bool(folder.indexing) and folder.history_read.is_set(),
            "text": ". ".join([summary, *folder.cautions]),
        }
        self._editor.notify(STATUS, status)

    def _assess(self, uri: str) -> Assessment | None:
        document = self.documents[uri]
        text = self._editor.text(uri)
        if not document.assessment or document.assessment.text != text:
            document.assessment = document.folder.assess(document.path, text)
        return document.assessment

    def _refresh(self, folder: Folder | None) -> None:
        for uri, document in self.documents.items():
            if folder in (None, document.folder):
                document.assessment = None
                if document.path.exists() or not document.stamp:
                    self._publish(uri)
        if self.documents:
            self._editor.refresh_lenses()

    def _start_indexing(self, folder: Folder) -> None:
        start_indexing(folder, self._editor, on_change=partial(self._refresh, folder))

    # What it does not report

    def _look(self) -> None:
        """Editors do not all report changes to files, least of all under `.git`, so look while a document is open."""
        loop = asyncio.get_running_loop()
        self._next_look = loop.call_later(SECONDS_BETWEEN_LOOKS, self._look) if self.documents else None
        for uri in self.documents:
            self._follow_file(uri)
        for folder in dict.fromkeys(document.folder for document in self.documents.values()):
            self.catch_up(folder)
            if folder.was_saved_to and not self._renewing:
                folder.was_saved_to = False
                self._renewing = asyncio.create_task(self._follow_moved_code(folder))

    def _follow_file(self, uri: str) -> None:
        """Notice that a document's file was deleted, restored or written."""
        document = self.documents[uri]
        old_stamp = document.stamp
        document.stamp = stamp_of(document.path)
        if document.stamp == old_stamp:
            return
        if not document.stamp:
            self._editor.show_diagnostics(uri, [])
        elif not old_stamp:
            self.saved(uri)
        else:
            self._follow_text(uri)

    def _follow_text(self, uri: str) -> None:
        """After `git stash`, a discard or an outside formatter, an editor reloads a file and reports no save."""
        if not (document := self.documents.get(uri)):
            return
        text = self._editor.text(uri)
        if text == document.published_text:
            return
        if is_saved(text, document.path, document.folder.settings.encoding):
            self.saved(uri)
        elif self.settings.while_typing:
            self._publish(uri)

    async def _follow_moved_code(self, folder: Folder) -> None:
        """A save is answered at once. Whether it moved code between files is found out a moment later."""
        try:
            open_files = [document.path for document in self.documents.values() if document.folder is folder]
            if await folder.renew_uncommitted_change(open_files):
                self._refresh(folder)
        finally:
            self._renewing = None
