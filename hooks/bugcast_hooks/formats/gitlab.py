"""A review as GitLab's Code Quality report."""

import json
import os
from collections.abc import Iterator

from bugcast.results.report import parsed_in_part
from bugcast.results.review import Review
from bugcast.support.text import printable
from bugcast_hooks.formats.alerts import Alert, alerts, fingerprint

_SEVERITIES = {"error": "critical", "warning": "major", "note": "info"}


def write(review: Review) -> None:
    issues = [
        {
            "description": alert.message,
            "check_name": f"bugcast/{alert.rule}",
            "fingerprint": alert.fingerprint,
            "severity": _SEVERITIES[alert.level],
            "location": {"path": alert.path, "lines": {"begin": alert.lines[0], "end": alert.lines[1]}},
        }
        for alert in (*alerts(review), *_notes(review))
    ]
    print(json.dumps(issues, indent=1))


def _notes(review: Review) -> Iterator[Alert]:
    """The format has no place for a note, so each becomes an issue on a file."""
    for file in review.skipped:
        yield _note("skipped", file.path, f"Skipped: {file.reason}.")
    for path, line in review.error_lines.items():
        yield _note("partial", path, f"This file was {parsed_in_part(line)}.")
    if review.general_notes and review.items:
        rule = "no-history" if review.no_history else "weak-forecast"
        yield _note(rule, review.items[0].path, " ".join(review.general_notes))


def _note(rule: str, path: str, message: str) -> Alert:
    return Alert(rule, "note", path, (1, 1), "", printable(message), fingerprint(os.fsencode(f"{rule}\0{path}")))
