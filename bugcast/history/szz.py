"""Finds the commits that a fix corrected, by SZZ: they wrote the lines that the fix changed."""

import numpy as np

from bugcast.history.timeline import Timeline
from bugcast.history.versions import Version


def corrected_commits(timeline: Timeline, path: bytes, fixes: list[int]) -> dict[int, list[int]]:
    """For each of these fixes, list the commits whose lines it changed in the file, those with most lines first.

    Fixes and commits are given by their index in the commit table.
    """
    if path not in timeline.tree:
        return {}
    history = timeline.history_of_file(path)
    table = timeline.commit_table
    fixing_commits = set(table.names[np.isin(table.change, fixes)].tolist())
    fixed_versions = {
        version
        for version in _versions_of_file(history.tree[path])
        if version.commit.name in fixing_commits and len(version.commit.parents) == 1
    }
    index_of = {name: commit_index for commit_index, name in enumerate(table.names.tolist())}
    corrected: dict[int, list[int]] = {}
    for name, inducers in history.inducers(fixed_versions).items():
        fix = int(table.change[index_of[name]])
        corrected.setdefault(fix, []).extend(index_of[inducer] for inducer, _ in inducers.most_common())
    return corrected


def _versions_of_file(latest: Version) -> set[Version]:
    """Follow the file back through its renames and branches, but not into the files from which it took lines."""
    versions = set()
    pending = [latest]
    while pending:
        version = pending.pop()
        if version not in versions:
            versions.add(version)
            pending += filter(None, [version.base, *version.branches])
    return versions
