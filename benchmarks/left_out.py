"""Compare learners, blends and ablations, and check calibration, on repositories left out a third at a time."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from pinned import PinnedCorpus, print_row

from bugcast.model.feature_names import HEAT, NAMES, WITHOUT_HISTORY
from bugcast.model.file import load_model
from bugcast.model.graph import Graph
from bugcast.model.manifest import FIX, RISK, RISK_WITHOUT_HISTORY
from bugcast.scoring.level import expected_fixes
from bugcast.support.arrays import Floats
from bugcast.support.workers import Workers
from bugcast_training.correction import fit_correction
from bugcast_training.cross_validation import ScoredTable, repository_folds, shares_over_repositories
from bugcast_training.effort import LARGE_BUDGET, LEAST_FIXES
from bugcast_training.examples import Examples, predict_log_rates
from bugcast_training.mining import MethodTable, all_tables, mine_all
from bugcast_training.risk_model import GRAPH_FEATURES, NETWORK_SHARE, blend
from bugcast_training.trainer import Recipe


class Fit(NamedTuple):
    learner: str
    features: Sequence[str]


def features_without(*left_out: str) -> list[str]:
    return [name for name in GRAPH_FEATURES[RISK] if name not in left_out]


TOKEN_FEATURES = (*NAMES, "words_per_line")

# Each of these is a ranking by itself.
SINGLE_FITS = {
    "trees": Fit("trees", GRAPH_FEATURES[RISK]),
    "CNN-MLP": Fit("cnn-mlp", GRAPH_FEATURES[RISK]),
    "the MLP branch alone": Fit("mlp", GRAPH_FEATURES[RISK]),
    "DNN-17": Fit("dnn-17", GRAPH_FEATURES[RISK]),
    "trees, without heat and names": Fit("trees", features_without(*HEAT, *TOKEN_FEATURES)),
}
# These are blended in pairs.
ABLATION_FITS = {
    "trees without history": Fit("trees", GRAPH_FEATURES[RISK_WITHOUT_HISTORY]),
    "network without history": Fit("cnn-mlp", GRAPH_FEATURES[RISK_WITHOUT_HISTORY]),
    "trees without shape": Fit("trees", features_without(*WITHOUT_HISTORY)),
    "network without shape": Fit("cnn-mlp", features_without(*WITHOUT_HISTORY)),
    "trees without tokens": Fit("trees", features_without(*TOKEN_FEATURES)),
    "network without tokens": Fit("mlp", features_without(*TOKEN_FEATURES)),
}
FITS = SINGLE_FITS | ABLATION_FITS
SHIPPED_BLEND = "the blend of trees and CNN-MLP"

# Calibration is shown for the lines up to each of these places in a ranking, and for the rest.
CALIBRATION_EDGES = np.array([0.01, 0.05, 0.2, 0.5])
CALIBRATION_HEADINGS = ("first 1%", "to 5%", "to 20%", "to 50%", "the rest")


def rankings(log_rates: Mapping[str, Floats]) -> dict[str, Floats]:
    """Turn the log-rates of each fit into those of each ranking in the table."""

    def blended(trees: str, network: str, network_share: float = NETWORK_SHARE) -> Floats:
        return (1 - network_share) * log_rates[trees] + network_share * log_rates[network]

    return {
        SHIPPED_BLEND: blended("trees", "CNN-MLP"),
        "a quarter CNN-MLP": blended("trees", "CNN-MLP", 0.25),
        "three quarters CNN-MLP": blended("trees", "CNN-MLP", 0.75),
        "trees, CNN-MLP and DNN-17": (log_rates["trees"] + log_rates["CNN-MLP"] + log_rates["DNN-17"]) / 3,
        **{name: log_rates[name] for name in SINGLE_FITS},
        "the blend without history": blended("trees without history", "network without history"),
        "the blend without shape": blended("trees without shape", "network without shape"),
        "the blend without tokens": blended("trees without tokens", "network without tokens"),
    }


def score_and_time(table: MethodTable, graphs: Mapping[str, Graph], seconds: dict[str, float]) -> ScoredTable:
    """Run every graph on a table, and add the CPU time of each to `seconds`."""
    log_rates = {}
    for name, graph in graphs.items():
        started = time.process_time()
        log_rates[name] = predict_log_rates(graph, table)
        seconds[name] += time.process_time() - started
    return ScoredTable(table, rankings(log_rates))


def score_corrections(repositories: Sequence[list[MethodTable]], base: Graph) -> Iterator[ScoredTable]:
    """Score, on each repository's last date, what `bugcast train` would have made of its earlier dates."""
    for *earlier, last in repositories:
        if any(table.has_fixes for table in earlier) and last.total_fixes >= LEAST_FIXES:
            corrected = fit_correction([earlier], base, Workers(processes=1)).graph
            log_rates = {"blend": predict_log_rates(base, last), "corrected": predict_log_rates(corrected, last)}
            yield ScoredTable(last, log_rates)


def print_shares(scored_tables: Sequence[ScoredTable], seconds: Mapping[str, float]) -> None:
    shares = shares_over_repositories(scored_tables)
    assert shares
    print_row("", "in 5%", "in 20%", "against the blend", "time to score, against trees")
    for name, observed in shares.observed.items():
        budget_cells = [
            f"{share:.3f} ({low:.3f} to {high:.3f})"
            for share, (low, high) in zip(observed, shares.interval(name), strict=True)
        ]
        least_lead, most_lead = shares.lead_interval(name, SHIPPED_BLEND)[LARGE_BUDGET]
        relative_time = f"{seconds[name] / seconds['trees']:.1f}" if name in SINGLE_FITS else ""
        print_row(name, *budget_cells, f"{least_lead:+.3f} to {most_lead:+.3f}", relative_time)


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
    seconds = dict.fromkeys(FITS, 0.0)
    for left_out in repository_folds(tables, recipe.folds):
        examples = Examples.of([table for table in tables if table.repository not in left_out])
        graphs = {name: corpus.risk_graph(fit.learner, examples, fit.features) for name, fit in FITS.items()}
        scored_tables += [score_and_time(table, graphs, seconds) for table in tables if table.repository in left_out]
        base = blend(graphs["CNN-MLP"], graphs["trees"])
        corrections += score_corrections([mined[name].tables for name in left_out], base)

    print_shares(scored_tables, seconds)
    print_calibration(scored_tables)
    print_corrections(corrections)


if __name__ == "__main__":
    main()
