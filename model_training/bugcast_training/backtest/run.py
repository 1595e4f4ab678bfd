"""Rank a repository on past dates, and judge each ranking by the fixes that followed."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from bugcast.model.file import Model
from bugcast.model.manifest import FIX
from bugcast.scoring.scores import Scores
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Workers
from bugcast_training.backtest.rules import simple_rules
from bugcast_training.corpus import PinnedRepository
from bugcast_training.effort import LARGE_BUDGET, BootstrapShares, RankingComparison, methods_first
from bugcast_training.replay import PastDate, open_replay

BUGCAST = "bugcast"
BUGCAST_BY_FILE = "bugcast by file"
LEAST_FIXES_FOR_VERDICT = 20


class Verdict(StrEnum):
    TOO_FEW_FIXES = "too few fixes"
    LOSES = "loses"
    TOO_CLOSE = "too close to call"
    WINS = "wins"


@dataclass(frozen=True)
class BacktestDate:
    """This keeps the rankings of one past date, and the fixes of the year after it."""

    day: str
    commit: str
    comparison: RankingComparison
    unread_files: int  # These were skipped, or parsed only in part.

    @property
    def fix_count(self) -> int:
        return self.comparison.later_fixes.fix_count


@dataclass(frozen=True)
class Backtest:
    """A backtest has its dates, oldest first. If the history is too short for any, the last two fields are None."""

    repository: str
    dates: list[BacktestDate]
    fix_rule: str
    fix_warning: str
    in_training_data: bool
    shares: BootstrapShares | None
    last_scores: Scores | None

    @property
    def fix_count(self) -> int:
        return sum(date.fix_count for date in self.dates)

    @property
    def rivals(self) -> list[str]:
        """Name the simple rules, best first."""
        if not self.shares:
            return []
        observed = self.shares.observed
        rules = observed.keys() - {BUGCAST, BUGCAST_BY_FILE}
        return sorted(rules, key=lambda rule: (-observed[rule][LARGE_BUDGET], rule))

    @property
    def verdict(self) -> Verdict:
        """Judge by the larger budget. To win, the whole interval of the lead over each rule must be above 0."""
        if not self.shares or self.fix_count < LEAST_FIXES_FOR_VERDICT:
            return Verdict.TOO_FEW_FIXES
        observed = self.shares.observed
        if observed[BUGCAST][LARGE_BUDGET] < observed[self.rivals[0]][LARGE_BUDGET]:
            return Verdict.LOSES
        for rival in self.rivals:
            least_lead, _ = self.shares.lead_interval(BUGCAST, rival)[LARGE_BUDGET]
            if least_lead <= 0:
                return Verdict.TOO_CLOSE
        return Verdict.WINS


def run_backtest(repository: PinnedRepository, model: Model, most_dates: int, workers: Workers) -> Backtest:
    dates = []
    scores = None
    with open_replay(repository, model.graphs[FIX], workers, model) as replay:
        if not replay.has_java_files:
            raise BugcastError(f"there are no committed Java files in {repository.name}")
        own_commits = {name.decode() for name in replay.whole_timeline().commit_table.names.tolist()}
        for date in replay.latest_dates(most_dates):
            scores = date.scores()
            dates.append(_beside_simple_rules(date, scores))
    return Backtest(
        repository=repository.name,
        dates=dates,
        fix_rule=replay.fix_rule.description,
        fix_warning=replay.snapshot.fix_warning,
        in_training_data=not own_commits.isdisjoint(_commits_named_in(model.manifest.training)),
        shares=BootstrapShares.over_fixes([date.comparison for date in dates]) if dates else None,
        last_scores=scores,
    )


def _beside_simple_rules(date: PastDate, scores: Scores) -> BacktestDate:
    rows = date.rows
    priorities = {
        BUGCAST: methods_first(scores.rate, rows.is_method),
        BUGCAST_BY_FILE: rows.from_files(scores.file_rate),
        **simple_rules(date.measured),
    }
    comparison = RankingComparison(rows.loc, date.labels.later_fixes, priorities)
    return BacktestDate(date.day, date.commit, comparison, date.unread_files)


def _commits_named_in(training_record: dict[str, Any]) -> Iterator[str]:
    """Yield the pinned commit and the root of every repository in a model's training record, at any depth.

    That covers the repositories of its fix finder, and those of the model that it corrects.
    """
    pending: list[Any] = [training_record]
    while pending:
        part = pending.pop()
        if isinstance(part, dict):
            yield from (str(part[key]) for key in ("commit", "root") if key in part)
            pending += part.values()
        elif isinstance(part, list):
            pending += part
