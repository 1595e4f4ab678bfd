import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import onnx
import pytest

from bugcast.model.file import NAMED, SHIPPED, load_model
from bugcast.scoring import prediction
from bugcast.scoring.features import matrix
from bugcast_training.export import GraphBuilder
from repos import CART, worse_cart


def altered(folder, member, change):
    path = folder / "altered.bugcast"
    with zipfile.ZipFile(SHIPPED) as shipped, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in shipped.namelist():
            copy.writestr(name, change(shipped.read(name)) if name == member else shipped.read(name))
    return path


def in_manifest(edit):
    def change(data):
        manifest = json.loads(data)
        edit(manifest)
        return json.dumps(manifest)

    return "manifest.json", change


def in_graph(edit):
    def change(data):
        model = onnx.load_from_string(data)
        edit(model.graph)
        return model.SerializeToString()

    return "fix.onnx", change


def test_the_shipped_model_is_small_and_from_pinned_repositories_outside_the_check_set():
    repositories = load_model().manifest.training["repositories"]
    assert SHIPPED.stat().st_size < 5_000_000
    assert len(repositories) >= 25
    assert all(len(each["commit"]) == 40 and each["dates"] for each in repositories)
    assert not {each["name"].split("/")[1] for each in repositories} & {
        "netty",
        "jackson-databind",
        "jsoup",
        "tomcat",
        "dubbo",
    }


def test_a_copy_of_the_shipped_model_passes_the_checks_and_scores_alike(shop, rank, tmp_path):
    assert rank(shop, "--model", altered(tmp_path, "", None)) == rank(shop)


@pytest.mark.parametrize(
    ("alteration", "cause"),
    [
        (in_manifest(lambda manifest: manifest.update(format=99)), "upgrade bugcast"),
        (in_manifest(lambda manifest: manifest["graphs"]["risk"]["features"].append("moon")), "upgrade bugcast"),
        (in_manifest(lambda manifest: manifest["graphs"]["risk"]["features"].pop()), "damaged"),
        (in_manifest(lambda manifest: manifest["graphs"]["risk"]["features"].clear()), "damaged"),
        (in_manifest(lambda manifest: manifest.pop("levels")), "damaged"),
        (("risk.onnx", lambda data: data[:1000]), "not ONNX"),
        (("risk.onnx", lambda _: bytes(200_000_000)), "unpacks to more"),
        (in_graph(lambda graph: setattr(graph.node[0], "op_type", "Loop")), "operator Loop"),
        (
            in_graph(lambda graph: graph.initializer[0].external_data.add(key="location", value="secret")),
            "another file",
        ),
    ],
)
def test_a_bad_model_is_refused(shop, bugcast, tmp_path, alteration, cause):
    assert cause in bugcast("rank", shop.path, "--model", altered(tmp_path, *alteration)).refusal


def test_a_model_of_the_first_release_still_ranks_checks_and_backtests(shop, rank, check, bugcast):
    released = Path(__file__).with_name("released") / "format-1.bugcast"
    first = rank(shop, "--model", released)["items"][0]
    assert (first["name"], first["risk"]) == ("Cart.total(int)", pytest.approx(0.53614312))  # as that release gave
    shop.write({CART: worse_cart()})
    assert check(shop, "--model", released)["change"] == check(shop)["change"]
    assert bugcast("backtest", shop.path, "--model", released).code == 0


def test_the_network_alone_ships_too(shop, rank):
    assert load_model(NAMED["cnn-mlp"]).manifest.training["learner"] == "cnn-mlp"
    alone = rank(shop, "--model", "cnn-mlp")
    assert alone["items"][0]["name"] == "Cart.total(int)"
    assert alone != rank(shop)
    shop.write({".bugcast.toml": 'model = "cnn-mlp"'})
    assert rank(shop) == alone


@pytest.mark.parametrize("is_constant", [True, False])
def test_a_small_graph_that_asks_for_all_the_memory_is_refused(shop, bugcast, tmp_path, is_constant):
    builder = GraphBuilder(len(load_model().graphs["fix"].info.features))
    seed = builder.constant(np.ones((1, 1), np.float32))
    if not is_constant:
        seed = builder.apply("ReduceMax", "features")
    column = builder.apply("Add", seed, builder.constant(np.ones((40_000, 1), np.float32)))
    total = builder.apply("ReduceMax", builder.apply("Add", column, builder.apply("Transpose", column)))
    words = builder.apply(
        "ReduceMax", builder.apply("Gather", builder.constant(np.ones(99_999, np.float32)), "tokens"), axes=[1]
    )
    data = builder.finish(builder.apply("Add", words, total))
    assert "memory" in bugcast("rank", shop.path, "--model", altered(tmp_path, "fix.onnx", lambda _: data)).refusal


@pytest.mark.parametrize("is_the_users_model", [False, True])
def test_a_wrong_call_of_the_model_is_our_bug_and_not_a_damaged_model(
    shop, bugcast, tmp_path, monkeypatch, is_the_users_model
):
    monkeypatch.setattr(prediction, "matrix", lambda columns, names: matrix(columns, names[1:]))
    options = ["--model", altered(tmp_path, "", None)] if is_the_users_model else []
    result = bugcast("rank", shop.path, *options)
    assert (result.code, "bug in bugcast" in result.err, "damaged" in result.err) == (3, True, False)


def test_a_runtime_that_does_not_load_is_named_with_the_remedy(shop, tmp_path):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed')")
    search_path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    command = [sys.executable, "-m", "bugcast", "rank", shop.path]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": search_path}, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert "onnxruntime, which runs the model, does not load (DLL load failed)" in line
    assert "pip install --force-reinstall onnxruntime" in line
