"""Timing a command, with the memory of its whole process tree."""

import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of the resident memory of all its processes, added up


def tree_megabytes(pid: int) -> float:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return float(sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6)
    return 0.0


def run_once(command: Sequence[object], folder: Path) -> Cost:
    peak, done, started = [0.0], threading.Event(), time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def watch() -> None:
        while not done.wait(0.1):
            peak[0] = max(peak[0], tree_megabytes(child.pid))

    threading.Thread(target=watch).start()
    code = child.wait()
    seconds = time.perf_counter() - started
    done.set()
    if code:
        raise SystemExit(f"{command} failed with status {code}")
    return Cost(seconds, peak[0])


def measure(command: Sequence[object], folder: Path, before: Callable[[], object] = object, runs: int = 3) -> Cost:
    """The median time and the largest peak."""
    costs = []
    for _ in range(runs):
        before()
        costs.append(run_once(command, folder))
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
