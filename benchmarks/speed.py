"""Time every interface beside its peer, in a throwaway clone of each repository given.

The peers are git's own pass over the history, lizard, PMD if it is on PATH, and a bare parse.
"""

import argparse
import csv
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from timing import Cost, measure

from server import RETURN, Editor

BUGCAST = (sys.executable, "-m", "bugcast")
GIT_LOG = ("git", "log", "--first-parent", "-m", "-p", "-U0", "-M", "--", "*.java")
GIT_IDENTITY = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid")
# conda-forge's `pmd` is a script with no #! line, which only a shell will run.
PMD = ("sh", "-c", 'pmd "$@"', "-", "check")
PMD_OPTIONS = ("--no-progress", "--no-cache", "--no-fail-on-violation", "--no-fail-on-error")
PMD_RULE = ("-R", "category/java/design.xml/CyclomaticComplexity")
FEWEST_RUNS_OF_A_PEER = 3
RUNS_OF_CHECK = 7
SECONDS_IN_A_DAY = 86400
DAYS_TO_THE_NEXT_ANCHOR = 28
COMMITS_SINCE_AN_OLD_FORK = 150


class Clone:
    """A throwaway clone, which the benchmark edits and commits to."""

    def __init__(self, repository: Path, folder: Path) -> None:
        self.folder = folder
        self._edit_numbers = count()
        self.run("git", "clone", "--quiet", "--shared", "--no-checkout", str(repository.resolve()), ".")
        self.run("git", "sparse-checkout", "set", "--no-cone", "*.java", ".git*")
        self.run("git", "reset", "--quiet", "--hard")

    def run(self, *command: str) -> str:
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True).stdout.strip()

    def delete_cache(self) -> None:
        shutil.rmtree(self.folder / ".git/bugcast", ignore_errors=True)

    def reset(self) -> None:
        self.run("git", "reset", "--hard", "origin/HEAD")

    def can_edit(self, path: str) -> bool:
        return bool(RETURN.search((self.folder / path).read_text("latin-1")))

    def stage_edits(self, paths: Sequence[str]) -> None:
        """Stage a new version of each file, so that none of them is in the cache."""
        for path in paths:
            file = self.folder / path
            edited = RETURN.sub(rf"\1log({next(self._edit_numbers)}); return ", file.read_bytes().decode("latin-1"), 1)
            file.write_bytes(edited.encode("latin-1"))
        self.run("git", "add", "--update")

    def commit_edits(self, paths: Sequence[str], days_later: int = 0) -> None:
        """Make one commit on top of the one that the benchmark began with, whose history is in the cache."""
        self.reset()
        self.stage_edits(paths)
        self.run_dated("commit", "--message=Fix a leak", days_later=days_later)

    def merge_edits(self, ours: Sequence[str], theirs: Sequence[str], commits_back: int = 0) -> None:
        """Make two such commits and merge them, as `git pull` does. The other side forks so many commits earlier."""
        self.run("git", "reset", "--hard", f"origin/HEAD~{commits_back}")
        self.stage_edits(theirs)
        self.run_dated("commit", "--message=Fix a count")
        other_side = self.run("git", "rev-parse", "HEAD")
        self.commit_edits(ours)
        self.run_dated("merge", "--no-edit", "--strategy-option=ours", other_side)

    def run_dated(self, *git_arguments: str, days_later: int = 0) -> None:
        date = int(self.run("git", "log", "-1", "--format=%ct")) + days_later * SECONDS_IN_A_DAY
        self.run("env", f"GIT_COMMITTER_DATE={date} +0000", "git", *GIT_IDENTITY, *git_arguments)


