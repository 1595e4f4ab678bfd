"""All that is known about one method, as Markdown."""

import re
from collections import defaultdict
from typing import NamedTuple

from bugcast.history.marks import UNCOMMITTED, commit_of
from bugcast.results.items import Band
from bugcast.scoring.advice import advice_on
from bugcast.scoring.history_features import YEAR
from bugcast.support.markdown import code, escaped
from bugcast.support.text import count, never_zero
from bugcast_server.assessment import Assessment, ScoredMethod
from bugcast_server.features import figures

_MOST_IN_A_LIST = 3
_LONGEST_CODE = 60
_LEAST_MOVEMENT = 0.005
_HEAT_OF_ANY_CHANGE = 0.2  # A sure fix adds 1 to this.
_CALL = re.compile(r"\b(?!(?:if|for|while|switch|catch|try|return|synchronized)\b)\w+\s*\(")


class _RiskyLine(NamedTuple):
    heat: float
    calls: int
    description: str


def hover_text(assessment: Assessment, method: ScoredMethod, coverage: str) -> str:
    if not method.band:
        return "**bugcast**: a comment silences this method."
    headline = f"**bugcast: {method.band} defect risk.** {figures(method.risk, method.rate)}."
    parts = [f"{headline} {_since_last_commit(assessment, method)}".strip()]
    (reasons,) = assessment.reasons([method])
    lists = {
        "Why": list(map(escaped, reasons)),
        "Recent fixes": _recent_fixes(assessment, method),
        "Riskiest lines": _riskiest_lines(assessment, method),
    }
    for heading, items in lists.items():
        if items:
            parts.append(f"{heading}:\n" + "\n".join(f"- {item}" for item in items))
    if coverage:
        parts.append(coverage)
    if method.band != Band.LOW:
        parts.append(advice_on(assessment.scores, method.row))
    if assessment.caveat:
        parts.append(f"Note: {escaped(assessment.caveat)}.")
    parts += map(escaped, assessment.snapshot.cautions)
    return "\n\n".join(parts)


def _since_last_commit(assessment: Assessment, method: ScoredMethod) -> str:
    if not (earlier := assessment.earlier_self(method)):
        return ""
    if earlier.is_new:
        return "It is new since the last commit."
    if not earlier.method:
        return f"It was extracted from {code(earlier.extracted_from)} since the last commit."
    before, now = earlier.method.metrics.cognitive, method.declared.metrics.cognitive
    if now < before:
        return f"Since the last commit it was simplified: cognitive complexity {before} to {now}."
    risk_before = assessment.risk_before(earlier)
    movement = method.risk / risk_before - 1
    if abs(movement) < _LEAST_MOVEMENT:
        return ""
    verb = "raised" if movement > 0 else "lowered"
    return f"Edits since the last commit {verb} it by {abs(movement):.0%}, from {never_zero(risk_before)}."


def _recent_fixes(assessment: Assessment, method: ScoredMethod) -> list[str]:
    scores = assessment.scores
    fixes = list(scores.fixes_among(scores.later_changes_to_row(method.row)).values())
    return [f"`{fix.commit}` {escaped(fix.title)} ({fix.day})" for fix in fixes[:_MOST_IN_A_LIST]]


def _riskiest_lines(assessment: Assessment, method: ScoredMethod) -> list[str]:
    """The model scores whole methods. Within one, lines go by their own fixes and changes, and then by their calls."""
    table = assessment.scores.commit_table
    changes_of_line = _changes_of_each_line(assessment)
    fixes_of_method = assessment.scores.fixes_among(assessment.scores.later_changes_to_row(method.row))
    line_of_name, _, _ = method.declared.name_span
    risky = []
    for line in range(line_of_name + 1, min(method.declared.end_line - 1, len(assessment.lines))):
        text, changes = assessment.lines[line].strip(), changes_of_line.get(line, [])
        if not text.strip("{}();") or text.startswith(("//", "/*", "*")):
            continue
        heat, fixes, calls = 0.0, 0, len(_CALL.findall(text))
        if table and changes:
            decay = 0.5 ** (table.age[changes] / YEAR)
            heat = float(((table.fix_chance[changes] + _HEAT_OF_ANY_CHANGE) * decay).sum())
            fixes = len(fixes_of_method.keys() & changes)
        if fact := _fact_about_line(fixes, len(changes), calls):
            risky.append(_RiskyLine(heat, calls, f"line {line + 1}, {fact}: {_shortened_code(text)}"))
    risky.sort(key=lambda line: (-line.heat, -line.calls))
    return [line.description for line in risky[:_MOST_IN_A_LIST]]


def _fact_about_line(fixes: int, changes: int, calls: int) -> str:
    if fixes:
        return count(fixes, "fix")
    if changes > 1:
        return count(changes, "change")
    return count(calls, "call") if calls else ""


def _changes_of_each_line(assessment: Assessment) -> dict[int, list[int]]:
    table, past = assessment.scores.commit_table, assessment.file.past
    changes_of_line = defaultdict(list)
    if table:
        is_committed = commit_of(past.marks) != UNCOMMITTED
        pairs = zip(past.lines[is_committed].tolist(), table.changes_of(past.marks[is_committed]).tolist(), strict=True)
        for line, change in dict.fromkeys(pairs):
            changes_of_line[line].append(change)
    return changes_of_line


def _shortened_code(text: str) -> str:
    text = " ".join(text.split())
    return code(text if len(text) <= _LONGEST_CODE else text[:_LONGEST_CODE] + "...")
