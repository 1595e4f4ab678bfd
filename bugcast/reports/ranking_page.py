"""The ranking as a web page."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bugcast.api.listing import Listing
from bugcast.api.ranking import ranking_of
from bugcast.api.viewing import View
from bugcast.reports import phrases
from bugcast.reports.html import Page, heights, write_page
from bugcast.support.text import count, printable


def write_ranking_page(view: View, listing: Listing) -> None:
    """The page shows files and methods together, so it takes its items from the scores."""
    ranking = ranking_of(view, replace(listing, top=0))
    scores = view.scores
    rows = scores.rows
    orders = {
        "by method": np.where(rows.is_method, scores.rate, -np.inf),
        "by file": rows.from_files(scores.file_rate),
        "largest file first": rows.from_files(scores.file_loc),
        "smallest file first": -rows.from_files(scores.file_loc),
    }
    summary = (
        f"{count(len(scores.files), 'file')} and {count(scores.loc.sum(), 'line')}, {phrases.basis(ranking)}."
        " Risk is the bug fixes expected in the next 12 months."
    )
    page = Page(
        title=f"Defect risk in {printable(Path(ranking.root).name)}",
        lead=[summary, *phrases.left_out(ranking), *phrases.silenced(ranking)],
        warnings=ranking.notes,
        map_title="Where the risk is",
        curves_title="What reading should yield, if the forecast is right (bugcast backtest tests that)",
        curves={name: heights(order, scores.loc, scores.risk).round(4).tolist() for name, order in orders.items()},
        by=ranking.by,
        top=listing.top,
        trivial=listing.trivial,
    )
    write_page(page, scores)
