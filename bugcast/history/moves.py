"""Finds the blocks of code that a commit moved, within a file or between files."""

from typing import NamedTuple

from bugcast.history.commits import Hunk
from bugcast.history.rewrites import Rewrite

# Three lines (a signature, a statement, a brace) are the least that is taken for a move, if they say this much.
_LEAST_CHARACTERS = 24

_Triple = tuple[bytes, ...]  # It holds the code of three lines that follow each other.


class _RemovedBlock(NamedTuple):
    """This holds the lines of code that one hunk removed."""

    edit: int
    hunk: Hunk
    code: list[bytes]
    old_lines: list[int]  # They say where each entry of `code` stood.
    taken: set[int]  # These positions in `code` have already moved.


# For each triple, this lists the blocks that lost it and its position there. The first in the commit comes last.
_Origins = dict[_Triple, list[tuple[_RemovedBlock, int]]]


def find_moves(rewrites_by_edit: list[list[Rewrite]]) -> None:
    """Fill in `moved_in` and `moved_out`. Each removed line moves at most once."""
    changes = [
        (edit, rewrite)
        for edit, rewrites in enumerate(rewrites_by_edit)
        for rewrite in rewrites
        if not rewrite.hunk.cosmetic
    ]
    origins = _origins_of_added_code(changes)
    if origins:
        for _, rewrite in changes:
            _claim_moved_lines(rewrite, origins)


def _origins_of_added_code(changes: list[tuple[int, Rewrite]]) -> _Origins:
    added: set[_Triple] = set()
    for _, rewrite in changes:
        if len(rewrite.new) > 2:
            added.update(_triples(_without_blanks(rewrite.new)))
    origins: _Origins = {}
    for edit, (hunk, old, _) in reversed(changes):
        if len(old) <= 2:
            continue
        code = _without_blanks(old)
        triples = _triples(code)
        if added.isdisjoint(triples):
            continue
        old_lines = [line for line, line_code in enumerate(old, hunk.start) if line_code]
        block = _RemovedBlock(edit, hunk, code, old_lines, set())
        for position, triple in reversed(list(enumerate(triples))):
            if triple in added and sum(map(len, triple)) >= _LEAST_CHARACTERS:
                origins.setdefault(triple, []).append((block, position))
    return origins


def _claim_moved_lines(rewrite: Rewrite, origins: _Origins) -> None:
    """Wherever the added lines begin like a removed block, follow both for as long as they agree."""
    positions = [position for position, line in enumerate(rewrite.new) if line]
    code = _without_blanks(rewrite.new)
    here = 0
    while here < len(code) - 2:
        candidates = origins.get(tuple(code[here : here + 3]))
        if not candidates:
            here += 1
            continue
        block, there = candidates.pop()
        while here < len(code) and there < len(block.code):
            if code[here] != block.code[there] or there in block.taken:
                break
            block.taken.add(there)
            block.hunk.moved_out.append(block.old_lines[there])
            rewrite.hunk.moved_in[positions[here]] = (block.edit, block.old_lines[there])
            here += 1
            there += 1


def _without_blanks(lines: list[bytes]) -> list[bytes]:
    return list(filter(None, lines))


def _triples(code: list[bytes]) -> list[_Triple]:
    return list(zip(code, code[1:], code[2:], strict=False))
