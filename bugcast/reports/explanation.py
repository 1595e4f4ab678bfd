"""One file or method in full, in a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table

from bugcast.reports.terminal import BAND_STYLES, console, plain, print_warnings
from bugcast.results.explanation import ExplainedFix, Explanation
from bugcast.results.items import Item
from bugcast.support.text import count, never_zero

_MOST_FIXES = 8
_MOST_METHODS = 10
_MOST_CORRECTED_COMMITS = 3

_Cells = tuple[str, ...]


def print_explanation(explanation: Explanation, show_all: bool = False) -> None:
    screen, item = console(), explanation.item
    screen.print(plain(item.name, "bold"), soft_wrap=True)
    screen.print(plain(f"{item.path}:{item.start_line}-{item.end_line}", "cyan"), soft_wrap=True)
    if item.loc:
        screen.print(
            plain(item.band, BAND_STYLES[item.band])
            + plain(f": {never_zero(item.risk)} fixes expected in the next 12 months, in {count(item.loc, 'line')}.")
            + plain(f" Per line that is {never_zero(explanation.times_average, 1)} times the repository's average.")
        )
        reasons = [(f"x{reason.factor:.2f}", reason.text) for reason in explanation.reasons]
        heading = "Why (the risk, over what it would be if this were typical here)"
        _print_section(screen, heading, reasons or [("Nothing stands out.",)])
    elif explanation.by == "file":
        screen.print("Not ranked: it has no code to read.")
    else:
        screen.print("Not ranked: a comment silences it.")
    if explanation.by == "file":
        methods = _methods(explanation.methods, show_all) or [("It has no methods.",)]
        _print_section(screen, "Riskiest methods (expected fixes per 1,000 lines)", methods)
    else:
        _print_section(screen, "Shape", [(_shape(explanation.metrics),)])
    if explanation.history:
        _print_section(screen, "Fixes that touched it", _fixes(explanation.fixes, show_all) or [("None found.",)])
    if explanation.advice:
        _print_section(screen, "What to do", [(explanation.advice,)])
    print_warnings(screen, explanation.notes)


def _print_section(screen: Console, heading: str, rows: Sequence[_Cells]) -> None:
    screen.print(plain(""), plain(heading, "bold"), sep="\n")
    table = Table.grid(padding=(0, 2))
    for _ in rows[0]:
        table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*(plain(cell, BAND_STYLES.get(cell, "")) for cell in row))
    screen.print(Padding(table, (0, 0, 0, 2), expand=False))


def _shape(metrics: dict[str, float]) -> str:
    return (
        f"McCabe {metrics['mccabe']}, cognitive complexity {metrics['cognitive']}, nesting {metrics['nesting']},"
        f" {count(metrics['calls'], 'call')}, {count(metrics['parameters'], 'parameter')}"
    )


def _methods(methods: list[Item], show_all: bool) -> list[_Cells]:
    shown = methods if show_all else methods[:_MOST_METHODS]
    rows: list[_Cells] = [
        (
            item.band if item.loc else "silenced",
            never_zero(item.risk_per_loc * 1000, 1),
            f"line {item.start_line}",
            item.name,
        )
        for item in shown
    ]
    if len(methods) > len(shown):
        rows.append(("", "", "", f"and {len(methods) - len(shown)} more; --all lists them"))
    return rows


def _fixes(fixes: list[ExplainedFix], show_all: bool) -> list[_Cells]:
    shown = fixes if show_all else fixes[:_MOST_FIXES]
    rows: list[_Cells] = []
    for fix in shown:
        rows.append((fix.commit, fix.day, fix.subject if show_all else fix.title))
        corrected = fix.corrected if show_all else fix.corrected[:_MOST_CORRECTED_COMMITS]
        if corrected:
            rows.append(("", "", "  corrected lines from " + ", ".join(corrected)))
    if len(fixes) > len(shown):
        rows.append(("", "", f"and {len(fixes) - len(shown)} earlier; --all lists them"))
    return rows
