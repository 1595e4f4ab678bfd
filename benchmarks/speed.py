"""Time each command beside git's own pass over the history, in a throwaway clone of each repository given."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import measure

GIT_LOG = ("git", "log", "--first-parent", "-m", "-p", "-U0", "-M", "--", "*.java")
BUGCAST = (sys.executable, "-m", "bugcast")


def benchmark(clone: Path) -> None:
    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=clone, check=True, capture_output=True, text=True).stdout.strip()

    def cold() -> None:
        shutil.rmtree(clone / ".git/bugcast", ignore_errors=True)

    def one_behind() -> None:
        cold()
        git("checkout", "--detach", last + "~")
        subprocess.run([*BUGCAST, "rank"], cwd=clone, check=True, capture_output=True)
        git("checkout", "--detach", last)

    last = git("log", "-1", "--first-parent", "--format=%H", "--", "*.java")
    busy = max(
        git("diff", "--name-only", "--diff-filter=M", last + "~50", last, "--", "*.java").split("\n"), key=is_main
    )
    peer = measure(GIT_LOG, clone)
    print(f"  {'git log':44}{peer.seconds:6.2f} s          {peer.megabytes:5.0f} MB", flush=True)
    for label, before, arguments in (
        ("cold", cold, ["rank"]),
        ("cold", cold, ["rank", "--by", "method", "--format", "json"]),
        ("one new commit", one_behind, ["rank"]),
        ("warm", object, ["rank", "--by", "method", "--format", "json"]),
        ("warm", object, ["explain", busy]),
        ("cold", cold, ["metrics", "--by", "method"]),
        ("cold", cold, ["metrics", "--by", "class"]),
    ):
        cost = measure([*BUGCAST, *arguments], clone, before)
        name = f"{' '.join(word for word in arguments if word != busy)}, {label}"
        print(
            f"  {name:44}{cost.seconds:6.2f} s  {cost.seconds / peer.seconds:5.2f}x  {cost.megabytes:5.0f} MB",
            flush=True,
        )


def is_main(path: str) -> bool:
    return "test" not in path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    for repository in parser.parse_args().repositories:
        with tempfile.TemporaryDirectory() as folder:
            for command in (
                ["clone", "--quiet", "--shared", "--no-checkout", str(repository.resolve()), "."],
                ["sparse-checkout", "set", "--no-cone", "*.java", ".git*"],
                ["reset", "--quiet", "--hard"],
            ):
                subprocess.run(["git", *command], cwd=folder, check=True)
            print(repository.name)
            benchmark(Path(folder))


if __name__ == "__main__":
    main()
