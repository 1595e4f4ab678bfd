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
from bugcast_training.corpus import local_repository
from bugcast_training.examples import Examples
from bugcast_training.mining import all_tables, mine

DATES = 8
EPOCHS = 4


def save_examples(file: Path, folders: list[Path]) -> None:
    fix_finder = load_model().graphs[FIX]
    with Workers() as workers:
        mined = [mine(local_repository(folder), fix_finder, DATES, workers) for folder in folders]
    examples = Examples.of(all_tables(mined))
    arrays = asdict(examples)
    # An array of strings would pad each row's tokens to the longest.
    arrays["tokens"] = np.frombuffer("\n".join(examples.tokens).encode(), np.uint8)
    np.savez_compressed(file, **arrays)


def load_examples(file: Path) -> Examples:
    arrays = dict(np.load(file))
    arrays["tokens"] = arrays["tokens"].tobytes().decode().split("\n")
    return Examples(**arrays)


def time_fit(network: str, examples: Examples) -> None:
    from bugcast_training.networks.backend import device_name
    from bugcast_training.networks.rate import fit_network

    # Progress is reported as each epoch starts, and once more when the last has ended.
    moments: list[float] = []
    fitted = fit_network(network, examples, ALL, EPOCHS, progress=lambda *_: moments.append(time.perf_counter()))
    first_epoch, *later_epochs = (end - start for start, end in pairwise(moments))
    print(
        f"{network} on {device_name()}, {len(examples):,} rows: first epoch {first_epoch:.2f} s,"
        f" later ones {median(later_epochs):.2f} s; the export differs by {fitted.export_difference:.1e}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["prepare", "cnn-mlp", "dnn-17"])
    parser.add_argument("file", type=Path)
    parser.add_argument("repositories", nargs="*", type=Path)
    arguments = parser.parse_args()
    if arguments.step == "prepare":
        save_examples(arguments.file, arguments.repositories)
    else:
        time_fit(arguments.step, load_examples(arguments.file))


if __name__ == "__main__":
    main()
