"""A repository at several past dates, each with the fixes that followed. Training and the backtest both start here."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from bugcast.history.commit_table import CommitTable
from bugcast.history.commits import Commit
from bugcast.history.log import Log
from bugcast.history.timeline import Timeline
from bugcast.model.fix_finder import fix_rule
from bugcast.model.graph import Graph
from bugcast.project.snapshot import Archive, Snapshot
from bugcast.scoring.features import Facts
from bugcast.support.arrays import Floats
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Workers
from bugcast_training.corpus import Project
from bugcast_training.labels import HORIZON, Future, LaterFixes

_LEAST_PAST = HORIZON // 2


@dataclass(frozen=True)
class Date:
    changes: CommitTable  # up to that day
    facts: Facts
    later_fixes: LaterFixes
    soft_labels: Floats
    unread: int  # files that were skipped, or parsed in part

    @property
    def day(self) -> str:
        return self.changes.day(-1)


def latest(project: Project, finder: Graph, store: Cache, workers: Workers) -> Snapshot:
    repository = project.repository
    rule = fix_rule(project.settings.fixes, repository.folder, finder)
    return Snapshot(Archive(Log(repository, store, workers), project.settings, rule), project.commit)


def whole_timeline(project: Project, snapshot: Snapshot) -> Timeline:
    if not (timeline := snapshot.timeline):
        raise BugcastError(f"{project.name} has no history to go by: {snapshot.no_history}")
    timeline.whole_history()
    return timeline


def past_dates(project: Project, today: Snapshot, most: int, spread: bool = True) -> Iterator[Date]:
    """Oldest first."""
    timeline, progress = whole_timeline(project, today), today.archive.log.workers.progress
    if not (chosen := [commit.name for commit in cutoffs(timeline.history.commits, most, spread)]):
        return
    counts = cache(lambda path: not today.left_out(os.fsdecode(path), {}))
    future = Future(timeline.history, timeline.commit_table, chosen, counts)
    for done, commit in enumerate(chosen):
        progress("Replaying dates", done, len(chosen))
        snapshot = Snapshot(today.archive, commit, is_current=False)
        if (
            snapshot.files
            and (changes := snapshot.changes)
            and (facts := Facts.of(snapshot.files, changes)).rows.loc.any()
        ):
            unread = snapshot.skipped + sum(file.outline.partial for file in snapshot.files)
            yield Date(changes, facts, *future.labels(commit, changes, facts.rows), unread)
    progress("Replaying dates", len(chosen), len(chosen))


def cutoffs(commits: list[Commit], most: int, spread: bool) -> list[Commit]:
    """Mainline commits a year or more apart: spread over the history, or the latest. Each has a whole year after it."""
    by_name = {commit.name: commit for commit in commits}
    commit, first = commits[-1], min(commit.time for commit in commits)
    latest, found = commit.time - HORIZON, []
    while commit.parents:
        commit = by_name[commit.parents[0]]
        if first + _LEAST_PAST <= commit.time <= latest:
            found.append(commit)
            latest = commit.time - HORIZON
    found = found if spread else found[:most]
    picked = np.unique(np.linspace(0, len(found) - 1, min(most, len(found))).round().astype(int))
    return [found[position] for position in picked[::-1]]
