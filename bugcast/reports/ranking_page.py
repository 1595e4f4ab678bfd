"""The ranking as a page."""

import numpy as np

from bugcast.project.forecast import Forecast
from bugcast.reports.gaps import Gaps
from bugcast.reports.html import Page, heights, write_page
from bugcast.support.text import count, printable


def write_ranking_page(forecast: Forecast, by: str, top: int | None, gaps: Gaps) -> None:
    scores = forecast.scores
    rows, (file_rate, file_loc) = scores.rows, scores.of_files
    orders = {
        "by method": np.where(rows.is_method, scores.rate, -np.inf),
        "by file": file_rate[rows.file],
        "largest file first": file_loc[rows.file],
        "smallest file first": -file_loc[rows.file],
    }
    lead = [
        f"{count(len(rows.files), 'file')} and {count(scores.loc.sum(), 'line')}, {forecast.basis}."
        " Risk is the bug fixes expected in the next 12 months."
    ]
    lead += [f"Left out: {gaps.left_out_summary()}."] if gaps.left_out else []
    lead += [f"Silenced by a comment: {count(len(found), 'method')}."] if (found := forecast.silenced()) else []
    page = Page(
        f"Defect risk in {printable(forecast.workspace.root.name)}",
        lead,
        gaps.warnings(),
        "Where the risk is",
        "What reading should yield, if the forecast is right (bugcast backtest tests that)",
        {
            name: heights(order, scores.loc, scores.rate * scores.loc).round(4).tolist()
            for name, order in orders.items()
        },
        by,
        top,
    )
    write_page(page, forecast.scorer, scores)
