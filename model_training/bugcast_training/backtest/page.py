"""Print a backtest as an HTML page: the forecast of its last date, and the effort curve of each ranking."""

import click
import numpy as np

from bugcast.reports.html import Page, heights, write_page
from bugcast.support.text import printable
from bugcast_training.backtest.run import BUGCAST, BUGCAST_BY_FILE, Backtest, BacktestDate
from bugcast_training.backtest.sentences import basis, caveats, conclusion, title

_LEAST_WEIGHT = 1e-12  # This lets dates be averaged even if none of them has a fix.


def write_html(backtest: Backtest) -> None:
    shares = backtest.shares
    scores = backtest.last_scores
    if not shares or not scores:
        click.echo(f"<!doctype html><meta charset=utf-8><title>bugcast</title><p>{conclusion(backtest)}")
        return
    last_date = backtest.dates[-1]
    rankings = [BUGCAST, BUGCAST_BY_FILE, *backtest.rivals]
    page = Page(
        title=printable(title(backtest)),
        lead=[conclusion(backtest), printable(basis(backtest))],
        warnings=caveats(backtest),
        map_title=f"The forecast of {last_date.day}",
        curves_title="What reading in each order would have met, with 95% intervals",
        curves={ranking: _mean_effort_curve(backtest.dates, ranking) for ranking in rankings},
        rules=[[ranking, *record.values()] for ranking, record in shares.records().items()],
    )
    write_page(page, scores, fixes=last_date.comparison.fixes_per_row)


def _mean_effort_curve(dates: list[BacktestDate], ranking: str) -> list[float]:
    """Average a ranking's curve over the dates, each weighted by its fixes."""
    curves, weights = [], []
    for date in dates:
        comparison = date.comparison
        fixes = comparison.fixes_per_row
        curves.append(heights(comparison.priorities[ranking], comparison.loc, fixes))
        weights.append(fixes.sum() + _LEAST_WEIGHT)
    mean_curve: list[float] = np.average(curves, axis=0, weights=weights).round(4).tolist()
    return mean_curve
