"""A review as Markdown, for a job summary or a comment."""

import re
import sys
from collections.abc import Iterator

from bugcast.results.review import ChangedFile, Review
from bugcast.support.markdown import code, escaped
from bugcast.support.text import count
from bugcast_hooks.formats import phrases

SUMMARY_BYTES = 1024 * 1024
COMMENT_BYTES = 65_000  # GitHub's limit is 65,536 characters.

_CUT_NOTE = "*Cut to fit the size limit. `bugcast check --format json` has the rest.*"
_MOST_METHODS = 10
_FACT_WITH_SUBJECT = re.compile(r"(?P<fact>.*?\b[0-9a-f]{7}) '(?P<subject>.*)'", re.DOTALL)


def write(review: Review) -> None:
    sys.stdout.write(render(review, COMMENT_BYTES))


def render(review: Review, most_bytes: int) -> str:
    kept = []
    room = most_bytes - len(_CUT_NOTE + "\n")
    for block in _blocks(review):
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
        rule = f"{finding.rule}; fails the gate" if finding.fails else finding.rule
        place = code(f"{finding.path}:{finding.start_line}")
        yield f"- **{rule}** {code(finding.name)} in {place}: {_fact(finding.message)}"
    for silenced in review.newly_silenced:
        yield f"> {code(silenced.name)} in {code(f'{silenced.path}:{silenced.line}')} {phrases.SILENCED}."
    for other in review.missing:
        yield f"> Not in this change: {code(other.path)}, which went with {code(other.of)} {phrases.habit(other)}."
    for number, file in enumerate(review.items, 1):
        yield "\n".join(_file(number, file))
        if phrases.is_last_to_read_first(review, number):
            yield f"*{phrases.EFFORT_MARK}.*"
    if review.left_out:
        yield f"Left out: {review.left_out_summary()}."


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
