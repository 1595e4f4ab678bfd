"""Give tokens ids and word2vec vectors, with the settings of the CNN-MLP paper."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bugcast.model.words import Words, keys_of

# Id 0 is padding.
UNKNOWN_ID = 1
FIRST_WORD_ID = 2
ID_COUNT = 4096

_DEFAULT_WIDTH = 100
_WINDOW = 5
_LEAST_USES = 3
_UNKNOWN_WORD = "<unknown>"


def vocabulary_of(sequences: Sequence[Sequence[str]]) -> list[str]:
    """List the words that get an id of their own, the commonest first."""
    uses = Counter(word for words in sequences for word in words)
    return [word for word, count in uses.most_common(ID_COUNT - FIRST_WORD_ID) if count >= _LEAST_USES]


def token_ids(
    sequences: Sequence[Sequence[str]], vocabulary: Sequence[str], most_tokens: int
) -> list[NDArray[np.int32]]:
    """Turn each sequence into ids, at its own length. An empty one becomes a single padding id."""
    padded_table = Words.of(sequences).ids(keys_of(vocabulary), most_tokens)
    return [ids[: max(len(words), 1)].copy() for ids, words in zip(padded_table, sequences, strict=True)]


def word2vec(
    sequences: Sequence[Sequence[str]], vocabulary: Sequence[str], seed: int, width: int = _DEFAULT_WIDTH
) -> NDArray[np.float32]:
    """Learn a vector for each id by CBOW. The vectors are centred and of length 1, but that of padding is zero."""
    from gensim.models import Word2Vec

    table = np.zeros((ID_COUNT, width), np.float32)
    if not vocabulary:
        return table
    known_words = set(vocabulary)
    sentences = [[word if word in known_words else _UNKNOWN_WORD for word in words] for words in sequences]
    sentences.append([_UNKNOWN_WORD])  # The unknown word needs a vector even if every word here is known.
    # There is one worker, as more would make the result depend on timing.
    model = Word2Vec(sentences, vector_size=width, window=_WINDOW, sg=0, min_count=1, workers=1, seed=seed)
    vectors = model.wv[[_UNKNOWN_WORD, *vocabulary]]
    vectors -= vectors.mean(axis=0)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    table[UNKNOWN_ID : UNKNOWN_ID + len(vectors)] = vectors / np.maximum(lengths, 1e-6)
    return table
