"""Spreading long work over the machine's cores."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING, Self, TypeVar

from bugcast.support.environment import with_variable
from bugcast.support.errors import BugcastError
from bugcast.support.memory import RARE_COLLECTION
from bugcast.support.progress import Progress, no_progress

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
R = TypeVar("R")

_MOST_PROCESSES = 8  # Each holds a parser and a git child.

_is_one_of_many_jobs = ContextVar("is_one_of_many_jobs", default=False)
_starting_workers = threading.Lock()


def cores() -> int:
    """Return how many cores this code may use. A job that runs beside others has one."""
    if _is_one_of_many_jobs.get():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Runs jobs in other processes where that pays. A job must be importable, as workers do not load the main script.

    Inside a `with` block Python collects garbage rarely, here and in the workers.
    """

    def __init__(
        self, progress: Progress | None = None, processes: int | None = None, executor: Executor | None = None
    ) -> None:
        """An `executor`, such as a cluster's, takes the jobs of `each` in place of this machine."""
        self.progress = progress or no_progress
        self._processes = processes or min(cores(), _MOST_PROCESSES)
        self._executor = executor
        self._pool: Executor | None = None

    def __enter__(self) -> Self:
        self._usual_collection = gc.get_threshold()
        gc.set_threshold(*RARE_COLLECTION)
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        gc.set_threshold(*self._usual_collection)
        if self._pool:
            if failure:
                self._lifeline.close()  # This ends the workers at once; a job may have minutes to go.
            self._pool.shutdown(cancel_futures=True)

    def release(self) -> None:
        """End the workers once their jobs are done, as they keep the memory of the largest. Later jobs get new ones."""
        if self._pool:
            self._pool.shutdown()
            self._pool = None

    def batches(self, label: str, job: Callable[[Sequence[T]], R], items: Sequence[T], size: int) -> Iterator[R]:
        """Give the result of `job` for each batch of items, in order. The workers begin before any result is read."""
        batches = [items[start : start + size] for start in range(0, len(items), size)]
        is_worth_spreading = self._processes > 1 and len(batches) > 2
        results = self._map_on_pool(job, batches) if is_worth_spreading else map(job, batches)
        return self._with_progress(label, results, size, len(items))

    def each(self, label: str, job: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        """Give the result of a long job for each item, in order."""
        if not self.spreads(items):
            return self._with_progress(label, map(job, items), 1, len(items))
        spread = self._executor.map if self._executor else self._map_on_pool
        return self._with_progress(label, spread(partial(_on_one_core, job), items), 1, len(items))

    def spreads(self, items: Sized) -> bool:
        """Tell whether `each` would give these items to other processes."""
        return bool(self._executor) or min(self._processes, len(items)) > 1

    def _map_on_pool(self, job: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        import multiprocessing  # It is slow to import, and most runs do not need it.
        from concurrent.futures import ProcessPoolExecutor

        if multiprocessing.current_process().daemon:  # Such a process, a caller's own worker, may not have children.
            return map(job, items)
        with _starting_workers, _without_current_folder(), _without_main_script():
            if not self._pool:
                # Forking is not safe here: the parent may hold an open database and onnxruntime's threads.
                context = multiprocessing.get_context("spawn")
                workers_end, self._lifeline = context.Pipe(duplex=False)
                self._pool = ProcessPoolExecutor(self._processes, context, _follow_parent, (workers_end,))
            with _ctrl_c_held():
                return self._pool.map(job, items)

    def _with_progress(self, label: str, results: Iterable[R], size: int, total: int) -> Iterator[R]:
        if total:
            self.progress(label, 0, total)
        try:
            for number, result in enumerate(results, 1):
                yield result
                self.progress(label, min(number * size, total), total)
        except BrokenExecutor:
            raise BugcastError("a worker process was killed, perhaps for want of memory") from None


@contextmanager
def _without_current_folder() -> Iterator[None]:
    """Keep new workers from importing Python files out of the repository that they are started in."""
    with with_variable("PYTHONSAFEPATH", "1"):
        yield


@contextmanager
def _without_main_script() -> Iterator[None]:
    """Hide the caller's script from multiprocessing, which would otherwise run it again in each new worker."""
    script = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """New workers inherit the hold, so that one which is interrupted as it starts prints no traceback."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _on_one_core(job: Callable[[T], R], item: T) -> R:
    _is_one_of_many_jobs.set(True)
    return job(item)


def _follow_parent(lifeline: "Connection") -> None:
    """Leave Ctrl-C to the parent, and end when the parent closes the lifeline or is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*RARE_COLLECTION)

    def watch() -> None:
        lifeline.poll(None)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
