"""For a job summary or a comment."""

import re
import sys
from collections.abc import Iterator

from bugcast.support.markdown import code, escaped
from bugcast.support.text import count
from bugcast_hooks.formats import phrases
from bugcast_hooks.review import File, Review

SUMMARY_BYTES = 1024 * 1024
COMMENT_BYTES = 65_000  # the limit is 65,536 characters

_CUT_NOTE = "*Cut to fit the size limit. `bugcast check --format json` has the rest.*"
_MOST_METHODS = 10
_SUBJECT = re.compile(r"(.*?\b[0-9a-f]{7}) '(.*)'", re.DOTALL)


def write(review: Review) -> None:
    sys.stdout.write(render(review, COMMENT_BYTES))


def render(review: Review, most_bytes: int) -> str:
    """What is unknown comes before the files, so that a cut never hides it."""
    kept, room = [], most_bytes - len(_CUT_NOTE) - 1
    for block in _blocks(review):
        if (room := room - len(block.encode()) - 2) < 0:
            kept.append(_CUT_NOTE)
            break
        kept.append(block)
    return "\n\n".join(kept) + "\n"


def _blocks(review: Review) -> Iterator[str]:
    yield "### bugcast"
    yield " ".join(filter(None, [phrases.headline(review), phrases.odds(review)]))
    if outcome := phrases.outcome(review):
        yield f"**{outcome}**"
    for warning in review.gaps.warnings(where="--format json", quote=code):
        yield f"> {warning}"
    for each in review.silenced:
        yield f"> {code(each.name)} in {code(f'{each.path}:{each.line}')} {phrases.SILENCED}."
    for other in review.companions:
        yield f"> Not in this change: {code(other.path)}, which went with {code(other.of)} {phrases.habit(other)}."
    first = review.read_first
    for number, file in enumerate(review.files, 1):
        yield "\n".join(_file(number, file))
        if number == first < len(review.files):
            yield f"*{phrases.EFFORT_MARK}.*"
    if review.gaps.left_out:
        yield f"Left out: {review.gaps.left_out_summary()}."


def _file(number: int, file: File) -> Iterator[str]:
    item, indent = file.item, " " * len(f"{number}. ")
    figures = f"{item.risk_per_loc * 1000:.1f} fixes a year per 1,000 lines, {count(item.loc, 'line')}" * bool(item.loc)
    yield f"{number}. **{item.band}** {code(item.path)}: " + "; ".join(filter(None, [figures, file.note]))
    methods = [method for method in file.methods if method.verdict != "unchanged" or method.is_notable]
    for method in methods[:_MOST_METHODS]:
        verdict = f"**{phrases.verdict(method)}; fails the gate**" if method.fails else phrases.verdict(method)
        yield f"{indent}- {method.item.band} {code(method.item.name)}, line {method.item.start_line}: {verdict}"
        yield from (f"{indent}  - {_fact(fact)}" for fact in phrases.facts(method))
    if len(methods) > _MOST_METHODS:
        yield f"{indent}- and {len(methods) - _MOST_METHODS} more"


def _fact(text: str) -> str:
    found = _SUBJECT.fullmatch(text)
    return f"{escaped(found[1])} {code(found[2])}" if found else escaped(text)
