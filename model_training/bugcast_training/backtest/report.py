"""Print a backtest as text or as JSON."""

import json
from typing import Any

import click

from bugcast.results.report import SCHEMA
from bugcast.support.text import printable
from bugcast_training.backtest.run import BUGCAST, Backtest, BacktestDate
from bugcast_training.backtest.sentences import basis, caveats, conclusion, title
from bugcast_training.effort import BUDGETS, LARGE_BUDGET, BootstrapShares

_COLUMN_WIDTH = 22


def write_text(backtest: Backtest) -> None:
    click.secho(printable(title(backtest)), bold=True)
    if backtest.shares and backtest.fix_count:
        click.echo(printable(basis(backtest)))
        click.echo()
        _write_table_of_rankings(backtest.shares)
        click.echo()
        _write_table_of_dates(backtest.dates, best_rival=backtest.rivals[0])
        click.echo()
    click.secho(conclusion(backtest), bold=True)
    for caveat in caveats(backtest):
        click.secho(caveat, fg="yellow")


def _write_table_of_rankings(shares: BootstrapShares) -> None:
    headings = ["share of the fixes", *(f"in {budget:.0%} of the lines" for budget in BUDGETS), "(95% intervals)"]
    click.secho(_in_columns(headings), dim=True)
    for ranking in _best_first(shares):
        cells = [ranking]
        for share, (low, high) in zip(shares.observed[ranking], shares.interval(ranking), strict=True):
            cells.append(f"{share:4.0%}  ({low:.0%} to {high:.0%})")
        click.secho(_in_columns(cells), bold=ranking == BUGCAST)


def _in_columns(cells: list[str]) -> str:
    return "".join(cell.ljust(_COLUMN_WIDTH) for cell in cells).rstrip()


def _write_table_of_dates(dates: list[BacktestDate], best_rival: str) -> None:
    click.secho(f"{'date':<12}{'fixes':>6}{BUGCAST:>10}  {best_rival}, in {BUDGETS[LARGE_BUDGET]:.0%}", dim=True)
    for date in dates:
        line = f"{date.day:<12}{date.fix_count:>6,}"
        if date.fix_count:
            shares = date.comparison.shares()
            line += f"{shares[BUGCAST][LARGE_BUDGET]:>10.0%}{shares[best_rival][LARGE_BUDGET]:>6.0%}"
        click.echo(line)


def write_json(backtest: Backtest) -> None:
    rankings = {}
    if backtest.shares and backtest.fix_count:
        rankings = {ranking: backtest.shares.record(ranking) for ranking in _best_first(backtest.shares)}
    report = {
        "schema": SCHEMA,
        "verdict": backtest.verdict,
        "conclusion": conclusion(backtest),
        "in_training_data": backtest.in_training_data,
        "fixes": backtest.fix_count,
        "rankings": rankings,
        "dates": [_date_record(date) for date in backtest.dates],
        "notes": caveats(backtest),
    }
    click.echo(json.dumps(report, indent=1))


def _date_record(date: BacktestDate) -> dict[str, Any]:
    rankings = {}
    if date.fix_count:
        for ranking, shares in date.comparison.shares().items():
            pairs = zip(BUDGETS, shares, strict=True)
            rankings[ranking] = {f"in_{budget:.0%}": round(float(share), 3) for budget, share in pairs}
    return {
        "date": date.day,
        "commit": date.commit,
        "lines": int(date.comparison.loc.sum()),
        "fixes": date.fix_count,
        "rankings": rankings,
    }


def _best_first(shares: BootstrapShares) -> list[str]:
    return sorted(shares.observed, key=lambda ranking: -shares.observed[ranking][LARGE_BUDGET])
