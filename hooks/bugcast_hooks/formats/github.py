"""A review as GitHub's annotations and job summary. Neither needs a token."""

import os
from pathlib import Path

from bugcast.results.items import Band
from bugcast.results.review import Review
from bugcast.support.text import count, printable
from bugcast_hooks.formats import markdown
from bugcast_hooks.formats.alerts import alerts

_MOST_OF_A_LEVEL = 10  # GitHub shows no more for one step.
_MOST_CHARACTERS = 2000
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def write(review: Review) -> None:
    for line in annotations(review):
        print(line)
    add_to_summary(markdown.render(review, markdown.SUMMARY_BYTES))


def add_to_summary(text: str) -> None:
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(text)


def command(level: str, message: str, **properties: object) -> str:
    """Write the workflow command that makes one annotation."""
    if len(message) > _MOST_CHARACTERS:
        message = message[:_MOST_CHARACTERS] + "... (cut)"
    listed = [printable(f"{name}={_escaped_property(str(value))}") for name, value in properties.items()]
    return f"::{level} {','.join([*listed, 'title=bugcast'])}::{_escaped_data(printable(message))}"


def annotations(review: Review) -> list[str]:
    by_level: dict[str, list[str]] = {level: [] for level in _GITHUB_LEVELS.values()}
    if warnings := review.warnings(where="--format json"):
        by_level["warning"].append(command("warning", " ".join(warnings)))
    high = {(method.path, method.name) for method in review.methods if method.band == Band.HIGH}
    for alert in alerts(review):
        # Risk that was there before is worth an annotation only if it is high.
        if alert.level != "note" or (alert.path, alert.symbol) in high:
            level = _GITHUB_LEVELS[alert.level]
            first, last = alert.lines
            by_level[level].append(command(level, alert.message, file=alert.path, line=first, endLine=last))
    kept = {level: lines[:_MOST_OF_A_LEVEL] for level, lines in by_level.items()}
    if kept != by_level:
        del kept["notice"][_MOST_OF_A_LEVEL - 1 :]  # This makes room to say so.
        cut = sum(map(len, by_level.values())) - sum(map(len, kept.values()))
        kept["notice"].append(command("notice", f"{count(cut, 'more annotation')} did not fit; see the job summary."))
    return [line for lines in kept.values() for line in lines]


def _escaped_data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escaped_property(text: str) -> str:
    return _escaped_data(text).replace(":", "%3A").replace(",", "%2C")
