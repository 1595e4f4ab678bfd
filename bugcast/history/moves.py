"""Finding the blocks of code that a commit moved, within a file or between files."""

from typing import NamedTuple

from bugcast.history.commits import Hunk

# Three lines (a signature, a statement, a brace) are the least that is taken for a move, if they say enough.
_LEAST_CHARACTERS = 24


class Rewrite(NamedTuple):
    """A hunk with the code of its lines: empty for a line with none."""

    hunk: Hunk
    old: list[bytes]
    new: list[bytes]


class _Removed(NamedTuple):
    edit: int
    hunk: Hunk
    code: list[bytes]
    lines: list[int]
    taken: set[int]


def find_moves(edits: list[list[Rewrite]]) -> None:
    """Fill in `moved_in` and `moved_out`. Each removed line moves at most once."""
    real = [(edit, part) for edit, parts in enumerate(edits) for part in parts if not part.hunk.cosmetic]
    starts: dict[tuple[bytes, ...], list[tuple[_Removed, int]]] = {}
    gained = {triple for _, part in real if len(part.new) > 2 for triple in _triples(list(filter(None, part.new)))}
    for edit, (hunk, old, _) in reversed(real):
        if len(old) > 2 and not gained.isdisjoint(triples := _triples(code := list(filter(None, old)))):
            removed = _Removed(edit, hunk, code, [at for at, line in enumerate(old, hunk.start) if line], set())
            for at, triple in reversed(list(enumerate(triples))):
                if triple in gained and sum(map(len, triple)) >= _LEAST_CHARACTERS:
                    starts.setdefault(triple, []).append((removed, at))
    for _, part in real if starts else ():
        _claim(part, starts)


def _triples(code: list[bytes]) -> list[tuple[bytes, ...]]:
    return list(zip(code, code[1:], code[2:], strict=False))


def _claim(part: Rewrite, starts: dict[tuple[bytes, ...], list[tuple[_Removed, int]]]) -> None:
    positions = [at for at, line in enumerate(part.new) if line]
    code = list(filter(None, part.new))
    here = 0
    while here < len(code) - 2:
        candidates = starts.get(tuple(code[here : here + 3]))
        if not candidates:
            here += 1
            continue
        source, there = candidates.pop()
        while here < len(code) and source.code[there : there + 1] == [code[here]] and there not in source.taken:
            source.taken.add(there)
            source.hunk.moved_out.append(source.lines[there])
            part.hunk.moved_in[positions[here]] = (source.edit, source.lines[there])
            here, there = here + 1, there + 1
