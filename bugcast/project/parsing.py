"""Analysing many files: each content once, on all cores, with the results cached by blob."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from msgspec import msgpack

from bugcast.java.header import Header
from bugcast.java.outline import Outline, outline
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Workers


class Parsed(Protocol):
    @property
    def partial(self) -> bool: ...

    @property
    def header(self) -> Header: ...


T = TypeVar("T", bound=Parsed)

Reader = Callable[[Sequence[bytes]], Mapping[bytes, bytes]]  # the content of those blobs that can be had

_BATCH = 64


@dataclass(frozen=True)
class Analysis(Generic[T]):
    name: str
    function: Callable[[bytes, str], T]
    result: Any  # the type that `function` returns

    def kind(self, encoding: str) -> str:
        """Of its entries in the cache."""
        return f"{self.name} {encoding}"


def outlines(with_tokens: bool = True) -> Analysis[Outline]:
    return Analysis("outline+tokens" if with_tokens else "outline", partial(outline, with_tokens=with_tokens), Outline)


def start_parsing(
    analysis: Analysis[T], encoding: str, blobs: Collection[bytes], read: Reader, cache: Cache, workers: Workers
) -> Callable[[], dict[bytes, T | str]]:
    """Returns a function that waits for each blob's result, or for the reason why it has none.

    A blob that `read` does not give is left out.
    """
    kind = analysis.kind(encoding)
    packed = cache.get(kind, blobs)
    contents = read([blob for blob in blobs if blob not in packed])
    # Largest first, so that no core is left with a long job at the end.
    todo = sorted(contents.items(), key=lambda item: -len(item[1]))
    batches = workers.batches("Parsing", partial(_analyse, analysis.function, encoding), todo, _BATCH)

    def finish() -> dict[bytes, T | str]:
        for batch in batches:
            cache.put(kind, batch)
            packed.update(batch)
        decoder = msgpack.Decoder(analysis.result | str)
        return {blob: decoder.decode(data) for blob, data in packed.items()}

    return finish


def _analyse(
    function: Callable[[bytes, str], object], encoding: str, contents: Sequence[tuple[bytes, bytes]]
) -> dict[bytes, bytes]:
    packed = {}
    for blob, data in contents:
        try:
            packed[blob] = msgpack.encode(function(data, encoding))
        except BugcastError as error:
            packed[blob] = msgpack.encode(str(error))
    return packed