class Benchmark:
    """The measurements of one repository. Each is printed as a line of a Markdown table."""

    def __init__(self, clone: Clone, runs: int) -> None:
        self.clone = clone
        self.runs = runs
        self.peers: dict[str, Cost] = {}

        ranking = csv.DictReader(clone.run(*BUGCAST, "rank", "--format", "csv").splitlines())
        # A skipped file is listed too, but with no lines.
        lengths = {item["path"]: int(item["end_line"]) for item in ranking if item["loc"]}
        self.ranked_files = list(lengths)
        self.thousand_line_file = min(filter(clone.can_edit, lengths), key=lambda path: abs(lengths[path] - 1000))
        changed_paths = clone.run("git", "log", "-300", "--format=", "--name-only", "--", "*.java").splitlines()
        editable = [path for path in dict.fromkeys(changed_paths) if path in lengths and clone.can_edit(path)]
        self.five_latest_files = editable[:5]

    def run(self) -> None:
        commit_count = int(self.clone.run("git", "rev-list", "--count", "HEAD"))
        print(f"{len(self.ranked_files):,} ranked files, {commit_count:,} commits")
        print("| | seconds | ratio | MB |\n|---|---|---|---|")
        self.time_peers()
        self.time_metrics()
        self.time_rank_and_explain()
        self.time_check()
        self.clone.reset()
        self.time_editor()
        self.time_backtest_and_train()

    def time_peers(self) -> None:
        file_list = self.clone.folder / ".git/ranked"
        file_list.write_text("\n".join(self.ranked_files))
        commands: dict[str, Sequence[object]] = {
            "git log": GIT_LOG,
            "lizard": [sys.executable, "-m", "lizard", "-t2", "-i", "-1", "-f", file_list],
        }
        if shutil.which("pmd"):
            commands["PMD"] = [*PMD, *PMD_OPTIONS, *PMD_RULE, "--dir", ",".join(self.five_latest_files)]
        for name, command in commands.items():
            cost = measure(command, self.clone.folder, max(self.runs, FEWEST_RUNS_OF_A_PEER))
            self.peers[name] = cost
            print(f"| {name} | {cost.seconds:.2f} | | {cost.megabytes:.0f} |", flush=True)

    def time_metrics(self) -> None:
        for command in ("metrics --by method", "metrics --by method --format json", "metrics --by class"):
            self.time_bugcast(command, "no cache", peer="lizard", prepare=self.clone.delete_cache)

    def time_rank_and_explain(self) -> None:
        cold_rank = self.time_bugcast("rank", "no cache", peer="git log", prepare=self.clone.delete_cache)
        self.peers["a cold rank"] = cold_rank
        self.time_bugcast("audit", "no cache", peer="a cold rank", prepare=self.clone.delete_cache)
        self.time_bugcast("audit", "cached", peer="git log")
        commit_two_files = partial(self.clone.commit_edits, self.five_latest_files[:2])
        self.time_bugcast("rank", "one new commit", peer="git log", prepare=commit_two_files)
        for output_format in ("json", "csv", "html"):
            self.time_bugcast(f"rank --by method --format {output_format}", "cached", peer="git log")
        self.time_bugcast("explain", "cached", peer="git log", more_arguments=[self.thousand_line_file])

    def time_check(self) -> None:
        def commit_and_stage(days_later: int = 0) -> None:
            self.clone.commit_edits(self.five_latest_files[:2], days_later)
            self.clone.stage_edits(self.five_latest_files)

        def merge_and_stage(commits_back: int = 0) -> None:
            self.clone.merge_edits(self.five_latest_files[:2], [self.thousand_line_file], commits_back)
            self.clone.stage_edits(self.five_latest_files)

        self.time_bugcast("check --staged", "no Java", peer="PMD", runs=RUNS_OF_CHECK)
        for output_format in ("text", "json", "markdown", "github", "sarif", "gitlab"):
            command = f"check --staged --format {output_format}"
            state = "five files, one new commit"
            self.time_bugcast(command, state, peer="PMD", prepare=commit_and_stage, runs=RUNS_OF_CHECK)
        move_anchor = partial(commit_and_stage, DAYS_TO_THE_NEXT_ANCHOR)
        state = "the same at a new anchor"
        self.time_bugcast("check --staged", state, peer="PMD", prepare=move_anchor, runs=RUNS_OF_CHECK)
        state = "the same after a merge"
        self.time_bugcast("check --staged", state, peer="PMD", prepare=merge_and_stage, runs=RUNS_OF_CHECK)
        merge_old_branch = partial(merge_and_stage, COMMITS_SINCE_AN_OLD_FORK)
        state = "the same after the merge of an old branch"
        self.time_bugcast("check --staged", state, peer="PMD", prepare=merge_old_branch, runs=RUNS_OF_CHECK)

    def time_editor(self) -> None:
        editor = Editor(self.clone.folder, self.thousand_line_file)
        editor.wait_for_audit()
        times = editor.time_saves(editor.text, 300)
        megabytes = editor.server_megabytes()
        editor.close()
        label = "a save of 1,000 lines in the editor, p95"
        print(f"| {label} | {times.save_seconds:.3f} | {times.ratio:.1f} of a parse | {megabytes:.0f} |")

    def time_backtest_and_train(self) -> None:
        time_once = partial(self.time_bugcast, peer="a cold rank", prepare=self.clone.delete_cache, runs=1)
        for output_format in ("text", "html"):
            time_once(f"backtest --format {output_format}", "no cache")
        time_once("train", "no cache", more_arguments=["--out", self.clone.folder / ".git/model"])

    def time_bugcast(
        self,
        command: str,
        state: str,
        *,
        peer: str,
        prepare: Callable[[], None] | None = None,
        runs: int | None = None,
        more_arguments: Sequence[object] = (),
    ) -> Cost:
        """Time one command, and print it beside its peer. `more_arguments` are passed to it, but not printed."""
        cost = measure([*BUGCAST, *command.split(), *more_arguments], self.clone.folder, runs or self.runs, prepare)
        ratio = f"{cost.seconds / self.peers[peer].seconds:.2f} of {peer}" if peer in self.peers else ""
        print(f"| `{command}`, {state} | {cost.seconds:.2f} | {ratio} | {cost.megabytes:.0f} |", flush=True)
        return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    for repository in arguments.repositories:
        with tempfile.TemporaryDirectory() as folder:
            print(f"\n{repository.name}", end=": ")
            Benchmark(Clone(repository, Path(folder)), arguments.runs).run()


if __name__ == "__main__":
    main()
