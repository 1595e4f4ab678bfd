from pathlib import Path

import click

from bugcast.commands.options import FOLDER, model_option
from bugcast.model.file import model_of
from bugcast.reports.terminal import progress
from bugcast.support.workers import Workers
from bugcast_training.backtest import report
from bugcast_training.backtest.run import backtest
from bugcast_training.corpus import local_project

_WRITERS = {"text": report.write_text, "json": report.write_json, "html": report.write_html}


@click.command(context_settings={"show_default": True})
@click.argument("repo", type=FOLDER, default=".")
@click.option(
    "--dates", type=click.IntRange(min=1), default=4, help="At most this many, a year apart, from the latest."
)
@click.option("--format", "style", type=click.Choice(list(_WRITERS)), default="text")
@model_option
def command(repo: Path, dates: int, style: str, model: Path | None) -> None:
    """Rank the repository as it stood on past dates, and see whether bugcast beat the simple rules."""
    project = local_project(repo)
    chosen = model_of(project.repository.folder, project.settings, model)
    with progress() as tell, Workers(tell) as workers:
        result = backtest(project, chosen, dates, workers)
    _WRITERS[style](result)
