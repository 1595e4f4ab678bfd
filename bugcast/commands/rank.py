"""`bugcast rank`."""

from pathlib import Path

import click
from msgspec import structs

from bugcast.api.auditing import audit
from bugcast.api.on_disk import scored_on_disk
from bugcast.api.ranking import rank, ranking_of
from bugcast.commands.options import PATH, model_option
from bugcast.project.scope import Scope
from bugcast.reports.data import write_csv, write_json
from bugcast.reports.html import Start
from bugcast.reports.page_findings import findings_of
from bugcast.reports.progress import progress
from bugcast.reports.ranking_page import write_ranking_page
from bugcast.results.items import Item
from bugcast.results.ranking import By

_ITEMS_AS_TEXT = 10


@click.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--by", type=click.Choice(["file", "method"]), default="file", show_default=True)
@click.option("--top", type=click.IntRange(min=1), metavar="N", help=f"[default: {_ITEMS_AS_TEXT} as text, else all]")
@click.option(
    "--format", "style", type=click.Choice(["text", "json", "csv", "html"]), default="text", show_default=True
)
@click.option("--trivial/--no-trivial", default=None, help="List getters and the like too.  [default: in JSON and CSV]")
@model_option
def command(
    paths: tuple[Path, ...], by: By, top: int | None, style: str, trivial: bool | None, model: Path | None
) -> None:
    """Rank files or methods by expected bug fixes per line. With no PATH, the whole repository."""
    if style == "html":
        with progress() as show_progress, scored_on_disk(paths, model, show_progress) as (snapshot, scores, report):
            without_items = ranking_of(snapshot, scores, report, by, top=0, trivial=True)
            findings = findings_of(audit(*paths, progress=show_progress))
        write_ranking_page(
            without_items, scores, Scope.on_disk(paths), findings, Start(by, top=top, trivial=bool(trivial))
        )
        return
    if style == "text" and top is None:
        top = _ITEMS_AS_TEXT
    if trivial is None:
        trivial = style != "text"
    with progress() as show_progress:
        ranking = rank(*paths, by=by, top=top, trivial=trivial, model=model, progress=show_progress)
    if style == "json":
        write_json(ranking.to_dict())
    elif style == "csv":
        write_csv(Item.__struct_fields__, map(structs.astuple, ranking.items), ranking)
    else:
        from bugcast.reports.ranking import print_ranking  # It needs rich, which is slow to import.

        print_ranking(ranking)
