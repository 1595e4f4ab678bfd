"""Long work: spread over the cores, with progress for whoever is waiting."""

import gc
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TYPE_CHECKING, Self, TypeVar

from bugcast.support.errors import BugcastError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[str, int, int], None]  # what is being done, how many are done, of how many

_MOST_PROCESSES = 8  # each holds a parser and a git child


_is_job = ContextVar("is_job", default=False)


def cores() -> int:
    """One, for a job that runs beside others."""
    if _is_job.get():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_rarely() -> None:
    """Trees and line histories are millions of small objects with no cycles, which Python would keep scanning."""
    gc.set_threshold(200_000, 50, 100)


class Workers:
    def __init__(
        self, progress: Progress | None = None, processes: int | None = None, executor: Executor | None = None
    ) -> None:
        """An `executor` takes the jobs of `each` instead of this machine."""
        self._executor = executor
        self.progress: Progress = progress or (lambda *_: None)
        self._processes = processes or min(cores(), _MOST_PROCESSES)
        self._pool: Executor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._pool:
            if failure:
                self._lifeline.close()  # a job may have minutes to go
            self._pool.shutdown(cancel_futures=True)

    def batches(self, label: str, job: Callable[[Sequence[T]], R], items: Sequence[T], size: int) -> Iterator[R]:
        """The result of `job` for each batch of items, in order. Other processes begin at once, before any is read."""
        batches = [items[start : start + size] for start in range(0, len(items), size)]
        if self._processes > 1 and len(batches) > 2:
            return self._reported(label, self._on_pool(job, batches), size, len(items))
        return self._reported(label, map(job, batches), size, len(items))

    def each(self, label: str, job: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        """The result of a long job for each item, in order."""
        if not self.spreads(items):
            return self._reported(label, map(job, items), 1, len(items))
        results = (self._executor.map if self._executor else self._on_pool)(partial(_as_job, job), items)
        return self._reported(label, results, 1, len(items))

    def spreads(self, items: Sized) -> bool:
        """Whether `each` gives these to other processes."""
        return bool(self._executor) or min(self._processes, len(items)) > 1

    def _on_pool(self, job: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        import multiprocessing  # slow to import, and most runs need none
        from concurrent.futures import ProcessPoolExecutor

        # Not fork: the parent may hold an open database and onnxruntime's threads.
        os.environ["PYTHONSAFEPATH"] = "1"  # or a worker would import from the repository that it is run in
        context = multiprocessing.get_context("spawn")
        if not self._pool:
            held, self._lifeline = context.Pipe(duplex=False)
            self._pool = ProcessPoolExecutor(self._processes, context, _follow_parent, (held,))
        with _ctrl_c_held():  # a worker inherits this, and so says nothing if it is interrupted as it starts
            return self._pool.map(job, items)

    def _reported(self, label: str, results: Iterable[R], size: int, total: int) -> Iterator[R]:
        if total:
            self.progress(label, 0, total)
        try:
            for number, result in enumerate(results, 1):
                yield result
                self.progress(label, min(number * size, total), total)
        except BrokenExecutor:
            raise BugcastError("a worker process was killed, perhaps for want of memory") from None


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    mask = getattr(signal, "pthread_sigmask", lambda *_: ())  # Windows has none
    before = mask(getattr(signal, "SIG_BLOCK", 0), [signal.SIGINT])
    try:
        yield
    finally:
        mask(getattr(signal, "SIG_SETMASK", 0), before)


def _as_job(job: Callable[[T], R], item: T) -> R:
    _is_job.set(True)
    return job(item)


def _follow_parent(lifeline: "Connection") -> None:
    """Leave Ctrl-C to the parent, and end when it lets go or is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_rarely()

    def watch() -> None:
        lifeline.poll(None)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
