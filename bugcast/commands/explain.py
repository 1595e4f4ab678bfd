"""`bugcast explain`."""

import re
from pathlib import Path

import click

from bugcast.api.explaining import explain
from bugcast.commands.options import model_option
from bugcast.reports.explanation import print_explanation
from bugcast.reports.progress import progress

# A column or a last line may follow, as compilers and our own reports write them.
_PATH_AND_LINE = re.compile(r"(?P<path>.+?):(?P<line>\d{1,9})(?:[:-]\d+)?", re.DOTALL)


@click.command()
@click.argument("target", metavar="FILE[:LINE]")
@model_option
def command(target: str, model: Path | None) -> None:
    """Say why a file, or the method at a line, has its risk."""
    match = _PATH_AND_LINE.fullmatch(target)
    path, line = (match["path"], int(match["line"])) if match else (target, None)
    with progress() as show_progress:
        explanation = explain(path, line, model=model, progress=show_progress)
    print_explanation(explanation)
