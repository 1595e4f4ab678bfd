"""The change model and our SZZ links against ApacheJIT, with each project in turn left out of all training."""

from collections import defaultdict
from functools import partial

import numpy as np
from pinned import WITH_OUTSIDE_LABELS, Pinned, print_row, records
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from bugcast.history.timeline import Timeline
from bugcast.model.graph import Graph
from bugcast.support.cache import Cache
from bugcast.support.curves import effort_curve
from bugcast.support.workers import Workers
from bugcast_training.change_model import auc_within_size, chances, fit_change_model
from bugcast_training.corpus import Project
from bugcast_training.replay import latest, whole_timeline
from bugcast_training.szz import ChangeTable, change_table, links


def table_of(finder: Graph, project: Project) -> ChangeTable:
    with Cache(project.repository.cache_folder) as cache, Workers() as workers:
        return change_table(whole_timeline(project, latest(project, finder, cache, workers)))


def scores(graph: Graph, timeline: Timeline, labels: dict[bytes, bool]) -> list[float]:
    """Every listed commit counts. One in which we see no change to code gets a chance of 0."""
    table = change_table(timeline)
    said = dict(zip(table.names.tolist(), chances(graph, table), strict=True))
    commits = [commit for commit in timeline.history.commits if commit.name in labels]
    truth, chance = np.array([labels[c.name] for c in commits]), np.array([said.get(c.name, 0) for c in commits])
    added = np.array([sum(edit.added for edit in commit.edits) for commit in commits])
    lines = np.maximum(added + [sum(edit.removed for edit in commit.edits) for commit in commits], 1)
    return [
        *(float(roc_auc_score(truth, each)) for each in (chance, added)),
        *(auc_within_size(truth, each, added) for each in (chance, added)),
        *(float(np.interp(0.2, *effort_curve(each, lines, truth))) for each in (chance / lines, -lines, chance)),
        float(spearmanr(chance, added).statistic),
    ]


def agreement(timeline: Timeline, listed: list[dict[str, str]]) -> list[float]:
    """For the same fixes, the shares of: our links that they have, theirs that we have, fixes with one in common."""
    names, theirs = timeline.commit_table.names, defaultdict(set)
    for record in listed:
        theirs[record["fix_hash"].encode()].add(record["bug_hash"].encode())
    ours = defaultdict(set)
    for fix, inducer in zip(*links(timeline, np.isin(names, list(theirs))), strict=True):
        ours[names[fix]].add(names[inducer])
    fixes = set(theirs).intersection(names.tolist())
    common = [len(ours[fix] & theirs[fix]) for fix in fixes]
    totals = (sum(len(found[fix]) for fix in fixes) for found in (ours, theirs))
    return [*(sum(common) / total for total in totals), float(np.mean(np.array(common) > 0))]


def main() -> None:
    pinned, rows = Pinned(__doc__), []
    folder = pinned.paths.data / "apachejit"
    labels = {row["commit_id"].encode(): row["buggy"] == "True" for row in records(folder / "commit_labels.csv")}
    print_row(
        *("", "AUC", "of lines added", "AUC within a size", "of lines added", "recall, by chance per line"),
        *("smallest first", "by chance", "correlation", "ours in theirs", "theirs in ours", "fixes with a common link"),
    )
    with Workers() as workers:
        for name in WITH_OUTSIDE_LABELS:
            project, finder = pinned.projects[name], pinned.finder_without([name], workers)
            graph = fit_change_model(list(workers.each("", partial(table_of, finder), pinned.without([name]))))
            with Cache(project.repository.cache_folder) as cache:
                timeline = whole_timeline(project, latest(project, finder, cache, workers))
                listed = records(folder / f"szz_links/commit_links_{project.fix_list}")
                rows.append(scores(graph, timeline, labels) + agreement(timeline, listed))
            print_row(name, *rows[-1])
    print_row("mean", *np.mean(rows, axis=0).tolist())


if __name__ == "__main__":
    main()
