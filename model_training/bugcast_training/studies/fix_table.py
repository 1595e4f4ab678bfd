"""Make a table of BugHunter's kind from a repository: each method that a fix changed, just before and just after."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bugcast.history.commits import line_keys
from bugcast.history.fix_features import is_production
from bugcast.history.timeline import Timeline
from bugcast.history.versions import Version
from bugcast.java.method_metrics import MethodMetrics
from bugcast.java.outline import Outline
from bugcast.model.graph import Graph
from bugcast.project.parsing import Parser, outlines
from bugcast.support.cache import Cache
from bugcast.support.workers import Workers
from bugcast_training.corpus import PinnedRepository
from bugcast_training.replay import open_replay

HEADER = ("Hash", "LongName", "Time", *MethodMetrics._fields, "Number of Bugs")

_MOST_FILES_OF_A_FIX = 10
_FILES_AT_ONCE = 1000


class MethodState(NamedTuple):
    """A state is one row of the table: a method just before a fix, when it is faulty, or just after it."""

    commit: str
    name: str
    fix_time: int
    metrics: MethodMetrics
    is_faulty: bool

    def cells(self) -> tuple[object, ...]:
        """List the values in the order of `HEADER`."""
        bug_count = 1 if self.is_faulty else 0
        return self.commit, self.name, self.fix_time, *self.metrics, bug_count


class _FixedFile(NamedTuple):
    before: Version
    after: Version


class _ParsedMethod(NamedTuple):
    metrics: MethodMetrics
    code: list[int]  # This has a key for each line of code, so spacing and comments make no difference.


def fix_table(repository: PinnedRepository, fix_finder: Graph, workers: Workers) -> list[MethodState]:
    states: list[MethodState] = []
    with open_replay(repository, fix_finder, workers) as replay:
        fixed_files = list(_fixed_files(replay.whole_timeline()))
        for start in range(0, len(fixed_files), _FILES_AT_ONCE):
            batch = fixed_files[start : start + _FILES_AT_ONCE]
            blobs = [version.edit.blob for file in batch for version in (file.before, file.after)]
            methods_by_blob = _parse_methods(repository, blobs, replay.cache, workers)
            for file in batch:
                states += _states_of_changed_methods(file, methods_by_blob)
    return _subtract_filter(states)


def _fixed_files(timeline: Timeline) -> Iterator[_FixedFile]:
    """Yield each edit that a small fix made to the code of an existing production file."""
    commit_table = timeline.commit_table
    is_small_fix = commit_table.is_likely_fix & (commit_table.files <= _MOST_FILES_OF_A_FIX)
    fix_commits = set(commit_table.names[is_small_fix[commit_table.change]].tolist())
    for version in timeline.history.versions:
        is_by_fix = version.commit.name in fix_commits and len(version.commit.parents) == 1
        edit = version.edit
        if is_by_fix and version.base and edit.new_path and edit.hunks and is_production(edit):
            yield _FixedFile(before=version.base, after=version)


def _parse_methods(
    repository: PinnedRepository, blobs: list[bytes], cache: Cache, workers: Workers
) -> dict[bytes, dict[str, _ParsedMethod]]:
    """Return each blob's methods by name. A blob that is generated, or that cannot be parsed, is left out."""
    texts = repository.git.blobs(blobs)

    def read(wanted: Iterable[bytes]) -> dict[bytes, bytes]:
        return {blob: texts[blob] for blob in wanted}

    wait_for_outlines = Parser(outlines(False), repository.settings.encoding, cache, workers).start(texts, read)
    return {
        blob: _methods_by_name(outline, texts[blob])
        for blob, outline in wait_for_outlines().items()
        if isinstance(outline, Outline) and not outline.header.is_generated
    }


def _methods_by_name(outline: Outline, text: bytes) -> dict[str, _ParsedMethod]:
    keys = line_keys(text)
    methods = {}
    for method in outline.methods:
        code = [key for key in keys[method.start_line - 1 : method.end_line] if key]
        methods[method.name] = _ParsedMethod(method.metrics, code)
    return methods


def _states_of_changed_methods(
    file: _FixedFile, methods_by_blob: dict[bytes, dict[str, _ParsedMethod]]
) -> Iterator[MethodState]:
    fix = file.after.commit
    methods_before = methods_by_blob.get(file.before.edit.blob, {})
    methods_after = methods_by_blob.get(file.after.edit.blob, {})
    # A method is named by the file's first path, so that it keeps one name through package moves.
    assert file.after.origin
    first_path = file.after.origin.edit.new_path.decode(errors="replace")
    dotted_folder = first_path.rpartition("/")[0].replace("/", ".")
    for name, before in methods_before.items():
        after = methods_after.get(name)
        if after and after.code != before.code:
            long_name = f"{dotted_folder}.{name}".lstrip(".")
            yield MethodState(fix.parents[0].decode(), long_name, fix.time, before.metrics, is_faulty=True)
            yield MethodState(fix.name.decode(), long_name, fix.time, after.metrics, is_faulty=False)


def _subtract_filter(states: list[MethodState]) -> list[MethodState]:
    """Apply BugHunter's Subtract filter: states of one method with equal metrics and opposite labels cancel in pairs.

    The earliest states are the ones that cancel.
    """
    totals = Counter((state.name, state.metrics, state.is_faulty) for state in states)
    seen: Counter[tuple[str, MethodMetrics, bool]] = Counter()
    kept = []
    for state in states:
        own_kind = (state.name, state.metrics, state.is_faulty)
        opposite_kind = (state.name, state.metrics, not state.is_faulty)
        seen[own_kind] += 1
        if seen[own_kind] > totals[opposite_kind]:
            kept.append(state)
    return kept
