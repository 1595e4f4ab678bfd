"""The coverage of all the ranked files. It is cached, as a lead asks many questions of one large report."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from bugcast.project.coverage import CoverageReports, report_files
from bugcast.project.modules import Modules
from bugcast.project.snapshot import Snapshot
from bugcast.project.texts import Texts
from bugcast.results.coverage import Coverage
from bugcast.scoring.rows import JavaFile
from bugcast.support.packing import pack, unpack

_ANSWERS_KEPT = 4


class MeasuredFiles(Struct, frozen=True):
    of_files: list[Coverage] | None  # There is one for each file. It is None if no report could be read.
    notes: list[str]


def measure_files(
    snapshot: Snapshot,
    files: Sequence[JavaFile],
    texts: Texts,
    blobs: Mapping[str, bytes],
    given_reports: Sequence[Path],
    java_paths: Collection[str],
) -> MeasuredFiles:
    """Hold the given reports, or else those of the settings, against the files. `blobs` names their content."""
    root = snapshot.root.path
    modules = Modules.on_disk(root)
    all_that_decides = (
        snapshot.commit,
        snapshot.settings,
        bool(given_reports),
        [(str(path), _stamp(path)) for path in report_files(snapshot.root, snapshot.settings, given_reports)],
        [(file.path, blobs[file.path], _stamp(root / file.path), modules.of(file.path).folder) for file in files],
        sorted(java_paths),
    )
    key = hashlib.sha256(repr(all_that_decides).encode()).digest()
    if stored := snapshot.cache.get("coverage", [key]).get(key):
        return unpack(stored, MeasuredFiles)

    reports = CoverageReports.load(snapshot.root, snapshot.settings, given_reports, java_paths, snapshot.commit)
    if not reports or not reports.files:
        return MeasuredFiles(None, reports.notes if reports else [])
    contents = texts.contents([blobs[file.path] for file in files])
    of_files = [reports.of_file(file.path, file.outline, contents.get(blobs[file.path], b"")) for file in files]
    measured = MeasuredFiles(of_files, reports.notes)
    with suppress(UnicodeEncodeError):  # A note may name a path that is not UTF-8, which cannot be stored.
        snapshot.cache.put("coverage", {key: pack(measured)})
    snapshot.cache.keep_newest("coverage", _ANSWERS_KEPT)
    return measured


def _stamp(path: Path) -> tuple[int, ...]:
    """Return figures that differ once a file has been written to. A file that is not there has none."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
