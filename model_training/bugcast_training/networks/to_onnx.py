"""A fitted network as an ONNX graph.

Keras's own export needs TensorFlow or PyTorch's tracer, and emits whatever operators they like. This works under any
framework, and emits only operators that `bugcast.model.safety` allows.
"""

from typing import Any

import numpy as np

from bugcast_training.export import GraphBuilder

_ACTIVATIONS = {"relu": "Relu", "sigmoid": "Sigmoid", "tanh": "Tanh"}


def to_onnx(model: Any, columns: int) -> bytes:
    builder = GraphBuilder(columns)
    names = {id(tensor): tensor.name for tensor in model.inputs}
    for layer in model.layers:
        if id(layer.output) not in names:
            inputs = layer.input if isinstance(layer.input, list) else [layer.input]
            result = _layer(builder, layer, [names[id(tensor)] for tensor in inputs])
            activation = getattr(layer, "activation", None)
            if activation and activation.__name__ != "linear":
                result = builder.apply(_ACTIVATIONS[activation.__name__], result)
            names[id(layer.output)] = result
    return builder.finish(names[id(model.outputs[0])])


def _layer(builder: GraphBuilder, layer: Any, inputs: list[str]) -> str:
    apply, kind, first = builder.apply, type(layer).__name__, inputs[0]
    weights = [values.astype(np.float32) for values in layer.get_weights()]
    if kind in ("Conv1D", "Conv2D"):
        # Keras has the channels last, ONNX second.
        kernel, bias = weights
        space = list(range(1, kernel.ndim - 1))
        moved = apply("Transpose", first, perm=[0, kernel.ndim - 1, *space])
        filters = builder.constant(np.moveaxis(kernel, (-1, -2), (0, 1)))
        found = apply("Conv", moved, filters, builder.constant(bias), auto_pad="SAME_UPPER")
        return apply("Transpose", found, perm=[0, *(axis + 1 for axis in space), 1])
    constants = [builder.constant(values) for values in weights]
    match kind:
        case "Dropout" | "GaussianNoise":
            return first
        case "Dense":
            return apply("Add", apply("MatMul", first, constants[0]), constants[1])
        case "Embedding":
            return apply("Gather", constants[0], first)
        case "Orderings":
            return apply("Gather", first, builder.constant(layer.positions.astype(np.int64)), axis=1)
        case "LogScale":
            logs = apply("Log", apply("Add", apply("Relu", first), builder.constant(np.ones(1, np.float32))))
            return apply("Div", apply("Sub", logs, constants[0]), constants[1])
        case "GlobalMaxPooling1D":
            return apply("ReduceMax", first, axes=[1], keepdims=0)
        case "Multiply":
            return apply("Mul", *inputs)
        case "Concatenate":
            return apply("Concat", *inputs, axis=-1)
        case "Flatten":
            return apply("Flatten", first)
    raise NotImplementedError(f"no ONNX form for a {kind} layer")
