"""The ranking against labels that are not ours, by a model and a fix finder that never saw the project."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from check_set import judged
from msgspec import structs
from pinned import WITH_OUTSIDE_LABELS, Pinned, print_row, records

from bugcast.java.grammar import Syntax
from bugcast.java.source import Source
from bugcast.model.file import load_model
from bugcast.model.manifest import FIX, RISK
from bugcast.scoring.features import Facts
from bugcast.scoring.scorer import calibrated
from bugcast.support.cache import Cache
from bugcast.support.curves import effort_curve
from bugcast.support.workers import Workers
from bugcast_training.corpus import Project
from bugcast_training.effort import BUDGETS
from bugcast_training.examples import Examples
from bugcast_training.export import weighted_sum, write_model
from bugcast_training.replay import latest
from bugcast_training.risk_model import FEATURES
from bugcast_training.trainer import NETWORK_SHARE, Recipe, mine_all

GROUPS = WITH_OUTSIDE_LABELS[:2], WITH_OUTSIDE_LABELS[2:]
YEARS = {
    "activemq": (2012, 2016),
    "kafka": (2016, 2018),
    "zeppelin": (2016, 2018),
    "zookeeper": (2012, 2016),
    "groovy": (2012, 2016),
}
CONTROL_FLOW = frozenset(("if", "else", "switch", "case", "for", "while", "do", "break", "continue", "return"))


def model_without(pinned: Pinned, names: list[str], workers: Workers) -> Path:
    """The shipped recipe. Only the graphs that decide a ranking's order are made again."""
    path, shipped = pinned.paths.scratch / f"without-{Path(names[0]).name}.bugcast", load_model()
    if not path.exists():
        finder = pinned.finder_without(names, workers)
        mined = mine_all(pinned.without(names), finder, Recipe().dates, False, workers)
        examples = Examples.of([table for each in mined.values() for table in each.tables])
        parts = ((NETWORK_SHARE, "cnn-mlp"), (1 - NETWORK_SHARE, "trees"))
        risk = weighted_sum([(share, pinned.fit(learner, examples, FEATURES[RISK])) for share, learner in parts])
        graphs = shipped.graphs | {RISK: risk, FIX: finder}
        write_model(path, structs.replace(shipped.manifest, graphs={n: g.info for n, g in graphs.items()}), graphs)
    return Path(path)


def by_tracker(pinned: Pinned, project: Project, model: Path) -> dict[str, list[tuple[float, float]]]:
    fixes, shares = pinned.paths.scratch / "fixes.txt", defaultdict(list)
    fixes.write_text("\n".join(row["commit_id"] for row in records(pinned.lists / project.fix_list)))
    for year in YEARS[Path(project.name).name]:
        found = judged(pinned.paths, project.name, year, ["--model", model], ["--fixes", fixes])
        for rule, pair in found.items():
            shares[rule].append(pair)
    return shares


def glance(syntax: Syntax, lines: int) -> np.ndarray:
    """Guo et al. (2023): a line's tokens times its calls, with lines of control flow before all others."""
    tokens, calls, control = np.zeros((3, lines))
    for node, kind in zip(syntax.nodes, syntax.kinds, strict=True):
        row = min(node.start_point[0], lines - 1)
        tokens[row] += not node.child_count and not node.is_extra and syntax.text(node)[:1].isalnum()
        calls[row] += kind == "argument_list"
        control[row] = control[row] or kind in CONTROL_FLOW
    return np.asarray(tokens * calls + 1e6 * control)


def by_lines(
    project: Project, release: str, listed: Path, model_path: Path, workers: Workers
) -> dict[str, list[float]]:
    """The share of the defective code lines of production files, in the first lines of the whole release."""
    model, repository = load_model(model_path), project.repository
    if not (commit := repository.commit(release)):
        raise SystemExit(f"{project.name} lacks the tag {release}")
    with Cache(repository.cache_folder) as cache:
        snapshot = latest(
            Project(project.name, repository, commit, project.settings), model.graphs[FIX], cache, workers
        )
        _, scores = calibrated(Facts.of(snapshot.files, snapshot.changes), model, project.settings.bands)
    defective, texts = (
        {(row["File"], int(row["Line_number"]) - 1) for row in records(listed)},
        repository.blobs(snapshot.blobs.values()),
    )
    parts = []
    for start, file in zip(scores.rows.starts, snapshot.files, strict=False):
        source = Source(texts[snapshot.blobs[file.path]], project.settings.encoding)
        code = np.flatnonzero(source.is_code)
        rows, by_glance = start + file.owners(code, code * 0), glance(source.syntax, len(source.is_code))[code]
        size = np.full(len(code), file.outline.loc)
        parts.append(
            [
                [(file.path, line) in defective for line in code.tolist()],
                scores.rate[rows],
                by_glance,
                scores.rows.loc[rows] * scores.rows.is_method[rows],
                size,
            ]
        )
    truth, ours, theirs, longest, size = map(np.concatenate, zip(*parts, strict=True))
    # GLANCE orders lines within files that another rule has chosen; the paper's simplest is the largest first.
    orders = {
        "bugcast": ours,
        "GLANCE": theirs,
        "GLANCE, largest file first": size * 1e7 + theirs,
        "longest method first": longest,
    }
    return {
        name: np.interp(BUDGETS, *effort_curve(order, np.ones(len(truth)), truth)).tolist()
        for name, order in orders.items()
    }


def main() -> None:
    pinned = Pinned(__doc__)
    with Workers() as workers:
        models = {name: model_without(pinned, group, workers) for group in GROUPS for name in group}
        shares = {name: by_tracker(pinned, pinned.projects[name], model) for name, model in models.items()}
        print_row("ApacheJIT's fixes, in 5% and 20%", *models, "mean")
        for rule in next(iter(shares.values())):
            means = [np.mean(found[rule], axis=0) for found in shares.values()]
            print_row(rule, *(f"{first:.3f}, {second:.3f}" for first, second in (*means, np.mean(means, axis=0))))
        project, lists = (
            pinned.projects["apache/activemq"],
            sorted((pinned.paths.data / "linedp").glob("activemq-*.csv")),
        )
        releases = [by_lines(project, listed.stem, listed, models[project.name], workers) for listed in lists]
    print_row("LineDP's lines, in 5% and 20%", *(listed.stem for listed in lists), "mean")
    for rule in releases[0]:
        pairs = [found[rule] for found in releases]
        print_row(rule, *(f"{first:.3f}, {second:.3f}" for first, second in (*pairs, np.mean(pairs, axis=0))))


if __name__ == "__main__":
    main()
