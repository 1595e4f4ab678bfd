"""Turn a fitted network into an ONNX graph.

Keras's own export needs TensorFlow or PyTorch's tracer, and emits whatever operators they like. This works under any
framework, and emits only operators that `bugcast.model.safety` allows.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast_training.export import GraphBuilder

_ACTIVATION_OPERATORS = {"relu": "Relu", "sigmoid": "Sigmoid", "tanh": "Tanh"}


def to_onnx(model: Any, column_count: int) -> bytes:
    builder = GraphBuilder(column_count)
    # This maps the `id` of each Keras tensor to the name of the same value in the graph.
    value_names = {id(tensor): tensor.name for tensor in model.inputs}
    for layer in model.layers:
        is_input_layer = id(layer.output) in value_names
        if is_input_layer:
            continue
        input_tensors = layer.input if isinstance(layer.input, list) else [layer.input]
        output = _add_layer(builder, layer, [value_names[id(tensor)] for tensor in input_tensors])
        activation = getattr(layer, "activation", None)
        if activation and activation.__name__ != "linear":
            output = builder.apply(_ACTIVATION_OPERATORS[activation.__name__], output)
        value_names[id(layer.output)] = output
    return builder.finish(value_names[id(model.outputs[0])])


def _add_layer(builder: GraphBuilder, layer: Any, inputs: list[str]) -> str:
    """Add the nodes of one layer, without its activation, and return the name of their output."""
    kind = type(layer).__name__
    weights = [values.astype(np.float32) for values in layer.get_weights()]
    match kind:
        case "Dropout" | "GaussianNoise":
            return inputs[0]  # These act only in training.
        case "Conv1D" | "Conv2D":
            kernel, bias = weights
            return _add_convolution(builder, inputs[0], kernel, bias)
        case "Dense":
            kernel, bias = weights
            product = builder.apply("MatMul", inputs[0], builder.constant(kernel))
            return builder.apply("Add", product, builder.constant(bias))
        case "Embedding":
            (table,) = weights
            return builder.apply("Gather", builder.constant(table), inputs[0])
        case "Orderings":
            return builder.apply("Gather", inputs[0], builder.constant(layer.positions.astype(np.int64)), axis=1)
        case "LogScale":
            mean, deviation = weights
            return _add_log_scale(builder, inputs[0], builder.constant(mean), builder.constant(deviation))
        case "GlobalMaxPooling1D":
            return builder.apply("ReduceMax", inputs[0], axes=[1], keepdims=0)
        case "Add":
            return builder.apply("Add", *inputs)
        case "Multiply":
            return builder.apply("Mul", *inputs)
        case "Concatenate":
            return builder.apply("Concat", *inputs, axis=-1)
        case "Flatten":
            return builder.apply("Flatten", inputs[0])
    raise NotImplementedError(f"no ONNX form for a {kind} layer")


def _add_convolution(builder: GraphBuilder, image: str, kernel: NDArray[np.float32], bias: NDArray[np.float32]) -> str:
    """Keras has the channels last and ONNX has them second, so move them there and back."""
    last_axis = kernel.ndim - 1
    channels_second = builder.apply("Transpose", image, perm=[0, last_axis, *range(1, last_axis)])
    filters = builder.constant(np.moveaxis(kernel, (-1, -2), (0, 1)))
    convolved = builder.apply("Conv", channels_second, filters, builder.constant(bias), auto_pad="SAME_UPPER")
    return builder.apply("Transpose", convolved, perm=[0, *range(2, last_axis + 1), 1])


def _add_log_scale(builder: GraphBuilder, features: str, mean: str, deviation: str) -> str:
    not_negative = builder.apply("Relu", features)
    plus_one = builder.apply("Add", not_negative, builder.constant(np.ones(1, np.float32)))
    logs = builder.apply("Log", plus_one)
    centred = builder.apply("Sub", logs, mean)
    return builder.apply("Div", centred, deviation)
