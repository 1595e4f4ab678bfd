"""See code as the editor and the hook do: just after a real change was written, and before it was committed."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bugcast.history.commit_table import DAY, CommitTable
from bugcast.history.marks import UNCOMMITTED, as_below, mark_of
from bugcast.history.past import Past
from bugcast.history.timeline import Timeline
from bugcast.history.versions import Version
from bugcast.project.change import Change
from bugcast.project.parsing import Parser, outlines
from bugcast.project.snapshot import Snapshot
from bugcast.project.sources import Sources
from bugcast.project.texts import ChangedTexts
from bugcast.scoring.features import Measurements
from bugcast.scoring.rows import JavaFile
from bugcast.support.workers import Workers
from bugcast_training.labels import HORIZON, EditedCode, EditLabels, FixTracer

_MOST_FILES = 30  # A commit of more files costs much to parse, and is seldom written by hand.
_LONGEST_AFTER_A_DATE = 180 * DAY  # A commit is compared with the repository as it was on the date before it.


class SampledCommit(NamedTuple):
    commit_index: int
    parent_index: int
    versions: list[Version]  # These are the ranked files whose code it changed.


class PastChange(NamedTuple):
    """The files of one commit are measured with all that was known before it, and labelled with what came after."""

    measured: Measurements
    labels: EditLabels


def sample_commits(
    timeline: Timeline, cutoffs: Sequence[bytes], most: int, is_ranked: Callable[[bytes], bool]
) -> dict[bytes, list[SampledCommit]]:
    """Draw for each cutoff up to `most` of the mainline commits that followed it. Each has a whole year after it."""
    table = timeline.commit_table
    index_of = {commit.name: commit_index for commit_index, commit in enumerate(timeline.history.commits)}
    candidates = _mainline_commits(timeline, index_of, is_ranked)
    samples = {}
    for cutoff in cutoffs:
        cutoff_index = index_of[cutoff]
        latest_time = min(table.time[cutoff_index] + _LONGEST_AFTER_A_DATE, table.time[-1] - HORIZON)
        following = [
            commit
            for commit in candidates
            if commit.commit_index > cutoff_index and table.time[commit.commit_index] <= latest_time
        ]
        # A commit's number is part of its hash, so this order is random, and the same on every run.
        following.sort(key=lambda commit: int(table.numbers[commit.commit_index]))
        samples[cutoff] = following[:most]
    return samples


def past_changes(
    date: Snapshot, commits: Sequence[SampledCommit], whole_table: CommitTable, tracer: FixTracer
) -> list[PastChange]:
    """Measure and label the commits that were drawn for a date."""
    contents = dict(date.committed.contents({version.edit.blob for commit in commits for version in commit.versions}))
    all_measured, all_code = [], []
    for commit in commits:
        commit_number = int(whole_table.numbers[commit.commit_index])
        version_of = {os.fsdecode(version.edit.new_path): version for version in commit.versions}
        change = Change("", None, None, [version.edit for version in commit.versions], [], contents)
        parser = Parser(outlines(), date.settings.encoding, None, Workers(processes=1))
        sources = Sources(ChangedTexts(date.committed, change), version_of, date.selection, parser)
        sources.wait()
        files = [
            JavaFile(path, outline, _as_uncommitted(Past.of(tracer.lines_of(version_of[path])), commit_number))
            for path, outline in sources.parsed.items()
        ]
        if files:
            measured = Measurements.of(files, _known_at(whole_table, commit.parent_index))
            all_measured.append(measured)
            all_code.append(EditedCode(commit.commit_index, [version_of[file.path] for file in files], measured.rows))
    return list(map(PastChange, all_measured, tracer.edit_labels(all_code)))


def _mainline_commits(
    timeline: Timeline, index_of: Mapping[bytes, int], is_ranked: Callable[[bytes], bool]
) -> list[SampledCommit]:
    """List the mainline's commits that are no merges, and that changed the code of a few ranked files."""
    history = timeline.history
    versions_of: dict[bytes, list[Version]] = defaultdict(list)
    for version in history.versions:
        edit = version.edit
        if edit.hunks and edit.new_path and is_ranked(edit.new_path):
            versions_of[version.commit.name].append(version)
    mainline = []
    commit = history.commits[-1]
    while commit.parents:
        parent_index = index_of[commit.parents[0]]
        versions = versions_of[commit.name]
        if not commit.is_merge and 0 < len(versions) <= _MOST_FILES:
            mainline.append(SampledCommit(index_of[commit.name], parent_index, versions))
        commit = history.commits[parent_index]
    return mainline


def _as_uncommitted(past: Past, commit_number: int) -> Past:
    """Take the commit's name off its marks, so that no feature can see its message, its author or its date."""
    marks = past.marks.copy()
    marks[marks == mark_of(commit_number)] = mark_of(UNCOMMITTED)
    marks[marks == as_below(mark_of(commit_number))] = as_below(mark_of(UNCOMMITTED))
    return replace(past, marks=marks)


def _known_at(table: CommitTable, last_index: int) -> CommitTable:
    """Cut the table off after a mainline commit. This is far cheaper than making it from that commit's ancestors."""
    known = slice(last_index + 1)
    own_index = np.arange(last_index + 1)
    # A later commit may stand for an earlier one, or have shown it to be a fix. Neither was known yet.
    change = np.where(table.change[known] > last_index, own_index, table.change[known])
    stands_for_itself = table.changes_code[known] & (change == own_index)
    return CommitTable(
        names=table.names[known],
        numbers=table.numbers[known],
        time=table.time[known],
        change=change,
        weight=table.weight[known],
        files=table.files[known],
        changes_code=table.changes_code[known],
        own_chance=table.own_chance[known],
        fix_chance=np.where(stands_for_itself, table.own_chance[known], table.fix_chance[known]),
        author=table.author[known],
        threshold=table.threshold,
        titles={},
    )
