"""What `audit` returns."""

from typing import Any

from msgspec import to_builtins

from bugcast.results.findings import Finding
from bugcast.results.report import SCHEMA, Report


class Audit(Report, frozen=True, kw_only=True):
    findings: list[Finding]  # The strongest comes first.
    commit: str | None  # The history is read up to this commit.
    fixes: int  # The code was held against this many past fixes.
    root: str  # The findings' paths start from this folder.

    @property
    def general_notes(self) -> list[str]:
        if self.no_history:
            return [f"No history, so nothing was checked: {self.no_history}."]
        return list(self.cautions)

    def to_dict(self) -> dict[str, Any]:
        """Return what `bugcast audit --format json` prints."""
        return {
            "schema": SCHEMA,
            "findings": to_builtins(self.findings),
            **self.gaps_as_dict(),
            "commit": self.commit,
            "fixes": self.fixes,
            "history": self.history,
        }
