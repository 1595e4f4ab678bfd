"""The ranking as a table in a terminal."""

from pathlib import Path
from textwrap import wrap

from rich.console import Console

from bugcast.reports import phrases
from bugcast.reports.terminal import BAND_STYLES, console, plain, print_warnings
from bugcast.results.ranking import Ranking
from bugcast.support.text import count, never_zero, printable

_WIDEST_RULE = 100


def print_ranking(ranking: Ranking) -> None:
    screen = console()
    title = f"Riskiest {ranking.by}s in {Path(ranking.root).name}"
    screen.print(plain(title, "bold") + plain(f", {phrases.basis(ranking)}", "dim"))
    if ranking.items:
        screen.print()
        _print_table(screen, ranking)
        if len(ranking.items) < ranking.totals.items:
            screen.print(_share_shown(ranking))
        key = "Risk is the bug fixes expected in the next 12 months. The band goes by risk, the order by risk per line."
        screen.print(plain(key, "dim"))
    else:
        screen.print(f"There are no {ranking.by}s to rank.")
    if ranking.totals.trivial_left_out:
        trivial = count(ranking.totals.trivial_left_out, f"trivial {ranking.by}")
        screen.print(plain(f"Not listed: {trivial}; --trivial shows them.", "dim"))
    for sentence in phrases.silenced(ranking) + phrases.left_out(ranking):
        screen.print(plain(sentence, "dim"))
    print_warnings(screen, ranking.notes)


def _print_table(screen: Console, ranking: Ranking) -> None:
    """Each item has a row of figures. Under it come its place and its reasons, which need the whole width."""
    digits = max(len(str(len(ranking.items))), 2)
    indent = " " * (digits + 2)
    screen.print(plain(f"{'#':>{digits}}  band    per 1k lines    risk   lines  {ranking.by}", "dim"))
    screen.print(plain("\u2500" * min(screen.width, _WIDEST_RULE), "dim"))
    for number, item in enumerate(ranking.items, 1):
        row = plain(f"{number:>{digits}}  ", "dim") + plain(f"{item.band:<8}", BAND_STYLES[item.band])
        row += plain(f"{never_zero(item.risk_per_loc * 1000, 1):>12}{never_zero(item.risk):>8}{item.loc:>8,}  ")
        row += plain(item.name, "bold")
        place = f"{item.path}:{item.start_line}" if ranking.by == "method" else item.path
        # The terminal does the wrapping, so that the path can still be clicked and copied.
        screen.print(row, soft_wrap=True)
        screen.print(plain(indent + place, "cyan"), soft_wrap=True)
        for reason in item.reasons:
            lines = wrap(printable(reason), screen.width, initial_indent=indent + "- ", subsequent_indent=indent + "  ")
            for line in lines:
                screen.print(plain(line), soft_wrap=True)
        screen.print()


def _share_shown(ranking: Ranking) -> str:
    items, totals = ranking.items, ranking.totals
    share_of_lines = sum(item.loc for item in items) / totals.loc
    share_of_risk = sum(item.risk for item in items) / totals.risk if totals.risk else 0
    return (
        f"These {len(items):,} of {count(totals.items, ranking.by)} hold {_percent(share_of_lines)} of the lines"
        f" and {_percent(share_of_risk)} of the risk."
    )


def _percent(share: float) -> str:
    if share >= 0.1:
        return f"{share:.0%}"
    return f"{share:.1%}" if share >= 0.001 else "under 0.1%"
