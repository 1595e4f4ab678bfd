"""Measure how CPU time grows when an input is ten times as large, for each way in which it can be large.

Linear growth is 10.
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass

# A history has one entry for each commit: the text of the files that it writes, by path.
History = list[dict[str, str]]

COMMANDS = {
    "rank": "rank --by method --format json",
    "metrics": "metrics --by class",
    "check": "check --base HEAD~ --format json",
}
RUNS = 3
LINES_IN_A_METHOD = 6
FIRST_COMMIT_TIME = 10**9
SECONDS_BETWEEN_COMMITS = 9000


def java_method(number: int, version: int, depth: int = 1) -> str:
    body = "if (a > 0) {\n" * depth + f"a = g{number}(a, {version});\n" + "}\n" * depth
    return f"int f{number}(int a) {{\n{body}return a;\n}}\n"


def java_class(method_count: int, version: int, first_number: int = 0) -> str:
    methods = (java_method(first_number + number, version) for number in range(method_count))
    return "class A {\n" + "".join(methods) + "}\n"


def long_file(lines: int) -> History:
    return [{"A.java": java_class(lines // LINES_IN_A_METHOD, version)} for version in (0, 1)]


def deep_nesting(depth: int) -> History:
    return [{"A.java": "class A {\n" + java_method(0, version, depth) + "}\n"} for version in (0, 1)]


def many_files(file_count: int) -> History:
    """Return two commits that each write every file, with 50 files to a package and 15 methods to a file."""
    return [
        {f"p{number // 50}/A{number}.java": java_class(15, version, 15 * number) for number in range(file_count)}
        for version in (0, 1)
    ]


def many_commits(commit_count: int) -> History:
    """Return commits that rewrite 200 small files in turn."""
    return [{f"A{number % 200}.java": java_class(3, version=number)} for number in range(commit_count)]


@dataclass(frozen=True)
class Case:
    label: str
    size: int
    make_history: Callable[[int], History]


CASES = (
    Case("lines in a file", 10_000, long_file),
    Case("levels of nesting", 5000, deep_nesting),
    Case("files in a commit", 300, many_files),
    Case("commits", 2000, many_commits),
)


def create_repository(folder: str, history: History) -> None:
    stream = []
    for number, files in enumerate(history):
        commit_time = FIRST_COMMIT_TIME + number * SECONDS_BETWEEN_COMMITS
        stream.append(f"commit refs/heads/main\ncommitter b <b@example.invalid> {commit_time} +0000\n")
        stream.append("data 9\nfix: case\n")
        for path, text in files.items():
            stream.append(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n")
    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=folder, check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input="".join(stream), text=True, check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=folder, check=True)


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(history: History, command: str) -> float:
    """Return the least CPU time of several runs. Each run gets a new repository, so it has no cache."""
    times = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as folder:
            create_repository(folder, history)
            before = cpu_seconds_of_children()
            arguments = [sys.executable, "-m", "bugcast", *command.split()]
            subprocess.run(arguments, cwd=folder, check=True, capture_output=True)
            times.append(cpu_seconds_of_children() - before)
    return min(times)


def main() -> None:
    startup = {name: cpu_seconds(many_files(1), command) for name, command in COMMANDS.items()}
    print("| growth, less the cost of starting |", " | ".join(f"`{name}`" for name in COMMANDS), "|")
    for case in CASES:
        cells = []
        for name, command in COMMANDS.items():
            small = cpu_seconds(case.make_history(case.size), command) - startup[name]
            large = cpu_seconds(case.make_history(10 * case.size), command) - startup[name]
            cells.append(f"{large / max(small, 0.01):.0f} ({large:.1f} s)")
        print(f"| {case.size:,} to {10 * case.size:,} {case.label} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
