"""Turn fitted models into ONNX graphs, and graphs into one model file."""

import os
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, compose, helper, numpy_helper

from bugcast.model import feature_names
from bugcast.model.file import load_model
from bugcast.model.graph import Graph
from bugcast.model.manifest import MANIFEST, GraphInfo, Manifest
from bugcast.support.arrays import Floats

PARITY_TOLERANCE = 1e-4

_OPSET_VERSIONS = {"": 17, "ai.onnx.ml": 1}
_IR_VERSION = 8  # This is old enough for every onnxruntime that bugcast accepts.


class GraphBuilder:
    """The builder makes a graph that gives one number for each row.

    The graph's inputs are `features` [rows, columns] and, if a node reads it, `tokens` [rows, length]. Values are
    passed around by name: each method that adds one returns its name.
    """

    def __init__(self, column_count: int) -> None:
        self.column_count = column_count
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def constant(self, values: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(values, name))
        return name

    def apply(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def include(self, other: Graph) -> str:
        """Copy in another graph that has the same inputs. A prefix keeps its names apart from those already here."""
        prefix = f"{len(self._nodes)}_"
        graph = compose.add_prefix_graph(onnx.load_from_string(other.data).graph, prefix, rename_inputs=False)
        shared_inputs = {prefix + name: name for name in ("features", "tokens")}
        for node in graph.node:
            node.input[:] = [shared_inputs.get(name, name) for name in node.input]
        self._nodes += graph.node
        self._constants += graph.initializer
        return str(graph.output[0].name)

    def finish(self, result: str) -> bytes:
        """Return the bytes of the ONNX model whose output is the value named `result`."""
        inputs = [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["rows", self.column_count])]
        if any("tokens" in node.input for node in self._nodes):
            inputs.append(helper.make_tensor_value_info("tokens", TensorProto.INT32, ["rows", "length"]))
        output = helper.make_tensor_value_info(result, TensorProto.FLOAT, ["rows", 1])
        graph = helper.make_graph(self._nodes, "bugcast", inputs, [output], self._constants)
        opsets = [helper.make_opsetid(domain, version) for domain, version in _OPSET_VERSIONS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="bugcast")
        onnx.checker.check_model(model)
        return bytes(model.SerializeToString())


def risk_graph_info(features: Sequence[str]) -> GraphInfo:
    """Describe a graph that gives the log of a method's relative rate of fixes from these features."""
    return GraphInfo("method", "log_relative_rate", list(features), feature_names.VERSION)


def graph_sum(base: Graph, addition: Graph) -> Graph:
    """Make one graph that adds the outputs of two with the same features. It takes on the base's description."""
    builder = GraphBuilder(len(base.info.features))
    total = builder.apply("Add", builder.include(base), builder.include(addition))
    return Graph(base.info, builder.finish(total))


def check_parity(exported: Floats, fitted: NDArray[Any]) -> float:
    """Return the largest difference between a graph's outputs and its fitted model's. A large one is our bug."""
    difference = float(np.abs(exported - fitted).max())
    if np.isnan(difference) or difference > PARITY_TOLERANCE:
        raise AssertionError(f"the exported graph differs from the fitted model by {difference}")
    return difference


def write_model(path: Path, manifest: Manifest, graphs: Mapping[str, Graph]) -> None:
    """Write a model file. Whatever happens, `path` holds either the old file or a whole new one that loads."""
    members = {MANIFEST: msgspec.json.format(msgspec.json.encode(manifest), indent=1)}
    for name, graph in graphs.items():
        members[f"{name}.onnx"] = graph.data
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        _write_zip(draft, members)
        load_model(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _write_zip(path: Path, members: Mapping[str, bytes]) -> None:
    with path.open("wb") as file:
        with zipfile.ZipFile(file, "w") as archive:
            for name, data in members.items():
                # A bare `ZipInfo` has no date, so the same model always gives the same bytes.
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=9)
        file.flush()
        os.fsync(file.fileno())
