"""Time every interface beside its peer, in a throwaway clone of each repository given.

Peers: git's own pass over the history, lizard, PMD if it is on PATH, and a bare parse.
"""

import argparse
import csv
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from timing import Cost, measure

from server import save_cost

GIT_LOG = ("git", "log", "--first-parent", "-m", "-p", "-U0", "-M", "--", "*.java")
BUGCAST = (sys.executable, "-m", "bugcast")
IDENTITY = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid")
# conda-forge's `pmd` is a script with no first line, which only a shell will run.
PMD = (
    "sh",
    "-c",
    'pmd "$@"',
    "-",
    "check",
    "--no-progress",
    "--no-cache",
    "--no-fail-on-violation",
    "--no-fail-on-error",
)
PMD_RULE = ("-R", "category/java/design.xml/CyclomaticComplexity")


class Bench:
    def __init__(self, clone: Path, runs: int) -> None:
        self.clone, self.runs, self._edits = clone, runs, count()
        self.peers: dict[str, Cost] = {}

    def git(self, *arguments: str) -> str:
        return self.output("git", *arguments)

    def output(self, *command: str) -> str:
        return subprocess.run(command, cwd=self.clone, check=True, capture_output=True, text=True).stdout.strip()

    def peer(self, name: str, command: Sequence[object]) -> None:
        self.peers[name] = cost = measure(command, self.clone, runs=max(self.runs, 3))
        print(f"| {name} | {cost.seconds:.2f} | | {cost.megabytes:.0f} |", flush=True)

    def time(self, arguments: str, state: str, peer: str, before: Callable[[], object] = object, *more: object) -> Cost:
        runs = 7 if arguments.startswith("check") else self.runs
        cost = measure([*BUGCAST, *arguments.split(), *more], self.clone, before, runs)
        ratio = f"{cost.seconds / self.peers[peer].seconds:.2f} of {peer}" if peer in self.peers else ""
        print(f"| `{arguments}`, {state} | {cost.seconds:.2f} | {ratio} | {cost.megabytes:.0f} |", flush=True)
        return cost

    def forget(self) -> None:
        shutil.rmtree(self.clone / ".git/bugcast", ignore_errors=True)

    def edit(self, paths: Sequence[str]) -> None:
        """Stages a new version of each, so that none is in the cache."""
        for path in map(self.clone.joinpath, paths):
            path.write_bytes(path.read_bytes().replace(b" return ", b" log(%d); return " % next(self._edits), 1))
        self.git("add", "--update")

    def commit(self, paths: Sequence[str], days_later: int = 0) -> None:
        """On the commit that the benchmark began with, whose history is in the cache."""
        self.start_again()
        self.edit(paths)
        date = int(self.git("log", "-1", "--format=%ct")) + days_later * 86400
        self.output("env", f"GIT_COMMITTER_DATE={date} +0000", "git", *IDENTITY, "commit", "--message=Fix a leak")

    def start_again(self) -> None:
        self.git("reset", "--hard", "origin/HEAD")


def benchmark(bench: Bench) -> None:
    scratch = bench.clone / ".git"
    ranked = list(csv.DictReader(bench.output(*BUGCAST, "rank", "--format", "csv").splitlines()))
    paths = [row["path"] for row in ranked if row["loc"]]
    (scratch / "ranked").write_text("\n".join(paths))
    # The five files changed last, and the one nearest to 1,000 lines.
    latest = dict.fromkeys(bench.git("log", "-300", "--format=", "--name-only", "--", "*.java").split("\n"))
    five = [path for path in latest if path in paths and b" return " in (bench.clone / path).read_bytes()][:5]
    long = min((row for row in ranked if row["loc"]), key=lambda row: abs(int(row["end_line"]) - 1000))["path"]
    print(f"{len(paths):,} ranked files, {int(bench.git('rev-list', '--count', 'HEAD')):,} commits")
    print("| | seconds | ratio | MB |\n|---|---|---|---|")

    bench.peer("git log", GIT_LOG)
    bench.peer("lizard", [sys.executable, "-m", "lizard", "-t2", "-i", "-1", "-f", scratch / "ranked"])
    if shutil.which("pmd"):
        bench.peer("PMD", [*PMD, *PMD_RULE, "--dir", ",".join(five)])
    for arguments in ("metrics --by method", "metrics --by method --format json", "metrics --by class"):
        bench.time(arguments, "no cache", "lizard", bench.forget)
    bench.peers["a cold rank"] = bench.time("rank", "no cache", "git log", bench.forget)
    bench.time("rank", "one new commit", "git log", lambda: bench.commit(five[:2]))
    for style in ("json", "csv", "html"):
        bench.time(f"rank --by method --format {style}", "cached", "git log")
    bench.time("explain", "cached", "git log", object, long)
    bench.time("check --staged", "no Java", "PMD")

    def next_change(days_later: int) -> None:
        bench.commit(five[:2], days_later)
        bench.edit(five)

    for style in ("text", "json", "markdown", "github", "sarif", "gitlab"):
        bench.time(f"check --staged --format {style}", "five files, one new commit", "PMD", lambda: next_change(0))
    bench.time("check --staged", "the same at a new anchor", "PMD", lambda: next_change(28))
    bench.start_again()
    wait, parse, megabytes = save_cost(bench.clone, long)
    print(
        f"| a save of 1,000 lines in the editor, p95 | {wait:.3f} | {wait / parse:.1f} of a parse | {megabytes:.0f} |"
    )
    bench.runs = 1
    for style in ("text", "html"):
        bench.time(f"backtest --format {style}", "no cache", "a cold rank", bench.forget)
    bench.time("train", "no cache", "a cold rank", bench.forget, "--out", scratch / "model")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    for repository in arguments.repositories:
        with tempfile.TemporaryDirectory() as folder:
            for command in (
                ["clone", "--quiet", "--shared", "--no-checkout", str(repository.resolve()), "."],
                ["sparse-checkout", "set", "--no-cone", "*.java", ".git*"],
                ["reset", "--quiet", "--hard"],
            ):
                subprocess.run(["git", *command], cwd=folder, check=True)
            print(f"\n{repository.name}", end=": ")
            benchmark(Bench(Path(folder), arguments.runs))


if __name__ == "__main__":
    main()
