"""The merges in a range of commits whose resolution dropped something that one side had done."""

from collections import Counter
from collections.abc import Iterator

from bugcast.git.repository import Repository
from bugcast.history.patches import read_blobs_between
from bugcast.java.lexer import statements


def overruled_sides(repository: Repository, base: bytes, head: bytes) -> Iterator[bytes]:
    """Yield those parents of the merges from `base` to `head` that are in the range, and that lost some code."""
    parents_of = repository.parents_in_range(base, head)
    for merge, parents in parents_of.items():
        if len(parents) < 2 or not (fork := repository.merge_base(*parents)):
            continue
        for side in parents:
            if side in parents_of and _drops_code(repository, fork, side, merge):
                yield side


def _drops_code(repository: Repository, fork: bytes, side: bytes, merge: bytes) -> bool:
    """Tell whether the merge takes out a statement that the side wrote, or restores one that it took out."""
    by_side, by_merge = read_blobs_between(repository, [(fork, side), (side, merge)])
    at_fork = {edit.path: edit.old_blob for edit in by_side}
    edited_again = [edit for edit in by_merge if at_fork.get(edit.path) and edit.new_blob]
    versions = [(at_fork[edit.path], edit.old_blob, edit.new_blob) for edit in edited_again]
    contents = repository.blobs(blob for blobs in versions for blob in blobs if blob)
    for blobs in versions:
        forked, on_side, merged = (Counter(statements(contents.get(blob, b""))) for blob in blobs)
        if (on_side - forked) & (on_side - merged) or (forked - on_side) & (merged - on_side):
            return True
    return False
