"""The rows that a risk model learns from: a count, an exposure and a weight for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.model.feature_names import ALL
from bugcast.model.graph import Graph
from bugcast.support.arrays import Floats
from bugcast.support.errors import BugcastError
from bugcast_training.mining import Table


def columns(features: NDArray[np.float32], names: Sequence[str]) -> NDArray[np.float32]:
    return features[:, [ALL.index(name) for name in names]]


def log_rates(graph: Graph, table: Table) -> Floats:
    tokens = graph.encode(table.words) if graph.info.max_tokens else None
    return graph.run(columns(table.features, graph.info.features), tokens)


@dataclass(frozen=True)
class Examples:
    """`expected` is what a row would get if its repository's fixes fell evenly: a model learns how they do not."""

    features: NDArray[np.float32]
    tokens: list[str]
    fixes: Floats
    expected: Floats
    weight: Floats

    @classmethod
    def of(cls, tables: Sequence[Table], base: Graph | None = None) -> Self:
        """With a `base`, fixes are expected to fall as it says, and a model learns what that gets wrong."""
        parts = []
        for table in tables:
            if table.fixes.any():
                total, rate = table.soft_labels @ table.sample_weight, np.exp(log_rates(base, table)) if base else 1
                expected = table.loc * rate * total / (table.lines * rate).sum()
                # A busy year says more than a quiet one, but must not drown it.
                weight = table.sample_weight / np.sqrt(1 + total / 50)
                parts.append([table.features, np.array(table.tokens, object), table.soft_labels, expected, weight])
        if not parts:
            raise BugcastError(
                "found no fix to learn from: training needs 18 months of history or more, with bug fixes"
            )
        features, tokens, *rest = (np.concatenate(column) for column in zip(*parts, strict=True))
        return cls(features, tokens.tolist(), *rest)
