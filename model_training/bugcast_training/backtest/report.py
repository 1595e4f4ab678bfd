"""A backtest as text, JSON or a page."""

import json
from collections.abc import Iterator

import click
import numpy as np

from bugcast.reports.data import SCHEMA
from bugcast.reports.html import Page, heights, write_page
from bugcast.support.text import count, printable
from bugcast_training.backtest.run import LEAST_FIXES, OURS, OURS_BY_FILE, Backtest
from bugcast_training.effort import BUDGETS, Shares


def conclusion(result: Backtest) -> str:
    if not result.shares:
        return "Too few fixes to tell: a date needs six months of history before it and a year after it."
    if result.verdict == "too few fixes":
        return f"Too few fixes to tell: {result.fixes} followed these dates, and it takes {LEAST_FIXES}."
    found, best = result.shares.found, result.rivals[0]
    low, high = 100 * result.shares.interval(OURS, less=best)[-1]
    figures = (
        f"{found[OURS][-1]:.1%} of the fixes in {BUDGETS[-1]:.0%} of the lines,"
        f" against {found[best][-1]:.1%} for {best} (the difference: {low:+.0f} to {high:+.0f} points)"
    )
    lead = {"wins": "bugcast beats every simple rule here", "loses": f"bugcast loses to {best} here"}
    sentence = f"{lead.get(result.verdict, 'bugcast is ahead here, but too close to call')}: {figures}."
    ahead = [rival for rival in result.rivals if found[rival][0] > found[OURS][0]]
    return sentence + (f" In the first {BUDGETS[0]:.0%} it loses to {', '.join(ahead)}." if ahead else "")


def caveats(result: Backtest) -> Iterator[str]:
    if result.was_trained_on:
        yield "This repository was in the model's training data, so these figures flatter bugcast."
    if unread := max((day.unread for day in result.days), default=0):
        yield f"Up to {count(unread, 'file')} of a date could not be read, or only in part."


def _basis(result: Backtest) -> str:
    return (
        f"Ranked on {count(len(result.days), 'past date')} with what was known then, and judged by the"
        f" {count(result.fixes, 'fix')} of the year after each, as found by {result.fix_rule}."
    )


def _best_first(shares: Shares) -> list[str]:
    return sorted(shares.found, key=lambda name: -shares.found[name][-1])


def write_text(result: Backtest) -> None:
    click.secho(printable(f"Backtest of {result.name}"), bold=True)
    if result.fixes and (shares := result.shares):
        click.echo(f"{printable(_basis(result))}\n")
        budgets = "".join(f"{f'in {budget:.0%} of the lines':<22}" for budget in BUDGETS)
        click.secho(f"{'share of the fixes':<22}{budgets}(95% intervals)", dim=True)
        for name in _best_first(shares):
            pairs = zip(shares.found[name], shares.interval(name), strict=True)
            cells = "".join(f"{f'{share:4.0%}  ({low:.0%} to {high:.0%})':<22}" for share, (low, high) in pairs)
            click.secho(f"{name:<22}{cells}".rstrip(), bold=name == OURS)
        best = result.rivals[0]
        click.secho(f"\n{'date':<12}{'fixes':>6}{OURS:>10}  {best}, in {BUDGETS[-1]:.0%}", dim=True)
        for day in result.days:
            found = day.trial.shares()
            click.echo(
                f"{day.day:<12}{day.fixes:>6,}" + f"{found[OURS][-1]:>10.0%}{found[best][-1]:>6.0%}" * bool(day.fixes)
            )
        click.echo()
    click.secho(conclusion(result), bold=True)
    for caveat in caveats(result):
        click.secho(caveat, fg="yellow")


def write_json(result: Backtest) -> None:
    shares = result.shares
    dates = [
        {
            "date": day.day,
            "commit": day.commit,
            "lines": int(day.trial.lines.sum()),
            "fixes": day.fixes,
            "rankings": {
                name: {f"in_{budget:.0%}": round(float(share), 3) for budget, share in zip(BUDGETS, found, strict=True)}
                for name, found in (day.trial.shares() if day.fixes else {}).items()
            },
        }
        for day in result.days
    ]
    report = {
        "schema": SCHEMA,
        "verdict": result.verdict,
        "conclusion": conclusion(result),
        "in_training_data": result.was_trained_on,
        "fixes": result.fixes,
        "rankings": {name: shares.record(name) for name in _best_first(shares)} if shares and result.fixes else {},
        "dates": dates,
        "notes": list(caveats(result)),
    }
    click.echo(json.dumps(report, indent=1))


def write_html(result: Backtest) -> None:
    shares, title = result.shares, printable(f"Backtest of {result.name}")
    if not (shares and result.last):
        click.echo(f"<!doctype html><meta charset=utf-8><title>bugcast</title><p>{conclusion(result)}")
        return
    trials = [(day.trial, day.trial.later_fixes.per_row(len(day.trial.lines))) for day in result.days]
    weights = [fixes.sum() + 1e-12 for _, fixes in trials]
    curves = {
        name: np.average([heights(each.priorities[name], each.lines, fixes) for each, fixes in trials], 0, weights)
        for name in (OURS, OURS_BY_FILE, *result.rivals)
    }
    page = Page(
        title,
        [conclusion(result), printable(_basis(result))],
        list(caveats(result)),
        f"The forecast of {result.days[-1].day}",
        "What reading in each order would have met, with 95% intervals",
        {name: curve.round(4).tolist() for name, curve in curves.items()},
        rules=[[name, *shares.record(name).values()] for name in shares.found],
    )
    write_page(page, *result.last, fixes=trials[-1][1])
