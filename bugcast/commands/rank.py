from pathlib import Path

import click

from bugcast.commands.options import PATH, model_option
from bugcast.commands.session import session
from bugcast.project.forecast import Forecast
from bugcast.reports.data import write_csv, write_json
from bugcast.reports.gaps import Gaps
from bugcast.reports.ranking_page import write_ranking_page
from bugcast.scoring.items import COLUMNS, Item, explained

_ROWS_OF_TEXT = 10


@click.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--by", type=click.Choice(["file", "method"]), default="file", show_default=True)
@click.option("--top", type=click.IntRange(min=1), metavar="N", help=f"[default: {_ROWS_OF_TEXT} as text, else all]")
@click.option(
    "--format", "style", type=click.Choice(["text", "json", "csv", "html"]), default="text", show_default=True
)
@model_option
def command(paths: tuple[Path, ...], by: str, top: int | None, style: str, model: Path | None) -> None:
    """Rank files or methods by expected bug fixes per line. With no PATH, the whole repository."""
    with session(paths) as (workspace, cache, workers):
        forecast = Forecast(workspace, model, cache, workers)
    gaps = Gaps.of(workspace, forecast.sources, forecast.no_history)
    if style == "html":
        write_ranking_page(forecast, by, top, gaps)
        return
    everything = forecast.ranking(by)
    shown = everything[: top or (_ROWS_OF_TEXT if style == "text" else None)]
    shown = explained(forecast.scorer, forecast.scores, shown, by)
    if style == "json":
        write_json(
            map(Item.record, shown),
            gaps,
            silenced=[{"path": path, "name": name} for path, name in forecast.silenced()],
            commit=forecast.commit,
            history=not forecast.no_history,
        )
    elif style == "csv":
        write_csv(COLUMNS, (item.record().values() for item in shown), gaps)
    else:
        from bugcast.reports.ranking import print_ranking  # rich is slow to import

        print_ranking(forecast, shown, everything, by, gaps)
