"""Fit the weights of a change's copies, for bugcast/findings/strength.py. Give it clones of training projects only.

It tells the other places that a fix edited alike from the copies that real commits left alone.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from findings_replay import copies_of, half_applied, mainline_changes, opened
from sklearn.linear_model import LogisticRegression

from bugcast.findings.missed import LEAST_SHARE_OF_METHOD, Missed
from bugcast.findings.strength import FOR_A_CHANGE, Signs, signs_of

_HALF_APPLIED_FIXES = 40
_REAL_COMMITS = 150
_MOST_WEIGHT_OF_A_CHANGE = 3  # The many copies that one change left alone must not outweigh all the others.
_SHARE_OF_COMMITS_TOLD = 0.03


class Example(NamedTuple):
    signs: Signs
    got_the_edit: bool
    weight: float


def examples_of(copies: list[Missed], got_the_edit: list[bool]) -> Iterator[Example]:
    """Weigh the copies of one change, so that those which got the edit count as one."""
    for missed, is_edited in zip(copies, got_the_edit, strict=True):
        weight = 1 / sum(got_the_edit) if is_edited else min(1, _MOST_WEIGHT_OF_A_CHANGE / len(copies))
        if missed.copy.share_of_method >= LEAST_SHARE_OF_METHOD:
            yield Example(signs_of(missed.copy, missed.circumstances), is_edited, weight)


def fitted(examples: list[Example]) -> Signs:
    """Fit a logistic regression on the signs that have a weight today."""
    names = [name for name, weight in FOR_A_CHANGE._asdict().items() if weight and name != "always"]
    table = np.array([[getattr(example.signs, name) for name in names] for example in examples], np.float64)
    got_the_edit = [example.got_the_edit for example in examples]
    sample_weight = [example.weight for example in examples]
    model = LogisticRegression(max_iter=500).fit(table, got_the_edit, sample_weight=sample_weight)
    weights = np.round([*model.intercept_, *model.coef_[0]], 2).tolist()
    return Signs(**dict(zip(["always", *names], weights, strict=True)))


def print_weights(of_fixes: list[list[Example]], of_commits: list[list[Example]]) -> None:
    weights = fitted([example for examples in (*of_fixes, *of_commits) for example in examples])
    for name, weight in weights._asdict().items():
        if weight:
            print(f"{name}={weight},")
    strongest = [max((np.dot(one.signs, weights) for one in examples), default=-np.inf) for examples in of_commits]
    least = sorted(strongest, reverse=True)[int(_SHARE_OF_COMMITS_TOLD * len(strongest))]
    print(f"LEAST_FOR_A_CHANGE = {least:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    of_fixes, of_commits = [], []
    for folder in parser.parse_args().clones:
        with opened(folder) as snapshot:
            for half in half_applied(snapshot, _HALF_APPLIED_FIXES):
                copies = copies_of(snapshot, half.change)
                of_fixes.append(list(examples_of(copies, list(map(half.is_other_place, copies)))))
            for _, change in mainline_changes(snapshot, _REAL_COMMITS):
                copies = copies_of(snapshot, change)
                of_commits.append(list(examples_of(copies, [False] * len(copies))))
    print_weights(of_fixes, of_commits)


if __name__ == "__main__":
    main()
