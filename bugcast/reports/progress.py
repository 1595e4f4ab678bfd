"""Showing progress on stderr, once the work has taken long enough for someone to be waiting."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from bugcast.support.progress import Progress
from bugcast.support.text import printable

if TYPE_CHECKING:
    from rich import progress as rich_progress

_SECONDS_BEFORE_A_BAR = 0.5
_SECONDS_BEFORE_A_LINE = 1.0
_SECONDS_BETWEEN_LINES = 15.0


@contextmanager
def progress() -> Iterator[Progress]:
    """Draw bars in a terminal, and write a line now and then anywhere else."""
    if not sys.stderr.isatty():
        yield _Lines().report
        return
    bars = _Bars()
    try:
        yield bars.report
    finally:
        bars.clear()


class _Lines:
    def __init__(self) -> None:
        self._first_time = time.monotonic() + _SECONDS_BEFORE_A_LINE
        self._next_time: dict[str, float] = {}

    def report(self, label: str, done: int, total: int) -> None:
        now = time.monotonic()
        if done < total and now > self._next_time.get(label, self._first_time):
            self._next_time[label] = now + _SECONDS_BETWEEN_LINES
            print(f"{printable(label)}: {done:,} of {total:,}", file=sys.stderr, flush=True)


class _Bars:
    def __init__(self) -> None:
        self._first_time = time.monotonic() + _SECONDS_BEFORE_A_BAR
        self._display: rich_progress.Progress | None = None
        self._tasks: dict[str, rich_progress.TaskID] = {}

    def report(self, label: str, done: int, total: int) -> None:
        if time.monotonic() < self._first_time:
            return
        display = self._display = self._display or _new_display()
        if label not in self._tasks:
            self._tasks[label] = display.add_task(printable(label))
        display.update(self._tasks[label], completed=done, total=total, visible=done < total)
        if any(task.visible for task in display.tasks):
            display.start()
        else:
            display.stop()  # Results must never be printed under a live bar.

    def clear(self) -> None:
        if self._display:
            self._display.stop()


def _new_display() -> "rich_progress.Progress":
    from rich import progress as rich_progress  # It is slow to import, and quick runs draw nothing.
    from rich.console import Console

    return rich_progress.Progress(
        rich_progress.TextColumn("{task.description}", markup=False),
        rich_progress.BarColumn(),
        rich_progress.MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
