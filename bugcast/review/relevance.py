"""How much each test class matters to a change, judged by names, references and past changes together."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from bugcast.history.versions import Tree
from bugcast.java.mentions import words_in
from bugcast.project.modules import Modules
from bugcast.review.edited_classes import EditedClass
from bugcast.review.suite import Mentions, Suite, class_name
from bugcast.support.arrays import Floats
from bugcast.support.text import count

T = TypeVar("T")

# `benchmarks/suggested_tests.py --fit` gives these, from projects that are not in the check set.
WEIGHTS = {
    "named after the class": 1.1,
    "words of the class's name": 1.2,
    "mentions the class": 1.5,
    "mentions a changed method": 0.6,
    "mentions the changed lines' names": 2.8,
    "same package": 1.0,
    "same module": 0.7,
    "changed together": 2.2,
    "long unchanged": -0.3,
}

# A test is suggested only if one of these signals is above its limit here.
_LINKS = {
    "named after the class": 0.0,
    "mentions the class": 0.0,
    "mentions the changed lines' names": 0.5,
    "changed together": 0.0,
}
_MOST_NAMES_TOLD = 2
_NAME_OF_A_TEST = "{0}Test {0}Tests Test{0} {0}IT {0}TestCase {0}UnitTest {0}IntegrationTest Abstract{0}Test"
_FADING = 0.9  # Each earlier commit to a class counts this much of the one after it.
_DAYS_IF_UNKNOWN = 3000.0


class PastChanges(NamedTuple):
    tree: Tree  # Each file's version knows its latest commits.
    age: Floats  # Each commit was made this many days before the base of the change.

    def commits_to(self, path: str) -> tuple[int, ...]:
        version = self.tree.get(os.fsencode(path))
        return version.recent if version else ()


NO_PAST_CHANGES = PastChanges({}, np.zeros(0))


def usual_test_names(name: str) -> list[str]:
    return [pattern.format(name) for pattern in _NAME_OF_A_TEST.split()]


class Relevance:
    """`signals` has, under each name in `WEIGHTS`, one value for each test of the suite."""

    def __init__(self, suite: Suite, classes: list[EditedClass], past: PastChanges, modules: Modules) -> None:
        self._suite = suite
        self._classes = classes
        self._past = past
        self._commits = [past.commits_to(path) for path in suite.paths]
        test_names = self._weights(lambda edited: usual_test_names(class_name(edited.path)))
        packages = self._weights(lambda edited: [edited.package])
        folders = self._weights(lambda edited: [modules.of(edited.path).folder])
        days = [past.age[commits[0]] if commits else _DAYS_IF_UNKNOWN for commits in self._commits]
        self.signals: dict[str, Floats] = {
            "named after the class": np.array([test_names.get(head.name, 0.0) for head in suite.heads]),
            "words of the class's name": self._likeness(suite.title_words, lambda edited: words_in(_name_of(edited))),
            "mentions the class": _scaled(suite.names.overlap(self._weights(lambda edited: [_name_of(edited)]))),
            "mentions a changed method": _scaled(suite.names.overlap(self._weights(lambda edited: edited.methods))),
            "mentions the changed lines' names": self._likeness(suite.names, lambda edited: edited.names),
            "same package": np.array([packages.get(head.package, 0.0) for head in suite.heads]),
            "same module": suite.within(folders),
            "changed together": np.sqrt(_scaled(self._shared_commits())),
            "long unchanged": np.log1p(np.maximum(days, 0)),
        }
        self.scores: Floats = np.array(list(WEIGHTS.values())) @ np.array([self.signals[name] for name in WEIGHTS])

    def linked_tests(self) -> list[int]:
        """Return the index of each test that has a link to the change, the likeliest to matter first."""
        is_linked = np.any([self.signals[name] > limit for name, limit in _LINKS.items()], axis=0)
        order = np.argsort(-self.scores, kind="stable")
        return list(order[is_linked[order]].tolist())

    def reasons(self, test_index: int) -> list[str]:
        """Give the facts that tie a test to the change."""
        reasons = (
            self._reason_of_name(test_index),
            self._reason_of_mentions(test_index),
            self._reason_of_past(test_index),
        )
        return [reason for reason in reasons if reason]

    def _reason_of_name(self, test_index: int) -> str | None:
        for edited in self._classes:
            if self._suite.heads[test_index].name in usual_test_names(class_name(edited.path)):
                return f"named after {class_name(edited.path)}"
        return None

    def _reason_of_mentions(self, test_index: int) -> str | None:
        """Name a changed class and its method. Failing that, name the longest names from the changed lines."""
        for edited in self._classes:
            mentioned = self._suite.names.among(test_index, [_name_of(edited), *sorted(edited.methods)])
            if _name_of(edited) in mentioned:
                return _mentions(mentioned)
        names = sorted(self._weights(lambda edited: edited.names), key=lambda name: (-len(name), name))
        mentioned = self._suite.names.among(test_index, names)
        return _mentions(mentioned) if mentioned else None

    def _reason_of_past(self, test_index: int) -> str | None:
        own_commits = set(self._commits[test_index])
        shared = {edited.path: own_commits.intersection(self._past.commits_to(edited.path)) for edited in self._classes}
        path = max(shared, key=lambda path: len(shared[path]))
        return f"changed with {class_name(path)} in {count(len(shared[path]), 'commit')}" if shared[path] else None

    def _weights(self, keys_of: Callable[[EditedClass], Iterable[T]]) -> dict[T, float]:
        """Give each key the weight of the most changed class that has it."""
        weights: dict[T, float] = {}
        for edited in self._classes:
            for key in keys_of(edited):
                weights[key] = max(edited.weight, weights.get(key, 0.0))
        return weights

    def _likeness(self, mentions: Mentions, names_of: Callable[[EditedClass], Iterable[bytes]]) -> Floats:
        """A long test mentions many names by chance, so each of its names counts less."""
        return _scaled(mentions.overlap(self._weights(names_of)) / np.sqrt(mentions.sizes + 1))

    def _shared_commits(self) -> Floats:
        """Share each past commit to an edited class among the tests that it changed too."""
        worth: dict[int, float] = defaultdict(float)
        for edited in self._classes:
            for place, commit in enumerate(self._past.commits_to(edited.path)):
                worth[commit] += edited.weight * _FADING**place
        wanted = set(worth)
        tests_of_commit = defaultdict(list)
        for test_index, commits in enumerate(self._commits):
            for commit in wanted.intersection(commits):
                tests_of_commit[commit].append(test_index)
        shares = np.zeros(len(self._commits))
        for commit, tests in tests_of_commit.items():
            shares[tests] += worth[commit] / len(tests)
        return shares


def _name_of(edited: EditedClass) -> bytes:
    return os.fsencode(class_name(edited.path))


def _mentions(names: list[bytes]) -> str:
    return "mentions " + " and ".join(name.decode(errors="replace") for name in names[:_MOST_NAMES_TOLD])


def _scaled(values: Floats) -> Floats:
    """Make the largest value 1, so that a signal means the same in a small and in a large repository."""
    largest = values.max(initial=0.0)
    return values / largest if largest else values
