"""The past of one file's lines, as arrays. This is what the cache holds, and what features are computed from."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.history.commits import Hunk
from bugcast.history.lines import BLANK, KEY, MARK, Line, edited
from bugcast.history.marks import NO_MARK, UNCOMMITTED, mark_of

_COUNT_BYTES = 8


@dataclass(frozen=True)
class Past:
    """`keys` has an entry for each line of the file. `lines` and `marks` have one for each mark."""

    keys: NDArray[np.uint32]
    lines: NDArray[np.int32]  # They count from 0, and come in rising order.
    marks: NDArray[np.int64]  # Within a line, the newest comes first.

    @classmethod
    def of(cls, chains: list[Line]) -> Self:
        lines = []
        marks = []
        link: Line | None
        for line, link in enumerate(chains):
            while link:
                _, mark, link = link
                if mark != NO_MARK:
                    lines.append(line)
                    marks.append(mark)
        keys = [chain[KEY] for chain in chains]
        return cls(np.array(keys, np.uint32), np.array(lines, np.int32), np.array(marks, np.int64))

    def chains(self) -> list[Line]:
        """Undo `of`, so that more edits can be replayed."""
        chains = [(key, NO_MARK, None) if key else BLANK for key in self.keys.tolist()]
        for line, mark in zip(self.lines[::-1].tolist(), self.marks[::-1].tolist(), strict=True):
            chain = chains[line]
            earlier = None if chain[MARK] == NO_MARK else chain
            chains[line] = (chain[KEY], mark, earlier)
        return chains

    def pack(self) -> bytes:
        count = len(self.marks).to_bytes(_COUNT_BYTES)
        return b"".join([count, self.marks.tobytes(), self.lines.tobytes(), self.keys.tobytes()])

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        count = int.from_bytes(data[:_COUNT_BYTES])
        marks = np.frombuffer(data, np.int64, count, offset=_COUNT_BYTES)
        lines = np.frombuffer(data, np.int32, count, offset=_COUNT_BYTES + marks.nbytes)
        keys = np.frombuffer(data, np.uint32, offset=_COUNT_BYTES + marks.nbytes + lines.nbytes)
        return cls(keys, lines, marks)


NO_PAST = Past.of([])


def pasts_after(old_pasts: list[Past], hunks: list[list[Hunk]]) -> list[Past]:
    """Return the pasts that files will have once these edits are committed, with `UNCOMMITTED` as the commit's number.

    `hunks` is the result of `diff_texts`. Each old past is that of the old text there: `NO_PAST` for a new file.
    """
    moved_from = {source for file_hunks in hunks for hunk in file_hunks for source, _ in hunk.moved_in.values()}
    sources = {source: old_pasts[source].chains() for source in moved_from}
    return [
        Past.of(edited(past.chains(), file_hunks, mark_of(UNCOMMITTED), sources)) if file_hunks else past
        for past, file_hunks in zip(old_pasts, hunks, strict=True)
    ]
