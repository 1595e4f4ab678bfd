"""`bugcast study` has a subcommand for each paper, and one that makes a table to study."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from bugcast.commands.options import FOLDER, PATH
from bugcast.support.errors import BugcastError
from bugcast.support.text import count
from bugcast_training.extras import needs_extra
from bugcast_training.studies.names import CODE_MODELS, DEFAULT_ENCODER, PROTOCOLS, RELEASE_PAIRS, TABLE_MODELS
from bugcast_training.studies.releases import read_release
from bugcast_training.studies.samples import Samples
from bugcast_training.studies.tables import read_table
from bugcast_training.studies.trial import Options

_Command = Callable[..., None]

_POSITIVE = click.IntRange(min=1)
_PROMISE_MEASURES = ("f1", "mcc", "auc", "p_auc", "pofb20", "pofb20_per_line", "train_seconds")
_DNN_MEASURES = (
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


@dataclass(frozen=True)
class _SharedArguments:
    """These are the values of the options that `_shared_options` adds."""

    models: list[str]
    epochs: int
    seed: int
    jobs: int
    output_format: str
    out: Path | None


def _shared_options(
    models: Sequence[str], default_model: str, default_epochs: int, shorthands: Mapping[str, list[str]] | None = None
) -> Callable[[_Command], _Command]:
    """Add the options that both studies have. A shorthand is a value of `--model` that stands for several models."""
    all_shorthands = {**(shorthands or {}), "all": [default_model, *models]}

    def expand_shorthands(_context: click.Context, _option: click.Parameter, chosen: tuple[str, ...]) -> list[str]:
        expanded = []
        for name in chosen:
            expanded += all_shorthands.get(name, [name])
        return list(dict.fromkeys(expanded))

    model_choice = click.Choice([*models, *all_shorthands], case_sensitive=False)
    format_choice = click.Choice(["text", "json"])
    options = [
        click.option(
            "--model", "models", type=model_choice, multiple=True, default=[default_model], callback=expand_shorthands
        ),
        click.option("--epochs", type=_POSITIVE, default=default_epochs, show_default=True),
        click.option("--seed", type=click.IntRange(0, 2**31), default=42, show_default=True),
        click.option("--jobs", type=_POSITIVE, default=1, show_default=True, help="Fits to run side by side."),
        click.option("--format", "output_format", type=format_choice, default="text", show_default=True),
        click.option("--out", type=PATH, metavar="DIR", help="Gets report.html, results.json and the finished fits."),
    ]

    def add_options(function: _Command) -> _Command:
        for option in reversed(options):
            function = option(function)
        return function

    return add_options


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
@click.option(
    "--encoder", default=DEFAULT_ENCODER, show_default=True, help="For sdp-bb: a name on Hugging Face, or a folder."
)
@_shared_options(CODE_MODELS, "cnn-mlp", default_epochs=50, shorthands={"tr": ["tr-nb", "tr-rf"]})
def promise(
    data: Path, sources: Path, pairs: tuple[str, ...], repeats: int, early_stopping: bool, encoder: str, **others: Any
) -> None:
    """CNN-MLP and its baselines: train on one PROMISE release, test on a later one."""
    shared = _SharedArguments(**others)
    release_pairs = [_parse_pair(pair) for pair in dict.fromkeys(pairs)] or _usual_pairs_in(data)
    release_names = dict.fromkeys(name for pair in release_pairs for name in pair)
    releases = {name: read_release(data, sources, name) for name in release_names}
    options = Options(shared.epochs, early_stopping, encoder)

    stopping = "at most, with early stopping on a fifth of the training rows" if early_stopping else "each"
    notes = [f"Means of {count(repeats, 'repeat')} from seed {shared.seed}; {shared.epochs} epochs {stopping}."]
    for name, release in releases.items():
        missing = release.sources.count(b"")
        if missing:
            notes.append(f"{name}: {missing} of {len(release)} classes have no readable source, and so only metrics.")

    with needs_extra("train"):
        from bugcast_training.studies.conduct import Study, conduct
        from bugcast_training.studies.plans import across_releases
        from bugcast_training.studies.runner import Experiment

        experiments: list[Experiment] = []
        for train, test in release_pairs:
            experiments += across_releases(
                releases[train], releases[test], shared.models, repeats, shared.seed, options
            )
        study = Study("CNN-MLP on PROMISE", experiments, _PROMISE_MEASURES, notes)
        conduct(study, shared.output_format, shared.out, shared.jobs)


def _parse_pair(pair: str) -> tuple[str, str]:
    train, _, test = pair.partition(":")
    if not train or not test or ":" in test:
        raise BugcastError("--pair takes two releases, as in ant-1.6:ant-1.7")
    return train, test


def _usual_pairs_in(data: Path) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = [
        pair for pair in RELEASE_PAIRS if all((data / f"{release}.csv").exists() for release in pair)
    ]
    if not pairs:
        raise BugcastError(f"{data} has none of the seven usual pairs: name one with --pair")
    return pairs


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
@_shared_options(TABLE_MODELS, "dnn-17", default_epochs=100)
def dnn(
    paths: tuple[Path, ...],
    protocols: tuple[str, ...],
    folds: int,
    tune: int | None,
    kernels: tuple[int, ...],
    label: str | None,
    **others: Any,
) -> None:
    """DNN-17 and its baselines: cross-validate on tables of metrics and a label."""
    shared = _SharedArguments(**others)
    tables = _read_tables(paths, label)
    protocols = PROTOCOLS if "all" in protocols else tuple(dict.fromkeys(protocols))

    first_table = tables[0]
    notes = [
        f"{folds} folds from seed {shared.seed}, pooled; {shared.epochs} epochs. Times are for one fold.",
        f"{first_table.name}: {len(first_table.columns)} metrics: {', '.join(first_table.columns)}.",
    ]
    if "paper" in protocols or "random" in protocols:
        notes.append("`paper` and `random` leak: versions of one method are on both sides of a fold.")

    with needs_extra("train"):
        from bugcast_training.studies.conduct import Study, conduct
        from bugcast_training.studies.plans import CrossValidation

        plan = CrossValidation(
            shared.models, protocols, folds, shared.seed, Options(shared.epochs), kernels, tuning_attempts=tune or 0
        )
        experiments = [experiment for table in tables for experiment in plan.experiments(table)]
        conduct(Study("DNN-17", experiments, _DNN_MEASURES, notes), shared.output_format, shared.out, shared.jobs)


def _read_tables(paths: Sequence[Path], label: str | None) -> list[Samples]:
    """Name each table for its file, or for its whole path if files share a name, as all of BugHunter's do."""
    distinct_paths = list(dict.fromkeys(paths))
    files_per_stem = Counter(path.stem for path in distinct_paths)
    tables = []
    for path in distinct_paths:
        name = path.stem if files_per_stem[path.stem] == 1 else str(path)
        tables.append(replace(read_table(path, label), name=name))
    return tables


@command.command(name="table")
@click.argument("repo", type=FOLDER)
def write_table(repo: Path) -> None:
    """Write, as CSV, a table of BugHunter's kind: methods just before and just after each fix."""
    from bugcast.model.file import load_model
    from bugcast.model.manifest import FIX
    from bugcast.reports.data import write_rows
    from bugcast.reports.progress import progress
    from bugcast.support.workers import Workers
    from bugcast_training.corpus import local_repository
    from bugcast_training.studies.fix_table import HEADER, fix_table

    with progress() as report_progress, Workers(report_progress) as workers:
        states = fix_table(local_repository(repo), load_model().graphs[FIX], workers)
    if not states:
        raise BugcastError(f"{repo}: found no fix that changed the metrics of a method")
    write_rows([HEADER, *(state.cells() for state in states)])
