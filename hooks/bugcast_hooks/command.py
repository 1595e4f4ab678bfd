import os
import sys
from importlib import import_module
from pathlib import Path

import click

from bugcast.commands.options import PATH, model_option
from bugcast.support.errors import BugcastError
from bugcast_hooks import pending
from bugcast_hooks.check import check
from bugcast_hooks.scope import Scope

_FORMATS = {
    "text": "text",
    "json": "data",
    "markdown": "markdown",
    "github": "github",
    "sarif": "sarif",
    "gitlab": "gitlab",
}


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE]...")
@click.option("--staged", is_flag=True, help="Check what is staged. Under pre-commit's push stage, what is pushed.")
@click.option("--base", metavar="REF", help="Check the commits that HEAD adds to REF.")
@click.option("--fail-on", type=click.Choice(["high", "medium"]), help="Exit with 1 if such a method is made worse.")
@click.option("--format", "style", type=click.Choice(list(_FORMATS)), default="text", show_default=True)
@model_option
def command(
    files: tuple[Path, ...], staged: bool, base: str | None, fail_on: str | None, style: str, model: Path | None
) -> None:
    """Rank the changed Java files by risk per line. By default the change is all that is not committed."""
    if staged and base is not None:
        raise BugcastError("give --staged or --base, not both")
    scope = Scope.of(files)
    since, until = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if base is not None:
        change = pending.between(scope.repository, base)
    elif since and until:
        change = pending.between(scope.repository, since, until)
    else:
        change = (pending.staged if staged else pending.on_disk)(scope.repository)
    review = check(change, scope, fail_on, model)
    import_module(f"bugcast_hooks.formats.{_FORMATS[style]}").write(review)
    if review.failures:
        sys.stdout.flush()
        raise click.exceptions.Exit(1)
