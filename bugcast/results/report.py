"""What every result says about the code that it does not cover. Unknown must never read as safe."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from msgspec import Struct, to_builtins

from bugcast.support.text import count

SCHEMA = 1  # This is the version of the JSON formats.
PARTIAL = "parsed in part: some syntax was not understood"

_MOST_FILES_NAMED = 5


class SkippedFile(Struct, frozen=True):
    path: str
    reason: str


class Report(Struct, frozen=True, kw_only=True):
    skipped: list[SkippedFile] = []  # These files could not be read.
    partial: list[str] = []  # These files have syntax errors, and were scored as far as they could be parsed.
    left_out: dict[str, int] = {}  # So many files of each kind, such as "test code", are not ranked.
    no_history: str = ""  # If the forecast is from code shape alone, this says why.

    @property
    def history(self) -> bool:
        """Whether the forecast could use the repository's history."""
        return not self.no_history

    @property
    def notes(self) -> list[str]:
        """The sentences to show beside the result."""
        return self.warnings()

    def warnings(
        self, every_file: bool = False, where: str = "bugcast status", quote: Callable[[str], str] = str
    ) -> list[str]:
        """Write the notes. `where` is the command that lists every file, and `quote` is applied to each path."""
        warnings = [f"No history, so this is from code shape alone: {self.no_history}."] if self.no_history else []
        about_files = {
            "skipped": [f"Skipped {quote(file.path)}: {file.reason}." for file in self.skipped],
            "parsed in part": [f"{quote(path)} was {PARTIAL}." for path in self.partial],
        }
        for verb, sentences in about_files.items():
            shown = sentences if every_file else sentences[:_MOST_FILES_NAMED]
            warnings += shown
            if rest := len(sentences) - len(shown):
                warnings.append(f"And {count(rest, 'more file')} {verb}; `{where}` lists them.")
        return warnings

    def left_out_summary(self) -> str:
        return ", ".join(f"{count(files, 'file')} ({kind})" for kind, files in Counter(self.left_out).most_common())

    def gaps_as_dict(self) -> dict[str, Any]:
        """Return the fields that every JSON format has."""
        return {
            "skipped": to_builtins(self.skipped),
            "partial": self.partial,
            "left_out": self.left_out,
            "notes": self.notes,
        }
