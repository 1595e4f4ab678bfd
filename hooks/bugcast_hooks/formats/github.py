"""A review as GitHub's annotations and job summary. Neither needs a token."""

import os
from pathlib import Path

from bugcast.results.items import Band
from bugcast.results.review import Review
from bugcast.support.text import count, printable
from bugcast_hooks.formats import markdown, phrases
from bugcast_hooks.formats.alerts import level_of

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
    for silenced in review.newly_silenced:
        message = f"{silenced.name} {phrases.SILENCED}."
        by_level["warning"].append(command("warning", message, file=silenced.path, line=silenced.line))
    for method in sorted(review.methods, key=lambda method: -method.risk_per_loc):
        if method.is_notable and (method.is_raised or method.band == Band.HIGH):
            level = _GITHUB_LEVELS[level_of(method)]
            first, last = method.changed_lines
            by_level[level].append(command(level, phrases.alert(method), file=method.path, line=first, endLine=last))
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
