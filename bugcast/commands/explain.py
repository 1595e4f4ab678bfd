import re
from pathlib import Path

import click

from bugcast.commands.options import model_option
from bugcast.commands.session import session
from bugcast.project.forecast import Forecast
from bugcast.reports.explanation import print_explanation
from bugcast.reports.gaps import Gaps
from bugcast.support.errors import BugcastError


@click.command()
@click.argument("target", metavar="FILE[:LINE]")
@model_option
def command(target: str, model: Path | None) -> None:
    """Say why a file, or the method at a line, has its risk."""
    with_line = re.fullmatch(r"(.+?):(\d{1,9})(?:[:-]\d+)?", target, re.DOTALL)
    file, line = (Path(with_line[1]), int(with_line[2])) if with_line else (Path(target), None)
    if file.is_dir():
        raise BugcastError(f"{file} is a folder: give a file, or use `bugcast rank`")
    with session([file]) as (workspace, cache, workers):
        forecast = Forecast(workspace, model, cache, workers)
        gaps, (path,) = Gaps.of(workspace, forecast.sources, forecast.no_history), workspace.scopes
        if path not in forecast.files:
            raise BugcastError(f"{file} is not scored: {gaps.skipped[path]}")
        by = "file" if line is None else "method"
        items = forecast.items_in(forecast.files[path], by)
        if not (
            item := next((item for item in items if line is None or item.start_line <= line <= item.end_line), None)
        ):
            raise BugcastError(f"{file}: line {line} is in no method; leave the line out to see the file's methods")
        print_explanation(forecast, item, by, gaps)
