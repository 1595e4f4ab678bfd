"""The model file: a zip of ONNX graphs and a JSON manifest."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from bugcast.errors import InputError
from bugcast.history import fix_features
from bugcast.model.graph import Graph
from bugcast.model.manifest import FIX, FORMAT, MANIFEST, RISK, RISK_WITHOUT_HISTORY, Manifest
from bugcast.scoring import feature_names
from bugcast.settings import Settings

SHIPPED = Path(__file__).with_name("default.bugcast")
MAX_MODEL_BYTES = 128 * 1024 * 1024

# For each graph: what it must give, and the version and names of the features that it may ask for.
_EXPECTED = {
    RISK: ("log_relative_rate", feature_names.VERSION, feature_names.ALL),
    RISK_WITHOUT_HISTORY: ("log_relative_rate", feature_names.VERSION, feature_names.WITHOUT_HISTORY),
    FIX: ("log_odds", fix_features.VERSION, fix_features.SHAPE),
}


class _Format(msgspec.Struct):
    format: int


@dataclass(frozen=True)
class Model:
    path: Path
    manifest: Manifest
    graphs: dict[str, Graph]

    @property
    def needs_tokens(self) -> bool:
        return any(self.graphs[name].info.max_tokens for name in (RISK, RISK_WITHOUT_HISTORY))


def load_model(path: Path = SHIPPED) -> Model:
    label = f"model {path}"
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_MODEL_BYTES:
                raise InputError(f"{label} unpacks to more than {MAX_MODEL_BYTES >> 20} MiB")
            text = _read(archive, MANIFEST)
            if (version := msgspec.json.decode(text, type=_Format).format) > FORMAT:
                raise InputError(
                    f"{label} has format {version}, and this bugcast reads up to {FORMAT}: upgrade bugcast"
                )
            manifest = msgspec.json.decode(text, type=Manifest)
            graphs = {name: Graph(manifest.graphs[name], _read(archive, f"{name}.onnx"), label) for name in _EXPECTED}
    except OSError as error:
        raise InputError(f"{label}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, msgspec.DecodeError) as error:
        raise InputError(f"{label} is damaged or is not a bugcast model: {error}") from None
    for name, graph in graphs.items():
        output, version, known = _EXPECTED[name]
        if (graph.info.output, graph.info.feature_version) != (output, version) or set(graph.info.features) - set(
            known
        ):
            raise InputError(f"{label} asks for features that this bugcast does not have: upgrade bugcast")
        if path != SHIPPED:
            from bugcast.model.safety import danger  # protobuf is slow to import

            if problem := danger(graph.data):
                raise InputError(f"{label} is refused: its graph `{name}` {problem}")
    return Model(path, manifest, graphs)


def model_of(root: Path, settings: Settings) -> Model:
    return load_model(root / settings.model if settings.model else SHIPPED)


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    entry = archive.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(f"{name} is not stored or deflated")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)  # bounded, whatever the stream holds
