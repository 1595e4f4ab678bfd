import os
from pathlib import Path
from typing import Any

import click

from bugcast.commands.session import FOLDER, PATH
from bugcast.errors import InputError
from bugcast.model.manifest import Manifest
from bugcast.reports.terminal import progress
from bugcast.wording import count, printable
from bugcast.work import Work
from bugcast_training.corpus import corpus_projects, local_project
from bugcast_training.extras import needs


@click.command()
@click.argument("repos", nargs=-1, type=FOLDER, metavar="[REPO]...")
@click.option("--out", type=PATH, default="model.bugcast", show_default=True, metavar="FILE")
@click.option("--corpus", type=PATH, metavar="FILE", help="A list of repositories, pinned by commit.")
@click.option(
    "--clones", type=PATH, metavar="DIR", help="Where those of the corpus are. Missing ones are cloned there."
)
@click.option("--fix-lists", type=FOLDER, help="Lists of real fixes, to train the fix finder too.")
@click.option(
    "--dates", type=click.IntRange(min=1), default=6, show_default=True, help="Past dates for each repository."
)
@click.option(
    "--folds", type=click.IntRange(min=0), default=3, show_default=True, help="Rounds of leaving projects out."
)
@click.option("--network", type=click.Choice(["cnn-mlp", "dnn-17"]), help="Fit this network instead of boosted trees.")
@click.option("--epochs", type=click.IntRange(min=1), default=30, show_default=True, help="For a network, at most.")
def command(repos: tuple[Path, ...], out: Path, corpus: Path | None, clones: Path | None, **recipe: Any) -> None:
    """Train a model on the history of repositories. With none given, on the one around the current folder."""
    with needs("train"):
        from bugcast_training.trainer import Recipe, train

    if bool(corpus) != bool(clones):
        raise InputError("--corpus and --clones go together")
    if out.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"{out} cannot be written: give a file in a folder that exists and is writable")
    projects = corpus_projects(corpus, clones) if corpus and clones else []
    projects += [local_project(folder) for folder in repos or ([] if corpus else [Path.cwd()])]
    with needs("train"), progress() as report, Work(report) as work:
        manifest = train(projects, out, Recipe(**recipe), work)
    _report(out, manifest)


def _report(out: Path, manifest: Manifest) -> None:
    training = manifest.training
    dates = sum(len(repository["dates"]) for repository in training["repositories"])
    click.echo(
        f"Wrote {printable(str(out))} ({out.stat().st_size / 1e6:.1f} MB), from {count(training['rows'], 'row')}"
        f" and {count(training['fixes'], 'fix')} at {count(dates, 'date')}. Device: {training['device']}."
    )
    if not manifest.scores["risk"]:
        click.echo("It has not been scored: that takes two folds, and two repositories with 10 fixes in a year.")
        return
    click.echo("Share of the next year's fixes in the first 5% and 20% of the lines, on projects left out:")
    for name, shares in manifest.scores["risk"].items():
        click.echo(f"  {name:<26}" + "  ".join(f"{share:.3f}" for share in shares.values()))
