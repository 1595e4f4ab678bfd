"""SARIF 2.1.0, as GitHub's code scanning reads it."""

import json
import os
import re
import sys
from typing import Any
from urllib.parse import quote

from bugcast.support.text import count, printable
from bugcast_hooks.formats.findings import Finding, findings
from bugcast_hooks.review import Review

_MOST = 5000
_RULES = {
    "raised-risk": (
        "The change adds a risky method, or makes one worse",
        "The method is expected to need many bug fixes for its length. It is new, or its risk rose sharply.",
        "Review and test it first. If it can be simplified or split, now is the cheapest time.",
    ),
    "existing-risk": (
        "The change touches a method that was already risky",
        "The method is expected to need many bug fixes for its length. This change did not make that much worse.",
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
    found, notes = findings(review), review.gaps.warnings(every_file=True)
    if len(found) > _MOST:
        notes.append(f"{count(len(found) - _MOST, 'more result')} did not fit; --format json has all.")
    rules = [
        {"id": name, "shortDescription": {"text": short}, "fullDescription": {"text": full}, "help": {"text": advice}}
        for name, (short, full, advice) in _RULES.items()
    ]
    notifications = [{"level": "warning", "message": _message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": "bugcast", "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": list(map(_result, found[:_MOST])),
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _message(text: str) -> dict[str, str]:
    """Even in plain text, brackets make a link and braces a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text)))}


def _result(finding: Finding) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.path)), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.lines[0], "endLine": finding.lines[1]},
    }
    return {
        "ruleId": finding.rule,
        "level": finding.level,
        "message": _message(finding.message),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"bugcast/v1": finding.fingerprint},
    }
