"""The ranking as a web page."""

from pathlib import Path

import numpy as np

from bugcast.project.modules import Modules
from bugcast.project.scope import EVERYTHING, Scope
from bugcast.reports import phrases
from bugcast.reports.html import Curves, Page, Start, heights, write_page
from bugcast.reports.page_code import code_of
from bugcast.reports.page_findings import Findings
from bugcast.results.ranking import Ranking
from bugcast.scoring.scores import Scores
from bugcast.support.text import count, printable


def write_ranking_page(ranking: Ranking, scores: Scores, scope: Scope, findings: Findings, start: Start) -> None:
    """The page shows every level together, so it takes its items from the scores."""
    name = printable(Path(ranking.root).name)
    modules = Modules.on_disk(Path(ranking.root))
    places = _places_in(scope)
    page = Page(
        name=name,
        title=f"Bug risk in {name}: {places[0]}" if len(places) == 1 else f"Bug risk in {name}",
        lead=f"{count(len(scores.files), 'file')} and {count(scores.loc.sum(), 'line')}, {phrases.basis(ranking)}",
        scope=_only_about(places),
        warnings=[printable(note) for note in ranking.notes],
        notes=[*phrases.left_out(ranking), *phrases.silenced(ranking)],
        start=start,
        code=code_of(scores, {"module": lambda path: modules.of(path).name}, {}),
        when_empty=" ".join(["There is no Java code to rank here.", *phrases.left_out(ranking)]),
        audit=findings,
        curves=_curves(scores) if scores.loc.any() else None,
    )
    write_page(page)


def _places_in(scope: Scope) -> list[str]:
    """Name the folders and files that were asked for. The whole repository has none."""
    if EVERYTHING in scope.folders:
        return []
    return sorted({printable(path) for path in (*scope.folders, *scope.files)})


def _only_about(places: list[str]) -> str:
    if not places:
        return ""
    return f"This page covers only {', '.join(places)}. The bands and the average are those of the whole repository."


def _curves(scores: Scores) -> Curves:
    rows = scores.rows
    orders = {
        "bugcast by method": np.where(rows.is_method, scores.rate, -np.inf),
        "bugcast by file": rows.from_files(scores.file_rate),
        "largest file first": rows.from_files(scores.file_loc),
        "smallest file first": -rows.from_files(scores.file_loc),
    }
    return Curves(
        title="What reading in each order should yield",
        note="This holds if the forecast is right, which bugcast backtest tests.",
        heights={name: heights(order, scores.loc, scores.risk).round(4).tolist() for name, order in orders.items()},
    )
