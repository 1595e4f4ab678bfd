"""The 17 structures of Modanlou Jouybari et al. (2024), as settings."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Structure:
    layout: Literal["sequence", "plain image", "three orderings"]
    filters: tuple[int, ...] = (64, 64)
    pooling: bool = False
    dropout: float = 0.2
    activations: tuple[str, str] = ("relu", "relu")  # of the convolutions, and of the dense layer
    optimizer: str = "adam"
    class_weights: bool = False
    batch: int = 256
    kernel: int = 3
    learning_rate: float = 0.01
    dense: int = 64


_ONE = Structure("sequence")
_THREE = Structure("three orderings", batch=1024)

# The paper's text gives 2, 5, 7 and 17, and lists the variations of the rest, but not which has which number.
STRUCTURES = {
    "dnn-1": replace(_ONE, pooling=True),
    "dnn-2": _ONE,
    "dnn-3": replace(_ONE, pooling=True, dropout=0),
    "dnn-4": replace(_ONE, pooling=True, filters=(32, 32)),
    "dnn-5": replace(_ONE, pooling=True, class_weights=True),
    "dnn-6": replace(_ONE, pooling=True, filters=(64, 128)),
    "dnn-7": replace(_ONE, layout="plain image"),
    "dnn-8": replace(_THREE, pooling=True),
    "dnn-9": replace(_THREE, pooling=True, dropout=0),
    "dnn-10": replace(_THREE, dropout=0),
    "dnn-11": replace(_THREE, filters=(32, 32)),
    "dnn-12": replace(_THREE, filters=(64, 128, 256)),
    "dnn-13": replace(_THREE, filters=(64, 128, 256), pooling=True),
    "dnn-14": replace(_THREE, optimizer="sgd"),
    "dnn-15": replace(_THREE, activations=("tanh", "tanh")),
    "dnn-16": replace(_THREE, activations=("tanh", "relu")),
    "dnn-17": _THREE,
}
