"""All that is known about one method, as Markdown."""

import re
from collections import defaultdict
from collections.abc import Iterator

from bugcast.history.commit_table import CommitTable
from bugcast.scoring.history_features import YEAR
from bugcast.support.markdown import code, escaped
from bugcast.support.text import count
from bugcast_server.assessment import Assessment, ScoredMethod
from bugcast_server.findings import figures

_MOST = 3
_CODE_LENGTH = 60
_CHANGE_AGAINST_FIX = 0.2
_CALL = re.compile(r"\b(?!(?:if|for|while|switch|catch|try|return|synchronized)\b)\w+\s*\(")


def hover_text(assessment: Assessment, method: ScoredMethod) -> str:
    if method.band == "silenced":
        return "**bugcast**: a comment silences this method."
    parts = [
        f"**bugcast: {method.band} defect risk.** {figures(method.risk, method.rate)}.{_movement(assessment, method)}"
    ]
    for heading, items in (
        ("Why", list(map(escaped, assessment.reasons([method])[0]))),
        ("Recent fixes", list(_fixes(assessment, method))),
        ("Riskiest lines", list(_lines(assessment, method))),
    ):
        if items:
            parts.append(f"{heading}:\n" + "\n".join(f"- {item}" for item in items))
    if assessment.caveat:
        parts.append(f"Note: {escaped(assessment.caveat)}.")
    return "\n\n".join(parts)


def _code(text: str) -> str:
    text = " ".join(text.split())
    return code(text[:_CODE_LENGTH] + "..." * (len(text) > _CODE_LENGTH))


def _movement(assessment: Assessment, method: ScoredMethod) -> str:
    if not assessment.index or assessment.index.committed is None:
        return ""
    before = assessment.index.committed.get(assessment.file.path, {}).get(method.unit.name)
    if not before:
        return " It is new since the last commit."
    change = method.risk / before - 1
    if abs(change) < 0.005:
        return ""
    verb = "raised" if change > 0 else "lowered"
    return f" Edits since the last commit {verb} it by {abs(change):.0%}, from {before:.2f}."


def _fixes(assessment: Assessment, method: ScoredMethod) -> Iterator[str]:
    changes, touches = assessment.scorer.changes, assessment.scores.facts.touches
    if changes and touches:
        for row in changes.likely_fixes(touches.changes_of(method.row))[:_MOST]:
            yield f"`{changes.short_name(row)}` {escaped(changes.titles[row])} ({changes.day(row)})"


def _lines(assessment: Assessment, method: ScoredMethod) -> Iterator[str]:
    """The model scores methods. Within one, lines go by their own fixes and changes, then by their calls."""
    changes, unit = assessment.scorer.changes, method.unit
    touched = _touched(assessment, changes) if changes else {}
    ranked = []
    for row in range(unit.name_span[0] + 1, min(unit.end_line - 1, len(assessment.lines))):
        text, rows = assessment.lines[row].strip(), touched.get(row, [])
        if not text.strip("{}();") or text.startswith(("//", "/*", "*")):
            continue
        calls, heat, fixes = len(_CALL.findall(text)), 0.0, 0
        if changes and rows:
            heat = float(((changes.fix_chance[rows] + _CHANGE_AGAINST_FIX) * 0.5 ** (changes.age[rows] / YEAR)).sum())
            fixes = int(changes.is_likely_fix[rows].sum())
        if fixes or len(rows) > 1 or calls:
            fact = (
                count(fixes, "fix") if fixes else count(len(rows), "change") if len(rows) > 1 else count(calls, "call")
            )
            ranked.append((-heat, -calls, row, f"line {row + 1}, {fact}: {_code(text)}"))
    return (text for *_, text in sorted(ranked)[:_MOST])


def _touched(assessment: Assessment, changes: CommitTable) -> dict[int, list[int]]:
    past, found = assessment.file.past, defaultdict(list)
    for row, change in dict.fromkeys(zip(past.lines.tolist(), changes.changes_of(past.marks).tolist(), strict=True)):
        found[row].append(change)
    return found
