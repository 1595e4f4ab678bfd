"""`bugcast.rank`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, TypedDict, Unpack, get_args, overload

import numpy as np
from msgspec import structs

from bugcast.api.arguments import AnyPath, check_choice, check_number, one_or_more_paths
from bugcast.api.grouping import Groups
from bugcast.api.listing import Listing, listed_file_indexes, listed_rows, ranked_files, ranked_methods
from bugcast.api.viewing import View, viewed, with_cautions
from bugcast.history.commits import day_of
from bugcast.results.items import Band
from bugcast.results.ranking import By, ByGroup, ByItem, GroupRanking, Order, Ranking, SilencedMethod, Since, Totals
from bugcast.results.report import Report
from bugcast.support.progress import Progress
from bugcast.support.text import rounded

_CHANGED_METHODS_NAMED = 5

AskedBand = Band | Literal["high", "medium"]


class _Options(TypedDict, total=False):
    """The arguments of `rank` that have no bearing on the type of its result."""

    order: Order | None
    band: AskedBand | None
    top: int | None
    trivial: bool
    at: str | None
    coverage: AnyPath | Sequence[AnyPath]
    model: AnyPath | None
    progress: Progress | None


@overload
def rank(*paths: AnyPath, by: None = None, since: None = None, **options: Unpack[_Options]) -> Ranking: ...
@overload
def rank(*paths: AnyPath, by: None = None, since: str, **options: Unpack[_Options]) -> GroupRanking: ...
@overload
def rank(*paths: AnyPath, by: ByItem, since: str | None = None, **options: Unpack[_Options]) -> Ranking: ...
@overload
def rank(*paths: AnyPath, by: ByGroup, since: str | None = None, **options: Unpack[_Options]) -> GroupRanking: ...
def rank(
    *paths: AnyPath,
    by: By | None = None,
    order: Order | None = None,
    band: AskedBand | None = None,
    top: int | None = None,
    trivial: bool = True,
    at: str | None = None,
    since: str | None = None,
    coverage: AnyPath | Sequence[AnyPath] = (),
    model: AnyPath | None = None,
    progress: Progress | None = None,
) -> Ranking | GroupRanking:
    """Rank Java code by the bug fixes that it is expected to need.

    Args:
        paths: Folders or Java files in one repository. With none, the whole repository around the current folder.
        by: What the items are. By default they are files, or modules with `since`.
        order: Whether to go by the risk per line, the whole risk, or the risk that no test runs. By default, files
            and methods go by "rate". Packages, modules, owners and whatever is ranked with `since` go by "total".
        band: List only what is in this band or a higher one, or holds a method that is.
        top: How many items to return. By default, all of them.
        trivial: Whether to list trivial code too, such as getters and small enums.
        at: Rank this commit, branch or tag, and not the files on disk.
        since: List only what has changed since this commit, branch or tag, with the risk that it had then.
        coverage: JaCoCo's XML reports, or patterns for them. By default, those that the settings name.
        model: A model file, or "cnn-mlp". By default, the one that the settings name, or else the shipped one.
        progress: Called during long work with what is being done, how many steps are done, and how many there are.

    Raises:
        BugcastError: If an argument, the settings or the model is bad. A Java file that cannot be read is no error:
            it is listed in the result's `skipped`.
    """
    check_choice("by", by, (*get_args(By), None))
    check_choice("order", order, (*get_args(Order), None))
    check_choice("band", band, ("high", "medium", None))
    check_number("top", top, least=1)
    listing = listing_of(by, order, band, top, trivial, since)
    with viewed(paths, at, since, one_or_more_paths(coverage), model, progress) as view:
        return ranking_of(view, listing)


def listing_of(
    by: By | None, order: Order | None, band: AskedBand | None, top: int | None, trivial: bool, since: str | None
) -> Listing:
    """Fill in the defaults. Code is read by the line, but a lead who asks where the risk is wants the whole of it."""
    if by is None:
        by = "file" if since is None else "module"
    if order is None:
        order = "rate" if by in get_args(ByItem) and since is None else "total"
    return Listing(by, order, Band(band) if band else None, top, trivial)


def ranking_of(view: View, listing: Listing) -> Ranking | GroupRanking:
    if listing.by in get_args(ByGroup):
        return _group_ranking(view, listing)
    scores = view.scores
    if listing.by == "file":
        listed = listed_file_indexes(view, listing)
        items = ranked_files(view, listed[: listing.top])
        loc, risk, is_trivial = scores.file_loc, scores.risk, scores.prediction.file_is_trivial
        changed = view.changes.files if view.changes else None
    else:
        listed = listed_rows(view, listing)
        items = ranked_methods(view, listed[: listing.top])
        loc = np.where(scores.rows.is_method, scores.loc, 0)
        risk, is_trivial = scores.risk[scores.rows.is_method], scores.prediction.is_trivial
        changed = view.changes.methods if view.changes else None
    candidates = np.flatnonzero(loc) if changed is None else list(changed)
    trivial_left_out = 0 if listing.trivial or listing.band else int(is_trivial[candidates].sum())
    totals = Totals(int((loc > 0).sum()), int(loc.sum()), rounded(risk.sum()), trivial_left_out, len(listed))
    return Ranking(items=items, totals=totals, owners_from=None, **_common_fields(view, listing, view.report))


def _group_ranking(view: View, listing: Listing) -> GroupRanking:
    groups = Groups(view, listing)
    listed = groups.listed()
    owners = view.owners if listing.by == "owner" else None
    return GroupRanking(
        items=listed[: listing.top],
        totals=Totals(len(groups), int(view.scores.loc.sum()), rounded(view.scores.risk.sum()), 0, len(listed)),
        owners_from=f"{owners.location}, by {owners.host}'s rules" if owners else None,
        **_common_fields(view, listing, with_cautions(view.report, owners.notes if owners else [])),
    )


def _common_fields(view: View, listing: Listing, report: Report) -> dict[str, Any]:
    scores, commit = view.scores, view.snapshot.commit
    silenced = [
        SilencedMethod(file.path, method.name) for file in scores.files for method in file.methods if method.silenced
    ]
    file_indexes = np.flatnonzero(scores.file_loc).tolist()
    return {
        "by": listing.by,
        "order": listing.order,
        "band": listing.band,
        "silenced": silenced,
        "commit": commit.decode() if commit else None,
        "commits": len(scores.commit_table) if scores.commit_table else 0,
        "root": str(view.snapshot.root.path),
        "coverage": view.untested.of_group(file_indexes) if view.untested else None,
        "since": _since(view, listing, file_indexes),
        **structs.asdict(report),
    }


def _since(view: View, listing: Listing, file_indexes: list[int]) -> Since | None:
    if not view.changes:
        return None
    repository, earlier, latest = view.snapshot.root.repository, view.changes.earlier.commit, view.snapshot.commit
    assert view.since and repository and earlier and latest, "the changes lie between two commits"
    rows = listed_rows(view, replace(listing, trivial=False))
    return Since(
        **structs.asdict(view.changes.of_group(file_indexes, view.changes.removed)),
        ref=view.since,
        commit=earlier.decode(),
        day=day_of(repository.mainline(earlier, most=1)[0].time),
        commits=repository.commits_added(earlier, latest),
        risk=rounded(view.scores.risk.sum()),
        riskiest_methods=ranked_methods(view, rows[:_CHANGED_METHODS_NAMED]),
    )
