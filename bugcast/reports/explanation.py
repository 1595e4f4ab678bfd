"""One file or method, in full."""

import os
from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table

from bugcast.history.szz import corrected_commits
from bugcast.project.forecast import Forecast
from bugcast.reports.gaps import Gaps
from bugcast.reports.terminal import BAND_STYLES, console, plain, print_warnings
from bugcast.scoring.items import Item, explained
from bugcast.support.text import count

_MOST_FIXES = 8
_MOST_METHODS = 10
_MOST_INDUCERS = 3
_EVERY_REASON = 99


def print_explanation(forecast: Forecast, item: Item, by: str, gaps: Gaps) -> None:
    screen = console()
    screen.print(plain(item.name, "bold"), soft_wrap=True)
    screen.print(plain(f"{item.path}:{item.start_line}-{item.end_line}", "cyan"), soft_wrap=True)
    if item.loc:
        times = item.risk_per_loc / mean if (mean := forecast.scorer.calibration.mean_rate) else 1
        screen.print(
            plain(item.band, BAND_STYLES[item.band])
            + plain(f": {item.risk:.2g} fixes expected in the next 12 months, in {count(item.loc, 'line')}.")
            + plain(f" Per line that is {times:.1f} times the repository's average.")
        )
        (item,) = explained(forecast.scorer, forecast.scores, [item], by, _EVERY_REASON)
        strongest = sorted(item.reasons, key=lambda reason: -reason.factor)
        reasons = [(f"x{reason.factor:.2f}", reason.text) for reason in strongest]
        _section(
            screen, "Why (the risk, over what it would be if this were typical here)", reasons, "Nothing stands out."
        )
    else:
        screen.print("Not ranked: " + ("it has no code to read." if by == "file" else "a comment silences it."))
    if by == "file":
        _section(
            screen, "Riskiest methods (expected fixes per 1,000 lines)", _methods(forecast, item), "It has no methods."
        )
    elif unit := forecast.scores.rows.methods[item.number]:
        metrics = unit.metrics
        shape = f"McCabe {metrics.mccabe}, cognitive complexity {metrics.cognitive}, nesting {metrics.nesting}"
        _section(
            screen, "Shape", [(f"{shape}, {count(metrics.calls, 'call')}, {count(metrics.parameters, 'parameter')}",)]
        )
    if forecast.scorer.changes:
        _section(screen, "Fixes that touched it", _fixes(forecast, item, by), "None found.")
    print_warnings(screen, gaps.warnings())


def _section(screen: Console, heading: str, rows: Sequence[tuple[str, ...]], if_empty: str = "") -> None:
    screen.print(plain(""), plain(heading, "bold"), sep="\n")
    table = Table.grid(padding=(0, 2))
    for _ in rows[0] if rows else [if_empty]:
        table.add_column(overflow="fold")
    for row in rows or [(if_empty,)]:
        table.add_row(*(plain(cell, BAND_STYLES.get(cell, "")) for cell in row))
    screen.print(Padding(table, (0, 0, 0, 2), expand=False))


def _methods(forecast: Forecast, file: Item) -> list[tuple[str, ...]]:
    methods = sorted(forecast.items_in(file.number, "method"), key=lambda item: (not item.loc, -item.risk_per_loc))
    rows: list[tuple[str, ...]] = [
        (item.band if item.loc else "silenced", f"{item.risk_per_loc * 1000:.1f}", f"line {item.start_line}", item.name)
        for item in methods[:_MOST_METHODS]
    ]
    if len(methods) > _MOST_METHODS:
        rows.append(("", "", "", f"and {len(methods) - _MOST_METHODS} more"))
    return rows


def _fixes(forecast: Forecast, item: Item, by: str) -> list[tuple[str, ...]]:
    changes, facts = forecast.scorer.changes, forecast.scores.facts
    touches = facts.file_touches if by == "file" else facts.touches
    assert changes and forecast.snapshot and forecast.snapshot.timeline and touches
    touching = touches.changes_of(item.number)
    fixes = changes.likely_fixes(touching).tolist()
    corrected = (
        corrected_commits(forecast.snapshot.timeline, os.fsencode(item.path), fixes[:_MOST_FIXES]) if fixes else {}
    )
    rows: list[tuple[str, ...]] = []
    for fix in fixes[:_MOST_FIXES]:
        rows.append((changes.short_name(fix), changes.day(fix), changes.titles[fix]))
        # Of the commits that a fix corrected in this file, only those that worked on this method.
        related = (row for row in corrected.get(fix, ()) if fix != changes.change[row] in touching)
        if earlier := list(dict.fromkeys(map(changes.short_name, related))):
            rows.append(("", "", "  corrected lines from " + ", ".join(earlier[:_MOST_INDUCERS])))
    if len(fixes) > _MOST_FIXES:
        rows.append(("", "", f"and {len(fixes) - _MOST_FIXES} earlier"))
    return rows
