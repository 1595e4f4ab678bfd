"""`bugcast rank`."""

from pathlib import Path
from typing import Literal, get_args

import click

from bugcast.api.ranking import listing_of, ranking_of
from bugcast.api.viewing import viewed
from bugcast.commands.options import PATH, model_option
from bugcast.reports.data import write_json
from bugcast.reports.progress import progress
from bugcast.reports.ranking_csv import write_ranking_csv
from bugcast.reports.ranking_page import write_ranking_page
from bugcast.results.ranking import By, Order

_ITEMS_AS_TEXT = 10


@click.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--by", type=click.Choice(get_args(By)), help="[default: file, or module with --since]")
@click.option(
    "--order",
    type=click.Choice(get_args(Order)),
    help="By risk per line, by risk, or by the risk that no test runs."
    "  [default: rate for files and methods; total for the rest, and with --since]",
)
@click.option("--band", type=click.Choice(["high", "medium"]), help="List only this band and above.")
@click.option("--at", metavar="REF", help="Rank this commit, and not the files on disk.")
@click.option("--since", metavar="REF", help="List what has changed since REF, with its risk then and now.")
@click.option("--coverage", multiple=True, type=PATH, metavar="FILE", help="A JaCoCo XML report. Repeat it for more.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help=f"[default: {_ITEMS_AS_TEXT} as text, else all]")
@click.option(
    "--format", "style", type=click.Choice(["text", "json", "csv", "html"]), default="text", show_default=True
)
@click.option("--trivial/--no-trivial", default=None, help="List getters and the like too.  [default: in JSON and CSV]")
@model_option
def command(
    paths: tuple[Path, ...],
    by: By | None,
    order: Order | None,
    band: Literal["high", "medium"] | None,
    at: str | None,
    since: str | None,
    coverage: tuple[Path, ...],
    top: int | None,
    style: str,
    trivial: bool | None,
    model: Path | None,
) -> None:
    """Rank Java code by the bug fixes that it is expected to need. With no PATH, the whole repository."""
    if style == "text" and top is None:
        top = _ITEMS_AS_TEXT
    if trivial is None:
        trivial = style in ("json", "csv")
    listing = listing_of(by, order, band, top, trivial, since)
    with progress() as show_progress, viewed(paths, at, since, coverage, model, show_progress) as view:
        if style == "html":
            write_ranking_page(view, listing)
            return
        ranking = ranking_of(view, listing)
    if style == "json":
        write_json(ranking.to_dict())
    elif style == "csv":
        write_ranking_csv(ranking)
    else:
        from bugcast.reports.ranking import print_ranking  # It needs rich, which is slow to import.

        print_ranking(ranking)
