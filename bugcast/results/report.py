"""What every result says about the code that it does not cover. Unknown must never read as safe."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from msgspec import Struct, to_builtins

from bugcast.support.text import count

SCHEMA = 1  # This is the version of the JSON formats.

_MOST_FILES_NAMED = 5


def parsed_in_part(line: int) -> str:
    return f"parsed in part: the syntax at line {line} was not understood"


class SkippedFile(Struct, frozen=True):
    path: str
    reason: str


class Report(Struct, frozen=True, kw_only=True):
    skipped: list[SkippedFile] = []  # These files could not be read.
    error_lines: dict[str, int] = {}  # Each of these files has its first syntax error here, and is scored even so.
    left_out: dict[str, int] = {}  # So many files of each kind, such as "test code", are not ranked.
    no_history: str = ""  # If the forecast is from code shape alone, this says why.
    cautions: list[str] = []  # These sentences tell of anything else that weakens the whole forecast.

    @property
    def partial(self) -> list[str]:
        """The files that were parsed only in part."""
        return list(self.error_lines)

    @property
    def general_notes(self) -> list[str]:
        """The notes that are about the whole forecast, and not about one file."""
        if self.no_history:
            return [f"No history, so this is from code shape alone: {self.no_history}.", *self.cautions]
        return list(self.cautions)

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
        warnings = self.general_notes
        about_files = {
            "skipped": [f"Skipped {quote(file.path)}: {file.reason}." for file in self.skipped],
            "parsed in part": [f"{quote(path)} was {parsed_in_part(line)}." for path, line in self.error_lines.items()],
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
