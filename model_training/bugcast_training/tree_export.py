"""LightGBM's trees as a node of an ONNX graph."""

from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from onnx import helper
from onnxmltools.convert import convert_lightgbm
from onnxmltools.convert.common.data_types import FloatTensorType

from bugcast.model.graph import Graph
from bugcast.model.manifest import GraphInfo
from bugcast_training.export import GraphBuilder, check_parity

REPEATABLE = {"seed": 0, "deterministic": True, "force_col_wise": True, "verbose": -1}


def trees_graph(info: GraphInfo, booster: lightgbm.Booster, inputs: NDArray[np.float32]) -> Graph:
    """Checked on a sample of the inputs."""
    builder, sample = GraphBuilder(len(info.features)), inputs[:: len(inputs) // 20_000 + 1]
    graph = Graph(info, builder.finish(add_trees(builder, booster)))
    check_parity(graph.run(sample), np.asarray(booster.predict(sample, raw_score=True)))
    return graph


def add_trees(builder: GraphBuilder, booster: lightgbm.Booster) -> str:
    """The sum of the trees, before any link function."""
    # Read as a plain regression, since the converter would otherwise append the link.
    lines = booster.model_to_string().split("\n")
    plain = {"objective=": "objective=regression", "[objective:": "[objective: regression]"}
    text = "\n".join(next((plain[key] for key in plain if line.startswith(key)), line) for line in lines)
    types = [("features", FloatTensorType([None, builder.columns]))]
    converted = convert_lightgbm(lightgbm.Booster(model_str=text), initial_types=types)
    (node,) = (node for node in converted.graph.node if node.op_type == "TreeEnsembleRegressor")
    attributes = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
    del attributes["nodes_hitrates"]
    # LightGBM splits at doubles and ONNX at floats. Rounding up would send a value to the wrong side.
    exact = [threshold for tree in booster.dump_model()["tree_info"] for threshold in _thresholds(tree)]
    lowered = {float(np.float32(value)) for value in exact if float(np.float32(value)) > value}
    attributes["nodes_values"] = [
        float(np.nextafter(np.float32(value), np.float32(-np.inf))) if value in lowered else value
        for value in attributes["nodes_values"]
    ]
    return builder.apply("TreeEnsembleRegressor", "features", domain="ai.onnx.ml", **attributes)


def _thresholds(tree: dict[str, Any]) -> list[float]:
    nodes = [tree["tree_structure"]]
    for node in nodes:
        nodes += [node[side] for side in ("left_child", "right_child") if side in node]
    return [node["threshold"] for node in nodes if "threshold" in node]
