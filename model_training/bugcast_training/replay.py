"""See a repository as it stood on past dates, each with the fixes that followed.

Training, the backtest and the benchmarks all start here. No other module of this package asks bugcast to read or to
score a repository's code.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bugcast.history.commit_table import CommitTable
from bugcast.history.commits import Commit
from bugcast.history.fixes import fix_rule
from bugcast.history.log import Log
from bugcast.history.timeline import Timeline
from bugcast.model.feature_names import ALL
from bugcast.model.file import Model
from bugcast.model.graph import Graph
from bugcast.project.settings import Bands
from bugcast.project.snapshot import Archive, Snapshot
from bugcast.scoring.features import Context, Facts, features, matrix
from bugcast.scoring.history_features import Touches
from bugcast.scoring.scorer import Scorer, Scores, calibrated
from bugcast.support.arrays import Floats
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Workers
from bugcast_training.corpus import PinnedRepository
from bugcast_training.labels import HORIZON, FixTracer, Labels

_LEAST_HISTORY = HORIZON // 2  # A date needs this many seconds of history before it.


@dataclass(frozen=True)
class Forecast:
    """A forecast is what a model expects of the code at one commit, in fixes a year per line."""

    row_rates: Floats
    file_rates: Floats
    # The HTML page needs these two to explain each method.
    scorer: Scorer
    scores: Scores


class CodeAtCommit:
    """This holds the ranked files of one commit, with all that was known of them then and nothing from later."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._facts = Facts.of(snapshot.files, snapshot.changes)
        self.rows = self._facts.rows
        self.blobs = snapshot.blobs
        parsed_in_part = [file for file in snapshot.files if file.outline.partial]
        self.unread_files = snapshot.skipped + len(parsed_in_part)

    @property
    def commit_table(self) -> CommitTable:
        """Return the history up to this commit, which comes last."""
        assert self._facts.changes is not None
        return self._facts.changes

    @property
    def file_touches(self) -> Touches:
        """Return the commits that touched each file."""
        assert self._facts.file_touches is not None
        return self._facts.file_touches

    def feature_table(self) -> NDArray[np.float32]:
        """Compute the features of every row. The columns are `feature_names.ALL`."""
        return matrix(features(self._facts, Context.of(self._facts)), ALL)

    def forecast(self, model: Model, bands: Bands) -> Forecast:
        """Score the code as `bugcast rank` would have at this commit."""
        scorer, scores = calibrated(self._facts, model, bands)
        file_rates, _ = scores.of_files
        return Forecast(scores.rate, file_rates, scorer, scores)


@dataclass(frozen=True)
class PastDate:
    """A past date pairs the code of one day with where the fixes of the next year landed."""

    code: CodeAtCommit
    labels: Labels

    @property
    def day(self) -> str:
        return self.code.commit_table.day(-1)

    @property
    def commit(self) -> str:
        return str(self.code.commit_table.names[-1].decode())


class Replay:
    """A replay reads a repository's history up to its pinned commit. Get one from `open_replay`."""

    def __init__(self, repository: PinnedRepository, fix_finder: Graph, store: Cache, workers: Workers) -> None:
        self.cache = store
        self.log = Log(repository.git, store, workers)
        self.fix_rule = fix_rule(repository.settings.fixes, repository.git.folder, fix_finder)
        self._name = repository.name
        self._progress = workers.progress
        self._archive = Archive(self.log, repository.settings, self.fix_rule)
        self._pinned = Snapshot(self._archive, repository.commit)

    @property
    def has_java_files(self) -> bool:
        return bool(self._pinned.blobs)

    def pinned_code(self) -> CodeAtCommit:
        return CodeAtCommit(self._pinned)

    def whole_timeline(self) -> Timeline:
        """Read the history back to the first commit, and not only to the cache's latest checkpoint."""
        timeline = self._pinned.timeline
        if not timeline:
            raise BugcastError(f"{self._name} has no history to go by: {self._pinned.no_history}")
        timeline.whole_history()
        return timeline

    def spread_dates(self, most: int) -> Iterator[PastDate]:
        """Yield up to `most` dates that are spread evenly over the history, oldest first."""
        cutoffs = _yearly_cutoffs(self.whole_timeline().history.commits)
        return self._dates_at(_spread_evenly(cutoffs, most))

    def latest_dates(self, most: int) -> Iterator[PastDate]:
        """Yield the latest `most` dates, oldest first."""
        cutoffs = _yearly_cutoffs(self.whole_timeline().history.commits)
        return self._dates_at(cutoffs[:most])

    def _dates_at(self, newest_first: list[bytes]) -> Iterator[PastDate]:
        cutoffs = newest_first[::-1]
        if not cutoffs:
            return

        @cache
        def is_ranked(path: bytes) -> bool:
            return not self._pinned.left_out(os.fsdecode(path), {})

        timeline = self.whole_timeline()
        tracer = FixTracer(timeline.history, timeline.changes, cutoffs, is_ranked)
        for done, cutoff in enumerate(cutoffs):
            self._progress("Replaying dates", done, len(cutoffs))
            snapshot = Snapshot(self._archive, cutoff, is_current=False)
            if not snapshot.files or not snapshot.changes:
                continue
            code = CodeAtCommit(snapshot)
            if code.rows.loc.any():
                yield PastDate(code, tracer.labels(cutoff, code.commit_table, code.rows))
        self._progress("Replaying dates", len(cutoffs), len(cutoffs))


@contextmanager
def open_replay(repository: PinnedRepository, fix_finder: Graph, workers: Workers) -> Iterator[Replay]:
    """Keep the repository's cache open for as long as the replay is in use."""
    with Cache(repository.git.cache_folder) as store:
        yield Replay(repository, fix_finder, store, workers)


def _yearly_cutoffs(commits: list[Commit]) -> list[bytes]:
    """Name mainline commits that are a year or more apart, newest first. Each has a whole year after it."""
    by_name = {commit.name: commit for commit in commits}
    earliest_time = min(commit.time for commit in commits) + _LEAST_HISTORY
    commit = commits[-1]
    latest_time = commit.time - HORIZON
    cutoffs = []
    while commit.parents:
        commit = by_name[commit.parents[0]]
        if earliest_time <= commit.time <= latest_time:
            cutoffs.append(commit.name)
            latest_time = commit.time - HORIZON
    return cutoffs


def _spread_evenly(cutoffs: list[bytes], most: int) -> list[bytes]:
    even_steps = np.linspace(0, len(cutoffs) - 1, min(most, len(cutoffs)))
    positions = np.unique(even_steps.round().astype(int))
    return [cutoffs[position] for position in positions]
