"""A review as a list of alerts, which keep their identity from one run to the next."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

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
    seen: Counter[bytes] = Counter()
    identified = []
    for alert in sorted(_without_fingerprints(review), key=lambda alert: (alert.path, alert.lines)):
        identity = b"\0".join(map(os.fsencode, (alert.rule, alert.path, alert.symbol)))
        seen[identity] += 1  # Initializers share a name.
        identified.append(alert._replace(fingerprint=fingerprint(b"%s %d" % (identity, seen[identity]))))
    place_of_file = {file.path: place for place, file in enumerate(review.items)}

    def gravity(alert: Alert) -> tuple[int, bool, int]:
        is_forecast = alert.rule.endswith("-risk")
        return _GRAVEST_FIRST.index(alert.level), is_forecast, place_of_file.get(alert.path, len(place_of_file))

    return sorted(identified, key=gravity)


def fingerprint(identity: bytes) -> str:
    return hashlib.sha256(identity).hexdigest()[:32]


def _without_fingerprints(review: Review) -> Iterator[Alert]:
    changed_lines = {(method.path, method.name): method.changed_lines for method in review.methods}
    for finding in review.findings:
        lines = finding.start_line, finding.end_line
        if finding.rule == "tangled":  # A platform shows an alert on a pull request only if its lines are in the diff.
            lines = changed_lines.get((finding.path, finding.name), lines)
        message = printable(f"{finding.name}: {finding.message}")
        yield Alert(finding.rule, "error" if finding.fails else "warning", finding.path, lines, finding.name, message)
    for method in review.methods:
        if method.band != Band.LOW:
            rule = "raised-risk" if method.is_raised else "existing-risk"
            level: Level = "warning" if method.is_raised else "note"
            yield Alert(rule, level, method.path, method.changed_lines, method.name, printable(phrases.alert(method)))
    for silenced in review.newly_silenced:
        message = printable(f"{silenced.name} {phrases.SILENCED}.")
        yield Alert("newly-silenced", "warning", silenced.path, (silenced.line, silenced.line), silenced.name, message)
