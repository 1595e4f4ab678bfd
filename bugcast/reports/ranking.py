"""The ranking as a table."""

from textwrap import wrap

from rich.console import Console

from bugcast.project.forecast import Forecast
from bugcast.reports.gaps import Gaps
from bugcast.reports.terminal import BAND_STYLES, console, plain, print_warnings
from bugcast.scoring.items import Item
from bugcast.support.text import count, printable

_WIDEST_RULE = 100


def print_ranking(forecast: Forecast, shown: list[Item], everything: list[Item], by: str, gaps: Gaps) -> None:
    screen = console()
    name = forecast.workspace.root.name
    screen.print(plain(f"Riskiest {by}s in {name}", "bold") + plain(f", {forecast.basis}", "dim"))
    if shown:
        screen.print()
        _print_table(screen, shown, by)
        lines, risk = sum(item.loc for item in everything), sum(item.risk for item in everything)
        share_of_lines = sum(item.loc for item in shown) / lines
        share_of_risk = sum(item.risk for item in shown) / risk if risk else 0
        if len(shown) < len(everything):
            screen.print(
                f"These {len(shown):,} of {count(len(everything), by)} hold {_percent(share_of_lines)} of the lines"
                f" and {_percent(share_of_risk)} of the risk."
            )
        screen.print(
            plain("Risk is the bug fixes expected in the next 12 months; the order is by risk per line.", "dim")
        )
    else:
        screen.print(f"There are no {by}s to rank.")
    if silenced := forecast.silenced():
        screen.print(plain(f"Silenced by a comment: {count(len(silenced), 'method')}.", "dim"))
    if gaps.left_out:
        screen.print(plain(f"Left out: {gaps.left_out_summary()}.", "dim"))
    print_warnings(screen, gaps.warnings())


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{share:.1%}" if share >= 0.001 else "under 0.1%"


def _print_table(screen: Console, items: list[Item], by: str) -> None:
    """A row of figures for each item, and under it the place and the reasons, which need the whole width."""
    digits = max(len(str(len(items))), 2)
    indent = " " * (digits + 2)
    screen.print(plain(f"{'#':>{digits}}  band    per 1k lines    risk   lines  {by}", "dim"))
    screen.print(plain("\u2500" * min(screen.width, _WIDEST_RULE), "dim"))
    for number, item in enumerate(items, 1):
        row = plain(f"{number:>{digits}}  ", "dim") + plain(f"{item.band:<8}", BAND_STYLES[item.band])
        row += plain(f"{item.risk_per_loc * 1000:>12.1f}{item.risk:>8.2f}{item.loc:>8,}  ") + plain(item.name, "bold")
        # Left for the terminal to wrap, so that the path can still be clicked and copied.
        screen.print(row, soft_wrap=True)
        screen.print(
            plain(indent + item.path + (f":{item.start_line}" if by == "method" else ""), "cyan"), soft_wrap=True
        )
        for reason in item.reasons:
            for line in wrap(
                printable(reason.text), screen.width, initial_indent=indent + "- ", subsequent_indent=indent + "  "
            ):
                screen.print(plain(line), soft_wrap=True)
        screen.print()
