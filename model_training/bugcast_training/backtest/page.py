"""Print a backtest as an HTML page: its verdict, how each ranking did, and the forecast of its last date."""

import numpy as np
from msgspec import Struct

from bugcast.reports.html import Curves, Page, heights, write_page
from bugcast.reports.page_code import Code, CodeTable
from bugcast.support.text import printable
from bugcast_training.backtest import sentences
from bugcast_training.backtest.run import BUGCAST, BUGCAST_BY_FILE, Backtest, BacktestDate
from bugcast_training.effort import BUDGETS, LARGE_BUDGET, BootstrapShares

_SHORT_HASH = 7


class _Share(Struct, frozen=True):
    """A share of the fixes, with the ends of its 95% interval."""

    observed: float
    low: float
    high: float


class _Ranking(Struct, frozen=True):
    name: str
    description: str
    is_ours: bool
    shares: list[_Share]  # There is one for each budget.


class _Date(Struct, frozen=True):
    day: str
    commit: str
    lines: int
    fixes: int
    ours: float | None  # These two are shares in the larger budget. A date with no fixes has none.
    rival: float | None


class _Outcome(Struct, frozen=True):
    """This is `data.backtest` in the page's scripts."""

    verdict: str
    heading: str
    sentences: list[str]
    budgets: tuple[float, ...]
    rankings: list[_Ranking]  # The best comes first. With no fixes to judge by, there are none.
    best_rival: str | None
    dates: list[_Date]


def write_html(backtest: Backtest) -> None:
    page = Page(
        name=printable(backtest.repository),
        title=printable(sentences.title(backtest)),
        lead=printable(sentences.basis(backtest)) if backtest.dates else "",
        warnings=[printable(caveat) for caveat in sentences.caveats(backtest)],
        code=_last_forecast(backtest),
        code_title=f"The forecast of {backtest.dates[-1].day}, beside the fixes that came" if backtest.dates else "",
        curves=_curves(backtest) if backtest.fix_count else None,
        backtest=_outcome(backtest),
    )
    write_page(page)


def _last_forecast(backtest: Backtest) -> Code:
    if not backtest.last_scores or not backtest.fix_count:
        return Code()
    table = CodeTable(backtest.last_scores)
    table.add_figure("came", backtest.dates[-1].comparison.fixes_per_row)
    return table.code()


def _outcome(backtest: Backtest) -> _Outcome:
    rankings = []
    best_rival = None
    if backtest.shares and backtest.fix_count:
        rankings = [_ranking(name, backtest.shares) for name in backtest.shares.observed]
        rankings.sort(key=lambda ranking: -ranking.shares[LARGE_BUDGET].observed)
        best_rival = backtest.rivals[0]
    evidence = sentences.evidence(backtest)
    return _Outcome(
        verdict=backtest.verdict,
        heading=sentences.verdict(backtest),
        sentences=[evidence[0].upper() + evidence[1:], *sentences.advice(backtest)],
        budgets=BUDGETS,
        rankings=rankings,
        best_rival=best_rival,
        dates=[_date(date, best_rival) for date in backtest.dates],
    )


def _ranking(name: str, shares: BootstrapShares) -> _Ranking:
    budgets = zip(shares.observed[name].tolist(), shares.interval(name).tolist(), strict=True)
    return _Ranking(
        name=name,
        description=sentences.WHAT_EACH_RANKING_READS_FIRST[name],
        is_ours=name in (BUGCAST, BUGCAST_BY_FILE),
        shares=[_Share(observed, low, high) for observed, (low, high) in budgets],
    )


def _date(date: BacktestDate, best_rival: str | None) -> _Date:
    ours = rival = None
    if best_rival and date.fix_count:
        shares = date.comparison.shares()
        ours = float(shares[BUGCAST][LARGE_BUDGET])
        rival = float(shares[best_rival][LARGE_BUDGET])
    return _Date(date.day, date.commit[:_SHORT_HASH], int(date.comparison.loc.sum()), date.fix_count, ours, rival)


def _curves(backtest: Backtest) -> Curves:
    rankings = [BUGCAST, BUGCAST_BY_FILE, *backtest.rivals]
    return Curves(
        title="What reading in each order would have met",
        note="bugcast ranks methods, so it leaves the code that is in no method, such as fields, for last.",
        heights={ranking: _mean_effort_curve(backtest.dates, ranking) for ranking in rankings},
    )


def _mean_effort_curve(dates: list[BacktestDate], ranking: str) -> list[float]:
    """Average a ranking's curve over the dates, each weighted by its fixes."""
    curves, weights = [], []
    for date in dates:
        comparison = date.comparison
        fixes = comparison.fixes_per_row
        curves.append(heights(comparison.priorities[ranking], comparison.loc, fixes))
        weights.append(fixes.sum())
    mean_curve: list[float] = np.average(curves, axis=0, weights=weights).round(4).tolist()
    return mean_curve
