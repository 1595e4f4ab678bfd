"""See a repository as it stood on past dates, each with the fixes that followed.

Training, the backtest and the benchmarks all start here.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from bugcast.history.commit_table import CommitTable
from bugcast.history.timeline import Timeline
from bugcast.model.file import Model, load_model
from bugcast.model.graph import Graph
from bugcast.model.manifest import FIX
from bugcast.project.root import Root
from bugcast.project.snapshot import Snapshot
from bugcast.scoring.features import Measurements
from bugcast.scoring.rows import Rows
from bugcast.scoring.scores import Scores
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Workers
from bugcast_training.corpus import PinnedRepository
from bugcast_training.edits import PastChange, past_changes, sample_commits
from bugcast_training.labels import HORIZON, FixTracer, Labels

_LEAST_HISTORY = HORIZON // 2  # A date needs this many seconds of history before it.


@dataclass(frozen=True)
class PastDate:
    """A past date pairs the code of one day with where the fixes of the next year landed."""

    snapshot: Snapshot
    commit_table: CommitTable  # It ends with that day's commit.
    measured: Measurements
    labels: Labels
    next_changes: list[PastChange]  # These are some of the changes that were made soon after, if any were asked for.

    @property
    def rows(self) -> Rows:
        return self.measured.rows

    @property
    def day(self) -> str:
        return self.commit_table.day(-1)

    @property
    def commit(self) -> str:
        return str(self.commit_table.names[-1].decode())

    @property
    def unread_files(self) -> int:
        """Count the files that were skipped, or parsed only in part."""
        sources = self.snapshot.sources
        return len(sources.skipped) + sum(outline.partial for outline in sources.parsed.values())

    def scores(self) -> Scores:
        return self.snapshot.score_as_repository(self.measured)


class Replay:
    """A replay reads a repository's history up to its pinned commit. Get one from `open_replay`."""

    def __init__(self, name: str, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.cache = snapshot.cache
        self.fix_rule = snapshot.fix_rule
        self._name = name
        self._progress = snapshot.workers.progress

    @property
    def has_java_files(self) -> bool:
        return bool(self.snapshot.committed.blobs)

    def whole_timeline(self) -> Timeline:
        """Read the history back to the first commit, and not only to the cache's latest checkpoint."""
        timeline = self.snapshot.timeline
        if not timeline:
            raise BugcastError(f"{self._name} has no history to go by: {self.snapshot.no_history}")
        timeline.whole_history()
        return timeline

    def spread_dates(self, most: int, changes_per_date: int = 0) -> Iterator[PastDate]:
        """Yield up to `most` dates that are spread evenly over the history, oldest first."""
        cutoffs = _yearly_cutoffs(self.whole_timeline())
        return self._dates_at(_spread_evenly(cutoffs, most), changes_per_date)

    def latest_dates(self, most: int) -> Iterator[PastDate]:
        """Yield the latest `most` dates, oldest first."""
        cutoffs = _yearly_cutoffs(self.whole_timeline())
        return self._dates_at(cutoffs[:most])

    def _dates_at(self, newest_first: list[bytes], changes_per_date: int = 0) -> Iterator[PastDate]:
        cutoffs = newest_first[::-1]
        if not cutoffs:
            return

        @cache
        def is_ranked(path: bytes) -> bool:
            return not self.snapshot.selection.seems_left_out(os.fsdecode(path))

        timeline = self.whole_timeline()
        sampled = sample_commits(timeline, cutoffs, changes_per_date, is_ranked)
        edited = [version for commits in sampled.values() for commit in commits for version in commit.versions]
        tracer = FixTracer(timeline.history, timeline.commit_table, cutoffs, is_ranked, edited)
        for done, cutoff in enumerate(cutoffs):
            self._progress("Replaying dates", done, len(cutoffs))
            snapshot = self.snapshot.at(cutoff)
            if not snapshot.files or not (commit_table := snapshot.commit_table):
                continue
            measured = snapshot.measure_itself()
            if measured.rows.loc.any():
                labels = tracer.labels(cutoff, commit_table, measured.rows)
                next_changes = past_changes(snapshot, sampled[cutoff], timeline.commit_table, tracer)
                yield PastDate(snapshot, commit_table, measured, labels, next_changes)
        self._progress("Replaying dates", len(cutoffs), len(cutoffs))


@contextmanager
def open_replay(
    repository: PinnedRepository, fix_finder: Graph, workers: Workers, model: Model | None = None
) -> Iterator[Replay]:
    """Keep the repository's cache open while the replay is in use. The model is by default the shipped one."""
    model = model or load_model()
    model = replace(model, graphs=model.graphs | {FIX: fix_finder})
    root = Root(repository.git.folder, repository.git)
    with Snapshot.load(root, repository.commit, workers, model, repository.settings) as snapshot:
        yield Replay(repository.name, snapshot)


def _yearly_cutoffs(timeline: Timeline) -> list[bytes]:
    """Name mainline commits that are a year or more apart, newest first. Each has a whole year after it."""
    table = timeline.commit_table
    time_of = dict(zip(table.names.tolist(), table.time.tolist(), strict=True))
    by_name = {commit.name: commit for commit in timeline.history.commits}
    commit = timeline.history.commits[-1]
    earliest_time = min(time_of.values()) + _LEAST_HISTORY
    latest_time = time_of[commit.name] - HORIZON
    cutoffs = []
    while commit.parents:
        commit = by_name[commit.parents[0]]
        if earliest_time <= time_of[commit.name] <= latest_time:
            cutoffs.append(commit.name)
            latest_time = time_of[commit.name] - HORIZON
    return cutoffs


def _spread_evenly(cutoffs: list[bytes], most: int) -> list[bytes]:
    even_steps = np.linspace(0, len(cutoffs) - 1, min(most, len(cutoffs)))
    positions = np.unique(even_steps.round().astype(int))
    return [cutoffs[position] for position in positions]
