"""Replay real commits through `check --fail-on high`: how many it stops, and whether those more often needed a fix."""

import argparse
from pathlib import Path

import numpy as np
from gate_replay import GateReplay, replay_gate
from pinned import print_row

from bugcast.support.workers import Workers


def print_figures(name: str, replay: GateReplay) -> None:
    is_stopped = replay.is_stopped
    # The baseline stops as many commits, chosen by size alone.
    largest = np.argsort(-replay.lines_added, kind="stable")[: is_stopped.sum()]
    print_row(
        name,
        len(is_stopped),
        f"{is_stopped.mean():.1%}",
        float(replay.soft_labels[is_stopped].mean()),
        float(replay.soft_labels[~is_stopped].mean()),
        float(replay.soft_labels[largest].mean()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    folders = parser.parse_args().repositories
    print_row("", "commits", "stopped", "needed a fix: stopped", "passed", "as many of the largest")
    with Workers() as workers:
        for folder, replay in zip(folders, workers.each("", replay_gate, folders), strict=True):
            print_figures(folder.name, replay)


if __name__ == "__main__":
    main()
