"""What the tests ran of a method, for the hover."""

import asyncio

from bugcast.java.outline import Method
from bugcast.project.coverage import CoverageReports, of_method, report_files
from bugcast.project.disk import DiskTexts
from bugcast.project.scope import Scope
from bugcast.project.snapshot import Snapshot
from bugcast.results.coverage import Coverage, line_ranges
from bugcast.support.errors import BugcastError, os_errors_explained
from bugcast.support.markdown import escaped
from bugcast.support.text import count
from bugcast_server.assessment import Assessment
from bugcast_server.saved_files import saved_text, stamp_of

_SECONDS_THAT_A_HOVER_WAITS = 1.0
_MOST_RANGES = 8


class FolderCoverage:
    """A build may write a folder's reports at any time, so each hover looks for new ones. A save never does."""

    def __init__(self) -> None:
        self._reports: CoverageReports | None = None
        self._stamp: object = None
        self._reading: asyncio.Task[str] | None = None

    async def describe(self, assessment: Assessment, method: Method) -> str:
        """Return Markdown, or nothing if the settings name no reports."""
        snapshot = assessment.snapshot
        if not snapshot.settings.coverage:
            return ""
        if not self._reading or self._reading.done():
            self._reading = asyncio.create_task(asyncio.to_thread(self._read_if_changed, snapshot))
        reading = self._reading
        await asyncio.wait([reading], timeout=_SECONDS_THAT_A_HOVER_WAITS)
        if reading.done() and (problem := reading.result()):
            return _unknown(problem)
        if not (reports := self._reports):
            return _unknown("the reports are still being read")
        file = assessment.file
        try:
            with os_errors_explained():
                coverage = reports.of_file(file.path, file.outline, _content(assessment))
        except BugcastError as error:
            return _unknown(str(error))
        return " ".join([_sentences(of_method(coverage, method)), *map(escaped, reports.notes)]).strip()

    def _read_if_changed(self, snapshot: Snapshot) -> str:
        """Return what went wrong, if anything did. This runs in a thread, as it may take seconds."""
        root, settings = snapshot.root, snapshot.settings
        try:
            with os_errors_explained():
                stamp = snapshot.commit, settings, [(path, stamp_of(path)) for path in report_files(root, settings)]
                if stamp != self._stamp:
                    self._reports = None
                    self._reports = CoverageReports.load(root, settings, [], _java_paths(snapshot), snapshot.commit)
                    self._stamp = stamp
        except BugcastError as error:
            self._stamp = None
            return str(error)
        return ""


def _java_paths(snapshot: Snapshot) -> list[str]:
    return DiskTexts(snapshot.root, snapshot.committed).list_files(Scope(snapshot.root))


def _content(assessment: Assessment) -> bytes:
    """An editor may drop a byte order mark, which is no edit. So take the file's own bytes if it has this text."""
    file = assessment.snapshot.root.path / assessment.file.path
    saved = saved_text(file, assessment.snapshot.settings.encoding)
    if saved.removeprefix("\ufeff").splitlines() == assessment.text.removeprefix("\ufeff").splitlines():
        return file.read_bytes()
    return assessment.editor_text.content


def _sentences(coverage: Coverage) -> str:
    if not coverage.is_measured:
        return _unknown(coverage.note)
    if not coverage.lines_to_run:
        return ""
    ran = f"{coverage.lines_run} of {count(coverage.lines_to_run, 'line')}"
    if branches := coverage.covered_branches + coverage.missed_branches:
        ran += f" and {coverage.covered_branches} of {count(branches, 'branch')}"
    sentences = [f"Coverage: the tests ran {ran}."]
    if coverage.missed_lines:
        sentences.append(f"Not run: {_lines(coverage.missed_lines)}.")
    if coverage.partly_covered_lines:
        sentences.append(f"Run in part: {_lines(coverage.partly_covered_lines)}.")
    return " ".join(sentences)


def _unknown(why: str) -> str:
    return f"Coverage is unknown: {escaped(why)}."


def _lines(lines: list[int]) -> str:
    ranges = line_ranges(lines)
    listed = ", ".join(ranges[:_MOST_RANGES]) + (" and more" if len(ranges) > _MOST_RANGES else "")
    return f"line {listed}" if len(lines) == 1 else f"lines {listed}"
