"""From repositories to one model file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bugcast.errors import InputError
from bugcast.java.grammar import GRAMMAR
from bugcast.model.file import load_model
from bugcast.model.graph import Graph
from bugcast.model.manifest import FIX, FORMAT, RISK_WITHOUT_HISTORY, Manifest
from bugcast.work import Work
from bugcast_training import fix_finder, risk_model
from bugcast_training.corpus import Project
from bugcast_training.export import write_model
from bugcast_training.mining import Table, mine
from bugcast_training.trees import fit_trees

_LEAST_LISTS = 4  # one to leave out, and the rest to choose a threshold among


@dataclass(frozen=True)
class Recipe:
    fix_lists: Path | None
    dates: int
    folds: int
    network: str | None  # None for trees
    epochs: int


def train(projects: Sequence[Project], out: Path, recipe: Recipe, work: Work) -> Manifest:
    fit, device = _learner(recipe, work)
    finder, finder_data, finder_scores = _finder(projects, recipe.fix_lists, work)
    mined = [project for project in projects if project.risk]
    tables: list[Table] = []
    for done, project in enumerate(mined):
        work.progress("Mining repositories", done, len(mined))
        tables += mine(project, finder, recipe.dates, work, with_tokens=recipe.network == "cnn-mlp")
    work.progress("Mining repositories", len(mined), len(mined))
    work.progress("Training", 0, 1)
    graphs = risk_model.fit_graphs(tables, fit) | {FIX: finder}
    work.progress("Training", 1, 1)
    repositories = [
        {
            "name": project.name,
            "commit": project.commit.decode(),
            "dates": [table.date for table in tables if table.project == project.name],
        }
        for project in mined
    ]
    manifest = Manifest(
        format=FORMAT,
        grammar=GRAMMAR,
        graphs={name: graph.info for name, graph in graphs.items()},
        levels=risk_model.fit_levels(tables, graphs[RISK_WITHOUT_HISTORY]),
        training={
            "learner": recipe.network or "trees",
            "device": device,
            "repositories": repositories,
            "rows": sum(len(table.loc) for table in tables),
            "fixes": round(sum(float(table.fixes.sum()) for table in tables)),
            "fix_finder": finder_data,
        },
        scores={
            "risk": risk_model.left_out_scores(tables, fit, recipe.folds, work.progress),
            "fix_finder": finder_scores,
        },
    )
    write_model(out, manifest, graphs)
    return manifest


def _learner(recipe: Recipe, work: Work) -> tuple[risk_model.Fit, str]:
    """What fits a risk graph, and the device that it will use."""
    if not (network := recipe.network):
        return fit_trees, "CPU"
    from bugcast_training.networks.backend import device  # Keras takes seconds to load
    from bugcast_training.networks.rate import fit_network

    return lambda examples, names: fit_network(network, recipe.epochs, work.progress, examples, names).graph, device()


def _finder(projects: Sequence[Project], fix_lists: Path | None, work: Work) -> tuple[Graph, Any, Any]:
    """The fix finder, what it learned from, and its scores."""
    if fix_lists is None:
        shipped = load_model()
        return shipped.graphs[FIX], shipped.manifest.training["fix_finder"], shipped.manifest.scores["fix_finder"]
    listed = [project for project in projects if project.fix_list]
    if len(listed) < _LEAST_LISTS:
        raise InputError(f"--fix-lists needs a corpus in which {_LEAST_LISTS} or more repositories have a `fix_list`")
    labelled = [fix_finder.labelled(project, fix_lists, work) for project in listed]
    data = [{"name": project.name, "commit": project.commit.decode()} for project in listed]
    return fix_finder.fit_fix_finder(labelled), data, fix_finder.left_out_scores(labelled)
