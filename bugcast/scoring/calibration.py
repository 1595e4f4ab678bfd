"""All that scoring one file needs to know about the rest of its repository."""

from dataclasses import dataclass

import numpy as np

from bugcast.model.file import Model
from bugcast.scoring.bands import BandSettings, Thresholds
from bugcast.scoring.features import Measurements, RepositoryStats
from bugcast.scoring.level import expected_fixes, recent_fixes
from bugcast.scoring.peers import Peers
from bugcast.scoring.prediction import Prediction


@dataclass(frozen=True)
class Calibration:
    stats: RepositoryStats
    scale: float  # This turns the model's relative rates into expected fixes.
    method_thresholds: Thresholds
    file_thresholds: Thresholds
    lines: float
    mean_rate: float
    peers: Peers


def calibrate(measured: Measurements, model: Model, bands: BandSettings) -> tuple[Calibration, Prediction]:
    """Take the measured files for the whole repository. Their prediction is returned too, as it had to be made."""
    stats = RepositoryStats.of(measured)
    prediction = Prediction.of(model.risk_graph(with_history=bool(measured.commit_table)), measured, stats)
    scale = _scale(prediction, model)
    rate, file_rate = prediction.rates(scale)
    loc, file_loc = prediction.loc, prediction.file_loc
    is_ranked_method = measured.rows.is_method & (loc > 0)
    is_ranked_file = file_loc > 0
    calibration = Calibration(
        stats=stats,
        scale=scale,
        method_thresholds=Thresholds.of(rate[is_ranked_method], loc[is_ranked_method], bands, model.levels.floor),
        file_thresholds=Thresholds.of(file_rate[is_ranked_file], file_loc[is_ranked_file], bands, model.levels.floor),
        lines=float(loc.sum()),
        mean_rate=float(np.average(rate, weights=loc)) if loc.any() else 0.0,
        peers=Peers.of(prediction),
    )
    return calibration, prediction


def _scale(prediction: Prediction, model: Model) -> float:
    commit_table, loc = prediction.measured.commit_table, prediction.rows.loc
    if not (commit_table and loc.any()):
        return model.levels.per_line_without_history
    expected = expected_fixes(model.levels, recent_fixes(commit_table), loc.sum())
    return float(expected / (np.exp(prediction.log_rate) * loc).sum())
