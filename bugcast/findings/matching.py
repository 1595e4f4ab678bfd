"""Whether the code at some place is what a repair started from, up to names."""

from collections.abc import Iterator
from dataclasses import dataclass

from bugcast.findings.code import KEYWORDS, METHOD_HEAD, Code, is_string, is_variable, key_of, parts_of, words_of
from bugcast.findings.repairs import Repair


@dataclass(frozen=True)
class Match:
    """The statements from `start` up to `end` are the repair's `before`, with so much of its context around them."""

    start: int
    end: int
    above: int
    below: int
    names: dict[bytes, bytes]  # This gives, for each name in the repair, the name that it has here.
    evidence: float  # This counts the different words that both have. A renamed variable counts half.

    @property
    def renamed(self) -> int:
        return sum(name != other for name, other in self.names.items())

    @property
    def closeness(self) -> tuple[int, int]:
        return self.above + self.below, -self.renamed


def unrepaired_places(repair: Repair, code: Code, starts: range | None = None) -> Iterator[Match]:
    """Yield each place, of those that begin at `starts` if given, which looks as it did before the repair."""
    # A place is found by its first statement. That of an insertion is the one below it, or else the one above.
    offset, anchor = (0, repair.before or repair.below) if repair.before or repair.below else (1, repair.above[-1:])
    if not anchor:
        return
    key = key_of(anchor[0])
    if starts is None:
        candidates = _with_all_keys(
            repair, code, [position + offset for position in code.positions_by_key.get(key, [])]
        )
    else:
        within = range(max(starts.start, offset), min(starts.stop, len(code.statements)))
        candidates = [start for start in within if key_of(code.statements[start - offset]) == key]
    for start in candidates:
        if match := unrepaired_at(repair, code, start):
            yield match


def _with_all_keys(repair: Repair, code: Code, starts: list[int]) -> list[int]:
    """Keep the places that have the keys of `before`, or of an insertion's sides. This is far cheaper than matching."""
    above = [] if repair.before else repair.above[-1:]
    wanted = list(map(key_of, [*above, *repair.before]))
    return [start for start in starts if code.keys[start - len(above) : start + len(repair.before)] == wanted]


def unrepaired_at(repair: Repair, code: Code, start: int) -> Match | None:
    """The code must be closer to `before` than to `after`, which may differ from it in no more than a name."""
    match = _match_at(repair, code, start)
    if not match:
        return None
    repaired = _match_at(repair.reversed(), code, start)
    if repaired and repaired.closeness >= match.closeness:
        return None
    taken_out = words_of(repair.before) - words_of(repair.after)
    if any(match.names.get(name, name) != name for name in taken_out if not is_variable(name)):
        return None  # The type, constant or string that was at fault is not the one that stands here.
    return match


def _match_at(repair: Repair, code: Code, start: int) -> Match | None:
    statements = code.statements
    end = start + len(repair.before)
    if end > len(statements):
        return None
    names = _Names()
    if not all(map(names.bind, repair.before, statements[start:end])):
        return None
    above = _matching_context(repair.above[::-1], statements[max(start - len(repair.above), 0) : start][::-1], names)
    if above < min(len(repair.above), start) and _are_heads(repair.above[-above - 1], statements[start - above - 1]):
        above += 1  # The same code begins a method of another name or signature.
    below = _matching_context(repair.below, statements[end : end + len(repair.below)], names)
    if not repair.before and ((repair.above and not above) or (repair.below and not below)):
        return None  # Where code is only inserted, the place is told by its sides.
    ours = words_of([*repair.above[len(repair.above) - above :], *repair.before, *repair.below[:below]]) - KEYWORDS
    shared = ours & words_of(statements[start - above : end + below])
    renamed_variables = [name for name in ours - shared if name in names.ours and is_variable(name)]
    return Match(start, end, above, below, names.ours, len(shared) + len(renamed_variables) / 2)


def _are_heads(statement: bytes, other: bytes) -> bool:
    return key_of(statement) == key_of(other) == METHOD_HEAD


def _matching_context(ours: list[bytes], theirs: list[bytes], names: "_Names") -> int:
    """Count the statements that match, going away from the repair."""
    matching = 0
    for our_statement, their_statement in zip(ours, theirs, strict=False):
        if not names.bind(our_statement, their_statement):
            break
        matching += 1
    return matching


class _Names:
    """The names of a repair and those of another place must correspond one to one."""

    def __init__(self) -> None:
        self.ours: dict[bytes, bytes] = {}
        self._theirs: dict[bytes, bytes] = {}

    def bind(self, our_statement: bytes, their_statement: bytes) -> bool:
        """Say whether the statements are the same, given the names so far. If they are, learn their names."""
        our_parts, their_parts = parts_of(our_statement), parts_of(their_statement)
        if our_parts.shape != their_parts.shape or len(our_parts.names) != len(their_parts.names):
            return False
        ours, theirs = dict(self.ours), dict(self._theirs)
        for our_name, their_name in zip(our_parts.names, their_parts.names, strict=True):
            if is_variable(our_name) != is_variable(their_name) or is_string(our_name) != is_string(their_name):
                return False
            if (
                ours.setdefault(our_name, their_name) != their_name
                or theirs.setdefault(their_name, our_name) != our_name
            ):
                return False
        self.ours, self._theirs = ours, theirs
        return True
