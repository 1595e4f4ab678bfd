"""Print Spearman's correlation of `bugcast metrics` with the values published for PROMISE releases."""

import argparse
import csv
import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from scipy.stats import spearmanr

from bugcast.java.class_metrics import ClassMetrics


def compare_release(published_table: Path, sources: Path) -> dict[str, str]:
    """Return one column of the output: how many classes are on both sides, and each metric's correlation on them."""
    command = [sys.executable, "-m", "bugcast", "metrics", str(sources), "--format", "json"]
    ours = {item["name"]: item for item in json.loads(subprocess.check_output(command))["items"]}
    with published_table.open(newline="") as file:
        published = list(csv.DictReader(file))
    for record in published:
        # The published names come from bytecode, where a member class is Outer$Inner.
        record["name"] = record["name"].replace("$", ".")
    matched = [record for record in published if record["name"] in ours]

    column = {"classes": f"{len(matched)} of {len(published)}"}
    for metric in ClassMetrics._fields:
        their_values = [float(record[metric]) for record in matched]
        our_values = [ours[record["name"]][metric] for record in matched]
        column[metric] = f"{spearmanr(their_values, our_values).statistic:.2f}"
    return column


def print_table_line(label: str, cells: Iterable[str]) -> None:
    print(f"| {label} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds <release>.csv")
    parser.add_argument("sources", type=Path, help="holds <release>/, outside any git repository")
    parser.add_argument("releases", nargs="+")
    arguments = parser.parse_args()
    releases = arguments.releases
    columns = [compare_release(arguments.data / f"{release}.csv", arguments.sources / release) for release in releases]
    print_table_line("", releases)
    print_table_line("---", ["---"] * len(releases))
    for label in ("classes", *ClassMetrics._fields):
        print_table_line(label, [column[label] for column in columns])


if __name__ == "__main__":
    main()
