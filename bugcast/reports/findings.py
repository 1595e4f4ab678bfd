"""The parts of a finding that the terminal, Markdown and the editor's hover share."""

from typing import NamedTuple

from bugcast.results.findings import Finding
from bugcast.results.items import Fix
from bugcast.support.markdown import code, code_block, escaped
from bugcast.support.text import printable

_MOST_LINES_OF_A_DIFF = 40


class ShownDiff(NamedTuple):
    heading: str
    lines: list[str]  # These are safe to print.


def diffs_of(finding: Finding) -> list[ShownDiff]:
    """Return the edit as it was made, and the patch that makes it here."""
    diffs = []
    if finding.original:
        diffs.append(_shown("The fix" if finding.fix else "The edit", finding.original.diff.split("\n")[:-1]))
    if finding.patch:
        heading = "To restore it" if finding.rule == "undone-fix" else "The same edit in the copy"
        diffs.append(_shown(heading, finding.patch.split("\n")[2:-1]))
    return diffs


def code_blocks(finding: Finding) -> list[str]:
    return [f"{diff.heading}:\n\n{code_block(diff.lines, 'diff')}" for diff in diffs_of(finding)]


def message_as_markdown(message: str, fix: Fix | None) -> str:
    """A commit's subject goes into a code span, so that it cannot mention anyone or link anywhere."""
    if not fix:
        return escaped(message)
    return code(fix.title).join(map(escaped, message.split(f'"{fix.title}"')))


def _shown(heading: str, lines: list[str]) -> ShownDiff:
    shown = [printable(line.removesuffix("\r").expandtabs(4)) for line in lines[:_MOST_LINES_OF_A_DIFF]]
    return ShownDiff(heading, [*shown, "..."] if len(lines) > len(shown) else shown)
