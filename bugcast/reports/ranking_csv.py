"""The ranking as CSV."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, structs

from bugcast.reports.data import write_csv, write_rows
from bugcast.results.ranking import GroupRanking, Ranking
from bugcast.results.report import parsed_in_part
from bugcast.results.views import Group, GroupCoverage, GroupSince, ItemCoverage, ItemSince, RankedItem

_PARTS = ("coverage", "since")


def write_ranking_csv(ranking: Ranking | GroupRanking) -> None:
    """The fields of an item's `coverage` and `since` get columns of their own, such as `since_risk_before`."""
    are_groups = isinstance(ranking, GroupRanking)
    fields = [name for name in (Group if are_groups else RankedItem).__struct_fields__ if name not in _PARTS]
    columns = list(fields)
    if ranking.coverage:
        columns += [f"coverage_{name}" for name in (GroupCoverage if are_groups else ItemCoverage).__struct_fields__]
    if ranking.since:
        columns += [f"since_{name}" for name in (GroupSince if are_groups else ItemSince).__struct_fields__]
    write_csv(columns, (_cells(item, fields) for item in ranking.items), ranking)
    if are_groups:  # These files have no row on which to be told of.
        empty_cells = [""] * (len(columns) - 1)
        write_rows([path, *empty_cells, parsed_in_part(line)] for path, line in ranking.error_lines.items())


def _cells(item: RankedItem | Group, fields: Sequence[str]) -> list[Any]:
    return [getattr(item, name) for name in fields] + _cells_of_part(item.coverage) + _cells_of_part(item.since)


def _cells_of_part(part: Struct | None) -> list[Any]:
    if part is None:
        return []
    return [list(map(str, value)) if isinstance(value, list) else value for value in structs.astuple(part)]
