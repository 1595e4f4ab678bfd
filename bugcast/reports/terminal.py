"""What all text for a terminal shares. Users' text is only ever passed through `plain`, and never taken as markup."""

import shutil
import sys
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from bugcast.support.text import printable

BAND_STYLES = {"high": "bold red", "medium": "yellow", "low": "green"}

_WIDTH_OF_A_PIPE = 200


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
