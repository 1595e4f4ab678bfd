"""A review as Markdown, for a job summary or a comment."""

import re
import sys
from collections.abc import Iterable, Iterator

from bugcast.reports.findings import code_blocks, message_as_markdown
from bugcast.results.audit import Audit
from bugcast.results.findings import Finding
from bugcast.results.review import ChangedFile, Review, SuggestedTests
from bugcast.support.markdown import code, escaped
from bugcast.support.text import count
from bugcast_hooks.formats import phrases

SUMMARY_BYTES = 1024 * 1024
COMMENT_BYTES = 65_000  # GitHub's limit is 65,536 characters.

_CUT_NOTE = "*Cut to fit the size limit. `--format json` has the rest.*"
_MOST_METHODS = 10
_MOST_GAPS = 30
_FACT_WITH_SUBJECT = re.compile(r"(?P<fact>.*?\b[0-9a-f]{7}) '(?P<subject>.*)'", re.DOTALL)


def write(review: Review) -> None:
    sys.stdout.write(render(review, COMMENT_BYTES))


def render(review: Review, most_bytes: int) -> str:
    return _fitted(_blocks(review), most_bytes)


def render_audit(audit: Audit) -> str:
    blocks = ["### bugcast audit", phrases.audit_headline(audit)]
    blocks += [f"> {warning}" for warning in audit.warnings(where="--format json", quote=code)]
    blocks += [block for finding in audit.findings for block in _finding(finding)]
    return _fitted(filter(None, blocks), COMMENT_BYTES)


def _fitted(blocks: Iterable[str], most_bytes: int) -> str:
    kept = []
    room = most_bytes - len(_CUT_NOTE + "\n")
    for block in blocks:
        room -= len(f"{block}\n\n".encode())
        if room < 0:
            kept.append(_CUT_NOTE)
            break
        kept.append(block)
    return "\n\n".join(kept) + "\n"


def _blocks(review: Review) -> Iterator[str]:
    """What is unknown comes before the files, so that a cut never hides it."""
    yield "### bugcast"
    yield f"{phrases.headline(review)} {phrases.chance(review)}".strip()
    if outcome := phrases.gate_outcome(review):
        yield f"**{outcome}**"
    for warning in review.warnings(where="--format json", quote=code):
        yield f"> {warning}"
    for finding in review.findings:
        yield from _finding(finding)
    for silenced in review.newly_silenced:
        yield f"> {code(silenced.name)} in {code(f'{silenced.path}:{silenced.line}')} {phrases.SILENCED}."
    for other in review.missing:
        yield f"> Not in this change: {code(other.path)}, which went with {code(other.of)} {phrases.habit(other)}."
    yield from _coverage(review)
    if review.tests:
        yield from _tests(review.tests)
    for number, file in enumerate(review.items, 1):
        yield "\n".join(_file(number, file))
        if phrases.is_last_to_read_first(review, number):
            yield f"*{phrases.EFFORT_MARK}.*"
    if review.left_out:
        yield f"Left out: {review.left_out_summary()}."


def _finding(finding: Finding) -> Iterator[str]:
    rule = f"{finding.rule}; fails the gate" if finding.fails else finding.rule
    place = code(f"{finding.path}:{finding.start_line}")
    yield f"- **{rule}** {code(finding.name)} in {place}: {message_as_markdown(finding.message, finding.fix)}"
    yield from code_blocks(finding)


def _coverage(review: Review) -> Iterator[str]:
    if headline := phrases.coverage_headline(review):
        yield headline
    gaps = phrases.coverage_gaps(review)
    lines = [f"- {code(path)}: {escaped(gap)}" for path, gap in gaps[:_MOST_GAPS]]
    if len(gaps) > _MOST_GAPS:
        lines.append(f"- and {len(gaps) - _MOST_GAPS} more")
    if lines:
        yield "\n".join(lines)


def _tests(tests: SuggestedTests) -> Iterator[str]:
    if tests.high_without_test:
        yield f"> {phrases.no_test_changed(tests, quote=code)}"
    if tests.classes:
        yield "Tests to run:"
        yield "\n".join(f"- {code(test.name)}: {escaped('; '.join(test.reasons))}" for test in tests.classes)
    if tests.command:
        yield code(tests.command)


def _file(number: int, file: ChangedFile) -> Iterator[str]:
    indent = " " * len(f"{number}. ")
    figures = f"{phrases.rate(file)} fixes a year per 1,000 lines, {count(file.loc, 'line')}"
    about = "; ".join(part for part in (figures if file.loc else "", file.note) if part)
    yield f"{number}. **{file.band}** {code(file.path)}: {about}"
    methods = [method for method in file.methods if method.verdict != "unchanged" or method.is_notable]
    for method in methods[:_MOST_METHODS]:
        verdict = escaped(phrases.verdict(method))
        yield f"{indent}- {method.band} {code(method.name)}, line {method.start_line}: {verdict}"
        for fact in phrases.facts(method):
            yield f"{indent}  - {_fact(fact)}"
    if len(methods) > _MOST_METHODS:
        yield f"{indent}- and {len(methods) - _MOST_METHODS} more"


def _fact(text: str) -> str:
    """A commit's subject goes into a code span, so that it cannot mention anyone or link anywhere."""
    match = _FACT_WITH_SUBJECT.fullmatch(text)
    return f"{escaped(match['fact'])} {code(match['subject'])}" if match else escaped(text)
