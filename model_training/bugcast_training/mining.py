"""Turn a repository into what models learn from: tables of its methods on past dates, and a table of its changes."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from bugcast.history import change_features
from bugcast.model.feature_names import ALL
from bugcast.model.graph import Graph
from bugcast.scoring.features import Measurements, RepositoryStats, features, matrix
from bugcast.scoring.rows import Rows
from bugcast.support.arrays import Flags, Floats, Ints
from bugcast.support.packing import pack, unpack
from bugcast.support.workers import Workers
from bugcast_training.corpus import PinnedRepository
from bugcast_training.edits import PastChange
from bugcast_training.labels import LaterFixes
from bugcast_training.replay import PastDate, Replay, open_replay
from bugcast_training.szz import ChangeTable, change_table

_CACHE_KIND = "mined"
_CACHED_RESULTS = 4

_CHANGES_PER_DATE = 30

_CLEAN_ROWS_PER_FIX = 16
_LEAST_CLEAN_ROWS = 1000
_SOFT_LABEL_ALWAYS_KEPT = 0.1


class EditTable(Struct, frozen=True):
    """The table has a row for each method, or rest of a file, that one change touched, before that was committed."""

    features: NDArray[np.float32]  # The columns are `feature_names.ALL`.
    tokens: list[str]
    loc: Floats
    is_method: Flags
    file_index: Ints
    written_lines: Floats  # The change left this many marks on the row.
    soft_labels: Floats
    soft_labels_of_written_lines: Floats


class MethodTable(Struct, frozen=True):
    """The table describes one repository on one date. It has a row for each method, and one for the rest of a file.

    Most rows that got no fix are left out, and `sample_weight` says for how many rows each of the others stands.
    """

    repository: str
    date: str
    features: NDArray[np.float32]  # The columns are `feature_names.ALL`.
    tokens: list[str]  # The tokens of a row are separated by spaces.
    loc: Floats
    is_method: Flags
    sample_weight: Floats
    later_fixes: LaterFixes
    soft_labels: Floats
    recent_fixes: float
    edits: list[EditTable]  # Each of these is a change that was made soon after the date.

    @property
    def fixes_per_row(self) -> Floats:
        return self.later_fixes.per_row(len(self.loc))

    @property
    def total_fixes(self) -> float:
        """Sum the fixes. A fix that partly changed code written after the date counts only in part."""
        return float(self.fixes_per_row.sum())

    @property
    def has_fixes(self) -> bool:
        return bool(self.fixes_per_row.any())

    @property
    def weighted_loc(self) -> Floats:
        """Return the lines for which each row stands, those of the rows left out included."""
        return self.loc * self.sample_weight

    def column(self, name: str) -> NDArray[np.float32]:
        return self.features[:, ALL.index(name)]


class MinedRepository(Struct, frozen=True):
    """This is all that training needs of one repository. The method tables are in order, oldest first."""

    tables: list[MethodTable]
    changes: ChangeTable


def all_tables(mined: Iterable[MinedRepository]) -> list[MethodTable]:
    return [table for repository in mined for table in repository.tables]


def mine_all(
    repositories: Sequence[PinnedRepository],
    fix_finder: Graph,
    dates: int,
    workers: Workers,
    *,
    keep_last_whole: bool = False,
) -> dict[str, MinedRepository]:
    """Mine each repository, and return the results by name. Several get a core each, and a single one gets them all."""
    workers_of_job = None if workers.spreads(repositories) else workers
    job = partial(mine, fix_finder=fix_finder, dates=dates, workers=workers_of_job, keep_last_whole=keep_last_whole)
    results = workers.each("Mining repositories", job, repositories)
    return {repository.name: mined for repository, mined in zip(repositories, results, strict=True)}


def mine(
    repository: PinnedRepository,
    fix_finder: Graph,
    dates: int,
    workers: Workers | None = None,
    *,
    keep_last_whole: bool = False,
) -> MinedRepository:
    """Mine up to `dates` past dates. With `keep_last_whole`, the last keeps every row, so a model can be tested on it.

    The result is stored in the repository's cache, so that a training that was stopped goes on from there.
    """
    with Workers() as own_workers, open_replay(repository, fix_finder, workers or own_workers) as replay:
        key = _cache_key(repository, replay, dates, keep_last_whole)
        cached = replay.cache.get(_CACHE_KIND, [key])
        if key in cached:
            return unpack(cached[key], MinedRepository)
        tables = _method_tables(repository.name, replay.spread_dates(dates, _CHANGES_PER_DATE), keep_last_whole)
        mined = MinedRepository(tables, change_table(replay.whole_timeline()))
        replay.cache.put(_CACHE_KIND, {key: pack(mined)})
        replay.cache.keep_newest(_CACHE_KIND, _CACHED_RESULTS)
    return mined


def feature_table(measured: Measurements, stats: RepositoryStats | None = None) -> NDArray[np.float32]:
    """Compute `feature_names.ALL` for every row. Without `stats`, the measured files are the whole repository."""
    return matrix(features(measured, stats or RepositoryStats.of(measured)), ALL)


def _cache_key(repository: PinnedRepository, replay: Replay, dates: int, keep_last_whole: bool) -> bytes:
    request = (repository.name, repository.commit, repository.settings, replay.fix_rule.digest, dates, keep_last_whole)
    return hashlib.sha256(repr((request, ALL, change_features.NAMES)).encode()).digest()


def _method_tables(repository: str, dates: Iterable[PastDate], keep_last_whole: bool) -> list[MethodTable]:
    # Only one date is held at a time, as each has every parsed file of the repository.
    tables = []
    last_date = None
    for date in dates:
        tables.append(_sample_rows(repository, date, _keep_chances(date)))
        last_date = date
    if last_date and keep_last_whole:
        tables[-1] = _sample_rows(repository, last_date, np.ones(len(last_date.rows)))
    return tables


def _keep_chances(date: PastDate) -> Floats:
    """Give each row its chance of being kept: 1 if it got a fix, or else by its length and its soft label."""
    loc = date.rows.loc
    fixes = date.labels.later_fixes.per_row(len(loc))
    clean_rows_wanted = max(_CLEAN_ROWS_PER_FIX * fixes.sum(), _LEAST_CLEAN_ROWS)
    mean_chance = clean_rows_wanted / len(loc)
    # A third of the chance is the same for every row, and two thirds go by its length.
    by_length = mean_chance * (1 + 2 * loc / loc.mean()) / 3
    by_soft_label = date.labels.soft_labels / _SOFT_LABEL_ALWAYS_KEPT
    chance_if_clean = np.minimum(np.maximum(by_length, by_soft_label), 1)
    return np.where(fixes > 0, 1, chance_if_clean)


def _sample_rows(repository: str, date: PastDate, keep_chances: Floats) -> MethodTable:
    """Draw the rows of a date's table. The commit is the seed, so every run draws the same rows."""
    rows = date.rows
    commit_table = date.commit_table
    random = np.random.default_rng(commit_table.numbers[-1])
    is_drawn = random.random(len(rows)) < keep_chances
    kept = np.flatnonzero(is_drawn & (rows.loc > 0))
    stats = RepositoryStats.of(date.measured)
    later_fixes = date.labels.later_fixes
    return MethodTable(
        repository=repository,
        date=date.day,
        features=feature_table(date.measured, stats)[kept],
        tokens=_tokens_of(rows, kept),
        loc=rows.loc[kept],
        is_method=rows.is_method[kept],
        sample_weight=1 / keep_chances[kept],
        later_fixes=structs.replace(later_fixes, row=kept.searchsorted(later_fixes.row)),
        soft_labels=date.labels.soft_labels[kept],
        recent_fixes=commit_table.recent_fixes(),
        edits=[_edit_table(change, stats) for change in date.next_changes],
    )


def _edit_table(change: PastChange, stats: RepositoryStats) -> EditTable:
    rows, touches = change.measured.rows, change.measured.touches
    assert touches, "a past change is measured with history"
    touched = np.flatnonzero((touches.uncommitted > 0) & (rows.loc > 0))
    return EditTable(
        features=feature_table(change.measured, stats)[touched],
        tokens=_tokens_of(rows, touched),
        loc=rows.loc[touched],
        is_method=rows.is_method[touched],
        file_index=rows.file_index[touched],
        written_lines=touches.uncommitted[touched],
        soft_labels=change.labels.soft_labels[touched],
        soft_labels_of_written_lines=change.labels.on_written_lines[touched],
    )


def _tokens_of(rows: Rows, chosen: Ints) -> list[str]:
    methods = [rows.methods[row] for row in chosen.tolist()]
    return [method.tokens if method else "" for method in methods]
