"""`bugcast explain`."""

import re
from pathlib import Path

import click

from bugcast.api.explaining import explain
from bugcast.commands.options import model_option
from bugcast.reports.data import write_json
from bugcast.reports.progress import progress

# A column or a last line may follow, as compilers and our own reports write them.
_PATH_AND_LINE = re.compile(r"(?P<path>.+?):(?P<line>\d{1,9})(?:[:-]\d+)?", re.DOTALL)


@click.command()
@click.argument("target", metavar="FILE[:LINE]")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--all", "show_all", is_flag=True, help="List every fix with its whole subject, and every method.")
@model_option
def command(target: str, style: str, show_all: bool, model: Path | None) -> None:
    """Say why a file, or the method at a line, has its risk."""
    match = _PATH_AND_LINE.fullmatch(target)
    path, line = (match["path"], int(match["line"])) if match else (target, None)
    with progress() as show_progress:
        explanation = explain(path, line, model=model, progress=show_progress)
    if style == "json":
        write_json(explanation.to_dict())
    else:
        from bugcast.reports.explanation import print_explanation  # It needs rich, which is slow to import.

        print_explanation(explanation, show_all)
