"""The rows that a risk model learns from: a count, an exposure and a weight for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.errors import InputError
from bugcast.model.graph import Floats
from bugcast.scoring.feature_names import ALL
from bugcast_training.mining import Table

_CLEAN_PER_FIXED = 8
_LEAST_CLEAN = 2000


def columns(features: NDArray[np.float32], names: Sequence[str]) -> NDArray[np.float32]:
    return features[:, [ALL.index(name) for name in names]]


@dataclass(frozen=True)
class Examples:
    """`expected` is what a row would get if its repository's fixes fell evenly: a model learns how they do not."""

    features: NDArray[np.float32]
    tokens: list[str]
    fixes: Floats
    expected: Floats
    weight: Floats
    project: NDArray[np.str_]

    @classmethod
    def of(cls, tables: Sequence[Table], seed: int = 0) -> Self:
        random, parts = np.random.default_rng(seed), []
        for table in tables:
            fixed, total = table.sure_fixes > 0, table.sure_fixes.sum()
            if not total:
                continue
            # Most rows get no fix. A sample of them, weighted up, gives the same rates for much less work.
            rate = min(max(_CLEAN_PER_FIXED * fixed.sum(), _LEAST_CLEAN) / len(fixed), 1)
            kept = np.flatnonzero(fixed | (random.random(len(fixed)) < rate))
            # A busy year says more than a quiet one, but must not drown it.
            weight = np.where(fixed, 1, 1 / rate) / np.sqrt(1 + total / 50)
            tokens = np.array(table.tokens, object)
            expected = table.loc * total / table.loc.sum()
            project = np.full(len(fixed), table.project)
            parts.append([part[kept] for part in (table.features, tokens, table.sure_fixes, expected, weight, project)])
        if not parts:
            raise InputError("found no fix to learn from: training needs 18 months of history or more, with bug fixes")
        features, tokens, *rest = (np.concatenate(column) for column in zip(*parts, strict=True))
        return cls(features, tokens.tolist(), *rest)
