"""A review as SARIF 2.1.0, as GitHub's code scanning reads it."""

import json
import os
import re
import sys
from typing import Any
from urllib.parse import quote

from bugcast.results.report import Report
from bugcast.results.review import Review
from bugcast.support.text import count, printable
from bugcast_hooks.formats.alerts import Alert, alerts

_MOST_RESULTS = 5000
_RULES = {
    "undone-fix": (
        "The change undoes a past bug fix",
        "It takes out what a fix put in, restores what a fix took out, or pastes the code from before a fix.",
        "Restore the fix. If it is meant to go, name its commit in the commit message or in a comment.",
    ),
    "missed-copy": (
        "The same code was corrected elsewhere, and not here",
        "A past fix, or this change, edited code that also stands here, the same up to names and layout.",
        "Make the same edit here. To dismiss a past fix for good, name its commit in a comment in the method.",
    ),
    "tangled": (
        "The change makes a method too hard to follow",
        "The method is past the team's limit of cognitive complexity, and it is new or the change added much to that.",
        "Extract the lines that the message names into a method of their own.",
    ),
    "raised-risk": (
        "The change adds a risky method, or makes one worse",
        "The method is expected to need more bug fixes than most. It is new, or the change added much tangle to it.",
        "Review and test it first. If it can be simplified or split, now is the cheapest time.",
    ),
    "existing-risk": (
        "The change touches a method that was already risky",
        "The method is expected to need more bug fixes than most. This change did not make that much worse.",
        "Review it early, with its past fixes in mind. `bugcast explain FILE:LINE` lists them.",
    ),
    "newly-silenced": (
        "The change silences a method",
        "A `bugcast: ignore` comment takes the method out of every ranking and out of the gate.",
        "Check that the comment gives a reason that you agree with.",
    ),
}


def write(review: Review) -> None:
    sys.stdout.write(render(review))


def render(review: Review) -> str:
    return render_alerts(alerts(review), review)


def render_alerts(results: list[Alert], report: Report) -> str:
    notes = report.warnings(every_file=True)
    if len(results) > _MOST_RESULTS:
        notes.append(f"{count(len(results) - _MOST_RESULTS, 'more result')} did not fit; --format json has all.")
    rules = [
        {"id": name, "shortDescription": {"text": short}, "fullDescription": {"text": full}, "help": {"text": advice}}
        for name, (short, full, advice) in _RULES.items()
    ]
    notifications = [{"level": "warning", "message": _message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": "bugcast", "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": list(map(_result, results[:_MOST_RESULTS])),
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _message(text: str) -> dict[str, str]:
    """Even in plain text, brackets make a link and braces a placeholder."""
    without_links = re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text))
    return {"text": without_links.replace("{", "{{").replace("}", "}}")}


def _result(alert: Alert) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(alert.path)), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": alert.lines[0], "endLine": alert.lines[1]},
    }
    return {
        "ruleId": alert.rule,
        "level": alert.level,
        "message": _message(alert.message),
        "locations": [{"physicalLocation": location}],
        # GitHub reads only the second. Left to itself it hashes the line, and so opens a new alert at each edit.
        "partialFingerprints": {"bugcast/v1": alert.fingerprint, "primaryLocationLineHash": alert.fingerprint},
    }
