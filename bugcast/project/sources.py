"""Choosing and parsing files, from whichever place they are in."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import Generic

from bugcast.project.parsing import Parser, T
from bugcast.project.scope import Scope
from bugcast.project.selection import Selection
from bugcast.project.texts import Texts
from bugcast.results.report import Report, SkippedFile
from bugcast.support.errors import BugcastError

NOT_IN_THIS_CLONE = "not in this clone"


class Sources(Generic[T]):
    """Parsing begins at once on the other cores. After `wait`, each file is in `parsed`, `skipped` or `left_out`."""

    def __init__(self, texts: Texts, paths: Collection[str], selection: Selection | None, parser: Parser[T]) -> None:
        """With no selection, no file is left out."""
        self.parsed: dict[str, T] = {}
        self.skipped: dict[str, str] = {}  # Each of these could not be read, for this reason.
        self.left_out: dict[str, str] = {}  # Each of these is not ranked, as it is of this kind.
        self.blobs: dict[str, bytes] = {}
        self._selection = selection
        self._attributes = texts.attributes(paths) if selection else {}
        for path in paths:
            if selection and (kind := selection.left_out_by_path(path, self._attributes.get(path, {}))):
                self.left_out[path] = kind
                continue
            try:
                self.blobs[path] = texts.blob(path)
            except FileNotFoundError:
                pass  # It has been deleted, so there is nothing to say about it.
            except BugcastError as error:
                self.skipped[path] = str(error)
        self._wait_for_parser = parser.start(set(self.blobs.values()), texts.contents)

    def wait(self, stays_ranked: Callable[[str], bool] = lambda path: False) -> None:
        """Finish. A file for which `stays_ranked` is true is not left out for what its own text says."""
        results = self._wait_for_parser()
        for path, blob in self.blobs.items():
            result = results.get(blob, NOT_IN_THIS_CLONE)
            header = None if isinstance(result, str) else result.header
            kind = self._selection.left_out(path, self._attributes.get(path, {}), header) if self._selection else None
            if kind and not stays_ranked(path):
                self.left_out[path] = kind
            elif isinstance(result, str):
                self.skipped[path] = result
            else:
                self.parsed[path] = result

    def report(self, scope: Scope, named_files_are_skipped: bool = True) -> Report:
        """Say what is not covered within the scope. A file that was asked for by name and left out is named."""
        skipped = {
            path: reason for path, reason in self.skipped.items() if scope.holds(path) or scope.holds(f"{path}/")
        }
        left_out: Counter[str] = Counter()
        for path, kind in sorted(self.left_out.items()):
            if named_files_are_skipped and path in scope.files:
                skipped[path] = f"left out: {kind}"
            elif scope.holds(path):
                left_out[kind] += 1
        error_lines = {path: parsed.error_line for path, parsed in self.parsed.items() if parsed.error_line}
        return Report(
            skipped=[SkippedFile(path, reason) for path, reason in sorted(skipped.items())],
            error_lines={path: line for path, line in error_lines.items() if scope.holds(path)},
            left_out=dict(left_out),
        )
