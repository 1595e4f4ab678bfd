"""Turning fitted models into ONNX graphs, and graphs into one model file."""

import os
import zipfile
from collections.abc import Mapping, Sequence
from functools import partial, reduce
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, compose, helper, numpy_helper

from bugcast.model.file import load_model
from bugcast.model.graph import Graph
from bugcast.model.manifest import MANIFEST, Manifest
from bugcast.support.arrays import Floats

TOLERANCE = 1e-4

_OPSETS = (("", 17), ("ai.onnx.ml", 1))
_IR_VERSION = 8  # old enough for every onnxruntime that bugcast accepts


class GraphBuilder:
    """A graph from `features` [rows, columns] and perhaps `tokens` [rows, length] to one number for each row."""

    def __init__(self, columns: int) -> None:
        self.columns = columns
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant_{len(self._constants)}"))
        return self._constants[-1].name

    def apply(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(helper.make_node(operator, inputs, [f"value_{len(self._nodes)}"], **attributes))
        return str(self._nodes[-1].output[0])

    def include(self, data: bytes) -> str:
        """The result of another graph with the same inputs."""
        graph = compose.add_prefix_graph(onnx.load_from_string(data).graph, f"{len(self._nodes)}_", rename_inputs=False)
        inputs = {f"{len(self._nodes)}_{name}": name for name in ("features", "tokens")}
        for node in graph.node:
            node.input[:] = [inputs.get(name, name) for name in node.input]
        self._nodes += graph.node
        self._constants += graph.initializer
        return str(graph.output[0].name)

    def finish(self, result: str) -> bytes:
        inputs = [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["rows", self.columns])]
        if any("tokens" in node.input for node in self._nodes):
            inputs.append(helper.make_tensor_value_info("tokens", TensorProto.INT32, ["rows", "length"]))
        output = helper.make_tensor_value_info(result, TensorProto.FLOAT, ["rows", 1])
        graph = helper.make_graph(self._nodes, "bugcast", inputs, [output], self._constants)
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="bugcast")
        onnx.checker.check_model(model)
        return bytes(model.SerializeToString())


def weighted_sum(parts: Sequence[tuple[float, Graph]]) -> Graph:
    """One graph for several with the same features. If one reads tokens, it comes first."""
    info = parts[0][1].info
    builder = GraphBuilder(len(info.features))
    terms = [
        builder.apply("Mul", builder.include(graph.data), builder.constant(np.array([weight], np.float32)))
        for weight, graph in parts
    ]
    return Graph(info, builder.finish(reduce(partial(builder.apply, "Add"), terms)))


def check_parity(exported: Floats, fitted: NDArray[Any]) -> float:
    difference = float(np.abs(exported - fitted).max())
    if not difference <= TOLERANCE:
        raise AssertionError(f"the exported graph differs from the fitted model by {difference}")
    return difference


def write_model(path: Path, manifest: Manifest, graphs: Mapping[str, Graph]) -> None:
    """The file at `path` is either the old one or the whole new one, which is known to load."""
    members = {MANIFEST: msgspec.json.format(msgspec.json.encode(manifest), indent=1)}
    members |= {f"{name}.onnx": graph.data for name, graph in graphs.items()}
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w") as archive:
                for name, data in members.items():
                    archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)  # undated, so repeatable
            file.flush()
            os.fsync(file.fileno())
        load_model(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
