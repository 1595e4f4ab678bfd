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
    """A tangled method has one alert, which tells of its risk too."""
    methods = {(method.path, method.name): method for method in review.methods}
    tangled = {(finding.path, finding.name) for finding in review.findings if finding.rule == "tangled"}
    for finding in review.findings:
        lines, message = (finding.start_line, finding.end_line), f"{finding.name}: {finding.message}"
        if finding.rule == "tangled" and (method := methods.get((finding.path, finding.name))):
            # A platform shows an alert on a pull request only if its lines are in the diff.
            lines = method.changed_lines
            message = " ".join([message, *phrases.sentences(method)])
        level: Level = "error" if finding.fails else "warning"
        yield Alert(finding.rule, level, finding.path, lines, finding.name, printable(message))
    for method in review.methods:
        if method.band != Band.LOW and (method.path, method.name) not in tangled:
            rule = "raised-risk" if method.is_raised else "existing-risk"
            level = "warning" if method.is_raised else "note"
            yield Alert(rule, level, method.path, method.changed_lines, method.name, printable(phrases.alert(method)))
    for silenced in review.newly_silenced:
        message = printable(f"{silenced.name} {phrases.SILENCED}.")
        yield Alert("newly-silenced", "warning", silenced.path, (silenced.line, silenced.line), silenced.name, message)
