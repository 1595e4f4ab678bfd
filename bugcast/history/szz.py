"""Finds the commits that a fix corrected, by SZZ: they wrote the lines that the fix changed."""

import numpy as np

from bugcast.history.timeline import Timeline


def corrected_commits(timeline: Timeline, path: bytes, fixes: list[int]) -> dict[int, list[int]]:
    """For each of these fixes, list the commits whose lines it changed in the file, those with most lines first.

    Fixes and commits are given by their index in the commit table.
    """
    history = timeline.whole_history()
    table = timeline.commit_table
    file = history.tree.get(path)
    if not file:
        return {}
    fixing_commits = set(table.names[np.isin(table.change, fixes)].tolist())
    fixed_versions = {
        version
        for version in history.versions
        if version.origin is file.origin and version.commit.name in fixing_commits and len(version.commit.parents) == 1
    }
    index_of = {name: commit_index for commit_index, name in enumerate(table.names.tolist())}
    corrected: dict[int, list[int]] = {}
    for name, inducers in history.inducers(fixed_versions).items():
        fix = int(table.change[index_of[name]])
        corrected.setdefault(fix, []).extend(index_of[inducer] for inducer, _ in inducers.most_common())
    return corrected
