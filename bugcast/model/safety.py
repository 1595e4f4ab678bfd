"""Refusing a graph that could read files or loop. The `onnx` package is too heavy for the default install."""

from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

OPERATORS = frozenset(
    name.encode()
    for name in (
        *("Add", "Sub", "Mul", "Div", "Log", "Relu", "Sigmoid", "Tanh", "ReduceSum", "ReduceMax"),
        *("Gather", "Concat", "Flatten", "Transpose", "MatMul", "Conv", "TreeEnsembleRegressor"),
    )
)

# Field numbers from onnx.proto.
_MODEL_GRAPH, _MODEL_TRAINING, _MODEL_FUNCTIONS = 7, 20, 25
_GRAPH_NODE, _GRAPH_INITIALIZER, _GRAPH_SPARSE_INITIALIZER = 1, 5, 15
_NODE_OPERATOR, _NODE_ATTRIBUTE = 4, 5
_ATTRIBUTE_TENSORS_AND_GRAPHS = (5, 6, 10, 11, 22, 23)
_TENSOR_EXTERNAL_DATA = 13


def danger(graph_file: bytes) -> str | None:
    """What is wrong with the graph, if anything."""
    try:
        graphs = _fields(graph_file, _MODEL_GRAPH)
        nodes = [node for graph in graphs for node in _fields(graph, _GRAPH_NODE)]
        tensors = [tensor for graph in graphs for tensor in _fields(graph, _GRAPH_INITIALIZER)]
        if unknown := {name for node in nodes for name in _fields(node, _NODE_OPERATOR)} - OPERATORS:
            return f"uses the operator {min(unknown).decode(errors='replace')[:40]}, which bugcast does not allow"
        if any(_fields(tensor, _TENSOR_EXTERNAL_DATA) for tensor in tensors):
            return "refers to data in another file"
        attributes = [attribute for node in nodes for attribute in _fields(node, _NODE_ATTRIBUTE)]
        if (
            _fields(graph_file, _MODEL_TRAINING, _MODEL_FUNCTIONS)
            or any(_fields(graph, _GRAPH_SPARSE_INITIALIZER) for graph in graphs)
            or any(_fields(attribute, *_ATTRIBUTE_TENSORS_AND_GRAPHS) for attribute in attributes)
        ):
            return "holds nested graphs or tensors, which bugcast does not allow"
    except (DecodeError, TypeError, AttributeError):
        return "is not ONNX"
    return None if graphs else "is not ONNX"


def _fields(data: bytes, *numbers: int) -> list[Any]:
    message = Empty.FromString(data)
    fields: Any = UnknownFieldSet(message)
    return [field.data for field in fields if field.field_number in numbers]
