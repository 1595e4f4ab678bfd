"""From a repository to training tables: the features at several past dates, and the fixes that followed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bugcast.cache import Cache
from bugcast.errors import InputError
from bugcast.history.commits import Commit
from bugcast.history.fixes import FixRule, fix_rule
from bugcast.model.graph import Floats, Graph
from bugcast.scoring.feature_names import ALL
from bugcast.scoring.features import matrix
from bugcast.scoring.level import recent_fixes
from bugcast.snapshot import Snapshot, take_snapshot
from bugcast.work import Work
from bugcast_training.corpus import Project
from bugcast_training.labels import HORIZON, Future

_LEAST_PAST = HORIZON // 2


@dataclass(frozen=True)
class Table:
    """One repository on one day. The columns of `features` are `feature_names.ALL`."""

    project: str
    date: str
    features: NDArray[np.float32]
    tokens: list[str]  # of each row, separated by spaces
    loc: Floats
    is_unit: NDArray[np.bool_]
    fixes: Floats
    sure_fixes: Floats
    recent_fixes: float

    def column(self, name: str) -> NDArray[np.float32]:
        return self.features[:, ALL.index(name)]


def project_rule(project: Project, finder: Graph) -> FixRule:
    return fix_rule(project.settings.fixes, project.repository.work_tree or project.repository.git_dir, finder)


def snapshot_at(
    project: Project, commit: bytes, rule: FixRule, cache: Cache, work: Work, with_tokens: bool = False
) -> Snapshot:
    snapshot = take_snapshot(project.repository, commit, project.settings, rule, with_tokens, cache, work)
    if snapshot.no_history:
        raise InputError(f"{project.name} has no history to learn from: {snapshot.no_history}")
    return snapshot


def mine(project: Project, finder: Graph, dates: int, work: Work, with_tokens: bool = False) -> Iterator[Table]:
    rule = project_rule(project, finder)
    with Cache.of(project.repository) as cache:
        today = snapshot_at(project, project.commit, rule, cache, work)
        assert today.history and today.changes
        chosen = cutoffs(today.history.commits, dates)
        future = Future(today.history, today.changes, [commit.name for commit in chosen])
        for commit in chosen:
            snapshot = snapshot_at(project, commit.name, rule, cache, work, with_tokens)
            assert snapshot.changes
            rows = snapshot.facts.rows
            fixes, sure_fixes = future.fixes(commit.name, [seen.name for seen in snapshot.changes.commits], rows)
            kept = rows.loc > 0
            if kept.any():
                yield Table(
                    project.name,
                    commit.day,
                    matrix(snapshot.columns, ALL)[kept],
                    [unit.tokens if unit else "" for unit, keep in zip(rows.units, kept, strict=True) if keep],
                    rows.loc[kept],
                    rows.is_unit[kept],
                    fixes[kept],
                    sure_fixes[kept],
                    recent_fixes(snapshot.changes),
                )


def cutoffs(commits: list[Commit], most: int) -> list[Commit]:
    """Mainline commits at least a year apart, spread over the history. Each has a past, and a whole year after it."""
    by_name = {commit.name: commit for commit in commits}
    commit, first = commits[-1], min(commit.time for commit in commits)
    latest, found = commit.time - HORIZON, []
    while commit.parents:
        commit = by_name[commit.parents[0]]
        if first + _LEAST_PAST <= commit.time <= latest:
            found.append(commit)
            latest = commit.time - HORIZON
    picked = np.unique(np.linspace(0, len(found) - 1, min(most, len(found))).round().astype(int))
    return [found[position] for position in picked[::-1]]
