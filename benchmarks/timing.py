"""Time a command, and measure the memory of all its processes."""

import os
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

SECONDS_BETWEEN_SAMPLES = 0.1

# Containers often set these. The first would have a clone of bugcast compiled anew in every run, and not its peers.
for _variable in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
    os.environ.pop(_variable, None)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # This is the peak of the resident memory of all the processes, added up.


def megabytes_with_children(pid: int) -> float:
    """Return the resident memory of a process and its descendants, or 0 if one of them has just ended."""
    try:
        parent = psutil.Process(pid)
        processes = [parent, *parent.children(recursive=True)]
        return float(sum(process.memory_info().rss for process in processes) / 1e6)
    except psutil.Error:
        return 0.0


def run_once(command: Sequence[object], folder: Path) -> Cost:
    memory_samples: list[float] = []
    finished = threading.Event()
    started = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def sample_memory() -> None:
        while not finished.wait(SECONDS_BETWEEN_SAMPLES):
            memory_samples.append(megabytes_with_children(child.pid))

    threading.Thread(target=sample_memory).start()
    exit_code = child.wait()
    seconds = time.perf_counter() - started
    finished.set()
    if exit_code:
        raise SystemExit(f"{command} failed with status {exit_code}")
    return Cost(seconds, max(memory_samples, default=0.0))


def measure(command: Sequence[object], folder: Path, runs: int, prepare: Callable[[], None] | None = None) -> Cost:
    """Return the median time and the largest peak of several runs. `prepare` is called before each, and not timed."""
    costs = []
    for _ in range(runs):
        if prepare:
            prepare()
        costs.append(run_once(command, folder))
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
