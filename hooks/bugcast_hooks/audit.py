"""`bugcast audit`. It lives beside `check`, whose formats it shares."""

import sys
from pathlib import Path

import click

from bugcast.api.auditing import audit
from bugcast.commands.options import PATH
from bugcast.reports.data import write_json
from bugcast.reports.progress import progress
from bugcast_hooks.formats import gitlab, markdown, sarif, text
from bugcast_hooks.formats.alerts import alerts_of_audit


@click.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json", "markdown", "sarif", "gitlab"]),
    default="text",
    show_default=True,
)
def command(paths: tuple[Path, ...], style: str) -> None:
    """List the places that still have the code which a past fix corrected elsewhere. No file is changed."""
    with progress() as show_progress:
        result = audit(*paths, progress=show_progress)
    if style == "json":
        write_json(result.to_dict())
    elif style == "markdown":
        sys.stdout.write(markdown.render_audit(result))
    elif style == "sarif":
        sys.stdout.write(sarif.render_alerts(alerts_of_audit(result), result))
    elif style == "gitlab":
        gitlab.write_alerts(alerts_of_audit(result), result, path_for_notes=".")
    else:
        text.write_audit(result)
