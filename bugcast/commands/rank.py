from pathlib import Path
from typing import Any

import click

from bugcast.commands.session import PATH, model_option, session
from bugcast.forecast import Forecast, Item
from bugcast.reports.data import write_csv, write_json
from bugcast.reports.gaps import Gaps

_COLUMNS = ("path", "name", "start_line", "end_line", "loc", "risk", "risk_per_loc", "band", "reasons")
_ROWS_OF_TEXT = 10


@click.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--by", type=click.Choice(["file", "method"]), default="file", show_default=True)
@click.option("--top", type=click.IntRange(min=1), metavar="N", help=f"[default: {_ROWS_OF_TEXT} as text, else all]")
@click.option("--format", "style", type=click.Choice(["text", "json", "csv"]), default="text", show_default=True)
@model_option
def command(paths: tuple[Path, ...], by: str, top: int | None, style: str, model: Path | None) -> None:
    """Rank files or methods by expected bug fixes per line. With no PATH, the whole repository."""
    with session(paths) as (workspace, cache, work):
        forecast = Forecast(workspace, model, cache, work)
        everything = forecast.ranking(by)
        shown = forecast.explained(everything[: top or (_ROWS_OF_TEXT if style == "text" else None)], by)
    snapshot = forecast.snapshot
    gaps = Gaps.of(workspace, forecast.sources, snapshot.no_history)
    if style == "json":
        write_json(
            map(_record, shown),
            gaps,
            silenced=[{"path": path, "name": name} for path, name in forecast.silenced()],
            commit=snapshot.commit.decode() if snapshot.commit else None,
            history=not snapshot.no_history,
        )
    elif style == "csv":
        write_csv(_COLUMNS, map(_record, shown), gaps)
    else:
        from bugcast.reports.ranking import print_ranking  # rich is slow to import

        print_ranking(forecast, shown, everything, by, gaps)


def _record(item: Item) -> dict[str, Any]:
    return {name: getattr(item, name) for name in _COLUMNS} | {
        "risk": float(f"{item.risk:.8g}"),
        "risk_per_loc": float(f"{item.risk_per_loc:.8g}"),
        "reasons": [reason.text for reason in item.reasons],
    }
