"""The model file: a zip of ONNX graphs and a JSON manifest."""

import os
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from bugcast.history import change_features, fix_features
from bugcast.model import feature_names
from bugcast.model.graph import Graph
from bugcast.model.manifest import CHANGE, FIX, FORMAT, MANIFEST, RISK, RISK_WITHOUT_HISTORY, Manifest
from bugcast.project.settings import Settings
from bugcast.support.errors import BugcastError

SHIPPED = Path(__file__).with_name("default.bugcast")
NAMED = {"cnn-mlp": SHIPPED.with_name("cnn-mlp.bugcast")}
MAX_MODEL_BYTES = 128 * 1024 * 1024

# For each graph: what it must give, and the version and names of the features that it may ask for.
_EXPECTED = {
    RISK: ("log_relative_rate", feature_names.VERSION, feature_names.ALL),
    RISK_WITHOUT_HISTORY: ("log_relative_rate", feature_names.VERSION, feature_names.WITHOUT_HISTORY),
    FIX: ("log_odds", fix_features.VERSION, fix_features.SHAPE),
    CHANGE: ("log_odds", change_features.VERSION, change_features.NAMES),
}


class _Format(msgspec.Struct):
    format: int


@dataclass(frozen=True)
class Model:
    path: Path
    manifest: Manifest
    graphs: dict[str, Graph]

    @property
    def digest(self) -> bytes:
        return self.graphs[RISK].digest + repr(self.manifest.levels).encode()


def change_graph(model: Model) -> Graph:
    """A model file need not have one of its own."""
    return model.graphs.get(CHANGE) or load_model().graphs[CHANGE]


def load_model(path: Path = SHIPPED) -> Model:
    label = f"model {path}"
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_MODEL_BYTES:
                raise BugcastError(f"{label} unpacks to more than {MAX_MODEL_BYTES >> 20} MiB")
            text = _read(archive, MANIFEST)
            if (version := msgspec.json.decode(text, type=_Format).format) > FORMAT:
                raise BugcastError(
                    f"{label} has format {version}, and this bugcast reads up to {FORMAT}: upgrade bugcast"
                )
            manifest = msgspec.json.decode(text, type=Manifest)
            names = [name for name in _EXPECTED if name != CHANGE or name in manifest.graphs]
            graphs = {name: Graph(manifest.graphs[name], _read(archive, f"{name}.onnx"), label) for name in names}
    except OSError as error:
        raise BugcastError(f"{label}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, msgspec.DecodeError) as error:
        raise BugcastError(f"{label} is damaged or is not a bugcast model: {error}") from None
    for name, graph in graphs.items():
        output, version, known = _EXPECTED[name]
        if (graph.info.output, graph.info.feature_version) != (output, version) or set(graph.info.features) - set(
            known
        ):
            raise BugcastError(f"{label} asks for features that this bugcast does not have: upgrade bugcast")
        if path not in (SHIPPED, *NAMED.values()):
            from bugcast.model.safety import danger  # protobuf is slow to import

            if problem := danger(graph.data):
                raise BugcastError(f"{label} is refused: its graph `{name}` {problem}")
    return Model(path, manifest, graphs)


def model_of(root: Path, settings: Settings, given: Path | None = None) -> Model:
    """A file comes before a shipped model of the same name."""
    path = given or (root / settings.model if settings.model else SHIPPED)
    return load_model(path if os.path.isfile(path) else NAMED.get(str(given or settings.model), path))  # noqa: PTH113


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    entry = archive.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(f"{name} is not stored or deflated")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)  # bounded, whatever the stream holds
