"""What all text for a terminal shares. Users' text is only ever passed as `plain`, never as markup."""

import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from bugcast.support.text import printable
from bugcast.support.workers import Progress

if TYPE_CHECKING:
    from rich import progress as bars
    from rich.console import Console
    from rich.text import Text

BAND_STYLES = {"high": "bold red", "medium": "yellow", "low": "green"}

_QUIET_SECONDS = 1.0
_REMINDER_SECONDS = 15.0
_PIPE_WIDTH = 200


def console() -> "Console":
    from rich.console import Console  # slow to import, and not wanted for JSON

    width = None if sys.stdout.isatty() else shutil.get_terminal_size((_PIPE_WIDTH, 0)).columns

    class Screen(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with 1, which means that a gate failed

    return Screen(width=width, highlight=False, markup=False, emoji=False)


def plain(text: str, style: str = "") -> "Text":
    from rich.text import Text

    return Text(printable(text), style)


def print_warnings(screen: "Console", warnings: Iterable[str]) -> None:
    for warning in warnings:
        screen.print(plain(warning, "yellow"), soft_wrap=True)


@contextmanager
def progress() -> Iterator[Progress]:
    """On stderr, once the work has taken a second: bars in a terminal, and a line now and then elsewhere."""
    started = time.monotonic()
    if not sys.stderr.isatty():
        told: dict[str, float] = {}

        def tell(label: str, done: int, total: int) -> None:
            now = time.monotonic()
            if done < total and now > told.get(label, started + _QUIET_SECONDS):
                told[label] = now + _REMINDER_SECONDS
                print(f"{printable(label)}: {done:,} of {total:,}", file=sys.stderr, flush=True)

        yield tell
        return

    with _bars() as draw:
        yield lambda *step: draw(*step) if time.monotonic() - started > _QUIET_SECONDS / 2 else None


@contextmanager
def _bars() -> Iterator[Progress]:
    display: bars.Progress | None = None
    tasks: dict[str, bars.TaskID] = {}

    def draw(label: str, done: int, total: int) -> None:
        from rich import progress as bars  # not before there is something to draw
        from rich.console import Console

        nonlocal display
        columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.MofNCompleteColumn()
        display = display or bars.Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        )
        if label not in tasks:
            tasks[label] = display.add_task(printable(label))
        display.update(tasks[label], completed=done, total=total, visible=done < total)
        if any(task.visible for task in display.tasks):
            display.start()
        else:
            display.stop()  # so that results are never printed under a live bar

    try:
        yield draw
    finally:
        if display:
            display.stop()
