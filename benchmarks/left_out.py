"""Compare learners and ablations, and check calibration and warnings, on repositories left out a third at a time."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from msgspec import structs
from pinned import PinnedCorpus, print_row
from warned import print_warnings
from within_changes import ScoredChange, is_worth_ordering, print_orders

from bugcast.model.feature_names import COMMENTS, FIRST_RELEASED, WITHOUT_HISTORY, WORDS
from bugcast.model.file import load_model
from bugcast.model.graph import Graph
from bugcast.model.manifest import FIX
from bugcast.scoring.level import expected_fixes
from bugcast.support.arrays import Floats
from bugcast.support.workers import Workers
from bugcast_training.correction import fit_correction
from bugcast_training.cross_validation import ScoredTable, repository_folds, shares_over_repositories
from bugcast_training.effort import LARGE_BUDGET, LEAST_FIXES
from bugcast_training.examples import Examples, predict_log_rates
from bugcast_training.mining import EditTable, MethodTable, all_tables, mine_all
from bugcast_training.risk_model import BLEND_FEATURES, fit_monotone_network, length_graph, with_trees, without_history
from bugcast_training.trainer import Recipe
from bugcast_training.trees import TreeSize, fit_trees

SHIPPED_BLEND = "the blend"
PER_LINE_TREES = "trees that learn risk per line"
TREES_ALONE = TreeSize(rounds=150, leaves=31, learning_rate=0.08)

# The per-line trees follow the recipe of the first released model. More of a feature with one of these words in its
# name never lowers their rate,
RISING_WORDS = ("churn", "fixing", "fixes", "changes", "cognitive", "nesting", "heat", "writing")
# and more of a feature with one of these never raises it.
FALLING_WORDS = ("days_since_change", "days_since_fix")

# A repository is small if it has fewer lines of code than this on its last date.
LINES_OF_A_SMALL_REPOSITORY = 40_000

# Calibration is shown for the lines up to each of these places in a ranking, and for the rest.
CALIBRATION_EDGES = np.array([0.01, 0.05, 0.2, 0.5])
CALIBRATION_HEADINGS = ("first 1%", "to 5%", "to 20%", "to 50%", "the rest")


def fit_per_line_trees(tables: Sequence[MethodTable]) -> Graph:
    def direction(name: str) -> int:
        if any(word in name for word in RISING_WORDS):
            return 1
        return -1 if any(word in name for word in FALLING_WORDS) else 0

    directions = {name: direction(name) for name in FIRST_RELEASED if name not in COMMENTS}
    return fit_trees(Examples.of(tables), list(directions), TREES_ALONE, directions)


def fit_rankings(corpus: PinnedCorpus, tables: Sequence[MethodTable], fold: int) -> dict[str, Graph]:
    """Fit the graph of each ranking in the table. Parts are taken away from trees alone, which are quick to fit."""
    epochs = Recipe().epochs

    def network(features: Sequence[str]) -> Graph:
        name = f"network of {len(features)} features, fold {fold}"
        return corpus.stored_graph(name, lambda: fit_monotone_network(tables, features, epochs))

    def trees(features: Sequence[str], learned_from: Sequence[MethodTable] = tables) -> Graph:
        return with_trees(length_graph(features), learned_from, TREES_ALONE)

    no_shape = [name for name in BLEND_FEATURES if name == "loc" or name not in WITHOUT_HISTORY]
    no_names = [name for name in BLEND_FEATURES if name not in (*WORDS, "name_heat")]
    no_edits = [structs.replace(table, edits=[]) for table in tables]
    return {
        SHIPPED_BLEND: with_trees(network(BLEND_FEATURES), tables),
        "the network alone": network(BLEND_FEATURES),
        "trees alone": trees(BLEND_FEATURES),
        "trees without names": trees(no_names),
        "trees without shape": trees(no_shape),
        "trees without the rows after changes": trees(BLEND_FEATURES, no_edits),
        PER_LINE_TREES: fit_per_line_trees(tables),
        "the blend without history": with_trees(network(without_history(BLEND_FEATURES)), tables),
    }


def log_rates_of(table: MethodTable | EditTable, graphs: Mapping[str, Graph]) -> dict[str, Floats]:
    return {name: predict_log_rates(graph, table) for name, graph in graphs.items()}


def score_corrections(repositories: Sequence[list[MethodTable]], base: Graph) -> Iterator[ScoredTable]:
    """Score, on each repository's last date, what `bugcast train` would have made of its earlier dates."""
    for *earlier, last in repositories:
        if any(table.has_fixes for table in earlier) and last.total_fixes >= LEAST_FIXES:
            corrected = fit_correction([earlier], base, Workers(processes=1)).graph
            log_rates = {"blend": predict_log_rates(base, last), "corrected": predict_log_rates(corrected, last)}
            yield ScoredTable(last, log_rates)


