"""Train the fix finder on lists of real bug fixes, and score it on repositories that it has not seen."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_fscore_support, roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from bugcast.history import fix_features
from bugcast.history.commits import Commit
from bugcast.history.fix_features import REFERENCE, shape, words
from bugcast.history.fixes import could_be_fix
from bugcast.history.log import Log
from bugcast.model.fix_finder import LearnedFixes, with_habits
from bugcast.model.graph import Graph
from bugcast.model.manifest import GraphInfo
from bugcast.model.words import Words
from bugcast.support.arrays import Flags, Floats, Ints
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast.support.text import read_text
from bugcast.support.workers import Workers
from bugcast_training.corpus import PinnedRepository
from bugcast_training.export import GraphBuilder, check_parity
from bugcast_training.tree_export import add_trees

_TREE_SETTINGS = {
    "objective": "binary",
    "num_leaves": 8,
    "learning_rate": 0.04,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.6,
    "seed": 0,
    "deterministic": True,
    "force_row_wise": True,
    "verbose": -1,
}
_TREE_ROUNDS = 200
_LEAST_USES_OF_A_WORD = 4
_LEAST_REPOSITORIES_OF_A_WORD = 2
_MOST_WORDS = 128
# The finder is compared with this rule, which is the usual one.
_KEYWORDS = re.compile(r"\b(?:fix(?:e[sd]|ing)?|bugs?|defects?|npe|crash(?:es)?|leaks?|regression)\b", re.IGNORECASE)


@dataclass(frozen=True)
class LabelledCommits:
    """These are a repository's commits that touch Java, from the first listed fix to the last, without merges."""

    repository: str
    commits: list[Commit]
    is_fix: Flags
    is_covered: Flags  # A covered commit is in a year that the list covers, and not one with a few stragglers.


class _TrainingSet(NamedTuple):
    commits: list[Commit]
    is_fix: Flags
    repository_index: Ints


def label_commits(repository: PinnedRepository, fix_lists: Path, workers: Workers) -> LabelledCommits:
    """Label a repository's commits by its list of real fixes, which is in the folder `fix_lists`."""
    path = fix_lists / repository.fix_list
    records = csv.DictReader(io.StringIO(read_text(path)))
    listed_fixes = {(record.get("commit_id") or "").encode() for record in records}
    with Cache(repository.git.cache_folder) as cache:
        all_commits = Log(repository.git, cache, workers).commits(repository.git.ancestry(repository.commit))
    java_commits = [commit for commit in all_commits if commit.edits and len(commit.parents) < 2]

    fix_times = [commit.time for commit in java_commits if commit.name in listed_fixes]
    if not fix_times:
        raise BugcastError(f"{path}: no value in the column `commit_id` is a commit of {repository.name}")
    first_time, last_time = min(fix_times), max(fix_times)
    commits = [commit for commit in java_commits if first_time <= commit.time <= last_time]
    is_fix = np.array([commit.name in listed_fixes for commit in commits])
    return LabelledCommits(repository.name, commits, is_fix, _in_covered_years(commits, is_fix))


def _in_covered_years(commits: list[Commit], is_fix: Flags) -> Flags:
    """Mark the commits up to the last year that has at least half the usual share of fixes.

    A list ends when its issues were collected, and the fixes of those issues trickle in for a year or two more.
    """
    years = np.array([datetime.fromtimestamp(commit.time, UTC).year for commit in commits])
    last_covered_year = max(year for year in set(years) if is_fix[years == year].mean() >= is_fix.mean() / 2)
    return np.asarray(years <= last_covered_year)


def fit_fix_finder(repositories: Sequence[LabelledCommits]) -> Graph:
    """Fit a logistic model of a message's words, and correct it with small trees on the shape of the diff."""
    training = _training_set(repositories)
    messages = [words(commit.message) for commit in training.commits]
    vocabulary = _vocabulary(messages, training.repository_index)
    word_counts = CountVectorizer(analyzer=list, vocabulary=vocabulary).transform(messages).astype(float)

    word_model = LogisticRegression(C=0.1, max_iter=1000)
    # The trees must correct the errors that the words make on a new repository, not on the ones they learned from.
    left_out_word_log_odds = cross_val_predict(
        word_model,
        word_counts,
        training.is_fix,
        groups=training.repository_index,
        cv=LeaveOneGroupOut(),
        method="decision_function",
    )
    word_model.fit(word_counts, training.is_fix)

    shapes = np.array([shape(commit.message, commit.edits) for commit in training.commits], np.float32)
    dataset = lightgbm.Dataset(shapes, training.is_fix, init_score=left_out_word_log_odds)
    trees = lightgbm.train(_TREE_SETTINGS, dataset, _TREE_ROUNDS)
    shape_log_odds = np.asarray(trees.predict(shapes, raw_score=True))

    info = GraphInfo(
        "commit",
        "log_odds",
        features=list(fix_features.SHAPE),
        feature_version=fix_features.VERSION,
        vocabulary=vocabulary,
        max_tokens=_MOST_WORDS,
        threshold=_best_threshold(training, left_out_word_log_odds + shape_log_odds),
    )
    graph = Graph(info, _to_onnx(word_model, trees))
    exported_log_odds = graph.run(shapes, graph.encode(Words.of(messages)))
    check_parity(exported_log_odds, word_model.decision_function(word_counts) + shape_log_odds)
    return graph


