"""How many fixes the repository as a whole should expect. The risk model only says how they will be spread."""

from bugcast.history.commit_table import CommitTable
from bugcast.model.manifest import Levels

_HALF_LIFE_OF_TRUST = 365  # days
_CHANGES_FOR_FULL_TRUST = 30


def trust_in_history(commit_table: CommitTable) -> float:
    """Return a number from 0 to 1 for how much recent work on Java code the history holds.

    It is near 0 after an import in one commit, or after years with no work.
    """
    recent_changes = (0.5 ** (commit_table.age[commit_table.changes_code] / _HALF_LIFE_OF_TRUST)).sum()
    return min(float(recent_changes) / _CHANGES_FOR_FULL_TRUST, 1.0)


def expected_fixes(levels: Levels, recent: float, lines: float) -> float:
    return levels.per_recent_fix * recent + levels.per_line * lines
