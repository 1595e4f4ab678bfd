"""`bugcast train` fits a model, writes it to a file and says how well it did."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from bugcast.commands.options import FOLDER, PATH
from bugcast.model.manifest import Manifest
from bugcast.project.root import SETTINGS_FILE
from bugcast.reports.progress import progress
from bugcast.support.errors import BugcastError
from bugcast.support.text import count, printable
from bugcast.support.workers import Workers
from bugcast_training.cluster import cluster_executor
from bugcast_training.corpus import PinnedRepository, corpus_repositories, local_repository, without_duplicates
from bugcast_training.effort import LEAST_FIXES
from bugcast_training.extras import needs_extra

_COUNT = click.IntRange(min=1)


@click.command(context_settings={"show_default": True})
@click.argument("repos", nargs=-1, type=FOLDER, metavar="[REPO]...")
@click.option("--out", type=PATH, default="model.bugcast", metavar="FILE")
@click.option("--corpus", type=PATH, metavar="FILE", help="A list of repositories, pinned by commit.")
@click.option("--clones", type=PATH, metavar="DIR", help="Where those of the corpus are, or are to be cloned.")
@click.option("--cluster", "address", metavar="ADDRESS", help="Mine and tune on this Dask scheduler's workers.")
@click.option("--dates", type=_COUNT, default=8, help="Past dates for each repository.")
@click.option("--from-scratch", is_flag=True, help="Fit trees and a network afresh, and not a correction.")
@click.option("--network", type=click.Choice(["cnn-mlp", "dnn-17"]), help="From scratch, this network alone.")
@click.option("--fix-lists", type=FOLDER, help="From scratch, with a fix finder learned from these real fixes.")
@click.option("--folds", type=click.IntRange(min=0), default=3, help="From scratch: rounds of leaving projects out.")
@click.option("--epochs", type=_COUNT, default=8, help="For a network.")
def command(
    repos: tuple[Path, ...], out: Path, corpus: Path | None, clones: Path | None, address: str | None, **recipe: Any
) -> None:
    """Teach the shipped model the history of repositories. With none given, of the one around the current folder."""
    with needs_extra("train"):
        from bugcast_training.export import write_model
        from bugcast_training.trainer import Recipe, train

    if bool(corpus) != bool(clones):
        raise BugcastError("--corpus and --clones go together")
    if out.is_dir() or not os.access(out.parent, os.W_OK):
        raise BugcastError(f"{out} cannot be written: give a file in a folder that exists and is writable")
    repositories = _chosen_repositories(repos, corpus, clones)
    with (
        cluster_executor(address) as executor,
        needs_extra("train"),
        progress() as report_progress,
        Workers(report_progress, executor=executor) as workers,
    ):
        manifest, graphs = train(repositories, Recipe(**recipe), workers)

    # Only a correction has a validation. A model from scratch is cross-validated instead.
    validation = manifest.scores.get("validation")
    if validation and not validation["wins"] and _is_in_use(out, repositories):
        outcome = f"Left {out} as it is, since it is in use. Another --out would get the new model, which learned"
    else:
        write_model(out, manifest, graphs)
        outcome = f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB), learned"
    click.echo(printable(f"{outcome} {_learned_from(manifest)}"))
    score_lines = _validation_lines(validation, out) if validation else _cross_validation_lines(manifest)
    for line in score_lines:
        click.echo(printable(line))


def _chosen_repositories(folders: Sequence[Path], corpus: Path | None, clones: Path | None) -> list[PinnedRepository]:
    repositories = []
    if corpus and clones:
        repositories += corpus_repositories(corpus, clones)
    elif not folders:
        folders = [Path.cwd()]
    repositories += [local_repository(folder) for folder in folders]
    return without_duplicates(repositories)


def _is_in_use(out: Path, repositories: list[PinnedRepository]) -> bool:
    """Say whether the settings of any of the repositories name this file as their model."""
    if not out.exists():
        return False
    for repository in repositories:
        if repository.git.work_tree and repository.settings.model:
            model_path = repository.git.work_tree / repository.settings.model
            if model_path.exists() and model_path.samefile(out):
                return True
    return False


def _learned_from(manifest: Manifest) -> str:
    training = manifest.training
    rows = count(training["rows"], "row")
    fixes = count(training["fixes"], "fix")
    dates = count(sum(len(repository["dates"]) for repository in training["repositories"]), "date")
    return f"from {rows} and {fixes} at {dates}. Device: {training['device']}."


def _validation_lines(validation: dict[str, Any], out: Path) -> Iterator[str]:
    if validation["fixes"] < LEAST_FIXES:
        yield (
            f"Not recommended: it could not be tested. That takes {LEAST_FIXES} fixes in the last year, and fixes in"
            " an earlier one, so about 30 months of history."
        )
        return
    yield f"Learning only from before {validation['since']}, and tested on the {validation['fixes']:,} fixes since:"
    yield from _table_of_shares(validation["shares"])
    ahead = f"In 20% of the lines it is ahead of the shipped model in {validation['ahead_in']:.0%} of resamples"
    if validation["wins"]:
        yield f'Recommended. {ahead}. To use it, commit it and put model = "{out.name}" in {SETTINGS_FILE}.'
    else:
        yield f"Not recommended: keep the shipped model. {ahead}, which is no clear win."


def _cross_validation_lines(manifest: Manifest) -> Iterator[str]:
    if manifest.scores["risk"]:
        yield "On projects left out:"
        yield from _table_of_shares(manifest.scores["risk"])
    else:
        yield "It has not been scored: that takes two folds, and two repositories with 10 fixes in a year."


def _table_of_shares(records: dict[str, dict[str, Any]]) -> Iterator[str]:
    yield f"  {'share of the fixes':<26}in 5%  in 20% of the lines"
    for ranking, record in records.items():
        yield f"  {ranking:<26}{record['in_5%']:.3f}  {record['in_20%']:.3f}"
