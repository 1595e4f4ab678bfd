"""A review as a list of alerts, which keep their identity from one run to the next."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bugcast.results.review import ChangedMethod, Review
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
    return sorted(identified, key=lambda alert: (_GRAVEST_FIRST.index(alert.level), place_of_file[alert.path]))


def fingerprint(identity: bytes) -> str:
    return hashlib.sha256(identity).hexdigest()[:32]


def level_of(method: ChangedMethod) -> Level:
    if method.fails:
        return "error"
    return "warning" if method.is_raised else "note"


def _without_fingerprints(review: Review) -> Iterator[Alert]:
    for method in review.methods:
        if method.is_notable:
            rule = "raised-risk" if method.is_raised else "existing-risk"
            message = printable(phrases.alert(method))
            yield Alert(rule, level_of(method), method.path, method.changed_lines, method.name, message)
    for silenced in review.newly_silenced:
        message = printable(f"{silenced.name} {phrases.SILENCED}.")
        yield Alert("newly-silenced", "warning", silenced.path, (silenced.line, silenced.line), silenced.name, message)
