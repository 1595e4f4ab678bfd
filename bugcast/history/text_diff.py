"""Compares texts that git has not seen, such as an editor's, and gives the hunks that a commit of them would have."""

from zlib import crc32

from bugcast.history.alignment import differences
from bugcast.history.commits import Edit, Hunk, code_only, squeezed_lines
from bugcast.history.moves import find_moves
from bugcast.history.rewrites import Rewrite, fill_in_counts, rewrite_of


def diff_texts(edits: list[Edit], texts: list[tuple[bytes, bytes]]) -> list[list[Hunk]]:
    """Return the hunks of each edit, given the old and the new text of its file, and fill in the edits' counts.

    The text of a file that does not exist is empty. Moves are found within the files and between them.
    """
    rewrites_by_edit = [_rewrites_between(old_text, new_text) for old_text, new_text in texts]
    find_moves(rewrites_by_edit)
    for edit, rewrites in zip(edits, rewrites_by_edit, strict=True):
        fill_in_counts(edit, rewrites)
    return [[rewrite.hunk for rewrite in rewrites] for rewrites in rewrites_by_edit]


def _rewrites_between(old_text: bytes, new_text: bytes) -> list[Rewrite]:
    if old_text == new_text:
        return []
    old_lines = squeezed_lines(old_text)
    new_lines = squeezed_lines(new_text)
    return [
        rewrite_of(
            span.old_start,
            code_only(old_lines[span.old_start : span.old_end]),
            code_only(new_lines[span.new_start : span.new_end]),
        )
        for span in differences(list(map(crc32, old_lines)), list(map(crc32, new_lines)))
    ]
