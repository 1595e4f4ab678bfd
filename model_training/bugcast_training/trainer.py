"""From repositories to a model: the shipped one corrected for a team, or one made from scratch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import structs

from bugcast.java.grammar import GRAMMAR
from bugcast.model.file import load_model
from bugcast.model.graph import Graph
from bugcast.model.manifest import CHANGE, FIX, FORMAT, RISK, RISK_WITHOUT_HISTORY, Manifest
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Workers
from bugcast_training import change_model, fix_finder, risk_model
from bugcast_training.corpus import Project
from bugcast_training.correction import fit_correction
from bugcast_training.examples import Examples
from bugcast_training.export import weighted_sum
from bugcast_training.mining import Mined, mine
from bugcast_training.trees import fit_trees

NETWORK_SHARE = 0.5  # of the blend's log-rate

_LEAST_LISTS = 4  # one to leave out, and the rest to choose a threshold among

Trained = tuple[Manifest, dict[str, Graph]]


@dataclass(frozen=True)
class Recipe:
    dates: int = 8
    from_scratch: bool = False
    network: str | None = None  # alone, instead of the blend
    fix_lists: Path | None = None
    folds: int = 3
    epochs: int = 8


def train(projects: Sequence[Project], recipe: Recipe, workers: Workers) -> Trained:
    from_scratch = recipe.from_scratch or recipe.network or recipe.fix_lists
    return (_from_scratch if from_scratch else _corrected)(projects, recipe, workers)


def mine_all(
    projects: Sequence[Project], finder: Graph, dates: int, last_whole: bool, workers: Workers
) -> dict[str, Mined]:
    """Several repositories get a core each. A single one gets them all."""
    job = partial(
        mine, finder=finder, dates=dates, last_whole=last_whole, workers=None if workers.spreads(projects) else workers
    )
    return dict(zip((each.name for each in projects), workers.each("Mining repositories", job, projects), strict=True))


def _corrected(projects: Sequence[Project], recipe: Recipe, workers: Workers) -> Trained:
    shipped, projects = load_model(), [project for project in projects if project.risk]
    mined = mine_all(projects, shipped.graphs[FIX], recipe.dates, True, workers)
    graph, validation = fit_correction([each.tables for each in mined.values()], shipped.graphs[RISK], workers)
    base = shipped.manifest
    training = _learned_from(projects, mined) | {"learner": "correction", "device": "CPU", "corrects": base.training}
    scores = {name: base.scores[name] for name in ("fix_finder", "change")} | {"validation": validation}
    manifest = structs.replace(base, graphs=base.graphs | {RISK: graph.info}, training=training, scores=scores)
    return manifest, shipped.graphs | {RISK: graph}


def _from_scratch(projects: Sequence[Project], recipe: Recipe, workers: Workers) -> Trained:
    from bugcast_training.networks.backend import device  # Keras takes seconds to load

    finder, finder_data, finder_scores = _finder(projects, recipe.fix_lists, workers)
    projects = [project for project in projects if project.risk]
    mined = mine_all(projects, finder, recipe.dates, False, workers)
    tables, fit = [table for each in mined.values() for table in each.tables], partial(_fit, recipe, workers)
    graphs = risk_model.fit_graphs(tables, fit) | {FIX: finder}
    scores = {
        "risk": risk_model.left_out_scores(tables, fit, recipe.folds, workers.progress),
        "fix_finder": finder_scores,
    }
    changes = {name: each.changes for name, each in mined.items()}
    if sum(table.is_settled.sum() for table in changes.values()) >= change_model.LEAST_CHANGES:
        graphs[CHANGE] = change_model.fit_change_model(list(changes.values()))
        scores["change"] = change_model.left_out_scores(changes, recipe.folds)
    training = {"learner": recipe.network or "blend", "device": device(), "fix_finder": finder_data}
    infos, levels = (
        {n: graph.info for n, graph in graphs.items()},
        risk_model.fit_levels(tables, graphs[RISK_WITHOUT_HISTORY]),
    )
    return Manifest(FORMAT, GRAMMAR, infos, levels, _learned_from(projects, mined) | training, scores), graphs


def _fit(recipe: Recipe, workers: Workers, examples: Examples, names: Sequence[str]) -> Graph:
    from bugcast_training.networks.rate import fit_network

    network = fit_network(recipe.network or "cnn-mlp", recipe.epochs, workers.progress, examples, names).graph
    if recipe.network:
        return network
    return weighted_sum([(NETWORK_SHARE, network), (1 - NETWORK_SHARE, fit_trees(examples, names))])


def _learned_from(projects: Sequence[Project], mined: dict[str, Mined]) -> dict[str, Any]:
    tables = [table for each in mined.values() for table in each.tables]
    return {
        "repositories": [
            project.identity() | {"dates": [table.date for table in mined[project.name].tables]} for project in projects
        ],
        "rows": round(sum(float(table.sample_weight.sum()) for table in tables)),
        "fixes": round(sum(float(table.fixes.sum()) for table in tables)),
    }


def _finder(projects: Sequence[Project], fix_lists: Path | None, workers: Workers) -> tuple[Graph, Any, Any]:
    """The fix finder, what it learned from, and its scores."""
    if fix_lists is None:
        shipped = load_model()
        return shipped.graphs[FIX], shipped.manifest.training["fix_finder"], shipped.manifest.scores["fix_finder"]
    listed = [project for project in projects if project.fix_list]
    if len(listed) < _LEAST_LISTS:
        raise BugcastError(f"--fix-lists needs a corpus in which {_LEAST_LISTS} or more repositories have a `fix_list`")
    labelled = [fix_finder.labelled(project, fix_lists, workers) for project in listed]
    data = [project.identity() for project in listed]
    return fix_finder.fit_fix_finder(labelled), data, fix_finder.left_out_scores(labelled)
