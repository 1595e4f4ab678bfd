"""Every model in a study is given its data as `Samples`."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Samples:
    """Samples are labelled classes or methods, one to a row."""

    name: str
    columns: list[str]  # These name the columns of `metrics`.
    metrics: Array
    is_faulty: Array
    loc: Array | None = None
    # These say which row is which. The keys are `name`, `hash` and `time`, as far as the table has them.
    identifiers: dict[str, Array] = field(default_factory=dict)
    # This has the text of each row's file, which is empty if it was not found. A table alone has no sources.
    sources: list[bytes] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.is_faulty)

    def take(self, rows: Array) -> Self:
        """Keep only the given rows, in their order."""
        return replace(
            self,
            metrics=self.metrics[rows],
            is_faulty=self.is_faulty[rows],
            loc=None if self.loc is None else self.loc[rows],
            identifiers={name: values[rows] for name, values in self.identifiers.items()},
            sources=[self.sources[row] for row in rows] if self.sources else [],
        )

    def unlabelled(self) -> Self:
        """Blank the labels, so that a model under test cannot see them."""
        return replace(self, is_faulty=np.zeros_like(self.is_faulty))

    @cached_property
    def digest(self) -> str:
        """Hash the content, whatever its name. Stored outcomes are found by this."""
        arrays = (self.metrics, self.is_faulty, *self.identifiers.values())
        parts = [np.ascontiguousarray(array).tobytes() for array in arrays] + self.sources
        return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()
