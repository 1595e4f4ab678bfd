"""Annotations as workflow commands, and the job summary. Neither needs a token."""

import os
from collections.abc import Iterator
from pathlib import Path

from bugcast.support.text import count, printable
from bugcast_hooks.formats import markdown, phrases
from bugcast_hooks.review import Review

_MOST = 10  # of each level in a step
_MOST_CHARACTERS = 2000


def write(review: Review) -> None:
    for line in annotations(review):
        print(line)
    add_to_summary(markdown.render(review, markdown.SUMMARY_BYTES))


def add_to_summary(text: str) -> None:
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(text)


def command(level: str, message: str, **properties: object) -> str:
    def data(text: str) -> str:
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

    listed = (
        f"{name}={data(str(value)).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items()
    )
    text = printable(message if len(message) <= _MOST_CHARACTERS else message[:_MOST_CHARACTERS] + "... (cut)")
    return f"::{level} {','.join([*map(printable, listed), 'title=bugcast'])}::{data(text)}"


def annotations(review: Review) -> Iterator[str]:
    found: dict[str, list[str]] = {"error": [], "warning": [], "notice": []}
    if gaps := review.gaps.warnings(where="--format json"):
        found["warning"].append(command("warning", " ".join(gaps)))
    for each in review.silenced:
        found["warning"].append(command("warning", f"{each.name} {phrases.SILENCED}.", file=each.path, line=each.line))
    for method in sorted(review.methods, key=lambda method: -method.item.risk_per_loc):
        if method.is_notable and (method.is_raised or method.item.band == "high"):
            level, (first, last) = (
                "error" if method.fails else "warning" if method.is_raised else "notice",
                method.lines,
            )
            found[level].append(
                command(level, phrases.finding(method), file=method.item.path, line=first, endLine=last)
            )
    kept = {level: lines[:_MOST] for level, lines in found.items()}
    if kept != found:
        del kept["notice"][_MOST - 1 :]
        cut = sum(map(len, found.values())) - sum(map(len, kept.values()))
        kept["notice"].append(command("notice", f"{count(cut, 'more annotation')} did not fit; see the job summary."))
    for lines in kept.values():
        yield from lines
