"""Choosing the files or methods that a ranking lists, and putting them in order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import structs

from bugcast.api.viewing import View
from bugcast.project.root import SETTINGS_FILE
from bugcast.results.items import Band
from bugcast.results.ranking import By, Order
from bugcast.results.views import RankedItem
from bugcast.scoring.items import file_items, method_items
from bugcast.support.arrays import Floats
from bugcast.support.errors import BugcastError


@dataclass(frozen=True)
class Listing:
    """The arguments of `rank` that say what is listed."""

    by: By = "file"
    order: Order = "rate"
    band: Band | None = None
    top: int | None = None
    trivial: bool = True

    def allows(self, band: Band) -> bool:
        return not self.band or band.level >= self.band.level


class Weights:
    """What each row and file counts for in the order. With `since`, only the code that has changed counts."""

    def __init__(self, view: View, order: Order) -> None:
        scores = view.scores
        self._order = order
        self.loc = view.changes.loc if view.changes else scores.loc
        rate = scores.rate
        if order == "untested":
            if not view.untested:
                raise BugcastError(
                    "--order untested needs JaCoCo's XML report: give --coverage FILE,"
                    f" or let `coverage` in {SETTINGS_FILE} name one that exists"
                )
            rate = view.untested.risk / np.maximum(scores.loc, 1)
        self.risk = rate * self.loc
        self.file_risk = scores.rows.file_sums(self.risk)
        self.file_loc = scores.rows.file_sums(self.loc)

    def figure(self, risk: Floats, loc: Floats) -> Floats:
        """Return the figure that the order goes by, for things with this much risk in this many lines."""
        return risk / np.maximum(loc, 1) if self._order == "rate" else risk


def listed_rows(view: View, listing: Listing) -> list[int]:
    """Return the rows of all the methods that the listing asks for, in its order."""
    scores = view.scores
    rows = scores.ranked_method_rows(listing.trivial)
    if view.changes:
        rows = [row for row in rows if row in view.changes.methods]
    if listing.band:
        rows = [row for row in rows if listing.allows(scores.band_of_row(row))]
    if listing.order == "rate":
        return rows
    return _highest_first(rows, Weights(view, listing.order).risk)


def listed_file_indexes(view: View, listing: Listing) -> list[int]:
    """Return the indexes of all the files that the listing asks for, in its order."""
    scores = view.scores
    indexes = scores.ranked_file_indexes(listing.trivial)
    if view.changes:
        indexes = [index for index in indexes if index in view.changes.files]
    if listing.band:
        indexes = [index for index in indexes if listing.allows(scores.band_of_file(index))]
    weights = Weights(view, listing.order)
    return _highest_first(indexes, weights.figure(weights.file_risk, weights.file_loc))


def ranked_methods(view: View, rows: Sequence[int]) -> list[RankedItem]:
    return [
        RankedItem(
            **structs.asdict(item),
            coverage=view.untested.of_row(row) if view.untested else None,
            since=view.changes.methods.get(row) if view.changes else None,
        )
        for row, item in zip(rows, method_items(view.scores, rows), strict=True)
    ]


def ranked_files(view: View, file_indexes: Sequence[int]) -> list[RankedItem]:
    return [
        RankedItem(
            **structs.asdict(item),
            coverage=view.untested.of_file(index) if view.untested else None,
            since=view.changes.files.get(index) if view.changes else None,
        )
        for index, item in zip(file_indexes, file_items(view.scores, file_indexes), strict=True)
    ]


def _highest_first(indexes: list[int], figures: Floats) -> list[int]:
    """Equal figures keep the order that they had."""
    return sorted(indexes, key=figures.tolist().__getitem__, reverse=True)
