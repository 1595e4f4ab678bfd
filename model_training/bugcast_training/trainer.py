"""Make a model from repositories: either correct the shipped model for a team, or fit a new one from scratch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from bugcast.java.grammar import GRAMMAR
from bugcast.model.file import load_model
from bugcast.model.graph import Graph
from bugcast.model.manifest import CHANGE, FIX, FORMAT, RISK, RISK_WITHOUT_HISTORY, Manifest
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Workers
from bugcast_training.change_model import LEAST_CHANGES, cross_validate_change_model, fit_change_model
from bugcast_training.corpus import PinnedRepository
from bugcast_training.correction import fit_correction
from bugcast_training.cross_validation import cross_validate_risk
from bugcast_training.fix_finder import cross_validate_fix_finder, fit_fix_finder, label_commits
from bugcast_training.mining import MinedRepository, all_tables, mine_all
from bugcast_training.risk_model import fit_levels, fit_risk_graphs

_LEAST_FIX_LISTS = 4  # One is left out, and a threshold is chosen among the rest.


@dataclass(frozen=True)
class Recipe:
    """A recipe holds the options of `bugcast train` that decide what is fitted."""

    dates: int = 8
    from_scratch: bool = False
    network: str | None = None  # If a network is named, it is fitted alone, in place of the blend.
    fix_lists: Path | None = None
    folds: int = 3
    epochs: int = 8


class TrainedModel(NamedTuple):
    manifest: Manifest
    graphs: dict[str, Graph]


class _FixFinder(NamedTuple):
    """The graph comes with what the model file records of its training and its scores."""

    graph: Graph
    training: Any
    scores: Any


def train(repositories: Sequence[PinnedRepository], recipe: Recipe, workers: Workers) -> TrainedModel:
    if recipe.from_scratch or recipe.network or recipe.fix_lists:
        return _train_from_scratch(repositories, recipe, workers)
    return _correct_shipped_model(repositories, recipe, workers)


def _correct_shipped_model(repositories: Sequence[PinnedRepository], recipe: Recipe, workers: Workers) -> TrainedModel:
    shipped = load_model()
    for_risk = [repository for repository in repositories if repository.trains_risk]
    mined = mine_all(for_risk, shipped.graphs[FIX], recipe.dates, workers, keep_last_whole=True)
    correction = fit_correction([repository.tables for repository in mined.values()], shipped.graphs[RISK], workers)
    manifest = structs.replace(
        shipped.manifest,
        graphs=shipped.manifest.graphs | {RISK: correction.graph.info},
        training={
            **_describe_data(for_risk, mined),
            "learner": "correction",
            "device": "CPU",
            "corrects": shipped.manifest.training,
        },
        scores={
            "fix_finder": shipped.manifest.scores["fix_finder"],
            "change": shipped.manifest.scores["change"],
            "validation": correction.validation,
        },
    )
    return TrainedModel(manifest, shipped.graphs | {RISK: correction.graph})


def _train_from_scratch(repositories: Sequence[PinnedRepository], recipe: Recipe, workers: Workers) -> TrainedModel:
    from bugcast_training.networks.backend import device_name  # Keras takes seconds to load.

    if recipe.fix_lists:
        fix_finder = _train_fix_finder(repositories, recipe.fix_lists, workers)
    else:
        fix_finder = _shipped_fix_finder()
    for_risk = [repository for repository in repositories if repository.trains_risk]
    mined = mine_all(for_risk, fix_finder.graph, recipe.dates, workers)

    tables = all_tables(mined.values())
    fit_graphs = partial(fit_risk_graphs, network=recipe.network, epochs=recipe.epochs, progress=workers.progress)
    graphs = fit_graphs(tables)
    graphs[FIX] = fix_finder.graph
    scores = {
        "risk": cross_validate_risk(tables, fit_graphs, recipe.folds, workers.progress),
        "fix_finder": fix_finder.scores,
    }

    change_tables = {name: repository.changes for name, repository in mined.items()}
    settled_changes = sum(table.is_settled.sum() for table in change_tables.values())
    if settled_changes >= LEAST_CHANGES:
        graphs[CHANGE] = fit_change_model(list(change_tables.values()))
        scores["change"] = cross_validate_change_model(change_tables, recipe.folds)

    manifest = Manifest(
        format=FORMAT,
        grammar=GRAMMAR,
        graphs={name: graph.info for name, graph in graphs.items()},
        levels=fit_levels(tables, graphs[RISK_WITHOUT_HISTORY]),
        training={
            **_describe_data(for_risk, mined),
            "learner": recipe.network or "blend",
            "device": device_name(),
            "fix_finder": fix_finder.training,
        },
        scores=scores,
    )
    return TrainedModel(manifest, graphs)


def _describe_data(repositories: Sequence[PinnedRepository], mined: Mapping[str, MinedRepository]) -> dict[str, Any]:
    """Return what the model file records of the data from which the model learned."""
    descriptions = []
    for repository in repositories:
        dates = [table.date for table in mined[repository.name].tables]
        descriptions.append({**repository.identity(), "dates": dates})
    tables = all_tables(mined.values())
    return {
        "repositories": descriptions,
        "rows": round(sum(float(table.sample_weight.sum()) for table in tables)),
        "fixes": round(sum(table.total_fixes for table in tables)),
    }


def _shipped_fix_finder() -> _FixFinder:
    shipped = load_model()
    return _FixFinder(
        graph=shipped.graphs[FIX],
        training=shipped.manifest.training["fix_finder"],
        scores=shipped.manifest.scores["fix_finder"],
    )


def _train_fix_finder(repositories: Sequence[PinnedRepository], fix_lists: Path, workers: Workers) -> _FixFinder:
    with_lists = [repository for repository in repositories if repository.fix_list]
    if len(with_lists) < _LEAST_FIX_LISTS:
        raise BugcastError(
            f"--fix-lists needs a corpus in which {_LEAST_FIX_LISTS} or more repositories have a `fix_list`"
        )
    labelled = [label_commits(repository, fix_lists, workers) for repository in with_lists]
    return _FixFinder(
        graph=fit_fix_finder(labelled),
        training=[repository.identity() for repository in with_lists],
        scores=cross_validate_fix_finder(labelled),
    )
