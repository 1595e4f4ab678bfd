"""Loading a model file: a zip of ONNX graphs and a JSON manifest."""

import os
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from bugcast.history import change_features, fix_features
from bugcast.model import feature_names
from bugcast.model.graph import Graph
from bugcast.model.manifest import CHANGE, FIX, FORMAT, MANIFEST, RISK, RISK_WITHOUT_HISTORY, Levels, Manifest
from bugcast.support.errors import BugcastError

SHIPPED = Path(__file__).with_name("default.bugcast")
NAMED = {"cnn-mlp": SHIPPED.with_name("cnn-mlp.bugcast")}
MAX_MODEL_BYTES = 128 * 1024 * 1024

# These are what zipfile and msgspec raise for a file that is not what it should be.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, msgspec.DecodeError)


class _Contract(NamedTuple):
    """What a graph must give, and the features that it may ask for."""

    output: str
    feature_version: int
    features: Sequence[str]


_CONTRACTS = {
    RISK: _Contract("log_relative_rate", feature_names.VERSION, feature_names.ALL),
    RISK_WITHOUT_HISTORY: _Contract("log_relative_rate", feature_names.VERSION, feature_names.WITHOUT_HISTORY),
    FIX: _Contract("log_odds", fix_features.VERSION, fix_features.SHAPE),
    CHANGE: _Contract("log_odds", change_features.VERSION, change_features.NAMES),
}


class _AnyManifest(msgspec.Struct):
    """The one field that the manifest of every format has."""

    format: int


@dataclass(frozen=True)
class Model:
    path: Path
    manifest: Manifest
    graphs: dict[str, Graph]

    @property
    def levels(self) -> Levels:
        return self.manifest.levels

    @property
    def digest(self) -> bytes:
        """It differs between two models if their scores with history could."""
        return self.graphs[RISK].digest + repr(self.levels).encode()

    def risk_graph(self, with_history: bool) -> Graph:
        return self.graphs[RISK if with_history else RISK_WITHOUT_HISTORY]

    def change_graph(self) -> Graph:
        """A model file that has none of its own borrows the shipped one."""
        return self.graphs.get(CHANGE) or load_model().graphs[CHANGE]


def find_model(name: str | os.PathLike[str] | None, folder: Path = Path()) -> Model:
    """Load the file of this name in the folder, or else the shipped model of this name. No name gives the default."""
    if not name:
        return load_model()
    path = folder / name
    is_file = os.path.isfile(path)  # noqa: PTH113 - unlike `Path.is_file`, it raises for no name at all
    return load_model(path if is_file else NAMED.get(str(name), path))


def load_model(path: Path = SHIPPED) -> Model:
    is_shipped = path in (SHIPPED, *NAMED.values())
    try:
        manifest, contents = _unpack(path)
    except OSError as error:
        raise BugcastError(f"model {path}: {error.strerror or error}") from None
    except _DAMAGE as error:
        raise BugcastError(f"model {path} is damaged or is not a bugcast model: {error}") from None
    graphs = {}
    for name, data in contents.items():
        graphs[name] = Graph(manifest.graphs[name], data, users_file="" if is_shipped else str(path))
        _check_contract(path, graphs[name], _CONTRACTS[name])
        if not is_shipped:
            from bugcast.model.safety import danger  # It needs protobuf, which is slow to import.

            if problem := danger(data):
                raise BugcastError(f"model {path} is refused: its graph `{name}` {problem}")
    return Model(path, manifest, graphs)


def _unpack(path: Path) -> tuple[Manifest, dict[str, bytes]]:
    """Return the manifest, and the content of each graph."""
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_MODEL_BYTES:
            raise BugcastError(f"model {path} unpacks to more than {MAX_MODEL_BYTES >> 20} MiB")
        text = _read(archive, MANIFEST)
        version = msgspec.json.decode(text, type=_AnyManifest).format
        if version > FORMAT:
            raise BugcastError(
                f"model {path} has format {version}, and this bugcast reads up to {FORMAT}: upgrade bugcast"
            )
        manifest = msgspec.json.decode(text, type=Manifest)
        if missing := _CONTRACTS.keys() - manifest.graphs.keys() - {CHANGE}:
            raise ValueError(f"its manifest lacks the graph `{min(missing)}`")
        return manifest, {name: _read(archive, f"{name}.onnx") for name in _CONTRACTS if name in manifest.graphs}


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    entry = archive.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(f"{name} is not stored or deflated")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)  # This bounds the read, whatever the stream holds.


def _check_contract(path: Path, graph: Graph, contract: _Contract) -> None:
    info = graph.info
    has_our_features = info.feature_version == contract.feature_version and set(info.features) <= set(contract.features)
    if info.output != contract.output or not has_our_features:
        raise BugcastError(f"model {path} asks for features that this bugcast does not have: upgrade bugcast")
