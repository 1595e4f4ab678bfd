"""All that scoring one file needs to know about the rest of its repository."""

from dataclasses import dataclass, replace

import numpy as np

from bugcast.model.file import Model
from bugcast.scoring.bands import FILES, METHODS, BandSettings, Thresholds
from bugcast.scoring.features import Measurements, RepositoryStats
from bugcast.scoring.level import expected_fixes, trust_in_history
from bugcast.scoring.peers import Peers
from bugcast.scoring.prediction import Prediction


@dataclass(frozen=True)
class Calibration:
    stats: RepositoryStats
    scale: float  # This turns the model's relative rates into expected fixes.
    shape_weight: float
    share_from_shape: float  # This share of all the risk comes from the model for code without history.
    method_thresholds: Thresholds
    file_thresholds: Thresholds
    mean_rate: float
    peers: Peers


def calibrate(measured: Measurements, model: Model, bands: BandSettings) -> tuple[Calibration, Prediction]:
    """Take the measured files for the whole repository. Their prediction is returned too, as it had to be made."""
    stats = RepositoryStats.of(measured)
    prediction = Prediction(model, measured, stats)
    scale, shape_weight, share_from_shape = model.levels.per_line_without_history, 0.0, 1.0
    if measured.commit_table and measured.rows.loc.any():
        from_history = expected_fixes(model.levels, measured.commit_table.recent_fixes(), measured.rows.loc.sum())
        scale, share_from_shape = from_history / prediction.relative_total, 0.0
        if distrust := 1 - trust_in_history(measured.commit_table):
            # A thin history cannot show that code is quiet. Code shape makes up a part of what it falls short by.
            relative_by_shape = Prediction(model, replace(measured, commit_table=None), stats).relative_total
            shortfall = max(relative_by_shape * model.levels.per_line_without_history - from_history, 0)
            from_shape = distrust * shortfall
            shape_weight = from_shape / relative_by_shape / scale
            share_from_shape = from_shape / (from_shape + from_history)
            prediction = Prediction(model, measured, stats, shape_weight)
    rate, file_rate = prediction.rates(scale)
    loc, file_loc = prediction.loc, prediction.file_loc
    # Trivial code counts towards the lines, and takes up no room in a band.
    is_method = measured.rows.is_method
    method_risk = np.where(prediction.is_trivial, 0, rate * loc)[is_method]
    file_risk = np.where(prediction.file_is_trivial, 0, file_rate * file_loc)
    mean_rate = float(np.average(rate, weights=loc)) if loc.any() else 0.0
    # Only history can show that a whole repository is healthy. Without it, code is held against its neighbours.
    floor = model.levels.floor if measured.commit_table else min(model.levels.floor, mean_rate)
    calibration = Calibration(
        stats=stats,
        scale=float(scale),
        shape_weight=float(shape_weight),
        share_from_shape=float(share_from_shape),
        method_thresholds=Thresholds.of(method_risk, loc[is_method], METHODS, bands, floor),
        file_thresholds=Thresholds.of(file_risk, file_loc, FILES, bands, floor),
        mean_rate=mean_rate,
        peers=Peers.of(prediction),
    )
    return calibration, prediction
