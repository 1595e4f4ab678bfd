"""`bugcast backtest` runs a backtest and prints it in the format asked for."""

from pathlib import Path

import click

from bugcast.commands.options import FOLDER, model_option
from bugcast.model.file import find_model
from bugcast.reports.progress import progress
from bugcast.support.workers import Workers
from bugcast_training.backtest.page import write_html
from bugcast_training.backtest.report import write_json, write_text
from bugcast_training.backtest.run import run_backtest
from bugcast_training.corpus import local_repository

_WRITERS = {"text": write_text, "json": write_json, "html": write_html}


@click.command(context_settings={"show_default": True})
@click.argument("repo", type=FOLDER, default=".")
@click.option(
    "--dates", type=click.IntRange(min=1), default=4, help="At most this many, a year apart, from the latest."
)
@click.option("--format", "output_format", type=click.Choice(list(_WRITERS)), default="text")
@model_option
def command(repo: Path, dates: int, output_format: str, model: Path | None) -> None:
    """Rank the repository as it stood on past dates, and see whether bugcast beat the simple rules."""
    repository = local_repository(repo)
    loaded_model = find_model(model) if model else find_model(repository.settings.model, repository.git.folder)
    with progress() as report_progress, Workers(report_progress) as workers:
        backtest = run_backtest(repository, loaded_model, dates, workers)
    write = _WRITERS[output_format]
    write(backtest)
