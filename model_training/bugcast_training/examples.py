"""Join method tables into the examples from which a risk model learns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.model.feature_names import ALL
from bugcast.model.graph import Graph
from bugcast.support.arrays import Floats
from bugcast.support.errors import BugcastError
from bugcast_training.mining import MethodTable

_FIXES_OF_A_BUSY_YEAR = 50


def select_columns(features: NDArray[np.float32], feature_names: Sequence[str]) -> NDArray[np.float32]:
    """Take the named columns from a table that has all the features."""
    return features[:, [ALL.index(name) for name in feature_names]]


def predict_log_rates(graph: Graph, table: MethodTable) -> Floats:
    """Run a risk model on a table, and return the logarithm of each row's relative rate of fixes per line."""
    tokens = graph.encode(table.words) if graph.info.max_tokens else None
    return graph.run(select_columns(table.features, graph.info.features), tokens)


@dataclass(frozen=True)
class Examples:
    """Examples are the rows of a Poisson regression.

    A row's `exposure` is what it would get if its repository's fixes fell evenly over the lines. A model learns the
    factor by which `soft_labels` differs from that.
    """

    features: NDArray[np.float32]
    tokens: list[str]
    soft_labels: Floats
    exposure: Floats
    sample_weight: Floats

    def __len__(self) -> int:
        return len(self.soft_labels)

    @classmethod
    def of(cls, tables: Sequence[MethodTable], base: Graph | None = None) -> Self:
        """Join the tables that have fixes.

        With a `base` model, the exposure follows its forecast, so a new model learns what the base gets wrong.
        """
        with_fixes = [table for table in tables if table.has_fixes]
        if not with_fixes:
            raise BugcastError(
                "found no fix to learn from: training needs 18 months of history or more, with bug fixes"
            )
        return cls(
            features=np.concatenate([table.features for table in with_fixes]),
            tokens=[tokens for table in with_fixes for tokens in table.tokens],
            soft_labels=np.concatenate([table.soft_labels for table in with_fixes]),
            exposure=np.concatenate([_exposure(table, base) for table in with_fixes]),
            sample_weight=np.concatenate([_damped_sample_weight(table) for table in with_fixes]),
        )


def _total_soft_labels(table: MethodTable) -> float:
    return float(table.soft_labels @ table.sample_weight)


def _exposure(table: MethodTable, base: Graph | None) -> Floats:
    """Share out the fixes of a date over its rows, by their lines and by the base model's rates."""
    rates = np.exp(predict_log_rates(base, table)) if base else np.ones(len(table.loc))
    return np.asarray(table.loc * rates * _total_soft_labels(table) / (table.weighted_loc * rates).sum())


def _damped_sample_weight(table: MethodTable) -> Floats:
    """Weigh a busy year down. It says more than a quiet one, but must not drown it."""
    return np.asarray(table.sample_weight / np.sqrt(1 + _total_soft_labels(table) / _FIXES_OF_A_BUSY_YEAR))
