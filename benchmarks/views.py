"""Time each view of `rank` beside `rank --by method --format json`, and `explain` beside git's log.

It runs in the checkout that it is given, and writes only to bugcast's cache there. Times are CPU seconds of all
processes. Each command runs once to warm the cache before it is timed.
"""

import argparse
import resource
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median

BUGCAST = (sys.executable, "-m", "bugcast")
GIT_LOG = ("git", "log", "--first-parent", "-m", "-p", "-U0", "-M", "--", "*.java")
EVERY_METHOD = "rank --by method --format json"


def cpu_seconds(command: Sequence[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def warm_seconds(command: Sequence[str], folder: Path, runs: int) -> float:
    cpu_seconds(command, folder)
    return median(cpu_seconds(command, folder) for _ in range(runs))


def views(release: str, coverage: str | None) -> list[str]:
    options = [f"--by {group} --format json" for group in ("package", "module", "owner")]
    options += [
        "--by method --order total --format json",
        "--by method --band high --format json",
        f"--at {release} --by method --format json",
        f"--since {release}",
        f"--since {release} --by method --format json",
    ]
    if coverage:
        untested = f"--coverage {shlex.quote(coverage)} --order untested"
        options += [f"{untested} --by module", f"{untested} --by method", f"{untested} --by method --format json"]
    return [f"rank {option}" for option in options]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="It must have a CODEOWNERS file.")
    parser.add_argument("release", help="A tag for --at and --since")
    parser.add_argument("file", help="A Java file to explain")
    parser.add_argument("--coverage", help="A JaCoCo report, or a pattern for several")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    folder, runs = arguments.checkout, arguments.runs

    print("| | CPU seconds | ratio |\n|---|---|---|")
    peer = warm_seconds([*BUGCAST, *EVERY_METHOD.split()], folder, runs)
    print(f"| `{EVERY_METHOD}` | {peer:.2f} | |", flush=True)
    for view in views(arguments.release, arguments.coverage):
        seconds = warm_seconds([*BUGCAST, *shlex.split(view)], folder, runs)
        print(f"| `{view}` | {seconds:.2f} | {seconds / peer:.2f} |", flush=True)
    peer = cpu_seconds(GIT_LOG, folder)
    seconds = warm_seconds([*BUGCAST, "explain", arguments.file], folder, runs)
    print(f"| git log | {peer:.2f} | |\n| `explain` | {seconds:.2f} | {seconds / peer:.3f} |")


if __name__ == "__main__":
    main()
