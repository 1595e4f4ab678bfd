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
from bugcast.model.words import Words
from bugcast.scoring.features import Measurements, RepositoryStats, features, matrix
from bugcast.support.arrays import Flags, Floats
from bugcast.support.packing import pack, unpack
from bugcast.support.workers import Workers
from bugcast_training.corpus import PinnedRepository
from bugcast_training.labels import LaterFixes
from bugcast_training.replay import PastDate, Replay, open_replay
from bugcast_training.szz import ChangeTable, change_table

_CACHE_KIND = "mined"
_CACHED_RESULTS = 4

_CLEAN_ROWS_PER_FIX = 16
_LEAST_CLEAN_ROWS = 1000
_SOFT_LABEL_ALWAYS_KEPT = 0.1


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

    @property
    def words(self) -> Words:
        return Words.of(tokens.split() for tokens in self.tokens)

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
        tables = _method_tables(repository.name, replay.spread_dates(dates), keep_last_whole)
        mined = MinedRepository(tables, change_table(replay.whole_timeline()))
        replay.cache.put(_CACHE_KIND, {key: pack(mined)})
        replay.cache.keep_newest(_CACHE_KIND, _CACHED_RESULTS)
    return mined


def feature_table(measured: Measurements) -> NDArray[np.float32]:
    """Compute the features of every row of a whole repository. The columns are `feature_names.ALL`."""
    return matrix(features(measured, RepositoryStats.of(measured)), ALL)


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
    kept_methods = [rows.methods[row] for row in kept.tolist()]
    later_fixes = date.labels.later_fixes
    return MethodTable(
        repository=repository,
        date=date.day,
        features=feature_table(date.measured)[kept],
        tokens=[method.tokens if method else "" for method in kept_methods],
        loc=rows.loc[kept],
        is_method=rows.is_method[kept],
        sample_weight=1 / keep_chances[kept],
        later_fixes=structs.replace(later_fixes, row=kept.searchsorted(later_fixes.row)),
        soft_labels=date.labels.soft_labels[kept],
        recent_fixes=commit_table.recent_fixes(),
    )
