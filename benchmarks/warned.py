"""Measure how many of the methods that are warned of get a fix within a year. `left_out.py` prints this."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from pinned import print_row

from bugcast.java.method_metrics import MethodMetrics
from bugcast.java.outline import Method, NameSpan
from bugcast.model.file import load_model
from bugcast.model.manifest import Levels
from bugcast.scoring.bands import METHODS, BandSettings, Scale, Thresholds
from bugcast.scoring.level import expected_fixes
from bugcast.scoring.trivial import is_trivial_method
from bugcast.support.arrays import Flags, Floats
from bugcast_training.cross_validation import ScoredTable
from bugcast_training.examples import select_columns
from bugcast_training.mining import MethodTable

# With this scale, and rates in the place of risks, the thresholds are those of the first release's rule.
PER_LINE = Scale(floor_lines=1, always_high=np.inf, always_medium=np.inf)

BY_TOTAL_RISK = "by total risk"
RESAMPLES = 2000


def rates_of(table: MethodTable, log_rates: Floats, levels: Levels) -> Floats:
    """Scale a model's output into fixes a year per line, from what was known on the date."""
    relative_rates = np.exp(log_rates)
    total = expected_fixes(levels, table.recent_fixes, table.weighted_loc.sum())
    return np.asarray(relative_rates * total / (relative_rates @ table.weighted_loc))


def is_trivial(table: MethodTable) -> Flags:
    methods = [
        Method("", "", 0, 0, NameSpan(0, 0, 0), MethodMetrics(*metrics), (), silenced=False, tokens="")
        for metrics in select_columns(table.features, MethodMetrics._fields).tolist()
    ]
    return np.array([is_trivial_method(method) for method in methods], np.bool_)


def methods_in_high_band(table: MethodTable, values: Floats, scale: Scale, levels: Levels) -> Floats:
    """Return for each row how many methods in the band it stands for."""
    is_method = table.is_method
    thresholds = Thresholds.of(values[is_method], table.weighted_loc[is_method], scale, BandSettings(), levels.floor)
    return np.where(is_method & (values > thresholds.high), table.sample_weight, 0)


def longest_methods(table: MethodTable, count: float) -> Floats:
    """Return for each row how many of the `count` longest methods it stands for."""
    order = np.argsort(-table.loc, kind="stable")
    methods = np.where(table.is_method, table.sample_weight, 0)[order]
    longer_methods = np.cumsum(methods) - methods
    chosen = np.zeros(len(order))
    chosen[order] = np.clip(count - longer_methods, 0, methods)
    return chosen


def warnings_by_rule(scored: ScoredTable, model: str, per_line_model: str, levels: Levels) -> dict[str, Floats]:
    table = scored.table
    risk = rates_of(table, scored.log_rates[model], levels) * table.loc
    by_total_risk = methods_in_high_band(table, np.where(is_trivial(table), 0, risk), METHODS, levels)
    rates = rates_of(table, scored.log_rates[per_line_model], levels)
    return {
        BY_TOTAL_RISK: by_total_risk,
        "as many of the longest methods": longest_methods(table, by_total_risk.sum()),
        f"by risk per line, from {per_line_model}": methods_in_high_band(table, rates, PER_LINE, levels),
        "all methods": np.where(table.is_method, table.sample_weight, 0),
    }


def print_warnings(scored_tables: Sequence[ScoredTable], model: str, per_line_model: str) -> None:
    """Pool all the dates of all the repositories. The intervals come from resampling the repositories."""
    levels = load_model().manifest.levels
    names = sorted({scored.table.repository for scored in scored_tables})
    warned: dict[str, Floats] = defaultdict(lambda: np.zeros(len(names)))
    fixed: dict[str, Floats] = defaultdict(lambda: np.zeros(len(names)))
    for scored in scored_tables:
        repository = names.index(scored.table.repository)
        for rule, methods in warnings_by_rule(scored, model, per_line_model, levels).items():
            warned[rule][repository] += methods.sum()
            fixed[rule][repository] += methods[scored.table.fixes_per_row > 0].sum()

    drawn = np.random.default_rng(0).integers(0, len(names), (RESAMPLES, len(names)))
    resampled = {rule: fixed[rule][drawn].sum(axis=1) / warned[rule][drawn].sum(axis=1) for rule in warned}
    print_row("warned of", "methods", "fixed within a year", f"times as many {BY_TOTAL_RISK}", "median repository")
    for rule in warned:
        least, most = np.quantile(resampled[BY_TOTAL_RISK] / resampled[rule], [0.025, 0.975])
        has_warnings = warned[rule] > 0
        median = float(np.median(fixed[rule][has_warnings] / warned[rule][has_warnings]))
        share = float(fixed[rule].sum() / warned[rule].sum())
        print_row(rule, round(warned[rule].sum()), share, f"{least:.2f} to {most:.2f}", median)
