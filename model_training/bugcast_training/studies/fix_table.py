"""A table of BugHunter's kind from a repository: each method that a fix changed, just before it and just after."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bugcast.history.commits import Commit, line_keys
from bugcast.history.fix_features import is_production
from bugcast.history.versions import Version
from bugcast.java.method_metrics import MethodMetrics
from bugcast.java.outline import Outline
from bugcast.model.graph import Graph
from bugcast.project.parsing import outlines, start_parsing
from bugcast.support.cache import Cache
from bugcast.support.workers import Workers
from bugcast_training.corpus import Project
from bugcast_training.replay import latest, whole_timeline

HEADER = ("Hash", "LongName", "Time", *MethodMetrics._fields, "Number of Bugs")

_MOST_FILES = 10
_VERSIONS_AT_ONCE = 1000


class Row(NamedTuple):
    commit: str
    name: str
    time: int  # of the fix, for both of its rows
    metrics: MethodMetrics
    bugs: int


def fix_table(project: Project, finder: Graph, workers: Workers) -> list[Row]:
    with Cache(project.repository.cache_folder) as cache:
        timeline = whole_timeline(project, latest(project, finder, cache, workers))
        changes = timeline.changes
        is_small_fix = (changes.is_likely_fix & (changes.files <= _MOST_FILES))[changes.change]
        fixes = set(changes.names[is_small_fix].tolist())
        pairs = [
            (version.base, version)
            for version in timeline.history.versions
            if version.commit.name in fixes and len(version.commit.parents) == 1 and version.base
            if version.edit.new_path and version.edit.hunks and is_production(version.edit)
        ]
        rows: list[Row] = []
        for start in range(0, len(pairs), _VERSIONS_AT_ONCE):
            rows += _rows(project, pairs[start : start + _VERSIONS_AT_ONCE], cache, workers)
    return subtract(rows)


def _rows(project: Project, pairs: list[tuple[Version, Version]], cache: Cache, workers: Workers) -> Iterator[Row]:
    texts = project.repository.blobs(version.edit.blob for pair in pairs for version in pair)

    def read(blobs: Iterable[bytes]) -> dict[bytes, bytes]:
        return {blob: texts[blob] for blob in blobs}

    parsed = start_parsing(outlines(False), project.settings.encoding, texts, read, cache, workers)()
    for old, new in pairs:
        before, after = (
            _methods(found, texts[blob])
            if isinstance(found := parsed.get(blob), Outline) and not found.header.is_generated
            else {}
            for blob in (old.edit.blob, new.edit.blob)
        )
        fix: Commit = new.commit
        # The file's first path, so that a method keeps one name through package moves.
        assert new.origin
        folder = new.origin.edit.new_path.decode(errors="replace").rpartition("/")[0].replace("/", ".")
        for name, (metrics, code) in before.items():
            if name in after and after[name][1] != code:
                long_name = f"{folder}.{name}".lstrip(".")
                yield Row(fix.parents[0].decode(), long_name, fix.time, metrics, 1)
                yield Row(fix.name.decode(), long_name, fix.time, after[name][0], 0)


def _methods(outline: Outline, text: bytes) -> dict[str, tuple[MethodMetrics, list[int]]]:
    keys = line_keys(text)
    return {
        method.name: (method.metrics, list(filter(None, keys[method.start_line - 1 : method.end_line])))
        for method in outline.methods
    }


def subtract(rows: list[Row]) -> list[Row]:
    """BugHunter's Subtract filter: rows of one method with equal metrics and opposite labels cancel in pairs."""
    counts = Counter((row.name, row.metrics, row.bugs) for row in rows)
    to_drop = {(name, metrics, bugs): counts[name, metrics, 1 - bugs] for name, metrics, bugs in counts}
    kept = []
    for row in rows:
        to_drop[row.name, row.metrics, row.bugs] -= 1
        if to_drop[row.name, row.metrics, row.bugs] < 0:
            kept.append(row)
    return kept
