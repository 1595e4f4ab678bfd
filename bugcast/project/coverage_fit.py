"""Telling whether a coverage report was made from a file's present text. The report has no checksum to go by."""

from collections import defaultdict
from pathlib import Path

from bugcast.git.blobs import blob_name
from bugcast.java.lexer import code_lines
from bugcast.java.outline import TRAITS, Method, Outline
from bugcast.project.jacoco import ReportedFile
from bugcast.project.root import Root

_CONSTRUCTOR = TRAITS.index("constructor")
_INITIALIZER = TRAITS.index("initializer")
_BODILESS = TRAITS.index("bodiless")


def has_body(method: Method) -> bool:
    return not method.traits[_BODILESS]


def misfit(reported: ReportedFile, outline: Outline, text: bytes) -> str | None:
    """Say where the report's lines and methods are not those of the text. Return None if they agree."""
    lines = code_lines(text)
    for line in reported.lines:
        if not 1 <= line <= len(lines) or not lines[line - 1]:
            return f"it has code at line {line}, where the file has none"

    first_lines = defaultdict(list)
    for reported_method in reported.methods:
        first_lines[reported_method.class_name, reported_method.name].append(reported_method.first_line)
    reported_classes = {class_name for class_name, _ in first_lines}
    for method in outline.methods:
        class_name = method.name.partition("(")[0].rpartition(".")[0].replace(".", "$")
        # A build may exclude a nested class from the report.
        if class_name in reported_classes and _is_always_reported(method, lines):
            candidates = first_lines[class_name, method.simple_name]
            if not any(method.start_line <= line <= method.end_line for line in candidates):
                return f"it does not have {method.name} at line {method.start_line}"
    return None


def _is_always_reported(method: Method, lines: list[bytes]) -> bool:
    """JaCoCo drops some constructors and all that is marked as generated, and it merges initializers into others."""
    if method.traits[_CONSTRUCTOR] or method.traits[_INITIALIZER] or not has_body(method):
        return False
    head = lines[method.start_line - 1 : method.name_span.line_index + 1]
    return not any(b"Generated" in line for line in head)


class TextAges:
    """This tells whether a text already existed when the tests ran, which catches an edit that moved no line."""

    def __init__(self, root: Root, commit: bytes | None) -> None:
        self._root = root
        self._commit = commit
        self._commits: dict[float, bytes | None] = {}
        self._trees: dict[bytes, dict[str, bytes]] = {}

    def existed_at(self, time: float, path: str, text: bytes) -> bool:
        """A fresh checkout makes every file on disk look new, so the last commit before that time counts too."""
        return _was_on_disk(self._root.path / path, text, time) or self._was_committed(path, text, time)

    def _was_committed(self, path: str, text: bytes, time: float) -> bool:
        repository = self._root.repository
        if not repository or not self._commit:
            return False
        if time not in self._commits:
            self._commits[time] = repository.last_commit_before(self._commit, time)
        commit = self._commits[time]
        if not commit:
            return False
        if commit not in self._trees:
            self._trees[commit] = repository.tree(commit)
        blobs = [blob_name(content, repository.hash_name) for content in (text, text.replace(b"\r\n", b"\n"))]
        return self._trees[commit].get(path) in blobs


def _was_on_disk(file: Path, text: bytes, time: float) -> bool:
    try:
        return file.stat().st_mtime <= time and file.read_bytes().splitlines() == text.splitlines()
    except OSError:
        return False
