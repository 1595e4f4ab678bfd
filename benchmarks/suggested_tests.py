"""Replay real commits that changed production code and an existing test, and see whether `check` suggests that test.

Every edit to test code is taken out of the change, and only what was committed before it is used.
"""

import argparse
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from bugcast.git.repository import Repository
from bugcast.history.commit_table import DAY
from bugcast.history.commits import Commit
from bugcast.history.fix_features import is_production
from bugcast.history.log import Log
from bugcast.history.versions import file_versions
from bugcast.java.outline import Outline, outline
from bugcast.project.change import Change, committed_change
from bugcast.project.modules import Modules
from bugcast.project.texts import CommittedTexts
from bugcast.review.edited_classes import edited_classes
from bugcast.review.relevance import WEIGHTS, PastChanges, Relevance, usual_test_names
from bugcast.review.suggestions import choose_tests
from bugcast.review.suite import Suite, class_name, is_test_code
from bugcast.support.arrays import Flags, Floats
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Workers


@dataclass(frozen=True)
class Case:
    """One commit. Each array has an entry for each test class that existed before it."""

    signals: Floats
    is_edited: Flags
    is_suggested: Flags
    is_named_after: Flags  # This is the rule "Foo has FooTest", for every changed class and with no limit.


def cases_of(repository: Repository, workers: Workers, wanted: int) -> Iterator[Case]:
    """Go back from the newest commit. Twice as many as are wanted are tried, as some changed only helpers."""
    head = repository.commit()
    assert head
    with Cache(repository.cache_folder) as cache:
        commits = Log(repository, cache, workers).commits(repository.ancestry(head))
        times = np.array([commit.time for commit in commits])
        time_of = {commit.name: commit.time for commit in commits}
        candidates = sorted(filter(changes_code_and_test, commits), key=lambda commit: -commit.time)[: 2 * wanted]
        _, trees = file_versions(commits, [commit.parents[0] for commit in candidates])
        for commit in candidates:
            parent = commit.parents[0]
            base = CommittedTexts(repository, parent)
            suite = Suite(base.blobs, base.contents, cache, workers)
            edited_paths = {os.fsdecode(edit.old_path) for edit in commit.edits if edit.hunks and edit.new_path}
            is_edited = np.array([path in edited_paths for path in suite.paths], np.bool_)
            if not is_edited.any():
                continue  # It changed only helpers of tests.
            change = committed_change(repository, parent.decode(), commit.name.decode())
            classes = edited_classes(change, production_outlines(change), base)
            past = PastChanges(trees[parent], (time_of[parent] - times) / DAY)
            relevance = Relevance(suite, classes, past, Modules.among(base.tree))
            changed_names = [class_name(os.fsdecode(edit.old_path)) for edit in commit.edits if is_production(edit)]
            usual_names = {name for changed in changed_names for name in usual_test_names(changed)}
            yield Case(
                signals=np.array([relevance.signals[name] for name in WEIGHTS]).T,
                is_edited=is_edited,
                is_suggested=np.isin(np.arange(len(suite.paths)), list(choose_tests(suite, relevance, set()))),
                is_named_after=np.array([head.name in usual_names for head in suite.heads]),
            )


def changes_code_and_test(commit: Commit) -> bool:
    edits = [edit for edit in commit.edits if edit.hunks]
    has_test = any(edit.new_path and is_test_code(os.fsdecode(edit.old_path)) for edit in edits)
    return len(commit.parents) == 1 and has_test and any(map(is_production, edits))


def production_outlines(change: Change) -> dict[int, Outline]:
    outlines = {}
    for index, edit in enumerate(change.edits):
        if is_production(edit):
            with suppress(BugcastError):
                outlines[index] = outline(change.contents.get(edit.blob, b""), "utf-8-sig")
    return outlines


def fit(cases: list[Case]) -> dict[str, float]:
    """Choose the weights under which the edited tests are likeliest, with a slight pull towards zero."""

    def loss(weights: Floats) -> float:
        total = float(weights @ weights) / 2
        for case in cases:
            scores = case.signals @ weights
            total += logsumexp(scores) - logsumexp(scores[case.is_edited])
        return total

    weights = minimize(loss, np.array(list(WEIGHTS.values())), method="L-BFGS-B", tol=1e-5).x
    return {name: round(float(weight), 1) for name, weight in zip(WEIGHTS, weights, strict=True)}


def print_result(label: str, cases: list[Case]) -> None:
    suggested = np.mean([(case.is_edited & case.is_suggested).any() for case in cases])
    by_name = np.mean([(case.is_edited & case.is_named_after).any() for case in cases])
    print(f"| {label} | {len(cases)} | {suggested:.1%} | {by_name:.1%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=100, help="how many to take from each repository")
    parser.add_argument("--fit", action="store_true", help="also print the weights that suit these repositories best")
    arguments = parser.parse_args()
    print("| repository | commits | among the five suggested | Foo has FooTest |")
    all_cases = []
    for folder in arguments.repositories:
        with Workers(processes=1) as workers:
            cases = list(islice(cases_of(Repository.find(folder), workers, arguments.commits), arguments.commits))
        print_result(folder.name, cases)
        all_cases += cases
    print_result("all", all_cases)
    print_result("those that edited just one test", [case for case in all_cases if case.is_edited.sum() == 1])
    if arguments.fit:
        print(fit(all_cases))


if __name__ == "__main__":
    main()
