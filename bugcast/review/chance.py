"""The chance that a whole change will need a bug fix."""

import numpy as np

from bugcast.history.change_features import NAMES, change_features, changes_code
from bugcast.history.timeline import Timeline
from bugcast.model.file import Model
from bugcast.model.graph import chance_of
from bugcast.project.change import Change
from bugcast.results.review import ChanceOfFix

_LEAST_COMMITS_TO_COMPARE_WITH = 10


def chance_of_fix(change: Change, timeline: Timeline, model: Model) -> ChanceOfFix | None:
    """Return None if the change touches no code."""
    edits = [edit for edit in change.edits if change.is_own(edit)]
    if not changes_code(edits):
        return None
    commit_table = timeline.commit_table
    with_versions = [(edit, timeline.tree.get(edit.old_path)) for edit in edits]
    table = np.vstack([change_features(with_versions, commit_table, len(commit_table) - 1), timeline.recent_changes()])
    graph = model.change_graph()
    own, *others = graph.run(table[:, [NAMES.index(name) for name in graph.info.features]]).tolist()
    percentile = None
    if len(others) >= _LEAST_COMMITS_TO_COMPARE_WITH:
        percentile = min(100 * sum(other < own for other in others) // len(others), 99)
    return ChanceOfFix(round(float(chance_of(own)), 4), percentile, len(others))
