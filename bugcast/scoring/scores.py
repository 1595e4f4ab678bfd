"""The risk and the band of each method and file that was scored."""

import numpy as np

from bugcast.results.items import Band, Fix
from bugcast.scoring.bands import METHODS
from bugcast.scoring.calibration import Calibration
from bugcast.scoring.prediction import Prediction
from bugcast.scoring.trivial import MOST_TRIVIAL_LINES
from bugcast.support.arrays import Ints

_NO_CHANGES = np.zeros(0, np.int64)


class Scores:
    """`rate` is the fixes expected in a year per line, and `loc` the lines to be read, for each row of `rows`."""

    def __init__(self, calibration: Calibration, prediction: Prediction) -> None:
        self.calibration = calibration
        self.prediction = prediction
        self.measured = prediction.measured
        self.commit_table = self.measured.commit_table
        self.rows = prediction.rows
        self.files = self.rows.files
        self.loc = prediction.loc
        self.file_loc = prediction.file_loc
        self.rate, self.file_rate = prediction.rates(calibration.scale)
        self.risk = self.rate * self.loc
        self.method_thresholds = calibration.method_thresholds

    def band_of_row(self, row: int) -> Band:
        return self.method_thresholds.band(self.risk[row], self.prediction.is_trivial[row])

    def band_of_file(self, file_index: int) -> Band:
        """A short file has little risk in all. So that it does not hide a `high` method, it is then lifted."""
        risk = self.file_rate[file_index] * self.file_loc[file_index]
        band = self.calibration.file_thresholds.band(risk, self.prediction.file_is_trivial[file_index])
        high_risks = [self.risk[row] for row in self.rows.method_rows(file_index) if self.band_of_row(row) == Band.HIGH]
        if band == Band.HIGH or not high_risks:
            return band
        return Band.HIGH if max(high_risks) > METHODS.always_high else Band.MEDIUM

    def is_trivial_part(self, row: int, lines: int) -> bool:
        """Tell whether these lines of a row are a trivial method, or only a little of a file's loose code."""
        return bool(self.prediction.is_trivial[row]) and lines <= MOST_TRIVIAL_LINES

    def changes_to_row(self, row: int) -> Ints:
        """Return the commit index of each change that touched the row's lines."""
        touches = self.measured.touches
        return touches.changes_of(row) if touches else _NO_CHANGES

    def changes_to_file(self, file_index: int) -> Ints:
        touches = self.measured.file_touches
        return touches.changes_of(file_index) if touches else _NO_CHANGES

    def later_changes_to_row(self, row: int) -> Ints:
        """Leave out the change that created it. Only the others can be fixes of it."""
        touches = self.measured.touches
        return touches.later_changes_of(row) if touches else _NO_CHANGES

    def later_changes_to_file(self, file_index: int) -> Ints:
        touches = self.measured.file_touches
        return touches.later_changes_of(file_index) if touches else _NO_CHANGES

    def fixes_among(self, commit_indexes: Ints) -> dict[int, Fix]:
        """Return those of these changes that are likely enough to be fixes to be named as such, newest first."""
        if not (table := self.commit_table):
            return {}
        return {
            fix: Fix(table.short_name(fix), table.day(fix), table.titles[fix])
            for fix in table.likely_fixes(commit_indexes).tolist()
        }

    def ranked_method_rows(self, with_trivial: bool = True) -> list[int]:
        """Return the rows of the methods that are not silenced, with the most risk per line first."""
        is_wanted = self.rows.is_method if with_trivial else ~self.prediction.is_trivial
        rows = np.flatnonzero(is_wanted & (self.loc > 0)).tolist()
        rate, file_index = self.rate.tolist(), self.rows.file_index.tolist()
        return sorted(rows, key=lambda row: (-rate[row], self.files[file_index[row]].path))

    def ranked_file_indexes(self, with_trivial: bool = True) -> list[int]:
        """Return the indexes of the files that have code to read, with the most risk per line first."""
        rate = self.file_rate.tolist()
        is_wanted = with_trivial | ~self.prediction.file_is_trivial
        return sorted(
            np.flatnonzero(is_wanted & (self.file_loc > 0)).tolist(),
            key=lambda index: (-rate[index], self.files[index].path),
        )
