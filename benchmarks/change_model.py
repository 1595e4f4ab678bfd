"""Score the change model and our SZZ links against ApacheJIT, with each repository in turn left out of all training."""

from collections import defaultdict
from functools import partial

import numpy as np
from pinned import WITH_OUTSIDE_LABELS, PinnedCorpus, mine_changes, print_row, read_csv
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from bugcast.history.timeline import Timeline
from bugcast.model.graph import Graph
from bugcast.support.arrays import Floats
from bugcast.support.curves import effort_curve
from bugcast.support.workers import Workers
from bugcast_training.change_model import auc_within_size, fit_change_model, predict_chances
from bugcast_training.replay import open_replay
from bugcast_training.szz import change_table, szz_links

BUDGET = 0.2  # Recall is measured within this share of the changed lines.

# A column of the printed table has a heading and a figure. Two columns may have the same heading.
Column = tuple[str, float]


def model_scores(graph: Graph, timeline: Timeline, is_buggy_by_name: dict[bytes, bool]) -> list[Column]:
    """Score the model on every listed commit. One in which we see no change to code gets a chance of 0."""
    table = change_table(timeline)
    chance_by_name = dict(zip(table.names.tolist(), predict_chances(graph, table), strict=True))
    commits = [commit for commit in timeline.history.commits if commit.name in is_buggy_by_name]
    is_buggy = np.array([is_buggy_by_name[commit.name] for commit in commits])
    chances = np.array([chance_by_name.get(commit.name, 0) for commit in commits])
    lines_added = np.array([sum(edit.added for edit in commit.edits) for commit in commits])
    lines_removed = np.array([sum(edit.removed for edit in commit.edits) for commit in commits])
    lines_changed = np.maximum(lines_added + lines_removed, 1)

    def recall(priority: Floats) -> float:
        lines_read, bugs_met = effort_curve(priority, lines_changed, is_buggy)
        return float(np.interp(BUDGET, lines_read, bugs_met))

    return [
        ("AUC", float(roc_auc_score(is_buggy, chances))),
        ("of lines added", float(roc_auc_score(is_buggy, lines_added))),
        ("AUC within a size", auc_within_size(is_buggy, chances, lines_added)),
        ("of lines added", auc_within_size(is_buggy, lines_added, lines_added)),
        ("recall, by chance per line", recall(chances / lines_changed)),
        ("smallest first", recall(-lines_changed)),
        ("by chance", recall(chances)),
        ("correlation", float(spearmanr(chances, lines_added).statistic)),
    ]


def link_agreement(timeline: Timeline, listed_links: list[dict[str, str]]) -> list[Column]:
    """Compare our SZZ links with ApacheJIT's, for the same fixes."""
    commit_names = timeline.commit_table.names
    their_inducers = defaultdict(set)
    for link in listed_links:
        their_inducers[link["fix_hash"].encode()].add(link["bug_hash"].encode())
    our_links = szz_links(timeline, is_fix=np.isin(commit_names, list(their_inducers)))
    our_inducers = defaultdict(set)
    for fix_index, inducer_index in zip(our_links.fixes, our_links.inducers, strict=True):
        our_inducers[commit_names[fix_index]].add(commit_names[inducer_index])

    fixes = set(their_inducers).intersection(commit_names.tolist())
    common_counts = [len(our_inducers[fix] & their_inducers[fix]) for fix in fixes]
    our_total = sum(len(our_inducers[fix]) for fix in fixes)
    their_total = sum(len(their_inducers[fix]) for fix in fixes)
    return [
        ("ours in theirs", sum(common_counts) / our_total),
        ("theirs in ours", sum(common_counts) / their_total),
        ("fixes with a common link", int(np.count_nonzero(common_counts)) / len(fixes)),
    ]


def score_left_out(
    corpus: PinnedCorpus, name: str, is_buggy_by_name: dict[bytes, bool], workers: Workers
) -> list[Column]:
    """Fit a fix finder and a change model without one repository, and score them on it."""
    repository = corpus.repositories[name]
    fix_finder = corpus.fix_finder_without([name], workers)
    others = corpus.risk_repositories(left_out=[name])
    graph = fit_change_model(list(workers.each("", partial(mine_changes, fix_finder), others)))
    listed_links = read_csv(corpus.paths.data / f"apachejit/szz_links/commit_links_{repository.fix_list}")
    with open_replay(repository, fix_finder, workers) as replay:
        timeline = replay.whole_timeline()
        return model_scores(graph, timeline, is_buggy_by_name) + link_agreement(timeline, listed_links)


def main() -> None:
    corpus = PinnedCorpus(__doc__)
    labels = read_csv(corpus.paths.data / "apachejit/commit_labels.csv")
    is_buggy_by_name = {label["commit_id"].encode(): label["buggy"] == "True" for label in labels}
    table: list[list[float]] = []
    with Workers() as workers:
        for name in WITH_OUTSIDE_LABELS:
            columns = score_left_out(corpus, name, is_buggy_by_name, workers)
            if not table:
                print_row("", *(heading for heading, _ in columns))
            figures = [figure for _, figure in columns]
            print_row(name, *figures)
            table.append(figures)
    print_row("mean", *np.mean(table, axis=0).tolist())


if __name__ == "__main__":
    main()
