"""This is the one training loop, which every network uses."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from bugcast_training.networks.backend import keras
from bugcast_training.networks.batching import Array, Inputs, batches
from bugcast_training.networks.layers import Tensor

_WEIGHT_DECAY = 0.1


def cross_entropy_loss(labels: Tensor, log_odds: Tensor) -> Tensor:
    return keras.ops.softplus(log_odds) - labels * log_odds


def poisson_loss(rates: Tensor, log_rates: Tensor) -> Tensor:
    return keras.ops.exp(log_rates) - rates * log_rates


@dataclass(frozen=True)
class Schedule:
    """A schedule says how a network is trained."""

    epochs: int
    batch_size: int
    learning_rate: float = 0.001
    optimizer: str = "adam"
    loss: Callable[[Tensor, Tensor], Tensor] = cross_entropy_loss
    patience: int = 10  # Training stops after this many epochs without a better validation loss.
    annealed: bool = False  # If this is set, the learning rate falls to nothing, and the weights decay.


@dataclass(frozen=True)
class TrainingData:
    inputs: Inputs
    targets: Array
    sample_weight: Array


def reset_keras(seed: int) -> None:
    """Seed Keras, and free the last model, whose compiled steps would otherwise fill a GPU over hundreds of fits."""
    keras.backend.clear_session()
    if keras.backend.backend() == "jax":
        import_module("jax").clear_caches()
    keras.utils.set_random_seed(seed)


def fit(
    model: Any,
    data: TrainingData,
    schedule: Schedule,
    seed: int,
    rows_of_epoch: Callable[[int], Array],
    validation_rows: Array | None = None,
) -> None:
    """Train a model in place. `rows_of_epoch` is asked for the training rows as each epoch starts, counting from 1.

    With `validation_rows`, stop early and keep the weights of the best epoch.
    """
    model.compile(_optimizer(schedule, len(data.targets)), schedule.loss)
    random = np.random.default_rng(seed)
    targets = data.targets.astype(np.float32)[:, None]
    best_loss = np.inf
    best_epoch = schedule.epochs
    best_weights = None
    for epoch in range(1, schedule.epochs + 1):
        for batch in batches(data.inputs, rows_of_epoch(epoch), schedule.batch_size, random):
            sample_weight = data.sample_weight[batch.rows].astype(np.float32)
            sample_weight[batch.real_count :] = 0
            model.train_on_batch(batch.inputs, targets[batch.rows], sample_weight)
        if validation_rows is None:
            continue
        loss = _validation_loss(model, data, validation_rows, schedule)
        if loss < best_loss:
            best_loss = loss
            best_epoch = epoch
            best_weights = model.get_weights()
        elif epoch - best_epoch >= schedule.patience:
            break
    if best_weights is not None:
        model.set_weights(best_weights)


def predict(model: Any, inputs: Inputs, rows: Array, batch_size: int) -> Array:
    """Return the model's raw output for each of the given rows, in their order."""
    any_input = next(iter(inputs.values()))
    outputs = np.zeros(len(any_input))
    for batch in batches(inputs, rows, batch_size):
        real_rows = batch.rows[: batch.real_count]
        outputs[real_rows] = model.predict_on_batch(batch.inputs)[: batch.real_count, 0]
    return outputs[rows]


def _optimizer(schedule: Schedule, row_count: int) -> Any:
    optimizer_class = type(keras.optimizers.get(schedule.optimizer))
    if not schedule.annealed:
        return optimizer_class(learning_rate=schedule.learning_rate)
    steps = schedule.epochs * math.ceil(row_count / schedule.batch_size)
    falling_rate = keras.optimizers.schedules.CosineDecay(schedule.learning_rate, steps)
    return optimizer_class(learning_rate=falling_rate, weight_decay=_WEIGHT_DECAY)


def _validation_loss(model: Any, data: TrainingData, rows: Array, schedule: Schedule) -> float:
    outputs = predict(model, data.inputs, rows, schedule.batch_size).astype(np.float32)
    losses = keras.ops.convert_to_numpy(schedule.loss(data.targets[rows].astype(np.float32), outputs))
    return float(losses @ data.sample_weight[rows])
