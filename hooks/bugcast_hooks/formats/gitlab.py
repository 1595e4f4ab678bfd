"""A review as GitLab's Code Quality report."""

import json
import os
from collections.abc import Iterator

from bugcast.results.report import Report, parsed_in_part
from bugcast.results.review import Review
from bugcast.support.text import printable
from bugcast_hooks.formats.alerts import Alert, alerts, fingerprint

_SEVERITIES = {"error": "critical", "warning": "major", "note": "info"}


def write(review: Review) -> None:
    write_alerts(alerts(review), review, path_for_notes=review.items[0].path if review.items else "")


def write_alerts(found: list[Alert], report: Report, path_for_notes: str) -> None:
    """The notes that are about no one file are put on `path_for_notes`, if there is one."""
    issues = [
        {
            "description": alert.message,
            "check_name": f"bugcast/{alert.rule}",
            "fingerprint": alert.fingerprint,
            "severity": _SEVERITIES[alert.level],
            "location": {"path": alert.path, "lines": {"begin": alert.lines[0], "end": alert.lines[1]}},
        }
        for alert in (*found, *_notes(report, path_for_notes))
    ]
    print(json.dumps(issues, indent=1))


def _notes(report: Report, path_for_notes: str) -> Iterator[Alert]:
    """The format has no place for a note, so each becomes an issue on a file."""
    for file in report.skipped:
        yield _note("skipped", file.path, f"Skipped: {file.reason}.")
    for path, line in report.error_lines.items():
        yield _note("partial", path, f"This file was {parsed_in_part(line)}.")
    if report.general_notes and path_for_notes:
        rule = "no-history" if report.no_history else "weak-forecast"
        yield _note(rule, path_for_notes, " ".join(report.general_notes))


def _note(rule: str, path: str, message: str) -> Alert:
    return Alert(rule, "note", path, (1, 1), "", printable(message), fingerprint(os.fsencode(f"{rule}\0{path}")))
