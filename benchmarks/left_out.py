"""Learners, blends, an ablation and calibration, on training projects that are left out a third at a time."""

import time
from collections.abc import Iterator, Sequence

import numpy as np
from pinned import Pinned, print_row

from bugcast.model.feature_names import HEAT, NAMES, WITHOUT_HISTORY
from bugcast.model.file import load_model
from bugcast.model.graph import Graph
from bugcast.model.manifest import FIX, RISK, RISK_WITHOUT_HISTORY
from bugcast.scoring.level import expected_fixes
from bugcast.support.arrays import Floats
from bugcast.support.workers import Workers
from bugcast_training.correction import fit_correction
from bugcast_training.effort import LEAST_FIXES
from bugcast_training.examples import Examples, log_rates
from bugcast_training.export import weighted_sum
from bugcast_training.mining import Table
from bugcast_training.risk_model import FEATURES, over_projects, project_folds
from bugcast_training.trainer import NETWORK_SHARE, Recipe, mine_all

EVERY, BY_TOKENS = FEATURES[RISK], (*NAMES, "words_per_line")
FITS = {
    "trees": ("trees", EVERY),
    "CNN-MLP": ("cnn-mlp", EVERY),
    "the MLP branch alone": ("mlp", EVERY),
    "DNN-17": ("dnn-17", EVERY),
    "trees, without heat and names": ("trees", [name for name in EVERY if name not in (*HEAT, *BY_TOKENS)]),
    **{
        f"{ablation} {learner}": (learner, names)
        for ablation, network, names in (
            ("history", "cnn-mlp", FEATURES[RISK_WITHOUT_HISTORY]),
            ("shape", "cnn-mlp", [name for name in EVERY if name not in WITHOUT_HISTORY]),
            ("tokens", "mlp", [name for name in EVERY if name not in BY_TOKENS]),
        )
        for learner in ("trees", network)
    },
}
SHIPPED = "the blend of trees and CNN-MLP"


def rankings(rates: dict[str, Floats]) -> dict[str, Floats]:
    def blend(trees: str, network: str, share: float = NETWORK_SHARE) -> Floats:
        return (1 - share) * rates[trees] + share * rates[network]

    return {
        SHIPPED: blend("trees", "CNN-MLP"),
        "a quarter CNN-MLP": blend("trees", "CNN-MLP", 0.25),
        "three quarters CNN-MLP": blend("trees", "CNN-MLP", 0.75),
        "trees, CNN-MLP and DNN-17": (rates["trees"] + rates["CNN-MLP"] + rates["DNN-17"]) / 3,
        **{name: rates[name] for name in list(FITS)[:5]},
        "the blend without history": blend("history trees", "history cnn-mlp"),
        "the blend without shape": blend("shape trees", "shape cnn-mlp"),
        "the blend without tokens": blend("tokens trees", "tokens mlp"),
    }


def print_calibration(scored: Sequence[tuple[Table, dict[str, Floats]]]) -> None:
    """By a line's place in its own repository's ranking. The total of each date is the forecast's, too."""
    levels, edges = load_model().manifest.levels, np.array([0.01, 0.05, 0.2, 0.5])
    said, seen, ratios = np.zeros(5), np.zeros(5), []
    for table, rates in scored:
        risk, order = np.exp(rates[SHIPPED]) * table.lines, np.argsort(-rates[SHIPPED])
        total = expected_fixes(levels, table.recent_fixes, table.lines.sum())
        group = edges.searchsorted(np.cumsum(table.lines[order]) / table.lines.sum())
        said += np.bincount(group, risk[order] * total / risk.sum(), 5)
        seen += np.bincount(group, table.fixes[order], 5)
        ratios += [table.fixes.sum() / total] if total >= 10 else []
    print_row("lines", "first 1%", "to 5%", "to 20%", "to 50%", "the rest")
    print_row("fixes expected", *said.round().astype(int))
    print_row("fixes that came", *seen.round().astype(int))
    print(
        "A year's fixes over the forecast, 10th, 50th and 90th percentile:",
        np.quantile(ratios, [0.1, 0.5, 0.9]).round(2),
    )


def corrected(projects: Sequence[list[Table]], blend: Graph) -> Iterator[tuple[Table, dict[str, Floats]]]:
    """What `bugcast train` would have made of each project's earlier dates, on its last."""
    for *earlier, last in projects:
        if any(table.fixes.any() for table in earlier) and last.fixes.sum() >= LEAST_FIXES:
            graph, _ = fit_correction([earlier], blend, Workers(processes=1))
            yield last, {"blend": log_rates(blend, last), "corrected": log_rates(graph, last)}


def main() -> None:
    pinned, recipe = Pinned(__doc__), Recipe()
    with Workers() as workers:
        mined = mine_all(pinned.without([]), load_model().graphs[FIX], recipe.dates, False, workers)
    tables, scored = [table for each in mined.values() for table in each.tables], []
    corrections: list[tuple[Table, dict[str, Floats]]] = []
    seconds = dict.fromkeys(FITS, 0.0)
    for left_out in project_folds(tables, recipe.folds):
        examples = Examples.of([table for table in tables if table.project not in left_out])
        graphs = {name: pinned.fit(learner, examples, names) for name, (learner, names) in FITS.items()}
        for table in (table for table in tables if table.project in left_out):
            rates = {}
            for name, graph in graphs.items():
                started = time.process_time()
                rates[name] = log_rates(graph, table)
                seconds[name] += time.process_time() - started
            scored.append((table, rankings(rates)))
        blend = weighted_sum([(NETWORK_SHARE, graphs["CNN-MLP"]), (1 - NETWORK_SHARE, graphs["trees"])])
        corrections += corrected([mined[name].tables for name in left_out], blend)
    shares = over_projects(scored)
    assert shares
    print_row("", "in 5%", "in 20%", "against the blend", "time to score, against trees")
    for name, found in shares.found.items():
        cells = [
            f"{share:.3f} ({low:.3f} to {high:.3f})"
            for share, (low, high) in zip(found, shares.interval(name), strict=True)
        ]
        low, high = shares.interval(name, less=SHIPPED)[-1]
        print_row(
            name,
            *cells,
            f"{low:+.3f} to {high:+.3f}",
            f"{seconds[name] / seconds['trees']:.1f}" if name in FITS else "",
        )
    print_calibration(scored)
    if own := over_projects(corrections):
        print(
            "On each project's last date:", *(f"{name} {own.record(name)}" for name in ("blend", "corrected")), sep="\n"
        )
        print("The correction's gain:", own.interval("corrected", less="blend").round(3).tolist())


if __name__ == "__main__":
    main()
