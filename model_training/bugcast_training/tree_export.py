"""Turn LightGBM's trees into a node of an ONNX graph."""

from collections.abc import Iterator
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

# With these, LightGBM fits the same trees on every run, and prints nothing.
REPEATABLE_SETTINGS = {"seed": 0, "deterministic": True, "force_col_wise": True, "verbose": -1}

_MOST_PARITY_ROWS = 20_000


def export_trees(info: GraphInfo, booster: lightgbm.Booster, inputs: NDArray[np.float32]) -> Graph:
    """Make a graph of the trees alone, and check on a sample of `inputs` that it gives what they give."""
    builder = GraphBuilder(len(info.features))
    graph = Graph(info, builder.finish(add_trees(builder, booster)))
    step = len(inputs) // _MOST_PARITY_ROWS + 1
    sample = inputs[::step]
    check_parity(graph.run(sample), np.asarray(booster.predict(sample, raw_score=True)))
    return graph


def add_trees(builder: GraphBuilder, booster: lightgbm.Booster) -> str:
    """Add a node that gives the sum of the trees, before any link function, and return the name of its output."""
    input_types = [("features", FloatTensorType([None, builder.column_count]))]
    converted = convert_lightgbm(_as_plain_regression(booster), initial_types=input_types)
    (ensemble,) = (node for node in converted.graph.node if node.op_type == "TreeEnsembleRegressor")
    attributes = {attribute.name: helper.get_attribute_value(attribute) for attribute in ensemble.attribute}
    del attributes["nodes_hitrates"]
    attributes["nodes_values"] = _rounded_down(attributes["nodes_values"], booster)
    return builder.apply("TreeEnsembleRegressor", "features", domain="ai.onnx.ml", **attributes)


def _as_plain_regression(booster: lightgbm.Booster) -> lightgbm.Booster:
    """Copy the trees under another objective, since the converter would otherwise append the link function."""
    lines = []
    for line in booster.model_to_string().split("\n"):
        if line.startswith("objective="):
            lines.append("objective=regression")
        elif line.startswith("[objective:"):
            lines.append("[objective: regression]")
        else:
            lines.append(line)
    return lightgbm.Booster(model_str="\n".join(lines))


def _rounded_down(converted_thresholds: list[float], booster: lightgbm.Booster) -> list[float]:
    """Lower each threshold that the converter rounded up.

    LightGBM splits at doubles and ONNX at floats. Rounding up would send a value to the wrong side.
    """
    rounded_up = set()
    for tree in booster.dump_model()["tree_info"]:
        for exact in _thresholds(tree):
            rounded = float(np.float32(exact))
            if rounded > exact:
                rounded_up.add(rounded)
    return [_float_below(threshold) if threshold in rounded_up else threshold for threshold in converted_thresholds]


def _float_below(value: float) -> float:
    return float(np.nextafter(np.float32(value), np.float32(-np.inf)))


def _thresholds(tree: dict[str, Any]) -> Iterator[float]:
    pending = [tree["tree_structure"]]
    while pending:
        node = pending.pop()
        if "threshold" in node:
            yield node["threshold"]
            pending += [node["left_child"], node["right_child"]]
