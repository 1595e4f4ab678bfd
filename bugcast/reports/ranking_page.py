"""The ranking as a web page."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bugcast.api.auditing import audit_of
from bugcast.api.listing import Listing
from bugcast.api.ranking import ranking_of
from bugcast.api.viewing import View
from bugcast.project.scope import EVERYTHING, Scope
from bugcast.reports import phrases
from bugcast.reports.html import Curves, Page, Start, heights, write_page
from bugcast.reports.page_findings import findings_of
from bugcast.reports.page_views import code_of_view
from bugcast.results.ranking import GroupRanking, Ranking
from bugcast.scoring.scores import Scores
from bugcast.support.errors import BugcastError
from bugcast.support.text import count, printable


def write_ranking_page(view: View, listing: Listing) -> None:
    """The page holds every level, band and order. The listing says only with which of them it opens."""
    ranking = ranking_of(view, replace(listing, top=0))
    name = printable(Path(ranking.root).name)
    places = _places_in(view.scope)
    has_owners, notes_on_owners = _about_owners(view)
    notes = [note for note in notes_on_owners if note not in ranking.notes]
    focus = _focus(view, listing)
    sort = "rate" if listing.order == "rate" else focus
    page = Page(
        name=name,
        title=_title(view, f"{name}/{places[0].removesuffix('/')}" if len(places) == 1 else name),
        lead=_lead(ranking, view.scores),
        scope=_only_about(places),
        warnings=[printable(note) for note in ranking.notes],
        notes=[printable(note) for note in (*notes, *phrases.left_out(ranking), *phrases.silenced(ranking))],
        focus=focus,
        coverage=ranking.coverage,
        start=Start(by=listing.by, sort=sort, band=listing.band, top=listing.top, trivial=listing.trivial),
        code=code_of_view(view, has_owners, explains_trivial=listing.trivial),
        when_empty="There is no Java code to rank here.",
        audit=findings_of(audit_of(view.snapshot, view.scope) if view.at is None else None),
        curves=_curves(view.scores) if view.scores.loc.any() else None,
    )
    write_page(page)


def _title(view: View, place: str) -> str:
    title = f"Bug risk in {place}"
    if view.at is not None:
        title += f" at {view.at}"
    if view.since is not None:
        title += f" since {view.since}"
    return printable(title)


def _lead(ranking: Ranking | GroupRanking, scores: Scores) -> str:
    lead = f"{count(len(scores.files), 'file')} and {count(scores.loc.sum(), 'line')}, {phrases.basis(ranking)}."
    if since := ranking.since:
        lead += f" Since {since.day}, {count(since.commits, 'commit')} changed {count(since.changed_files, 'file')}."
    return lead


def _focus(view: View, listing: Listing) -> str:
    """Name the figure of the page that is the listing's whole risk."""
    if listing.order == "untested":
        return "untested"
    return "changed" if view.changes else "risk"


def _about_owners(view: View) -> tuple[bool, list[str]]:
    """Tell whether there are owners, and give the notes on them. A page by anything else does without bad ones."""
    try:
        owners = view.owners
    except BugcastError as error:
        return False, [f"There are no owners on this page: {error}."]
    if not owners:
        return False, []
    return True, [f"Owners are from {owners.location}, by {owners.host}'s rules.", *owners.notes]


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
