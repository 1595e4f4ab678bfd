"""Replay real commits through `check --fail-on high`: how many it stops, and whether those more often needed a fix."""

import argparse
from pathlib import Path

import numpy as np
from pinned import print_row

from bugcast.history.log import Log
from bugcast.model.manifest import FIX
from bugcast.support.cache import Cache
from bugcast.support.workers import Workers, collect_rarely
from bugcast_hooks import pending
from bugcast_hooks.reviewer import review
from bugcast_hooks.rules import Rules
from bugcast_hooks.scope import Scope
from bugcast_training.corpus import local_project
from bugcast_training.replay import latest, whole_timeline
from bugcast_training.szz import change_table

COMMITS = 500


def replayed(folder: Path) -> list[object]:
    """The latest mainline commits that changed production code and are old enough for their fixes to be known."""
    project = local_project(folder)
    repository = project.repository
    rules, scope = Rules.in_folder(folder, None), Scope(folder, repository, frozenset(), ("",))
    with Cache(repository.cache_folder) as cache, Workers() as workers:
        table = change_table(whole_timeline(project, latest(project, rules.model.graphs[FIX], cache, workers)))
        mainline = [names[0] for _, names in repository.mainline(project.commit)]
        rows = np.flatnonzero(table.is_settled & (table.column("files") > 0) & np.isin(table.names, mainline))
        rows, log = rows[:COMMITS][::-1], Log(repository, cache, workers)
        stopped = np.array(
            [
                bool(review(pending.between(repository, f"{name}~", name), scope, rules, log, "high").failures)
                for name in map(bytes.decode, table.names[rows].tolist())
            ]
        )
    fixed, added = table.fixed[rows], table.column("added")[rows]
    # As many commits, chosen by size alone.
    largest = np.argsort(-added, kind="stable")[: stopped.sum()]
    rates = (float(fixed[which].mean()) for which in (stopped, ~stopped, largest))
    return [folder.name, len(rows), f"{stopped.mean():.1%}", *rates]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    folders = parser.parse_args().repositories
    collect_rarely()
    print_row("", "commits", "stopped", "needed a fix: stopped", "passed", "as many of the largest")
    with Workers() as workers:
        for row in workers.each("", replayed, folders):
            print_row(*row)


if __name__ == "__main__":
    main()
