"""Join method tables into the examples from which a risk model learns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.model.feature_names import ALL
from bugcast.model.graph import Graph
from bugcast.model.words import Words
from bugcast.support.arrays import Floats
from bugcast.support.errors import BugcastError
from bugcast_training.mining import EditTable, MethodTable

_FIXES_OF_A_BUSY_YEAR = 50


def select_columns(features: NDArray[np.float32], feature_names: Sequence[str]) -> NDArray[np.float32]:
    """Take the named columns from a table that has all the features."""
    return features[:, [ALL.index(name) for name in feature_names]]


def predict_log_rates(graph: Graph, table: MethodTable | EditTable) -> Floats:
    """Run a risk model on a table, and return the logarithm of each row's relative rate of fixes per line."""
    tokens = graph.encode(Words.of(text.split() for text in table.tokens)) if graph.info.max_tokens else None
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
    def of(cls, tables: Sequence[MethodTable], base: Graph | None = None, with_edits: bool = False) -> Self:
        """Join the tables that have fixes.

        With a `base` model, the exposure follows its forecast, so a new model learns what the base gets wrong.
        `with_edits` adds the rows from just after a change. Only a model that sees history can tell those apart.
        """
        parts = [part for table in tables if table.has_fixes for part in cls._of_date(table, base, with_edits)]
        if not parts:
            raise BugcastError(
                "found no fix to learn from: training needs 18 months of history or more, with bug fixes"
            )
        return cls(
            features=np.concatenate([part.features for part in parts]),
            tokens=[tokens for part in parts for tokens in part.tokens],
            soft_labels=np.concatenate([part.soft_labels for part in parts]),
            exposure=np.concatenate([part.exposure for part in parts]),
            sample_weight=np.concatenate([part.sample_weight for part in parts]),
        )

    @classmethod
    def _of_date(cls, table: MethodTable, base: Graph | None, with_edits: bool) -> Iterator[Self]:
        """Share out the fixes of a date over its rows, by their lines and by the base model's rates."""
        total_soft_labels = float(table.soft_labels @ table.sample_weight)
        relative_risk = _relative_risk(table, base)
        scale = total_soft_labels / (relative_risk @ table.sample_weight)
        # A busy year says more than a quiet one, but must not drown it.
        damping = 1 / np.sqrt(1 + total_soft_labels / _FIXES_OF_A_BUSY_YEAR)
        yield cls(table.features, table.tokens, table.soft_labels, relative_risk * scale, table.sample_weight * damping)
        for edit in table.edits if with_edits else ():
            sample_weight = np.full(len(edit.loc), damping)
            yield cls(edit.features, edit.tokens, edit.soft_labels, _relative_risk(edit, base) * scale, sample_weight)


def _relative_risk(table: MethodTable | EditTable, base: Graph | None) -> Floats:
    return table.loc * np.exp(predict_log_rates(base, table)) if base else table.loc