def print_shares(scored_tables: Sequence[ScoredTable]) -> None:
    shares = shares_over_repositories(scored_tables)
    assert shares
    print_row("", "in 5%", "in 20%", "against the blend")
    for name, observed in shares.observed.items():
        budget_cells = [
            f"{share:.3f} ({low:.3f} to {high:.3f})"
            for share, (low, high) in zip(observed, shares.interval(name), strict=True)
        ]
        least_lead, most_lead = shares.lead_interval(name, SHIPPED_BLEND)[LARGE_BUDGET]
        print_row(name, *budget_cells, f"{least_lead:+.3f} to {most_lead:+.3f}")


def print_calibration(scored_tables: Sequence[ScoredTable]) -> None:
    """Compare the fixes expected with those that came, by a line's place in its own repository's ranking.

    The total of each date is forecast too, and not taken from the fixes that came.
    """
    levels = load_model().manifest.levels
    group_count = len(CALIBRATION_HEADINGS)
    expected = np.zeros(group_count)
    observed = np.zeros(group_count)
    ratios_of_totals = []
    for table, log_rates in scored_tables:
        lines = table.weighted_loc
        relative_risk = np.exp(log_rates[SHIPPED_BLEND]) * lines
        expected_total = expected_fixes(levels, table.recent_fixes, lines.sum())
        order = np.argsort(-log_rates[SHIPPED_BLEND])
        group = CALIBRATION_EDGES.searchsorted(np.cumsum(lines[order]) / lines.sum())
        expected += np.bincount(group, relative_risk[order] * expected_total / relative_risk.sum(), group_count)
        observed += np.bincount(group, table.fixes_per_row[order], group_count)
        if expected_total >= LEAST_FIXES:
            ratios_of_totals.append(table.total_fixes / expected_total)
    print_row("lines", *CALIBRATION_HEADINGS)
    print_row("fixes expected", *expected.round().astype(int))
    print_row("fixes that came", *observed.round().astype(int))
    percentiles = np.quantile(ratios_of_totals, [0.1, 0.5, 0.9]).round(2)
    print("A year's fixes over the forecast, 10th, 50th and 90th percentile:", percentiles)


def print_corrections(scored_tables: Sequence[ScoredTable]) -> None:
    shares = shares_over_repositories(scored_tables)
    if shares:
        print("On each project's last date:")
        print("blend", shares.record("blend"))
        print("corrected", shares.record("corrected"))
        print("The correction's gain:", shares.lead_interval("corrected", "blend").round(3).tolist())


def main() -> None:
    corpus = PinnedCorpus(__doc__)
    recipe = Recipe()
    with Workers() as workers:
        mined = mine_all(corpus.risk_repositories(), load_model().graphs[FIX], recipe.dates, workers)
    tables = all_tables(mined.values())

    scored_tables: list[ScoredTable] = []
    corrections: list[ScoredTable] = []
    scored_changes: list[ScoredChange] = []
    for fold, left_out in enumerate(repository_folds(tables, recipe.folds)):
        graphs = fit_rankings(corpus, [table for table in tables if table.repository not in left_out], fold)
        for table in all_tables(mined[name] for name in left_out):
            scored_tables.append(ScoredTable(table, log_rates_of(table, graphs)))
            changes = filter(is_worth_ordering, table.edits)
            scored_changes += [ScoredChange(change, log_rates_of(change, graphs)) for change in changes]
        corrections += score_corrections([mined[name].tables for name in left_out], graphs[SHIPPED_BLEND])

    print_shares(scored_tables)
    last_lines = {table.repository: table.weighted_loc.sum() for table in tables}
    small = {name for name, lines in last_lines.items() if lines < LINES_OF_A_SMALL_REPOSITORY}
    print(f"The {len(small)} small repositories alone:")
    print_shares([scored for scored in scored_tables if scored.table.repository in small])
    print_orders(scored_changes)
    print_warnings(scored_tables, SHIPPED_BLEND, PER_LINE_TREES)
    print_calibration(scored_tables)
    print_corrections(corrections)


if __name__ == "__main__":
    main()
