"""How many fixes the repository as a whole should expect. The risk model only says how they will be spread."""

from bugcast.history.commit_table import CommitTable
from bugcast.model.manifest import Levels

_HALF_LIFE = 180  # days


def recent_fixes(commit_table: CommitTable) -> float:
    """Count the repository's fixes, with the older ones counting less."""
    return float((0.5 ** (commit_table.age[commit_table.is_fix] / _HALF_LIFE)).sum())


def expected_fixes(levels: Levels, recent: float, lines: float) -> float:
    return levels.per_recent_fix * recent + levels.per_line * lines
