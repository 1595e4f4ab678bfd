"""What the accuracy benchmarks share: the pinned corpus, and fits that are kept so that a run can be taken up again."""

import argparse
import csv
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec import msgpack

from bugcast.model.graph import Graph
from bugcast.model.manifest import GraphInfo
from bugcast.support.workers import Workers
from bugcast_training import fix_finder
from bugcast_training.corpus import Project, corpus_projects
from bugcast_training.examples import Examples
from bugcast_training.trainer import Recipe
from bugcast_training.trees import fit_trees

CORPUS = Path(__file__).parent.parent / "model_training/corpus.toml"
WITH_OUTSIDE_LABELS = [f"apache/{name}" for name in ("activemq", "kafka", "zeppelin", "zookeeper", "groovy")]


class Pinned:
    def __init__(self, description: str | None) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("clones", type=Path, help="holds <owner>/<name> for each repository")
        parser.add_argument("scratch", type=Path, help="for fits and past checkouts")
        parser.add_argument("data", type=Path, help="holds apachejit/ and linedp/")
        self.paths = parser.parse_args()
        self.paths.scratch.mkdir(parents=True, exist_ok=True)
        self.projects = {project.name: project for project in corpus_projects(CORPUS, self.paths.clones)}
        self.lists: Path = self.paths.data / "apachejit/issue_fixes"

    def without(self, names: Iterable[str]) -> list[Project]:
        return [project for name, project in self.projects.items() if project.risk and name not in set(names)]

    def finder_without(self, names: Sequence[str], workers: Workers) -> Graph:
        listed = [project for project in self.projects.values() if project.fix_list and project.name not in names]
        return self._kept(
            "finder " + " ".join(Path(name).name for name in names),
            lambda: fix_finder.fit_fix_finder(
                [fix_finder.labelled(project, self.lists, workers) for project in listed]
            ),
        )

    def fit(self, learner: str, examples: Examples, names: Sequence[str]) -> Graph:
        def network() -> Graph:
            from bugcast_training.networks.rate import fit_network

            epochs = Recipe().epochs // (2 if learner == "dnn-17" else 1)  # it takes ten times as long for each
            return fit_network(learner, epochs, lambda *_: None, examples, names).graph

        name = f"{learner} {len(examples.fixes)} {len(names)}"
        return self._kept(name, (lambda: fit_trees(examples, names)) if learner == "trees" else network)

    def _kept(self, name: str, fit: Callable[[], Graph]) -> Graph:
        path = self.paths.scratch / f"{name}.graph"
        if not path.exists():
            graph = fit()
            path.write_bytes(msgpack.encode((graph.info, graph.data)))
        return Graph(*msgpack.decode(path.read_bytes(), type=tuple[GraphInfo, bytes]))


def records(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def print_row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )
