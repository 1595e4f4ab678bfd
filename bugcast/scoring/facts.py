"""The plain, true sentences that can be said about one row. Each is empty where there is nothing worth saying."""

from bugcast.history.commit_table import CommitTable
from bugcast.scoring.history_features import YEAR
from bugcast.scoring.scores import Scores
from bugcast.support.arrays import Ints
from bugcast.support.text import ago, count

_UNUSUAL = 0.85  # A shape is told only if this share of the repository's methods has less of it.
_LATELY = 90  # days


class Facts:
    def __init__(self, scores: Scores, row: int) -> None:
        self._scores = scores
        self._row = row
        self._file_index = int(scores.rows.file_index[row])
        self._columns = scores.prediction.columns
        self._calibration = scores.calibration
        self.method = scores.rows.methods[row]

    def own_fixes(self) -> str:
        return self._fixes(self._scores.later_changes_to_row(self._row))

    def own_changes(self) -> str:
        return self._changes(self._scores.changes_to_row(self._row), self._scores.later_changes_to_row(self._row))

    def file_fixes(self) -> str:
        return self._fixes(self._scores.later_changes_to_file(self._file_index))

    def file_changes(self) -> str:
        scores, file_index = self._scores, self._file_index
        return self._changes(scores.changes_to_file(file_index), scores.later_changes_to_file(file_index))

    def package_changes(self) -> str:
        times = self._value(f"package_churn_{YEAR}")
        return f"its package has lately changed about {times:.0f} times as much per line as the repository"

    def unusual_shape(self, feature: str, wording: str, comparative: str) -> str:
        """Tell a metric, as in "nested 6 deep, deeper than...", if few methods have as much."""
        value = self._value(feature)
        share = self._calibration.peers.share_below(feature, value)
        if share < _UNUSUAL:
            return ""
        fact = wording.format(f"{value:,.0f}")
        return f"{fact}, {comparative} than {min(int(share * 100), 99)}% of this repository's methods"

    def _fixes(self, commit_indexes: Ints) -> str:
        table = self._commit_table
        fixes = table.likely_fixes(commit_indexes)
        if not len(fixes):
            return ""
        latest = f"{table.short_name(fixes[0])} '{table.titles[fixes[0]]}'"
        in_last_year = (table.age[fixes] <= YEAR).sum()
        if in_last_year == 1:
            return f"1 fix in the last year: {latest}"
        if in_last_year:
            return f"{count(in_last_year, 'fix')} in the last year, latest {latest}"
        if len(fixes) == 1:
            return f"1 fix {ago(table.age[fixes[0]])}: {latest}"
        return f"{count(len(fixes), 'fix')}, latest {ago(table.age[fixes[0]])}: {latest}"

    def _changes(self, commit_indexes: Ints, after_creation: Ints) -> str:
        table = self._commit_table
        ages = table.age[commit_indexes]
        if len(ages) == 0:
            return "newly written"
        if len(ages) == 1:
            return f"written {ago(ages[0])}" if ages[0] <= _LATELY else ""
        recent = commit_indexes[ages <= YEAR]
        if len(recent) < 2:
            return f"{count(len(ages), 'change')}, latest {ago(ages.min())}" if ages.min() <= _LATELY else ""
        if set(recent) <= set(table.likely_fixes(after_creation)):
            return self._fixes(after_creation)  # These are the same commits, better described.
        authors = len(set(table.author[recent].tolist()))
        by_whom = f", by {authors} authors" if authors > 1 else ""
        return f"{count(len(recent), 'change')} in the last year{by_whom}"

    def _value(self, feature: str) -> float:
        return float(self._columns[feature][self._row])

    @property
    def _commit_table(self) -> CommitTable:
        assert self._scores.commit_table, "a model without history has no feature that leads here"
        return self._scores.commit_table
