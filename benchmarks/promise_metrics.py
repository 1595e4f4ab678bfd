"""Spearman's correlation of `bugcast metrics` with the values published for PROMISE releases."""

import argparse
import csv
import json
import subprocess
import sys
from pathlib import Path

from scipy.stats import spearmanr

from bugcast.java.class_metrics import ClassMetrics


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds <release>.csv")
    parser.add_argument("sources", type=Path, help="holds <release>/, outside any git repository")
    parser.add_argument("releases", nargs="+")
    arguments = parser.parse_args()
    table: dict[str, list[str]] = {name: [] for name in ("classes", *ClassMetrics._fields)}
    for release in arguments.releases:
        command = [sys.executable, "-m", "bugcast", "metrics", str(arguments.sources / release), "--format", "json"]
        ours = {item["name"]: item for item in json.loads(subprocess.check_output(command))["items"]}
        with (arguments.data / f"{release}.csv").open(newline="") as file:
            published = list(csv.DictReader(file))
        pairs = [(row, ours[name]) for row in published if (name := row["name"].replace("$", ".")) in ours]
        table["classes"].append(f"{len(pairs)} of {len(published)}")
        for metric in ClassMetrics._fields:
            columns = zip(*((float(theirs[metric]), mine[metric]) for theirs, mine in pairs), strict=True)
            table[metric].append(f"{spearmanr(*columns).statistic:.2f}")
    for name, cells in {"": arguments.releases, "---": ["---"] * len(arguments.releases), **table}.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
