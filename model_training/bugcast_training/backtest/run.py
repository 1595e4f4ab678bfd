"""Replaying the dates, and what follows from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bugcast.model.file import Model
from bugcast.model.manifest import FIX
from bugcast.scoring.scorer import Scorer, Scores, calibrated
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Workers
from bugcast_training.backtest.rules import simple_rules
from bugcast_training.corpus import Project
from bugcast_training.effort import Shares, Trial, by_method
from bugcast_training.replay import latest, past_dates, whole_timeline

OURS, OURS_BY_FILE = "bugcast", "bugcast by file"
LEAST_FIXES = 20


@dataclass(frozen=True)
class Day:
    day: str
    commit: str
    trial: Trial
    unread: int  # files that were skipped or parsed in part

    @property
    def fixes(self) -> int:
        return self.trial.later_fixes.fixes


@dataclass(frozen=True)
class Backtest:
    name: str
    days: list[Day]
    shares: Shares | None  # None without a date
    fix_rule: str
    was_trained_on: bool
    last: tuple[Scorer, Scores] | None

    @property
    def fixes(self) -> int:
        return sum(day.fixes for day in self.days)

    @property
    def rivals(self) -> list[str]:
        """The simple rules, best first."""
        found = self.shares.found if self.shares else {}
        return sorted(found.keys() - {OURS, OURS_BY_FILE}, key=lambda name: (-found[name][-1], name))

    @property
    def verdict(self) -> str:
        """By the larger budget."""
        if not self.shares or self.fixes < LEAST_FIXES:
            return "too few fixes"
        if self.shares.found[OURS][-1] < self.shares.found[self.rivals[0]][-1]:
            return "loses"
        is_clear = all(self.shares.interval(OURS, less=rival)[-1, 0] > 0 for rival in self.rivals)
        return "wins" if is_clear else "too close to call"


def backtest(project: Project, model: Model, dates: int, workers: Workers) -> Backtest:
    days, last = [], None
    with Cache(project.repository.cache_folder) as cache:
        today = latest(project, model.graphs[FIX], cache, workers)
        if not today.blobs:
            raise BugcastError(f"there are no committed Java files in {project.name}")
        commits = {name.decode() for name in whole_timeline(project, today).commit_table.names.tolist()}
        for date in past_dates(project, today, dates, spread=False):
            _, scores = last = calibrated(date.facts, model, project.settings.bands)
            rows = scores.rows
            ours = {OURS: by_method(scores.rate, rows.is_method), OURS_BY_FILE: scores.of_files[0][rows.file]}
            trial = Trial(rows.loc, date.later_fixes, ours | simple_rules(date.facts))
            days.append(Day(date.day, date.changes.names[-1].decode(), trial, date.unread))
    shares = Shares.of_fixes([day.trial for day in days]) if days else None
    known = not commits.isdisjoint(_commits_in(model.manifest.training))
    return Backtest(project.name, days, shares, today.archive.rule.description, known, last)


def _commits_in(training: Any) -> Iterator[str]:
    """The pinned and the first commit of whatever the model, its fix finder or the model that it corrects has seen."""
    parts = [training]
    for part in parts:
        if isinstance(part, dict):
            yield from (str(part[key]) for key in ("commit", "root") if key in part)
        parts += part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
