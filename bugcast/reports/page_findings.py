"""The findings of `audit`, as a page shows them."""

from msgspec import Struct

from bugcast.reports.findings import diffs_of
from bugcast.results.audit import Audit
from bugcast.results.findings import Finding
from bugcast.support.text import count, printable


class _Diff(Struct, frozen=True):
    heading: str
    lines: list[str]


class _ShownFinding(Struct, frozen=True):
    path: str
    name: str
    line: int
    summary: str  # A list of findings has room for only this.
    message: str
    diffs: list[_Diff]


class Findings(Struct, frozen=True):
    findings: list[_ShownFinding]
    fixes: int  # The code was held against this many past fixes.
    when_none: str  # This stands in for an empty list. It tells "none found" from "not checked".


def findings_of(audit: Audit | None) -> Findings:
    if audit is None:
        return _not_checked("bugcast audit looks only at today's code")
    if audit.no_history:
        return _not_checked("there is no history")
    if not audit.fixes:
        return _not_checked("no past fix was recognized")
    when_none = f"None found here, from {count(audit.fixes, 'past fix')}."
    return Findings([_shown(finding) for finding in audit.findings], audit.fixes, when_none)


def _not_checked(reason: str) -> Findings:
    return Findings([], 0, f"Not checked: {reason}.")


def _shown(finding: Finding) -> _ShownFinding:
    fix = finding.fix
    return _ShownFinding(
        path=printable(finding.path),
        name=printable(finding.name),
        line=finding.start_line,
        summary=printable(f"{fix.commit} of {fix.day}: {fix.title}" if fix else finding.message),
        message=printable(finding.message),
        diffs=[_Diff(diff.heading, diff.lines) for diff in diffs_of(finding)],
    )
