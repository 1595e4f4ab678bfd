"""A project's coverage reports, and what they say of each source file."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from bugcast.java.layout import certain_kind
from bugcast.java.outline import Method, Outline
from bugcast.project.coverage_fit import TextAges, has_body, misfit
from bugcast.project.jacoco import JacocoReport, ReportedFile, ReportedLine, may_have, read_report
from bugcast.project.modules import Modules
from bugcast.project.root import SETTINGS_FILE, Root
from bugcast.project.settings import Settings
from bugcast.results.coverage import Coverage, LineBranches
from bugcast.support.errors import BugcastError
from bugcast.support.text import file_name

_OUTPUT_FOLDERS = ("target", "build")  # Maven and Gradle write a module's report here.
_MISSING = Coverage("missing", "no coverage report has it")


class _Entry(NamedTuple):
    report: JacocoReport
    file: ReportedFile


class CoverageReports:
    """`notes` has sentences to show beside any result, about reports that the settings name and that are no use."""

    def __init__(
        self, root: Root, reports: list[JacocoReport], notes: list[str], java_paths: Collection[str], ages: TextAges
    ) -> None:
        self.files = [report.path for report in reports]
        self.notes = notes
        self._root = root
        self._ages = ages
        self._modules = Modules.on_disk(root.path)
        self._entries: dict[tuple[str, str], list[_Entry]] = defaultdict(list)
        for report in reports:
            for file in report.files:
                self._entries[file.package, file.name].append(_Entry(report, file))
        self._paths_by_name = defaultdict(list)
        for path in java_paths:
            self._paths_by_name[file_name(path)].append(path)

    @classmethod
    def load(
        cls,
        root: Root,
        settings: Settings,
        given: Sequence[Path],
        java_paths: Collection[str],
        commit: bytes | None,
        only: Collection[str] | None = None,
    ) -> Self | None:
        """Read the given reports, or else those that the settings name. Return None if neither asks for any.

        `java_paths` has all of the project's Java files, and `commit` is the one that is checked out or ranked.
        A given report that cannot be read is an error. One from the settings is only noted, as a build may be under
        way or not have run yet. If `only` has the few paths that will be asked about, fewer reports are parsed.
        """
        if not given and not settings.coverage:
            return None
        reports = []
        notes = []
        paths = report_files(root, settings, given)
        for path in paths:
            try:
                if only is None or may_have(path, map(file_name, only)):
                    reports.append(read_report(path))
            except BugcastError as error:
                if given:
                    raise
                notes.append(f"A coverage report was not read: {error}.")
        if not paths:
            notes.append(f"No file matches `coverage` in {SETTINGS_FILE}: run the tests with JaCoCo's XML report on.")
        return cls(root, reports, notes, java_paths, TextAges(root, commit))

    def of_file(self, path: str, outline: Outline, text: bytes) -> Coverage:
        """Say what the tests ran of this text. Where several reports fit it, a line is covered if any has it so."""
        package = outline.header.package.replace(".", "/")
        namesakes = self._namesakes(path, package)
        fitting = []
        unknown = _MISSING
        for entry in self._entries.get((package, file_name(path)), []):
            candidates = self._candidates(entry, namesakes)
            if path not in candidates:
                continue
            if len(candidates) > 1:
                other = min(candidates - {path})
                unknown = Coverage("ambiguous", f"the coverage report does not tell it from {other}")
            elif not entry.file.lines and any(map(has_body, outline.methods)):
                unknown = Coverage("missing", "the coverage report has no lines of it")
            elif reason := self._why_outdated(entry, path, outline, text):
                unknown = Coverage("outdated", f"the coverage report does not fit it: {reason}")
            else:
                fitting.append(entry.file)
        return _merged(fitting) if fitting else unknown

    def _why_outdated(self, entry: _Entry, path: str, outline: Outline, text: bytes) -> str | None:
        if not self._ages.existed_at(entry.report.time, path, text):
            return "the file was edited after the tests ran"
        return misfit(entry.file, outline, text)

    def _namesakes(self, path: str, package: str) -> set[str]:
        """Return this file and the other production files that have its package and name."""
        ending = f"/{package}/{file_name(path)}".replace("//", "/")
        others = self._paths_by_name.get(file_name(path), [])
        return {path, *(other for other in others if f"/{other}".endswith(ending) and not certain_kind(other))}

    def _candidates(self, entry: _Entry, namesakes: set[str]) -> set[str]:
        """Narrow down which file an entry is about: by its group, by where the report lies, or by the report's name."""
        if len(namesakes) == 1:
            return namesakes
        folders = {path: self._modules.of(path).folder for path in namesakes}
        if entry.file.group:
            return _in_module_named(entry.file.group, folders) or namesakes
        report_path = entry.report.path.resolve()
        beside_report = {
            path
            for path, folder in folders.items()
            if any(report_path.is_relative_to(self._root.path / folder / output) for output in _OUTPUT_FOLDERS)
        }
        return beside_report or _in_module_named(entry.report.name, folders) or namesakes


def of_method(coverage: Coverage, method: Method) -> Coverage:
    """Return a method's part of its file's coverage."""
    part = coverage.of_lines(range(method.start_line, method.end_line + 1))
    if part.is_measured and not part.lines_to_run and has_body(method):
        return Coverage("missing", "the coverage report leaves it out")
    return part


def report_files(root: Root, settings: Settings, given: Sequence[Path] = ()) -> list[Path]:
    """Return the given files, or else those that the settings name. A given file may be a pattern too."""
    paths = []
    for path in given:
        matches = [path] if path.exists() else _matches(Path(), str(path))
        if not matches:
            raise BugcastError(f"{path}: no such file")
        paths += matches
    if not given:
        paths = [path for pattern in settings.coverage for path in _matches(root.path, pattern)]
    return list(dict.fromkeys(paths))


def _matches(folder: Path, pattern: str) -> list[Path]:
    anchor = Path(pattern).anchor  # It is empty unless the pattern is absolute.
    try:
        return sorted(path for path in (folder / anchor).glob(pattern.removeprefix(anchor)) if path.is_file())
    except (ValueError, IndexError) as error:
        raise BugcastError(f"{pattern!r} is not a pattern for coverage reports: {error}") from None


def _in_module_named(name: str, folders: dict[str, str]) -> set[str]:
    """A report has a module's artifact name, which is that of its folder or ends with it, as `shop-core` may."""
    folder_names = {path: file_name(folder) for path, folder in folders.items()}
    matching = [folder_name for folder_name in folder_names.values() if f"-{name}".endswith(f"-{folder_name}")]
    longest = max(matching, key=len, default=None)
    return {path for path, folder_name in folder_names.items() if folder_name == longest}


def _merged(files: list[ReportedFile]) -> Coverage:
    """A report does not say which branches were taken, so each line is as the report that ran most of it has it."""
    best: dict[int, ReportedLine] = {}
    for file in files:
        for number, line in file.lines.items():
            if number not in best or _extent(line) > _extent(best[number]):
                best[number] = line
    coverage = Coverage("measured")
    for number, line in sorted(best.items()):
        if not line.covered_instructions:
            coverage.missed_lines.append(number)
        elif line.missed_instructions or line.missed_branches:
            coverage.partly_covered_lines.append(number)
        else:
            coverage.covered_lines.append(number)
        if line.covered_branches or line.missed_branches:
            coverage.branches.append(LineBranches(number, line.covered_branches, line.missed_branches))
    return coverage


def _extent(line: ReportedLine) -> tuple[int, int]:
    return line.covered_branches, line.covered_instructions
