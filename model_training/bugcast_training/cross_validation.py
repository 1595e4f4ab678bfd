"""Score risk models beside simple baselines, on repositories that they have not seen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bugcast.support.arrays import Floats
from bugcast.support.progress import Progress
from bugcast_training.effort import LEAST_FIXES, BootstrapShares, Credits, RankingComparison, methods_first
from bugcast_training.examples import predict_log_rates
from bugcast_training.mining import MethodTable
from bugcast_training.risk_model import FitGraphs


class ScoredTable(NamedTuple):
    """This pairs a table with the log-rates that each of several named models gave its rows."""

    table: MethodTable
    log_rates: Mapping[str, Floats]


def repository_folds(tables: Sequence[MethodTable], folds: int) -> list[list[str]]:
    """Name the repositories to leave out in each fold. Return no folds if there would be fewer than two."""
    names = sorted({table.repository for table in tables if table.has_fixes})
    folds = min(folds, len(names))
    if folds < 2:
        return []
    return [names[fold::folds] for fold in range(folds)]


def compare_with_baselines(scored: ScoredTable) -> RankingComparison:
    table = scored.table
    priorities: dict[str, NDArray[Any]] = {
        **scored.log_rates,
        "smallest first": -table.loc,
        "longest first": table.loc,
        "recent changes per line": table.column("churn_365"),
        "recent fixes per line": table.column("fixing_365"),
    }
    by_method = {name: methods_first(priority, table.is_method) for name, priority in priorities.items()}
    return RankingComparison(table.weighted_loc, table.later_fixes, by_method)


def shares_over_repositories(scored_tables: Sequence[ScoredTable]) -> BootstrapShares | None:
    """Average each ranking's shares over a repository's dates, and then over repositories, which are resampled.

    Dates with too few fixes are left out. Return None if no date remains.
    """
    dates_by_repository: dict[str, list[dict[str, Floats]]] = defaultdict(list)
    for scored in scored_tables:
        if scored.table.total_fixes >= LEAST_FIXES:
            dates_by_repository[scored.table.repository].append(compare_with_baselines(scored).shares())
    if not dates_by_repository:
        return None

    means_by_ranking: dict[str, list[Floats]] = defaultdict(list)
    for dates in dates_by_repository.values():
        for ranking in dates[0]:
            means_by_ranking[ranking].append(np.mean([shares[ranking] for shares in dates], axis=0))
    credits = Credits(
        weights=np.ones(len(dates_by_repository)),
        by_ranking={ranking: np.array(means) for ranking, means in means_by_ranking.items()},
    )
    return BootstrapShares.over_cases(credits)


def cross_validate_risk(
    tables: Sequence[MethodTable], fit_graphs: FitGraphs, folds: int, progress: Progress
) -> dict[str, Any]:
    """Score each fold's repositories with graphs fitted on all the others. Return the figures for the model file."""
    label = "Scoring on projects left out"
    left_out_by_fold = repository_folds(tables, folds)
    scored_tables = []
    for fold, left_out in enumerate(left_out_by_fold):
        progress(label, fold, len(left_out_by_fold))
        graphs = fit_graphs([table for table in tables if table.repository not in left_out])
        for table in tables:
            if table.repository in left_out:
                log_rates = {name: predict_log_rates(graph, table) for name, graph in graphs.items()}
                scored_tables.append(ScoredTable(table, log_rates))
    progress(label, len(left_out_by_fold), len(left_out_by_fold))
    shares = shares_over_repositories(scored_tables)
    return shares.records() if shares else {}
