"""Narrows two versions of a file down to the regions in which they differ, so that the rest need not be lexed."""

import re
from itertools import compress

from bugcast.history.alignment import differences
from bugcast.java.lexer import are_surely_in_code, cleaned, code_lines
from bugcast.support.limits import MAX_FILE_BYTES

_PARAGRAPH_BREAK = b"\n\n"
_PARAGRAPH_BREAK_PATTERN = re.compile(_PARAGRAPH_BREAK)  # It splits faster than `bytes.split`.
_END_OF_TEXT = b"\0"  # It keeps the last paragraph from matching one that a break follows.


class Text:
    """A text is one version of a file. History compares most twice: as the new one, and later as the old one."""

    def __init__(self, content: bytes) -> None:
        self.content = cleaned(content) if len(content) <= MAX_FILE_BYTES else b""  # One too large has no lines.
        self._paragraphs: list[bytes] = []

    @property
    def paragraphs(self) -> list[bytes]:
        if not self._paragraphs:
            self._paragraphs = _PARAGRAPH_BREAK_PATTERN.split(self.content)
            self._paragraphs[-1] += _END_OF_TEXT
        return self._paragraphs

    def forget_paragraphs(self) -> None:
        """They take more memory than the content does, and can be cut again."""
        self._paragraphs = []


class Side:
    """A side is the old or the new text of a region, lexed."""

    __slots__ = ("code", "ends", "lines")

    def __init__(self, text: bytes) -> None:
        self.lines = code_lines(text)
        self.code = list(filter(None, self.lines))  # Only these lines are aligned, so that comments have no say.
        # The first n lines of code, with the comments and blank lines above them, are `lines[: ends[n]]`.
        self.ends = [0, *compress(range(1, len(self.lines) + 1), self.lines)]

    def line_of(self, position: int) -> int:
        """Return the place in `lines` of the line of code at this position."""
        return self.ends[position + 1] - 1


class Region:
    __slots__ = ("first_line", "new", "old")

    def __init__(self, first_line: int, old_text: bytes, new_text: bytes) -> None:
        self.first_line = first_line  # It counts from 0, in the old file.
        self.old = Side(old_text)
        self.new = Side(new_text)


def changed_regions(old: Text, new: Text) -> list[Region]:
    """Return the runs of paragraphs that differ between two texts, or else both whole texts as one region."""
    spans = differences(old.paragraphs, new.paragraphs)
    old_cuts = _offsets(old.paragraphs, [cut for span in spans for cut in (span.old_start, span.old_end)])
    new_cuts = _offsets(new.paragraphs, [cut for span in spans for cut in (span.new_start, span.new_end)])
    old_text = old.content
    new_text = new.content
    if not (are_surely_in_code(old_text, old_cuts) and are_surely_in_code(new_text, new_cuts)):
        return [Region(0, old_text, new_text)]
    regions = []
    first_line = 0
    counted = 0
    for cut in range(0, len(old_cuts), 2):
        old_start, old_end = old_cuts[cut : cut + 2]
        new_start, new_end = new_cuts[cut : cut + 2]
        first_line += old_text.count(b"\n", counted, old_start)
        counted = old_start
        regions.append(Region(first_line, old_text[old_start:old_end], new_text[new_start:new_end]))
    return regions


def _offsets(paragraphs: list[bytes], positions: list[int]) -> list[int]:
    """Return the offset in the text of the paragraph at each of these rising positions."""
    offsets = []
    offset = 0
    passed = 0
    for position in positions:
        offset += sum(map(len, paragraphs[passed:position])) + len(_PARAGRAPH_BREAK) * (position - passed)
        passed = position
        offsets.append(offset)
    return offsets
