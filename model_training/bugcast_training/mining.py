"""From a repository to what models learn from: tables of its methods at past dates, and of its changes."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bugcast.history import change_features
from bugcast.model.feature_names import ALL
from bugcast.model.graph import Graph
from bugcast.model.words import Words
from bugcast.scoring.features import Context, features, matrix
from bugcast.scoring.level import recent_fixes
from bugcast.support.arrays import Floats
from bugcast.support.cache import Cache
from bugcast.support.packing import pack, unpack
from bugcast.support.workers import Workers
from bugcast_training.corpus import Project
from bugcast_training.labels import LaterFixes
from bugcast_training.replay import Date, latest, past_dates, whole_timeline
from bugcast_training.szz import ChangeTable, change_table

_CLEAN_PER_FIX = 16
_LEAST_CLEAN = 1000
_SURELY_KEPT = 0.1  # of a fix


@dataclass(frozen=True)
class Table:
    """One repository on one day. The columns of `features` are `feature_names.ALL`."""

    project: str
    date: str
    features: NDArray[np.float32]
    tokens: list[str]  # of each row, separated by spaces
    loc: Floats
    is_method: NDArray[np.bool_]
    sample_weight: Floats  # rows: most that got no fix are left out, and the rest weighted up
    later_fixes: LaterFixes
    soft_labels: Floats
    recent_fixes: float

    @property
    def fixes(self) -> Floats:
        return self.later_fixes.per_row(len(self.loc))

    @property
    def lines(self) -> Floats:
        return self.loc * self.sample_weight

    @property
    def words(self) -> Words:
        return Words.of(map(str.split, self.tokens))

    def column(self, name: str) -> NDArray[np.float32]:
        return self.features[:, ALL.index(name)]


@dataclass(frozen=True)
class Mined:
    tables: list[Table]  # oldest first
    changes: ChangeTable


def mine(
    project: Project, finder: Graph, dates: int, last_whole: bool = False, workers: Workers | None = None
) -> Mined:
    """The result is kept in the repository's cache, so that a training that was stopped goes on from there."""
    with Cache(project.repository.cache_folder) as cache, Workers() as own:
        today = latest(project, finder, cache, workers or own)
        asked = project.name, project.commit, project.settings, today.archive.rule.digest, dates, last_whole
        key = hashlib.sha256(repr((asked, ALL, change_features.NAMES)).encode()).digest()
        for data in cache.get("mined", [key]).values():
            return unpack(data, Mined)
        timeline, tables, last = whole_timeline(project, today), [], None
        for last in past_dates(project, today, dates):
            tables.append(_table(project.name, last, whole=False))
        if last and last_whole:
            tables[-1] = _table(project.name, last, whole=True)
        mined = Mined(tables, change_table(timeline))
        cache.put("mined", {key: pack(mined)})
        cache.keep_newest("mined", 4)
    return mined


def _table(project: str, date: Date, whole: bool) -> Table:
    rows, fixes = date.facts.rows, date.later_fixes.per_row(len(date.facts.rows))
    rate = max(_CLEAN_PER_FIX * fixes.sum(), _LEAST_CLEAN) / len(rows)
    chance = np.maximum(rate * (1 + 2 * rows.loc / rows.loc.mean()) / 3, date.soft_labels / _SURELY_KEPT)
    chance = np.where(whole | (fixes > 0), 1, np.minimum(chance, 1)) * (rows.loc > 0)
    kept = np.flatnonzero(np.random.default_rng(date.changes.numbers[-1]).random(len(rows)) < chance)
    return Table(
        project,
        date.day,
        matrix(features(date.facts, Context.of(date.facts)), ALL)[kept],
        [method.tokens if method else "" for method in map(rows.methods.__getitem__, kept.tolist())],
        rows.loc[kept],
        rows.is_method[kept],
        1 / chance[kept],
        LaterFixes(date.later_fixes.fix, kept.searchsorted(date.later_fixes.row), date.later_fixes.share),
        date.soft_labels[kept],
        recent_fixes(date.changes),
    )
