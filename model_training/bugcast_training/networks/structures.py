"""This table gives the 17 structures of Modanlou Jouybari et al. (2024) as settings."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Structure:
    """A structure says how a network is built and trained.

    Stored study results name the fields that tuning and `--kernel` change, so those fields must keep their names.
    """

    layout: Literal["sequence", "plain image", "three orderings"]
    filters: tuple[int, ...] = (64, 64)
    pooling: bool = False
    dropout: float = 0.2
    convolution_activation: str = "relu"
    dense_activation: str = "relu"
    optimizer: str = "adam"
    class_weights: bool = False
    batch: int = 256
    kernel: int = 3
    learning_rate: float = 0.01
    dense_width: int = 64


_SEQUENCE = Structure("sequence")
_ORDERINGS = Structure("three orderings", batch=1024)

# The paper's text gives 2, 5, 7 and 17, and lists the variations of the rest, but not which has which number.
STRUCTURES = {
    "dnn-1": replace(_SEQUENCE, pooling=True),
    "dnn-2": _SEQUENCE,
    "dnn-3": replace(_SEQUENCE, pooling=True, dropout=0),
    "dnn-4": replace(_SEQUENCE, pooling=True, filters=(32, 32)),
    "dnn-5": replace(_SEQUENCE, pooling=True, class_weights=True),
    "dnn-6": replace(_SEQUENCE, pooling=True, filters=(64, 128)),
    "dnn-7": replace(_SEQUENCE, layout="plain image"),
    "dnn-8": replace(_ORDERINGS, pooling=True),
    "dnn-9": replace(_ORDERINGS, pooling=True, dropout=0),
    "dnn-10": replace(_ORDERINGS, dropout=0),
    "dnn-11": replace(_ORDERINGS, filters=(32, 32)),
    "dnn-12": replace(_ORDERINGS, filters=(64, 128, 256)),
    "dnn-13": replace(_ORDERINGS, filters=(64, 128, 256), pooling=True),
    "dnn-14": replace(_ORDERINGS, optimizer="sgd"),
    "dnn-15": replace(_ORDERINGS, convolution_activation="tanh", dense_activation="tanh"),
    "dnn-16": replace(_ORDERINGS, convolution_activation="tanh"),
    "dnn-17": _ORDERINGS,
}
