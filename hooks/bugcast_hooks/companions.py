"""Files that nearly always change together with those of a change, and are missing from it."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from bugcast.history.commits import Edit
from bugcast.history.timeline import Timeline
from bugcast_hooks.review import Companion

_LEAST_CHANGES = 5
_LEAST_SHARE = 0.8
_MOST_FILES = 15  # a larger commit ties nothing together
_MOST = 3


def missing_companions(timeline: Timeline, edits: Sequence[Edit], shown: Collection[str]) -> list[Companion]:
    tree, files = timeline.history.tree, timeline.commit_table.files
    lately = {
        path: [row for row in tree[edit.old_path].recent if files[row] <= _MOST_FILES]
        for edit in edits
        if edit.hunks and edit.old_path in tree and (path := os.fsdecode(edit.new_path)) in shown
    }
    lately = {path: rows for path, rows in lately.items() if len(rows) >= _LEAST_CHANGES}
    wanted, changed = {row for rows in lately.values() for row in rows}, {edit.old_path for edit in edits}
    others = defaultdict(list)
    for other, version in tree.items() if wanted else ():
        for row in wanted.intersection(version.recent) if other not in changed else ():
            others[row].append(other)
    found = [
        Companion(os.fsdecode(other), path, together, len(rows))
        for path, rows in lately.items()
        for other, together in Counter(other for row in rows for other in others[row]).items()
        if together >= max(_LEAST_SHARE * len(rows), _LEAST_CHANGES)
    ]
    best: dict[str, Companion] = {}
    for companion in sorted(found, key=lambda each: (-each.together / (each.changes + 1), each.path, each.of)):
        best.setdefault(companion.path, companion)
    return list(best.values())[:_MOST]