def _training_set(repositories: Sequence[LabelledCommits]) -> _TrainingSet:
    """Keep only the commits that cite an issue.

    A list can hold no others, so learning from the rest would teach that citing an issue makes a commit a fix.
    """
    commits, labels, repository_indexes = [], [], []
    for repository_index, labelled in enumerate(repositories):
        for commit, is_fix, is_covered in zip(labelled.commits, labelled.is_fix, labelled.is_covered, strict=True):
            if is_covered and could_be_fix(commit) and REFERENCE.search(commit.message):
                commits.append(commit)
                labels.append(is_fix)
                repository_indexes.append(repository_index)
    return _TrainingSet(commits, np.array(labels), np.array(repository_indexes))


def _vocabulary(messages: Sequence[Sequence[str]], repository_indexes: Ints) -> list[str]:
    """List the words that are used often enough, and in more than one repository."""
    uses: Counter[str] = Counter()
    repositories_of_word = defaultdict(set)
    for message, repository_index in zip(messages, repository_indexes, strict=True):
        for word in message:
            uses[word] += 1
            repositories_of_word[word].add(repository_index)
    return sorted(
        word
        for word in uses
        if uses[word] >= _LEAST_USES_OF_A_WORD and len(repositories_of_word[word]) >= _LEAST_REPOSITORIES_OF_A_WORD
    )


def _best_threshold(training: _TrainingSet, model_log_odds: Floats) -> float:
    """Choose the log-odds from which a commit counts as a fix, for the best mean F1 over the repositories."""
    pairs = zip(training.commits, model_log_odds, strict=True)
    log_odds = np.array([with_habits(commit.message, commit_log_odds) for commit, commit_log_odds in pairs])
    repositories = [training.repository_index == index for index in np.unique(training.repository_index)]

    def mean_f1(threshold: float) -> float:
        return fmean(f1_score(training.is_fix[is_own], log_odds[is_own] >= threshold) for is_own in repositories)

    candidates = np.arange(-2, 2, 0.1).round(1)
    return float(max(candidates, key=mean_f1))


def _to_onnx(word_model: LogisticRegression, trees: lightgbm.Booster) -> bytes:
    builder = GraphBuilder(len(fix_features.SHAPE))
    # The first two token ids are padding and an unknown word, which weigh nothing.
    weight_table = builder.constant(np.concatenate([[0, 0], word_model.coef_[0]]).astype(np.float32))
    word_weights = builder.apply("Gather", weight_table, "tokens")
    token_axis = builder.constant(np.array([1]))
    weight_sum = builder.apply("ReduceSum", word_weights, token_axis)
    intercept = builder.constant(word_model.intercept_.astype(np.float32))
    word_log_odds = builder.apply("Add", weight_sum, intercept)
    shape_log_odds = add_trees(builder, trees)
    return builder.finish(builder.apply("Add", word_log_odds, shape_log_odds))


def cross_validate_fix_finder(repositories: Sequence[LabelledCommits]) -> dict[str, dict[str, Any]]:
    """Score each repository with a finder, threshold included, that was fitted on the others."""
    scores = {}
    for left_out in repositories:
        graph = fit_fix_finder([other for other in repositories if other is not left_out])
        scores[left_out.repository] = _score(graph, left_out)
    return scores


def _score(graph: Graph, labelled: LabelledCommits) -> dict[str, Any]:
    """Score the finder on the years that the list covers, beside three rules that need no model."""
    covered = labelled.is_covered
    log_odds = LearnedFixes(graph).log_odds(labelled.commits)
    is_flagged = log_odds >= graph.info.threshold
    is_fix = labelled.is_fix[covered]
    precision, recall, f1, _ = precision_recall_fscore_support(is_fix, is_flagged[covered], average="binary")

    messages = [commit.message for commit, is_covered in zip(labelled.commits, covered, strict=True) if is_covered]
    has_keyword = [bool(_KEYWORDS.search(message.partition("\n")[0])) for message in messages]
    cites_issue = [bool(REFERENCE.search(message)) for message in messages]
    figures = {
        "f1": f1,
        "precision": precision,
        "recall": recall,
        "auc": roc_auc_score(is_fix, log_odds[covered]),
        "f1_with_stragglers": f1_score(labelled.is_fix, is_flagged),
        "f1_keywords": f1_score(is_fix, has_keyword),
        "f1_cites_issue": f1_score(is_fix, cites_issue),
        "f1_all_fixes": f1_score(is_fix, np.ones_like(is_fix)),
    }
    return {"commits": len(is_fix), **{name: round(float(value), 3) for name, value in figures.items()}}
