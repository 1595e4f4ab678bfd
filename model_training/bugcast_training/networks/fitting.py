"""The one training loop. Rows of like length are batched together, and padded only as far as their batch needs."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast_training.networks.backend import keras

Array = NDArray[Any]
Inputs = Mapping[str, Array | list[Array]]  # a list holds one array for each row, each of its own length

_SHORTEST = 32


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    learning_rate: float = 0.001
    optimizer: str = "adam"
    patience: int = 10  # epochs without a better validation loss, where there are validation rows
    rate: bool = False  # the output is the log of a rate, rather than log-odds
    annealed: bool = False  # the learning rate falls to nothing, and weights decay


def fresh_start(seed: int) -> None:
    """Also frees the last model, whose compiled steps would otherwise fill a GPU over hundreds of fits."""
    keras.backend.clear_session()
    if keras.backend.backend() == "jax":
        import_module("jax").clear_caches()
    keras.utils.set_random_seed(seed)


def fit(
    model: Any,
    inputs: Inputs,
    targets: Array,
    weights: Array,
    training: Callable[[int], Array],
    validation: Array,
    schedule: Schedule,
    seed: int,
) -> None:
    """`training` gives the rows of each epoch. With `validation` rows, stop early and keep the best epoch."""
    loss = _poisson if schedule.rate else _cross_entropy
    config: dict[str, Any] = {"learning_rate": schedule.learning_rate}
    if schedule.annealed:
        steps = schedule.epochs * -(-len(targets) // schedule.batch)
        config = {
            "learning_rate": keras.optimizers.schedules.CosineDecay(schedule.learning_rate, steps),
            "weight_decay": 0.1,
        }
    model.compile(type(keras.optimizers.get(schedule.optimizer))(**config), loss)
    random, targets = np.random.default_rng(seed), targets.astype(np.float32)[:, None]
    best = (np.inf, schedule.epochs, None)
    for epoch in range(1, schedule.epochs + 1):
        for rows, real, batch in _batches(inputs, training(epoch), schedule.batch, random):
            model.train_on_batch(
                batch, targets[rows], (weights[rows] * (np.arange(len(rows)) < real)).astype(np.float32)
            )
        if len(validation):
            outputs = predict(model, inputs, validation, schedule.batch).astype(np.float32)[:, None]
            score = float(keras.ops.convert_to_numpy(loss(targets[validation], outputs))[:, 0] @ weights[validation])
            if score < best[0]:
                best = (score, epoch, model.get_weights())
            elif epoch - best[1] >= schedule.patience:
                break
    if best[2] is not None:
        model.set_weights(best[2])


def predict(model: Any, inputs: Inputs, rows: Array, batch_size: int) -> Array:
    outputs = np.zeros(len(next(iter(inputs.values()))))
    for chosen, real, batch in _batches(inputs, rows, batch_size):
        outputs[chosen[:real]] = model.predict_on_batch(batch)[:real, 0]
    return outputs[rows]


def _cross_entropy(targets: Any, log_odds: Any) -> Any:
    return keras.ops.softplus(log_odds) - targets * log_odds


def _poisson(ratios: Any, log_rates: Any) -> Any:
    return keras.ops.exp(log_rates) - ratios * log_rates


def _batches(
    inputs: Inputs, rows: Array, size: int, random: np.random.Generator | None = None
) -> Iterator[tuple[Array, int, dict[str, Array]]]:
    """Rows, how many of them are not filler, and their inputs. Few shapes occur, as each may have to be compiled."""
    ragged = next((column for column in inputs.values() if isinstance(column, list)), None)
    lengths = np.array([len(ragged[row]) for row in rows]) if ragged else np.ones(len(rows))
    # The noise changes which rows meet in a batch from one epoch to the next.
    order = rows[np.argsort((lengths + 1) * (random.uniform(0.8, 1.2, len(rows)) if random else 1), kind="stable")]
    size = min(size, _rounded_up(len(rows), 2))
    starts = np.arange(0, len(order), size)
    for start in random.permutation(starts) if random else starts:
        real = order[start : start + size]
        filled = np.resize(real, size)
        yield filled, len(real), {name: _gathered(column, filled) for name, column in inputs.items()}


def _gathered(column: Array | list[Array], rows: Array) -> Array:
    if not isinstance(column, list):
        return column[rows].astype(np.float32)
    parts = [column[row] for row in rows]
    length = _rounded_up(max(map(len, parts)), 4 if keras.backend.backend() == "jax" else 2)
    padded = np.zeros((len(parts), length, *parts[0].shape[1:]), np.int32 if parts[0].dtype.kind == "i" else np.float32)
    for target, part in zip(padded, parts, strict=True):
        target[: len(part)] = part
    return padded


def _rounded_up(number: int, factor: int) -> int:
    result = _SHORTEST
    while result < number:
        result *= factor
    return result
