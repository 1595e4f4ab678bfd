from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from bugcast.commands.options import FOLDER, PATH
from bugcast.support.errors import BugcastError
from bugcast.support.text import count
from bugcast_training.extras import needs_extra
from bugcast_training.studies.names import CODE_MODELS, ENCODER, PAIRS, PROTOCOLS, TABLE_MODELS
from bugcast_training.studies.releases import read_release
from bugcast_training.studies.tables import read_table
from bugcast_training.studies.trial import Options

_POSITIVE = click.IntRange(min=1)


def _shared_options(
    names: Sequence[str], default: str, epochs: int
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def expand(_: click.Context, __: click.Parameter, chosen: tuple[str, ...]) -> list[str]:
        groups = {"all": [default, *names], "tr": ["tr-nb", "tr-rf"]}
        return list(dict.fromkeys(name for each in chosen for name in groups.get(each, [each])))

    choices = click.Choice([*names, *(["tr"] if "tr-nb" in names else []), "all"], case_sensitive=False)
    options = [
        click.option("--model", "models", type=choices, multiple=True, default=[default], callback=expand),
        click.option("--epochs", type=_POSITIVE, default=epochs, show_default=True),
        click.option("--seed", type=click.IntRange(0, 2**31), default=42, show_default=True),
        click.option("--jobs", type=_POSITIVE, default=1, show_default=True, help="Fits to run side by side."),
        click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True),
        click.option("--out", type=PATH, metavar="DIR", help="Gets report.html, results.json and the finished fits."),
    ]

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


@click.group()
def command() -> None:
    """Reproduce the CNN-MLP and DNN-17 papers."""


@command.command()
@click.option("--data", type=FOLDER, required=True, help="Holds <release>.csv.")
@click.option("--sources", type=FOLDER, required=True, help="Holds <release>/, a source tree in any layout.")
@click.option(
    "--pair", "pairs", multiple=True, metavar="TRAIN:TEST", help="[default: those of the seven that --data has]"
)
@click.option("--repeats", type=_POSITIVE, default=5, show_default=True)
@click.option(
    "--early-stopping", is_flag=True, help="Hold out a fifth of the training release, and keep the best epoch."
)
@click.option("--encoder", default=ENCODER, show_default=True, help="For sdp-bb: a name on Hugging Face, or a folder.")
@_shared_options(CODE_MODELS, "cnn-mlp", epochs=50)
def promise(
    data: Path, sources: Path, pairs: tuple[str, ...], repeats: int, early_stopping: bool, encoder: str, **shared: Any
) -> None:
    """CNN-MLP and its baselines: train on one PROMISE release, test on a later one."""
    named = [pair.split(":") for pair in dict.fromkeys(pairs)]
    if any(len(pair) != 2 or not all(pair) for pair in named):
        raise BugcastError("--pair takes two releases, as in ant-1.6:ant-1.7")
    if not (named := named or [list(pair) for pair in PAIRS if all((data / f"{each}.csv").exists() for each in pair)]):
        raise BugcastError(f"{data} has none of the seven usual pairs: name one with --pair")
    releases = {
        name: read_release(data, sources, name) for name in dict.fromkeys(name for pair in named for name in pair)
    }
    options = Options(shared["epochs"], early_stopping, encoder)
    stopping = "at most, with early stopping on a fifth of the training rows" if early_stopping else "each"
    notes = [f"Means of {count(repeats, 'repeat')} from seed {shared['seed']}; {options.epochs} epochs {stopping}."]
    for name, release in releases.items():
        if missing := release.sources.count(b""):
            notes.append(f"{name}: {missing} of {len(release)} classes have no readable source, and so only metrics.")
    with needs_extra("train"):
        from bugcast_training.studies.conduct import Study, conduct
        from bugcast_training.studies.plans import across_releases

        experiments = [
            experiment
            for train, test in named
            for experiment in across_releases(
                releases[train], releases[test], shared["models"], repeats, shared["seed"], options
            )
        ]
        shown = ("f1", "mcc", "auc", "p_auc", "pofb20", "pofb20_per_line", "train_seconds")
        conduct(Study("CNN-MLP on PROMISE", experiments, shown, notes), shared["style"], shared["out"], shared["jobs"])


@command.command()
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="TABLE...")
@click.option(
    "--protocol",
    "protocols",
    type=click.Choice([*PROTOCOLS, "all"]),
    multiple=True,
    help="[default: time if the table has times, else grouped]",
)
@click.option("--folds", type=click.IntRange(min=2), default=10, show_default=True)
@click.option(
    "--tune", type=_POSITIVE, metavar="TRIALS", help="Add each DNN tuned by Optuna inside each training fold."
)
@click.option(
    "--kernel", "kernels", type=click.IntRange(1, 15), multiple=True, help="Add each DNN with this kernel size."
)
@click.option("--label", metavar="COLUMN", help="The label's column, if it has none of the usual names.")
@_shared_options(TABLE_MODELS, "dnn-17", epochs=100)
def dnn(
    paths: tuple[Path, ...],
    protocols: tuple[str, ...],
    folds: int,
    tune: int | None,
    kernels: tuple[int, ...],
    label: str | None,
    **shared: Any,
) -> None:
    """DNN-17 and its baselines: cross-validate on tables of metrics and a label."""
    stems = Counter(path.stem for path in dict.fromkeys(paths))
    # BugHunter's tables are all called method-p.csv.
    tables = [
        replace(read_table(path, label), name=str(path) if stems[path.stem] > 1 else path.stem)
        for path in dict.fromkeys(paths)
    ]
    chosen = PROTOCOLS if "all" in protocols else tuple(dict.fromkeys(protocols))
    options = Options(shared["epochs"])
    notes = [f"{folds} folds from seed {shared['seed']}, pooled; {options.epochs} epochs. Times are for one fold."]
    notes += [f"{table.name}: {len(table.columns)} metrics: {', '.join(table.columns)}." for table in tables[:1]]
    if {"paper", "random"} & set(chosen):
        notes.append("`paper` and `random` leak: versions of one method are on both sides of a fold.")
    with needs_extra("train"):
        from bugcast_training.studies.conduct import Study, conduct
        from bugcast_training.studies.plans import cross_validated

        experiments = [
            experiment
            for table in tables
            for experiment in cross_validated(
                table, shared["models"], chosen, folds, shared["seed"], options, kernels, tune or 0
            )
        ]
        shown = (
            "accuracy",
            "precision",
            "recall",
            "f1",
            "weighted_f1",
            "mcc",
            "auc",
            "p_auc",
            "train_seconds",
            "test_seconds",
        )
        conduct(Study("DNN-17", experiments, shown, notes), shared["style"], shared["out"], shared["jobs"])


@command.command()
@click.argument("repo", type=FOLDER)
def table(repo: Path) -> None:
    """Write, as CSV, a table of BugHunter's kind: methods just before and just after each fix."""
    from bugcast.model.file import load_model
    from bugcast.model.manifest import FIX
    from bugcast.reports.data import write_rows
    from bugcast.reports.progress import progress
    from bugcast.support.workers import Workers
    from bugcast_training.corpus import local_repository
    from bugcast_training.studies.fix_table import HEADER, fix_table

    with progress() as report, Workers(report) as workers:
        rows = fix_table(local_repository(repo), load_model().graphs[FIX], workers)
    if not rows:
        raise BugcastError(f"{repo}: found no fix that changed the metrics of a method")
    write_rows([HEADER, *((row.commit, row.name, row.time, *row.metrics, row.bugs) for row in rows)])
