"""Training the fix finder on lists of real bug fixes, and scoring it on projects that it has not seen."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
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
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast.support.text import read_text
from bugcast.support.workers import Workers
from bugcast_training.corpus import Project
from bugcast_training.export import GraphBuilder, check_parity
from bugcast_training.tree_export import add_trees

_TREES = {"objective": "binary", "num_leaves": 8, "learning_rate": 0.04, "min_data_in_leaf": 40, "verbose": -1}
_TREES |= {"feature_fraction": 0.6, "seed": 0, "deterministic": True, "force_row_wise": True}
_KEYWORDS = re.compile(r"\b(?:fix(?:e[sd]|ing)?|bugs?|defects?|npe|crash(?:es)?|leaks?|regression)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Labelled:
    """A project's commits that touch Java, from the first listed fix to the last, less merges."""

    name: str
    commits: list[Commit]
    is_fix: NDArray[np.bool_]
    covered: NDArray[np.bool_]  # in a year that the list covers, rather than one with a few stragglers


def labelled(project: Project, lists: Path, workers: Workers) -> Labelled:
    path = lists / project.fix_list
    listed = {(row.get("commit_id") or "").encode() for row in csv.DictReader(io.StringIO(read_text(path)))}
    with Cache(project.repository.cache_folder) as cache:
        everything = Log(project.repository, cache, workers).commits(project.repository.ancestry(project.commit))
    commits = [commit for commit in everything if commit.edits and len(commit.parents) < 2]
    if not (times := [commit.time for commit in commits if commit.name in listed]):
        raise BugcastError(f"{path}: no value in the column `commit_id` is a commit of {project.name}")
    first, last = min(times), max(times)
    commits = [commit for commit in commits if first <= commit.time <= last]
    is_fix = np.array([commit.name in listed for commit in commits])
    years = np.array([datetime.fromtimestamp(commit.time, UTC).year for commit in commits])
    # A list ends when its issues were collected; the fixes of those issues trickle in for a year or two more.
    last_year = max(year for year in set(years) if is_fix[years == year].mean() >= is_fix.mean() / 2)
    return Labelled(project.name, commits, is_fix, years <= last_year)


def fit_fix_finder(projects: Sequence[Labelled]) -> Graph:
    """A logistic model of the words, corrected by small trees on the diff's shape."""
    # The list can only hold commits that cite an issue. Learning from the rest would teach that keys make fixes.
    examples = [
        (number, commit, is_fix)
        for number, project in enumerate(projects)
        for commit, is_fix, covered in zip(project.commits, project.is_fix, project.covered, strict=True)
        if covered and could_be_fix(commit) and REFERENCE.search(commit.message)
    ]
    group, commits, labels = (np.array(column) for column in zip(*examples, strict=True))
    texts = [words(commit.message) for commit in commits]
    shapes = np.array([shape(commit.message, commit.edits) for commit in commits], np.float32)
    uses = Counter(word for text in texts for word in text)
    spread = Counter(
        word for word, _ in {(word, number) for text, number in zip(texts, group, strict=True) for word in text}
    )
    vocabulary = sorted(word for word, count in uses.items() if count >= 4 and spread[word] >= 2)
    bag = CountVectorizer(analyzer=list, vocabulary=vocabulary).transform(texts).astype(float)
    linear = LogisticRegression(C=0.1, max_iter=1000)
    unseen = cross_val_predict(linear, bag, labels, groups=group, cv=LeaveOneGroupOut(), method="decision_function")
    linear.fit(bag, labels)
    trees = lightgbm.train(_TREES, lightgbm.Dataset(shapes, labels, init_score=unseen), 200)
    by_shape = np.asarray(trees.predict(shapes, raw_score=True))

    builder = GraphBuilder(shapes.shape[1])
    weights = builder.constant(np.concatenate([[0, 0], linear.coef_[0]]).astype(np.float32))
    by_words = builder.apply("ReduceSum", builder.apply("Gather", weights, "tokens"), builder.constant(np.array([1])))
    by_words = builder.apply("Add", by_words, builder.constant(linear.intercept_.astype(np.float32)))
    data = builder.finish(builder.apply("Add", by_words, add_trees(builder, trees)))
    odds = np.array(list(map(with_habits, (commit.message for commit in commits), unseen + by_shape)))
    threshold = max(
        np.arange(-2, 2, 0.1).round(1),
        key=lambda cut: fmean(f1_score(labels[group == each], odds[group == each] >= cut) for each in set(group)),
    )
    features = list(fix_features.SHAPE)
    graph = Graph(
        GraphInfo("commit", "log_odds", features, fix_features.VERSION, vocabulary, 128, float(threshold)), data
    )
    check_parity(graph.run(shapes, graph.encode(Words.of(texts))), linear.decision_function(bag) + by_shape)
    return graph


def left_out_scores(projects: Sequence[Labelled]) -> dict[str, dict[str, Any]]:
    """Each project is scored by a finder, threshold included, that was fitted on the others."""
    scores = {}
    for project in projects:
        graph = fit_fix_finder([other for other in projects if other is not project])
        odds = LearnedFixes(graph).log_odds(project.commits)
        found, covered, truth = odds >= graph.info.threshold, project.covered, project.is_fix[project.covered]
        messages = [commit.message for commit, keep in zip(project.commits, covered, strict=True) if keep]
        precision, recall, f1, _ = precision_recall_fscore_support(truth, found[covered], average="binary")
        figures = {
            "f1": f1,
            "precision": precision,
            "recall": recall,
            "auc": roc_auc_score(truth, odds[covered]),
            "f1_with_stragglers": f1_score(project.is_fix, found),
            "f1_keywords": f1_score(truth, [bool(_KEYWORDS.search(text.partition("\n")[0])) for text in messages]),
            "f1_cites_issue": f1_score(truth, [bool(REFERENCE.search(text)) for text in messages]),
            "f1_all_fixes": f1_score(truth, np.ones_like(truth)),
        }
        scores[project.name] = {"commits": len(truth), **{name: round(float(x), 3) for name, x in figures.items()}}
    return scores
