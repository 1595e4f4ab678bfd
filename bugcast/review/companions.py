"""Finding the files that nearly always change together with those of a change, and are missing from it."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from bugcast.history.commits import Edit
from bugcast.history.timeline import Timeline
from bugcast.results.review import MissingFile

_LEAST_CHANGES = 5
_LEAST_SHARE = 0.8
_MOST_FILES_IN_A_COMMIT = 15  # A larger commit ties nothing together.
_MOST_NAMED = 3


def missing_companions(timeline: Timeline, edits: Sequence[Edit], paths: Collection[str]) -> list[MissingFile]:
    """Look for the companions of those edits that lead to `paths`."""
    commits_of_path = _latest_commits(timeline, edits, paths)
    if not commits_of_path:
        return []
    wanted = {commit for commits in commits_of_path.values() for commit in commits}
    changed = {edit.old_path for edit in edits}
    other_files_of_commit = defaultdict(list)
    for other_path, version in timeline.tree.items():
        if other_path not in changed:
            for commit in wanted.intersection(version.recent):
                other_files_of_commit[commit].append(os.fsdecode(other_path))

    candidates = []
    for path, commits in commits_of_path.items():
        for other, together in Counter(other for commit in commits for other in other_files_of_commit[commit]).items():
            if together >= max(_LEAST_SHARE * len(commits), _LEAST_CHANGES):
                candidates.append(MissingFile(other, path, together, len(commits)))
    strongest: dict[str, MissingFile] = {}
    for missing in sorted(candidates, key=lambda file: (-file.together / (file.changes + 1), file.path, file.of)):
        strongest.setdefault(missing.path, missing)
    return list(strongest.values())[:_MOST_NAMED]


def _latest_commits(timeline: Timeline, edits: Sequence[Edit], paths: Collection[str]) -> dict[str, list[int]]:
    """Return the indexes of the latest small commits to each edited file that has had enough of them."""
    files_in_commit = timeline.commit_table.files
    commits_of_path = {}
    for edit in edits:
        path, version = os.fsdecode(edit.new_path), timeline.tree.get(edit.old_path)
        if edit.hunks and version and path in paths:
            commits = [commit for commit in version.recent if files_in_commit[commit] <= _MOST_FILES_IN_A_COMMIT]
            if len(commits) >= _LEAST_CHANGES:
                commits_of_path[path] = commits
    return commits_of_path
