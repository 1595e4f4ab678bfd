"""Finds the commits that repeat a commit of another branch, as a cherry-pick does that is later merged back."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from bugcast.history.commits import Commit

_PICKED_FROM = re.compile(r"\(cherry picked from commit ([0-9a-f]{40,64})\)")
_MOST_COMPARED = 20


def originals(commits: Sequence[Commit], parents: list[list[int]]) -> dict[int, int]:
    """Return for each copy the index of the earlier commit that it repeats.

    A commit that repeats one of its own ancestors is no copy: it does the work again, as after a revert.
    """
    if not any(len(of_commit) > 1 for of_commit in parents):
        return {}
    look_alikes = _earlier_look_alikes(commits)
    # The look-alikes among a commit's ancestors are a set, held as the bits of an integer.
    bit_of = {earlier: bit for bit, earlier in enumerate(sorted(set().union(*look_alikes.values())))}
    ancestors_of: dict[int, int] = {}
    children_left = Counter(parent for of_commit in parents for parent in of_commit)
    original_of: dict[int, int] = {}
    for commit_index, of_commit in enumerate(parents):
        ancestors = 0
        for parent in of_commit:
            ancestors |= ancestors_of[parent]
            children_left[parent] -= 1
            if not children_left[parent]:
                del ancestors_of[parent]
        for earlier in look_alikes.get(commit_index, ()):
            if not ancestors & (1 << bit_of[earlier]):
                original_of[commit_index] = original_of.get(earlier, earlier)
                break
        if commit_index in bit_of:
            ancestors |= 1 << bit_of[commit_index]
        ancestors_of[commit_index] = ancestors
    return original_of


def _earlier_look_alikes(commits: Sequence[Commit]) -> dict[int, list[int]]:
    with_sign: dict[Hashable, list[int]] = defaultdict(list)
    look_alikes = {}
    for commit_index, commit in enumerate(commits):
        if commit.is_merge or not commit.patch_id:
            continue
        earlier = set()
        for sign in _signs(commit):
            earlier.update(with_sign[sign][-_MOST_COMPARED:])
            with_sign[sign].append(commit_index)
        if earlier:
            look_alikes[commit_index] = sorted(earlier)
    return look_alikes


def _signs(commit: Commit) -> set[Hashable]:
    """A copy shares one of these with its original. Its patch may differ, where a conflict had to be resolved."""
    return {
        commit.patch_id,
        (commit.author, commit.author_time, commit.subject),
        commit.name.decode(),
        *_PICKED_FROM.findall(commit.message),
    }
