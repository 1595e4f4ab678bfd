"""Which tests to run for a change. This needs no coverage, and no build."""

import os
from collections.abc import Sequence

from bugcast.java.header import Header
from bugcast.java.outline import Outline
from bugcast.project.change import Change
from bugcast.project.scope import Scope
from bugcast.project.snapshot import Snapshot
from bugcast.project.texts import ChangedTexts
from bugcast.results.items import Band
from bugcast.results.review import ChangedFile, SuggestedTest, SuggestedTests
from bugcast.review.edited_classes import edited_classes
from bugcast.review.relevance import NO_PAST_CHANGES, PastChanges, Relevance
from bugcast.review.run_commands import Build
from bugcast.review.suite import Suite, is_test_code
from bugcast.scoring.rows import JavaFile

MOST_TESTS = 5  # So many are suggested, beside as many of those that the change edits itself.

_DELETED = Outline([], loc=0, lines=0, error_line=0, header=Header(), imports=0, called_names=[], type_names=[])


def suggest_tests(
    base: Snapshot, change: Change, scope: Scope, files: Sequence[JavaFile], reviewed: Sequence[ChangedFile]
) -> SuggestedTests | None:
    """Return None if the change touches no production code."""
    classes = edited_classes(change, _production_outlines(base, change, scope, files), base.committed)
    if not classes:
        return None
    texts = ChangedTexts(base.committed, change)
    suite = Suite(change.blobs_after(base.committed.blobs), texts.contents, base.cache, base.workers)
    timeline = None if base.no_history else base.timeline
    past = PastChanges(timeline.tree, timeline.commit_table.age) if timeline else NO_PAST_CHANGES
    build = Build(base.committed)
    relevance = Relevance(suite, classes, past, build.modules)
    edited_tests = {path for path, index in change.edit_indexes.items() if _changes_a_test(change, index)}

    tests = []
    to_run = {}
    for test_index, runnable_index in choose_tests(suite, relevance, edited_tests).items():
        path = suite.paths[test_index]
        reasons = ["edited in this change"] if path in edited_tests else []
        run_as = suite.heads[runnable_index].full_name
        reasons += relevance.reasons(test_index)
        tests.append(SuggestedTest(suite.heads[test_index].full_name, path, reasons, run_as))
        to_run[suite.paths[runnable_index]] = suite.shortest_name(runnable_index)
    high = [
        method.name
        for file in reviewed
        for method in file.methods
        if method.band == Band.HIGH and method.verdict != "unchanged"
    ]
    return SuggestedTests(tests, build.command(to_run), high_without_test=[] if edited_tests else high)


def choose_tests(suite: Suite, relevance: Relevance, edited_tests: set[str]) -> dict[int, int]:
    """Map the index of each chosen test, best first, to that of the concrete class by which it is run."""
    edited = [suite.indexes[path] for path in sorted(edited_tests) if path in suite.indexes]
    edited.sort(key=lambda index: -relevance.scores[index])
    others = [index for index in relevance.linked_tests() if suite.paths[index] not in edited_tests]
    return _first_runnable(suite, relevance, edited) | _first_runnable(suite, relevance, others)


def _first_runnable(suite: Suite, relevance: Relevance, test_indexes: list[int]) -> dict[int, int]:
    chosen: dict[int, int] = {}
    for index in test_indexes:
        if len(chosen) == MOST_TESTS:
            break
        if forms := suite.runnable_forms(index):
            chosen[index] = max(forms, key=lambda form: relevance.scores[form])
    return chosen


def _production_outlines(base: Snapshot, change: Change, scope: Scope, files: Sequence[JavaFile]) -> dict[int, Outline]:
    """Return the new outline of each edit to ranked code, by edit index. The settings may have tests ranked too."""
    edited = [file for file in files if file.path in change.edit_indexes and not is_test_code(file.path)]
    outlines = {change.edit_indexes[file.path]: file.outline for file in edited}
    for index, (edit, path) in enumerate(zip(change.edits, change.old_paths, strict=True)):
        is_deleted = not edit.new_path and change.is_own(edit)
        if is_deleted and scope.holds(path) and not base.selection.seems_left_out(path):
            outlines[index] = _DELETED
    return outlines


def _changes_a_test(change: Change, edit_index: int) -> bool:
    """A new comment or layout does not count, and neither does what a merge brings in."""
    edit = change.edits[edit_index]
    return edit.hunks > 0 and change.is_own(edit) and is_test_code(os.fsdecode(edit.new_path))
