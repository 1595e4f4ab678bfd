"""A review as a list of alerts, which keep their identity from one run to the next."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bugcast.results.audit import Audit
from bugcast.results.findings import Finding
from bugcast.results.items import Band
from bugcast.results.review import Review
from bugcast.support.text import printable
from bugcast_hooks.formats import phrases

Level = Literal["error", "warning", "note"]

_GRAVEST_FIRST = ("error", "warning", "note")


class Alert(NamedTuple):
    rule: str
    level: Level
    path: str
    lines: tuple[int, int]
    symbol: str
    message: str
    fingerprint: str = ""


def alerts(review: Review) -> list[Alert]:
    """Return the gravest first. A fingerprint depends on the rule, path and symbol, never on a score or a line."""
    identified = _identified(list(_without_fingerprints(review)))
    place_of_file = {file.path: place for place, file in enumerate(review.items)}

    def gravity(alert: Alert) -> tuple[int, bool, bool, int, tuple[int, int]]:
        is_forecast = alert.rule.endswith("-risk")
        place = place_of_file.get(alert.path, len(place_of_file))
        return _GRAVEST_FIRST.index(alert.level), alert.rule != "undone-fix", is_forecast, place, alert.lines

    return sorted(identified, key=gravity)


def alerts_of_audit(audit: Audit) -> list[Alert]:
    return _identified(list(map(_alert_of, audit.findings)))


def _identified(unidentified: list[Alert]) -> list[Alert]:
    """Give each alert its fingerprint, and keep their order."""
    seen: Counter[bytes] = Counter()
    identified = list(unidentified)
    for place, alert in sorted(enumerate(unidentified), key=lambda entry: (entry[1].path, entry[1].lines)):
        identity = b"\0".join(map(os.fsencode, (alert.rule, alert.path, alert.symbol)))
        seen[identity] += 1  # Initializers share a name.
        identified[place] = alert._replace(fingerprint=fingerprint(b"%s %d" % (identity, seen[identity])))
    return identified


def _alert_of(finding: Finding) -> Alert:
    level: Level = "error" if finding.fails else "warning"
    lines = finding.start_line, finding.end_line
    return Alert(
        finding.rule, level, finding.path, lines, finding.name, printable(f"{finding.name}: {finding.message}")
    )


def fingerprint(identity: bytes) -> str:
    return hashlib.sha256(identity).hexdigest()[:32]


def _without_fingerprints(review: Review) -> Iterator[Alert]:
    """A tangled method has one alert, which tells of its risk too."""
    methods = {(method.path, method.name): method for method in review.methods}
    tangled = {(finding.path, finding.name) for finding in review.findings if finding.rule == "tangled"}
    for finding in review.findings:
        alert = _alert_of(finding)
        if finding.rule == "tangled" and (method := methods.get((finding.path, finding.name))):
            # A platform shows an alert on a pull request only if its lines are in the diff.
            message = printable(" ".join([alert.message, *phrases.sentences(method)]))
            alert = alert._replace(lines=method.changed_lines, message=message)
        yield alert
    for method in review.methods:
        if method.band != Band.LOW and (method.path, method.name) not in tangled:
            rule = "raised-risk" if method.is_raised else "existing-risk"
            level: Level = "warning" if method.is_raised else "note"
            yield Alert(rule, level, method.path, method.changed_lines, method.name, printable(phrases.alert(method)))
    for silenced in review.newly_silenced:
        message = printable(f"{silenced.name} {phrases.SILENCED}.")
        yield Alert("newly-silenced", "warning", silenced.path, (silenced.line, silenced.line), silenced.name, message)
