"""The past of one file's lines as arrays: what is cached, and what features are computed from."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.history.commits import line_keys
from bugcast.history.lines import BLANK, Line, matching_lines


@dataclass(frozen=True)
class Past:
    keys: NDArray[np.uint32]  # of each line
    rows: NDArray[np.int32]  # of each mark, counted from 0, in rising order
    marks: NDArray[np.int64]  # newest first within a row

    @classmethod
    def of(cls, lines: list[Line]) -> Self:
        rows, marks = [], []
        line: Line | None
        for row, line in enumerate(lines):
            while line:
                _, mark, line = line
                if mark:
                    rows.append(row)
                    marks.append(mark)
        return cls(
            np.array([line[0] for line in lines], np.uint32), np.array(rows, np.int32), np.array(marks, np.int64)
        )

    def lines(self) -> list[Line]:
        lines = [(key, 0, None) if key else BLANK for key in self.keys.tolist()]
        for row, mark in zip(self.rows[::-1].tolist(), self.marks[::-1].tolist(), strict=True):
            line = lines[row]
            lines[row] = (line[0], mark, line if line[1] else None)
        return lines

    def pack(self) -> bytes:
        return b"".join([len(self.marks).to_bytes(8), self.marks.tobytes(), self.rows.tobytes(), self.keys.tobytes()])

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        count = int.from_bytes(data[:8])
        return cls(
            np.frombuffer(data, np.uint32, offset=8 + 12 * count),
            np.frombuffer(data, np.int32, count, 8 + 8 * count),
            np.frombuffer(data, np.int64, count, 8),
        )

    def carried_to(self, text: bytes) -> "Past":
        """The same past, on the lines of an uncommitted version of the file."""
        keys = line_keys(text)
        new_row = np.full(len(self.keys), -1, np.int32)
        pairs = matching_lines(self.keys.tolist(), keys)
        new_row[list(pairs)] = list(pairs.values())
        # As in a commit, the past of a deleted line stays just below the line before it.
        deleted = (new_row < 0)[self.rows]
        rows = np.maximum.accumulate(new_row)[self.rows]
        kept = rows >= 0
        return Past(np.array(keys, np.uint32), rows[kept], (self.marks | deleted)[kept])


NO_PAST = Past.of([])
