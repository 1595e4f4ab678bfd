"""`bugcast check`."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Literal

import click

from bugcast.api.checking import check
from bugcast.commands.options import PATH, model_option
from bugcast.reports.progress import progress

# Only the module of the chosen format is imported, as this command runs at every commit.
_MODULE_OF_FORMAT = {
    "text": "text",
    "json": "data",
    "markdown": "markdown",
    "github": "github",
    "sarif": "sarif",
    "gitlab": "gitlab",
}
_GATE_FAILED = 1
_IDLE_GATE = (
    "the gate checked nothing and cannot fail, as no Java differs in {subject}. To check a branch, use `--base BRANCH`;"
    " with pre-commit, use `pre-commit run --from-ref BRANCH --to-ref HEAD` in place of `--all-files`."
)


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE]...")
@click.option("--staged", is_flag=True, help="Check what is staged. Under pre-commit's push stage, what is pushed.")
@click.option("--base", metavar="REF", help="Check the commits that HEAD adds to REF.")
@click.option(
    "--fail-on",
    type=click.Choice(["high", "medium"]),
    help="Exit with 1 if the gate stops the change; `medium` is stricter.",
)
@click.option(
    "--coverage",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="A JaCoCo XML report, to name the changed lines that no test ran. Repeat it, or quote a pattern.",
)
@click.option("--format", "style", type=click.Choice(list(_MODULE_OF_FORMAT)), default="text", show_default=True)
@model_option
def command(
    files: tuple[Path, ...],
    staged: bool,
    base: str | None,
    fail_on: Literal["high", "medium"] | None,
    coverage: tuple[Path, ...],
    style: str,
    model: Path | None,
) -> None:
    """Rank the changed Java files by risk per line. By default the change is all that is not committed."""
    head = "HEAD"
    pushed_from, pushed_to = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if base is None and pushed_from and pushed_to:
        staged, base, head = False, pushed_from, pushed_to
    with progress() as show_progress:
        review = check(
            *files,
            staged=staged,
            base=base,
            head=head,
            fail_on=fail_on,
            coverage=coverage,
            model=model,
            progress=show_progress,
            notify=notify,
        )
    import_module(f"bugcast_hooks.formats.{_MODULE_OF_FORMAT[style]}").write(review)
    sys.stdout.flush()
    if review.gate and files and not review.changes_java:
        notify(_IDLE_GATE.format(subject=review.subject))
    if review.gate and review.gate.failed:
        raise click.exceptions.Exit(_GATE_FAILED)


def notify(sentence: str) -> None:
    print(f"bugcast: {sentence}", file=sys.stderr, flush=True)
