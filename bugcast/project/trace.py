"""Where the lines of an edited file came from, and which of them the edit wrote. Lines count from 0."""

from bisect import bisect_left
from typing import NamedTuple

from bugcast.history.commits import Hunk


class OldLine(NamedTuple):
    edit_index: int  # Lines may have been moved here from the old side of another edit.
    line: int


class Trace:
    def __init__(self, edit_index: int, hunks: list[Hunk], old_keys: list[int]) -> None:
        self.origins: dict[int, OldLine] = {}  # Each line that was kept or moved came from here.
        self.written: list[int] = []
        self.cut_below: list[int] = []  # Under these lines, code was removed and none was written.
        self.replaced: dict[int, int] = {}  # Each old line that is gone has this new line at its place.
        self._edit_index = edit_index

        old_line = new_line = 0
        for hunk in hunks:
            new_line += self._keep(range(old_line, hunk.start), new_line)
            old_line = hunk.start + hunk.removed
            old_code = [line for line in range(hunk.start, min(old_line, len(old_keys))) if old_keys[line]]
            new_code = [new_line + offset for offset, key in enumerate(hunk.added) if key]
            if hunk.cosmetic:
                self._lay_out(old_code, new_code)
            else:
                self._rewrite(hunk, new_line, old_code, new_code)
            new_line += len(hunk.added)
        self._keep(range(old_line, len(old_keys)), new_line)

    def _keep(self, old_lines: range, first_new_line: int) -> int:
        for new_line, old_line in enumerate(old_lines, first_new_line):
            self.origins[new_line] = OldLine(self._edit_index, old_line)
        return len(old_lines)

    def _lay_out(self, old_code: list[int], new_code: list[int]) -> None:
        """Spread the old lines evenly over the new ones, which hold the same code."""
        if old_code:
            for position, line in enumerate(new_code):
                self.origins[line] = OldLine(self._edit_index, old_code[position * len(old_code) // len(new_code)])

    def _rewrite(self, hunk: Hunk, first_line: int, old_code: list[int], new_code: list[int]) -> None:
        for offset, source in hunk.moved_in.items():
            self.origins[first_line + offset] = OldLine(*source)
        written = [line for line in new_code if line - first_line not in hunk.moved_in]
        gone = sorted(set(old_code).difference(hunk.moved_out))
        self.written += written
        if gone and not written and first_line > 0:
            self.cut_below.append(first_line - 1)
        places = written or [max(first_line - 1, 0)]
        for position, line in enumerate(gone):
            self.replaced[line] = places[min(position, len(places) - 1)]


class ChangedPlaces:
    """The places in a new text at which some hunks write or remove anything."""

    def __init__(self, hunks: list[Hunk]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        shift = 0
        for hunk in hunks:
            self._starts.append(hunk.start + shift)
            self._ends.append(hunk.start + shift + len(hunk.added))
            shift += len(hunk.added) - hunk.removed

    def overlap(self, first_line: int, last_line: int) -> bool:
        """Tell whether one of them is among these lines, which count from 1."""
        nearest = bisect_left(self._ends, first_line)
        return nearest < len(self._starts) and self._starts[nearest] < last_line
