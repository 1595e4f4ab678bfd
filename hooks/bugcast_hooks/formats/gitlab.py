"""GitLab's Code Quality report."""

import hashlib
import json
import os
from collections.abc import Iterator

from bugcast.reports.gaps import PARTIAL
from bugcast.support.text import printable
from bugcast_hooks.formats.findings import Finding, findings
from bugcast_hooks.review import Review

_SEVERITIES = {"error": "critical", "warning": "major", "note": "info"}


def write(review: Review) -> None:
    issues = [
        {
            "description": finding.message,
            "check_name": f"bugcast/{finding.rule}",
            "fingerprint": finding.fingerprint,
            "severity": _SEVERITIES[finding.level],
            "location": {"path": finding.path, "lines": {"begin": finding.lines[0], "end": finding.lines[1]}},
        }
        for finding in (*findings(review), *_gaps(review))
    ]
    print(json.dumps(issues, indent=1))


def _gaps(review: Review) -> Iterator[Finding]:
    """The format has no place for a note, so each is an issue on a file."""
    gaps = review.gaps
    notes = [("skipped", path, f"Skipped: {why}.") for path, why in gaps.skipped.items()]
    notes += [("partial", path, f"This file was {PARTIAL}.") for path in gaps.partial]
    notes += [("no-history", file.item.path, gaps.warnings()[0]) for file in review.files[:1] if gaps.no_history]
    for rule, path, message in notes:
        fingerprint = hashlib.sha256(os.fsencode(f"{rule}\0{path}")).hexdigest()[:32]
        yield Finding(rule, "note", path, (1, 1), printable(message), fingerprint)
