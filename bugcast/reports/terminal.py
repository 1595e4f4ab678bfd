"""What all text for a terminal shares. Users' text is only ever passed through `plain`, and never taken as markup."""

import shutil
import sys
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from bugcast.support.text import printable

BAND_STYLES = {"high": "bold red", "medium": "yellow", "low": "green"}

_WIDTH_OF_A_PIPE = 200
_WIDEST_RULE = 100


class _Screen(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which means that a gate failed.


def console() -> Console:
    width = None if sys.stdout.isatty() else shutil.get_terminal_size((_WIDTH_OF_A_PIPE, 0)).columns
    return _Screen(width=width, highlight=False, markup=False, emoji=False)


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def print_warnings(screen: Console, warnings: Iterable[str]) -> None:
    for warning in warnings:
        screen.print(plain(warning, "yellow"), soft_wrap=True)


def print_heading(screen: Console, heading: str) -> None:
    """Print the headings of a table's columns, with a rule below them."""
    screen.print(plain(heading, "dim"), soft_wrap=True)
    screen.print(plain("\u2500" * min(screen.width, _WIDEST_RULE), "dim"))


def percent(part: float, whole: float) -> str:
    """Write a share. One that is tiny is not written as none."""
    share = part / whole if whole else 0
    if share >= 0.1 or share <= 0:
        return f"{max(share, 0):.0%}"
    return f"{share:.1%}" if share >= 0.001 else "under 0.1%"
