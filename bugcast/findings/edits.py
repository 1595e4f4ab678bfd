"""One file's part in a fix or in a change, as code before and after."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache

from bugcast.findings.code import Code
from bugcast.findings.matching import Match
from bugcast.findings.past_fixes import FixedFile
from bugcast.findings.patching import excerpt
from bugcast.findings.repairs import Repair, repairs_between
from bugcast.project.change import Change
from bugcast.project.texts import CommittedTexts
from bugcast.results.findings import Original

_TEXTS_REMEMBERED = 64


@lru_cache(_TEXTS_REMEMBERED)
def code_of(content: bytes) -> Code:
    """An editor asks about the same few texts at each save."""
    return Code(content)


@dataclass(frozen=True)
class FileEdit:
    old_path: str  # A path is empty where the file does not exist.
    path: str
    old_content: bytes
    new_content: bytes

    @cached_property
    def old(self) -> Code:
        return code_of(self.old_content)

    @cached_property
    def new(self) -> Code:
        return code_of(self.new_content)

    @cached_property
    def repairs(self) -> list[Repair]:
        return repairs_between(self.old, self.new)

    def new_position(self, old_position: int) -> range:
        """Return the positions in the new code to which a statement, or the gap above it, may have come."""
        first = last = old_position
        for repair in self.repairs:
            if repair.old_end < old_position:
                first = last = old_position + repair.new_end - repair.old_end
            elif repair.old_start <= old_position:
                return range(repair.new_start, repair.new_end + 1)
        return range(first, last + 1)

    def touches(self, match: Match) -> bool:
        """Tell whether the edit changed anything at this place of its new code."""
        for repair in self.repairs:
            if repair.after and match.start < match.end:
                if repair.new_start < match.end and match.start < repair.new_end:
                    return True
            elif repair.new_start <= match.end and match.start <= repair.new_end:
                return True  # One of the two is only a gap between statements, so being beside it counts.
        return False

    def original(self, repairs: list[Repair]) -> Original:
        """Show these repairs. The lines are those of the first."""
        lines = self.new.lines_of(repairs[0].new_start, repairs[0].new_end)
        return Original(self.path, lines.start + 1, lines.stop, excerpt(repairs, self.old, self.new))


class Blobs:
    """This reads each committed content from git once."""

    def __init__(self, committed: CommittedTexts) -> None:
        self._committed = committed
        self._contents: dict[bytes, bytes] = {}

    def read(self, blobs: Collection[bytes]) -> list[bytes]:
        """A blob that this clone lacks is empty."""
        unread = [blob for blob in blobs if blob and blob not in self._contents]
        self._contents |= dict.fromkeys(unread, b"") | dict(self._committed.contents(unread))
        return [self._contents.get(blob, b"") for blob in blobs]

    def edit_of_fix(self, file: FixedFile) -> FileEdit:
        return FileEdit(file.path, file.path, *self.read([file.old_blob, file.new_blob]))

    def edits_of_change(self, change: Change, indexes: Collection[int]) -> list[FileEdit]:
        old_paths = [change.old_paths[index] for index in indexes]
        new_paths = [os.fsdecode(change.edits[index].new_path) for index in indexes]
        old_contents = self.read([self._committed.blobs.get(path, b"") for path in old_paths])
        return [
            FileEdit(old_path, path, old_content, change.new_text(path) if path else b"")
            for old_path, path, old_content in zip(old_paths, new_paths, old_contents, strict=True)
        ]
