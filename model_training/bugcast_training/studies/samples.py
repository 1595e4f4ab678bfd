"""Labelled classes or methods: what every model in a study is given."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Samples:
    name: str
    columns: list[str]
    metrics: Array
    faulty: Array
    loc: Array | None = None
    texts: dict[str, Array] = field(default_factory=dict)  # `name`, and if the table has them `hash` and `time`
    sources: list[bytes] = field(default_factory=list)  # of each row's file; empty where there is none

    def __len__(self) -> int:
        return len(self.faulty)

    def take(self, rows: Array) -> Self:
        return replace(
            self,
            metrics=self.metrics[rows],
            faulty=self.faulty[rows],
            loc=None if self.loc is None else self.loc[rows],
            texts={name: values[rows] for name, values in self.texts.items()},
            sources=[self.sources[row] for row in rows] if self.sources else [],
        )

    def unlabelled(self) -> Self:
        return replace(self, faulty=np.zeros_like(self.faulty))

    @cached_property
    def digest(self) -> str:
        parts = [np.ascontiguousarray(each).tobytes() for each in (self.metrics, self.faulty, *self.texts.values())]
        return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in (*parts, *self.sources))).hexdigest()
