"""Word2vec vectors for tokens, with the CNN-MLP paper's settings."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bugcast.model.words import Words, keys_of

DIMENSIONS, WINDOW = 100, 5
TABLE_ROWS = 4096  # with the rows for padding and for unknown words

_LEAST_USES = 3


def vocabulary_of(sequences: Sequence[Sequence[str]]) -> list[str]:
    uses = Counter(word for words in sequences for word in words)
    return [word for word, count in uses.most_common(TABLE_ROWS - 2) if count >= _LEAST_USES]


def token_ids(sequences: Sequence[Sequence[str]], vocabulary: Sequence[str], most: int) -> list[NDArray[np.int32]]:
    """Each sequence at its own length, which is at least 1."""
    table = Words.of(sequences).ids(keys_of(vocabulary), most)
    return [row[: max(len(words), 1)].copy() for row, words in zip(table, sequences, strict=True)]


def word2vec(
    sequences: Sequence[Sequence[str]], vocabulary: Sequence[str], seed: int, dimensions: int = DIMENSIONS
) -> NDArray[np.float32]:
    """CBOW. Row 0, for padding, is zero."""
    from gensim.models import Word2Vec

    table = np.zeros((TABLE_ROWS, dimensions), np.float32)
    if vocabulary:
        known, unknown = set(vocabulary), "<unknown>"
        sentences = [[word if word in known else unknown for word in words] for words in sequences]
        # One worker, as more make the result depend on timing.
        model = Word2Vec(
            [*sentences, [unknown]], vector_size=dimensions, window=WINDOW, sg=0, min_count=1, workers=1, seed=seed
        )
        vectors = model.wv[[unknown, *vocabulary]]
        vectors -= vectors.mean(axis=0)
        table[1 : len(vectors) + 1] = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    return table
