import json
import zipfile

import onnx
import pytest

from bugcast.model.file import SHIPPED, load_model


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
    assert len(repositories) >= 12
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
