"""The accuracy benchmarks share the pinned corpus, and store their fits so that a run can be taken up again."""

import argparse
import csv
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from msgspec import msgpack

from bugcast.model.graph import Graph
from bugcast.model.manifest import GraphInfo
from bugcast.support.workers import Workers
from bugcast_training.corpus import PinnedRepository, corpus_repositories
from bugcast_training.fix_finder import fit_fix_finder, label_commits
from bugcast_training.replay import open_replay
from bugcast_training.szz import ChangeTable, change_table

CORPUS = Path(__file__).parent.parent / "model_training/corpus.toml"
WITH_OUTSIDE_LABELS = [f"apache/{name}" for name in ("activemq", "kafka", "zeppelin", "zookeeper", "groovy")]


class PinnedCorpus:
    """This reads a benchmark's command line, and opens the repositories that the shipped model learned from."""

    def __init__(self, description: str | None) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("clones", type=Path, help="holds <owner>/<name> for each repository")
        parser.add_argument("scratch", type=Path, help="for fits and past checkouts")
        parser.add_argument("data", type=Path, help="holds apachejit/ and linedp/")
        self.paths = parser.parse_args()
        self.paths.scratch.mkdir(parents=True, exist_ok=True)
        repositories = corpus_repositories(CORPUS, self.paths.clones)
        self.repositories = {repository.name: repository for repository in repositories}
        self.fix_lists: Path = self.paths.data / "apachejit/issue_fixes"

    def risk_repositories(self, left_out: Collection[str] = ()) -> list[PinnedRepository]:
        """List the repositories from which a risk model learns."""
        return [
            repository
            for repository in self.repositories.values()
            if repository.trains_risk and repository.name not in left_out
        ]

    def fix_finder_without(self, left_out: Sequence[str], workers: Workers) -> Graph:
        """Fit a fix finder that has not seen the repositories named."""

        def fit() -> Graph:
            labelled = [
                label_commits(repository, self.fix_lists, workers)
                for repository in self.repositories.values()
                if repository.fix_list and repository.name not in left_out
            ]
            return fit_fix_finder(labelled)

        short_names = " ".join(Path(name).name for name in left_out)
        return self.stored_graph(f"finder {short_names}", fit)

    def stored_graph(self, name: str, fit: Callable[[], Graph]) -> Graph:
        """Fit a graph, unless an earlier run has stored one under this name."""
        path = self.paths.scratch / f"{name}.graph"
        if not path.exists():
            graph = fit()
            path.write_bytes(msgpack.encode((graph.info, graph.data)))
        info, data = msgpack.decode(path.read_bytes(), type=tuple[GraphInfo, bytes])
        return Graph(info, data)


def mine_changes(fix_finder: Graph, repository: PinnedRepository) -> ChangeTable:
    """Label one repository's changes. Worker processes run this, so it cannot live in a script."""
    with Workers() as workers, open_replay(repository, fix_finder, workers) as replay:
        return change_table(replay.whole_timeline())


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def print_row(*cells: object) -> None:
    """Print one row of a Markdown table."""
    texts = [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print(f"| {' | '.join(texts)} |", flush=True)
