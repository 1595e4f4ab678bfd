"""Time the fitting of each network on this machine's device, and compare the export, on the CPU, with Keras.

`prepare` mines repositories into one file, so that the machine with the GPU needs no clones.
"""

import argparse
import time
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from statistics import median

import numpy as np

from bugcast.model.feature_names import ALL
from bugcast.model.file import load_model
from bugcast.model.manifest import FIX
from bugcast.support.workers import Workers
from bugcast_training.corpus import local_project
from bugcast_training.examples import Examples
from bugcast_training.mining import mine


def prepare(file: Path, repositories: list[Path]) -> None:
    finder = load_model().graphs[FIX]
    with Workers() as workers:
        tables = [
            table for folder in repositories for table in mine(local_project(folder), finder, 8, workers=workers).tables
        ]
    arrays = asdict(Examples.of(tables))
    arrays["tokens"] = np.frombuffer("\n".join(arrays["tokens"]).encode(), np.uint8)
    np.savez_compressed(file, **arrays)


def fit(file: Path, network: str) -> None:
    from bugcast_training.networks.backend import device
    from bugcast_training.networks.rate import fit_network

    arrays = dict(np.load(file))
    examples = Examples(**(arrays | {"tokens": arrays["tokens"].tobytes().decode().split("\n")}))
    moments = [time.perf_counter()]
    fitted = fit_network(network, 4, lambda *_: moments.append(time.perf_counter()), examples, ALL)
    _, first, *later = (end - start for start, end in pairwise(moments))
    print(
        f"{network} on {device()}, {len(examples.fixes):,} rows: first epoch {first:.2f} s,"
        f" later ones {median(later):.2f} s; the export differs by {fitted.difference:.1e}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["prepare", "cnn-mlp", "dnn-17"])
    parser.add_argument("file", type=Path)
    parser.add_argument("repositories", nargs="*", type=Path)
    arguments = parser.parse_args()
    if arguments.step == "prepare":
        prepare(arguments.file, arguments.repositories)
    else:
        fit(arguments.file, arguments.step)


if __name__ == "__main__":
    main()
