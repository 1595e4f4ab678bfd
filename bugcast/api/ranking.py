"""`bugcast.rank`."""

from msgspec import structs

from bugcast.api.arguments import AnyPath, check_choice, check_number
from bugcast.api.on_disk import scored_on_disk
from bugcast.project.snapshot import Snapshot
from bugcast.results.ranking import By, Ranking, SilencedMethod, Totals
from bugcast.results.report import Report
from bugcast.scoring.items import file_items, method_items
from bugcast.scoring.scores import Scores
from bugcast.support.progress import Progress


def rank(
    *paths: AnyPath,
    by: By = "file",
    top: int | None = None,
    trivial: bool = True,
    model: AnyPath | None = None,
    progress: Progress | None = None,
) -> Ranking:
    """Rank Java files or methods by the bug fixes that they are expected to need, per line of code.

    Args:
        paths: Folders or Java files in one repository. With none, the whole repository around the current folder.
        by: Whether the items are files or methods.
        top: How many items to return. By default, all of them.
        trivial: Whether to list trivial code too, such as getters and small enums.
        model: A model file, or "cnn-mlp". By default, the one that the settings name, or else the shipped one.
        progress: Called during long work with what is being done, how many steps are done, and how many there are.

    Raises:
        BugcastError: If an argument, the settings or the model is bad. A Java file that cannot be read is no error:
            it is listed in the result's `skipped`.
    """
    check_choice("by", by, ("file", "method"))
    check_number("top", top, least=1)
    with scored_on_disk(paths, model, progress) as (snapshot, scores, report):
        return ranking_of(snapshot, scores, report, by, top, trivial)


def ranking_of(snapshot: Snapshot, scores: Scores, report: Report, by: By, top: int | None, trivial: bool) -> Ranking:
    if by == "file":
        listed = scores.ranked_file_indexes(trivial)
        items = file_items(scores, listed[:top])
        loc, risk = scores.file_loc, scores.risk
    else:
        listed = scores.ranked_method_rows(trivial)
        items = method_items(scores, listed[:top])
        loc, risk = scores.loc[scores.rows.is_method], scores.risk[scores.rows.is_method]
    ranked = int((loc > 0).sum())
    totals = Totals(ranked, int(loc.sum()), float(risk.sum()), trivial_left_out=ranked - len(listed))
    silenced = [
        SilencedMethod(file.path, method.name) for file in scores.files for method in file.methods if method.silenced
    ]
    return Ranking(
        items=items,
        by=by,
        silenced=silenced,
        commit=snapshot.commit.decode() if snapshot.commit else None,
        commits=len(scores.commit_table) if scores.commit_table else 0,
        root=str(snapshot.root.path),
        totals=totals,
        **structs.asdict(report),
    )
