"""Score the ranking against labels that are not ours, with a model and a fix finder that never saw the repository."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from check_set import judged
from msgspec import structs
from pinned import WITH_OUTSIDE_LABELS, PinnedCorpus, print_row, read_csv

from bugcast.java.grammar import Syntax
from bugcast.java.source import Source
from bugcast.model.file import load_model
from bugcast.model.manifest import FIX, RISK
from bugcast.support.arrays import Floats
from bugcast.support.curves import effort_curve
from bugcast.support.workers import Workers
from bugcast_training.corpus import PinnedRepository
from bugcast_training.effort import BUDGETS
from bugcast_training.export import write_model
from bugcast_training.mining import all_tables, mine_all
from bugcast_training.replay import open_replay
from bugcast_training.risk_model import BLEND_FEATURES, fit_monotone_network, with_trees
from bugcast_training.trainer import Recipe

# The repositories of a fold are left out together.
FOLDS = (WITH_OUTSIDE_LABELS[:2], WITH_OUTSIDE_LABELS[2:])
YEARS = {
    "activemq": (2012, 2016),
    "kafka": (2016, 2018),
    "zeppelin": (2016, 2018),
    "zookeeper": (2012, 2016),
    "groovy": (2012, 2016),
}
CONTROL_FLOW = frozenset(("if", "else", "switch", "case", "for", "while", "do", "break", "continue", "return"))

# These weights are large enough for the first key of an order to decide before the second.
CONTROL_FLOW_WEIGHT = 1e6
FILE_SIZE_WEIGHT = 1e7

# For each ranking, this has the share of the fixes or defects that it meets within each budget.
SharesByRanking = dict[str, Floats]


def model_without(corpus: PinnedCorpus, left_out: list[str], workers: Workers) -> Path:
    """Follow the shipped recipe without these repositories. Only the graphs that decide the order are fitted again."""
    path: Path = corpus.paths.scratch / f"without-{Path(left_out[0]).name}.bugcast"
    if path.exists():
        return path
    fix_finder = corpus.fix_finder_without(left_out, workers)
    mined = mine_all(corpus.risk_repositories(left_out), fix_finder, Recipe().dates, workers)
    tables = all_tables(mined.values())
    risk = with_trees(fit_monotone_network(tables, BLEND_FEATURES, Recipe().epochs), tables)
    shipped = load_model()
    graphs = shipped.graphs | {RISK: risk, FIX: fix_finder}
    manifest = structs.replace(shipped.manifest, graphs={name: graph.info for name, graph in graphs.items()})
    write_model(path, manifest, graphs)
    return path


def shares_of_tracked_fixes(corpus: PinnedCorpus, repository: PinnedRepository, model: Path) -> SharesByRanking:
    """Have the judge score the ranking against the fixes in the issue tracker, and average over the years."""
    fixes = corpus.paths.scratch / "fixes.txt"
    fixes.write_text("\n".join(fix["commit_id"] for fix in read_csv(corpus.fix_lists / repository.fix_list)))
    yearly_shares = defaultdict(list)
    for year in YEARS[Path(repository.name).name]:
        shares_of_year = judged(corpus.paths, repository.name, year, ["--model", model], ["--fixes", fixes])
        for ranking, shares in shares_of_year.items():
            yearly_shares[ranking].append(shares)
    return {ranking: np.mean(shares, axis=0) for ranking, shares in yearly_shares.items()}


def glance_priorities(syntax: Syntax, line_count: int) -> Floats:
    """Follow GLANCE (Guo et al. 2023): rank a line by its tokens times its calls, with control flow before all else."""
    tokens = np.zeros(line_count)
    calls = np.zeros(line_count)
    has_control_flow = np.zeros(line_count, bool)
    for node, kind in zip(syntax.nodes, syntax.kinds, strict=True):
        line = min(node.start_point[0], line_count - 1)
        if not node.child_count and not node.is_extra and syntax.text(node)[:1].isalnum():
            tokens[line] += 1
        if kind == "argument_list":
            calls[line] += 1
        if kind in CONTROL_FLOW:
            has_control_flow[line] = True
    return np.asarray(tokens * calls + np.where(has_control_flow, CONTROL_FLOW_WEIGHT, 0))


def shares_of_defective_lines(
    repository: PinnedRepository, defect_list: Path, model_path: Path, workers: Workers
) -> SharesByRanking:
    """Rank all the code lines in a release's production files, and measure the share of defective ones read first.

    The list of defective lines is named for the release's tag.
    """
    model = load_model(model_path)
    release = repository.git.commit(defect_list.stem)
    if not release:
        raise SystemExit(f"{repository.name} lacks the tag {defect_list.stem}")
    with open_replay(replace(repository, commit=release), model.graphs[FIX], workers, model) as replay:
        snapshot = replay.snapshot
        scores = snapshot.score_as_repository(snapshot.measure_itself())
    blobs = snapshot.committed.blobs
    defective_lines = {(defect["File"], int(defect["Line_number"]) - 1) for defect in read_csv(defect_list)}
    texts = repository.git.blobs(blobs.values())
    method_loc = np.where(scores.rows.is_method, scores.rows.loc, 0)

    is_defective = []
    priorities = defaultdict(list)
    for first_row, file in zip(scores.rows.starts, scores.rows.files, strict=False):
        source = Source(texts[blobs[file.path]], repository.settings.encoding)
        code_lines = np.flatnonzero(source.is_code)
        row_of_line = first_row + file.method_indexes(code_lines)
        glance = glance_priorities(source.syntax, len(source.is_code))[code_lines]
        is_defective += [(file.path, line) in defective_lines for line in code_lines.tolist()]
        priorities["bugcast"].append(scores.rate[row_of_line])
        priorities["GLANCE"].append(glance)
        # GLANCE orders lines within files that another rule has chosen. The paper's simplest is the largest first.
        priorities["GLANCE, largest file first"].append(file.outline.loc * FILE_SIZE_WEIGHT + glance)
        priorities["longest method first"].append(method_loc[row_of_line])

    shares = {}
    for ranking, by_file in priorities.items():
        curve = effort_curve(np.concatenate(by_file), np.ones(len(is_defective)), np.array(is_defective))
        shares[ranking] = np.interp(BUDGETS, *curve)
    return shares


def print_table(title: str, columns: Mapping[str, SharesByRanking]) -> None:
    """Print a row for each ranking, with its shares in each column and their mean."""
    print_row(f"{title}, in 5% and 20%", *columns, "mean")
    first_column = next(iter(columns.values()))
    for ranking in first_column:
        cells = [column[ranking] for column in columns.values()]
        with_mean = [*cells, np.mean(cells, axis=0)]
        print_row(ranking, *(f"{in_5:.3f}, {in_20:.3f}" for in_5, in_20 in with_mean))


def main() -> None:
    corpus = PinnedCorpus(__doc__)
    with Workers() as workers:
        models = {name: model_without(corpus, fold, workers) for fold in FOLDS for name in fold}
        by_repository = {
            name: shares_of_tracked_fixes(corpus, corpus.repositories[name], model) for name, model in models.items()
        }
        print_table("ApacheJIT's fixes", by_repository)

        activemq = corpus.repositories["apache/activemq"]
        by_release = {
            defect_list.stem: shares_of_defective_lines(activemq, defect_list, models[activemq.name], workers)
            for defect_list in sorted((corpus.paths.data / "linedp").glob("activemq-*.csv"))
        }
        print_table("LineDP's lines", by_release)


if __name__ == "__main__":
    main()
