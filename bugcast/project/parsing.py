"""Parsing many files: each content once, on all cores, with the results cached by blob."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from msgspec import msgpack

from bugcast.java.header import Header
from bugcast.java.outline import MethodMemo, Outline, outline
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Workers


class Parsed(Protocol):
    @property
    def error_line(self) -> int: ...

    @property
    def header(self) -> Header: ...


T = TypeVar("T", bound=Parsed)

ReadBlobs = Callable[[Collection[bytes]], Mapping[bytes, bytes]]

_FILES_IN_A_BATCH = 64


@dataclass(frozen=True)
class Analysis(Generic[T]):
    """What is taken from each file."""

    name: str
    function: Callable[[bytes, str], T]  # It takes a file's content and its encoding.
    result_type: Any


def outlines(with_tokens: bool = True, memo: MethodMemo | None = None) -> Analysis[Outline]:
    name = "outline+tokens" if with_tokens else "outline"
    return Analysis(name, partial(outline, with_tokens=with_tokens, memo=memo), Outline)


@dataclass(frozen=True)
class Parser(Generic[T]):
    analysis: Analysis[T]
    encoding: str
    cache: Cache | None
    workers: Workers

    def start(self, blobs: Collection[bytes], read: ReadBlobs) -> Callable[[], dict[bytes, T | str]]:
        """Begin on the other cores, and return a function that waits for the results.

        A blob that cannot be parsed has the reason as its result. A blob that `read` does not give has no result.
        """
        packed = self.cache.get(self._cache_kind, blobs) if self.cache else {}
        contents = read([blob for blob in blobs if blob not in packed])
        largest_first = sorted(contents.items(), key=lambda item: -len(item[1]))  # No core is left with a long job.
        job = partial(_parse_batch, self.analysis.function, self.encoding)
        batches = self.workers.batches("Parsing", job, largest_first, _FILES_IN_A_BATCH)

        def wait() -> dict[bytes, T | str]:
            for batch in batches:
                if self.cache:
                    self.cache.put(self._cache_kind, batch)
                packed.update(batch)
            decoder = msgpack.Decoder(self.analysis.result_type | str)
            return {blob: decoder.decode(data) for blob, data in packed.items()}

        return wait

    def forget_old_parses(self, blobs_in_use: Collection[bytes]) -> None:
        if self.cache:
            self.cache.trim(self._cache_kind, blobs_in_use)

    @property
    def _cache_kind(self) -> str:
        return f"{self.analysis.name} {self.encoding}"


def _parse_batch(
    function: Callable[[bytes, str], object], encoding: str, contents: Sequence[tuple[bytes, bytes]]
) -> dict[bytes, bytes]:
    packed = {}
    for blob, content in contents:
        try:
            packed[blob] = msgpack.encode(function(content, encoding))
        except BugcastError as error:
            packed[blob] = msgpack.encode(str(error))
    return packed
