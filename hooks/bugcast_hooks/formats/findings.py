"""A review as a list of alerts that keep their identity from one run to the next."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bugcast.support.text import printable
from bugcast_hooks.formats import phrases
from bugcast_hooks.review import Review


class Finding(NamedTuple):
    rule: str
    level: str  # `error`, `warning` or `note`
    path: str
    lines: tuple[int, int]
    message: str
    fingerprint: str


def findings(review: Review) -> list[Finding]:
    """Gravest first. A fingerprint depends on rule, path and symbol, never on a score or a line."""
    seen: Counter[bytes] = Counter()
    found = []
    for rule, level, path, lines, symbol, message in sorted(_raw(review), key=lambda each: each[2:4]):
        identity = b"\0".join(map(os.fsencode, (rule, path, symbol)))
        seen[identity] += 1  # initializers share a name
        fingerprint = hashlib.sha256(b"%s %d" % (identity, seen[identity])).hexdigest()[:32]
        found.append(Finding(rule, level, path, lines, printable(message), fingerprint))
    place = {file.item.path: number for number, file in enumerate(review.files)}
    return sorted(found, key=lambda each: (("error", "warning", "note").index(each.level), place[each.path]))


def _raw(review: Review) -> Iterator[tuple[str, str, str, tuple[int, int], str, str]]:
    for method in review.methods:
        if method.is_notable:
            level, item = "error" if method.fails else "warning" if method.is_raised else "note", method.item
            yield phrases.rule(method), level, item.path, method.lines, item.name, phrases.finding(method)
    for each in review.silenced:
        yield "newly-silenced", "warning", each.path, (each.line,) * 2, each.name, f"{each.name} {phrases.SILENCED}."
