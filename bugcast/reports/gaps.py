"""What a result does not cover. Unknown must never read as safe, so every format states it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from bugcast.support.text import count

if TYPE_CHECKING:
    from bugcast.project.workspace import Sources, Workspace

PARTIAL = "parsed in part: some syntax was not understood"

_MOST_NAMED = 5


@dataclass(frozen=True)
class Gaps:
    skipped: dict[str, str]
    partial: list[str]
    left_out: Counter[str]
    no_history: str = ""

    @classmethod
    def of(cls, workspace: "Workspace", sources: "Sources[Any]", no_history: str = "") -> Self:
        skipped = {path: why for path, why in sources.skipped.items() if workspace.in_scope(path)}
        left_out = {path: kind for path, kind in sources.left_out.items() if workspace.in_scope(path)}
        skipped |= {path: f"left out: {left_out.pop(path)}" for path in workspace.scopes if path in left_out}
        partial = [path for path, parsed in sources.parsed.items() if parsed.partial and workspace.in_scope(path)]
        return cls(dict(sorted(skipped.items())), partial, Counter(left_out.values()), no_history)

    def as_json(self) -> dict[str, Any]:
        return {
            "skipped": [{"path": path, "reason": why} for path, why in self.skipped.items()],
            "partial": self.partial,
            "left_out": dict(self.left_out),
            "notes": self.warnings(),
        }

    def note_on(self, path: str) -> str:
        notes = [path in self.partial and PARTIAL, self.no_history and f"no history: {self.no_history}"]
        return "; ".join(note for note in notes if isinstance(note, str) and note)

    def warnings(
        self, every_file: bool = False, where: str = "bugcast status", quote: Callable[[str], str] = str
    ) -> list[str]:
        lines = [f"No history, so this is from code shape alone: {self.no_history}."] if self.no_history else []
        for verb, files in (
            ("skipped", [f"Skipped {quote(path)}: {why}." for path, why in self.skipped.items()]),
            ("parsed in part", [f"{quote(path)} was {PARTIAL}." for path in self.partial]),
        ):
            shown = files if every_file else files[:_MOST_NAMED]
            lines += shown
            if rest := len(files) - len(shown):
                lines.append(f"And {count(rest, 'more file')} {verb}; `{where}` lists them.")
        return lines

    def left_out_summary(self) -> str:
        return ", ".join(f"{count(files, 'file')} ({kind})" for kind, files in self.left_out.most_common())
