"""CPU time at a size and at ten times that, for each way in which an input can be large. Linear growth is 10."""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

History = list[dict[str, str]]  # the files that each commit writes


def method(number: int, version: int = 0, depth: int = 1) -> str:
    inside = "if (a > 0) {\n" * depth + f"a = g{number}(a, {version});\n" + "}\n" * depth
    return f"int f{number}(int a) {{\n{inside}return a;\n}}\n"


def file(methods: int, version: int = 0, first: int = 0) -> str:
    return "class A {\n" + "".join(method(first + number, version) for number in range(methods)) + "}\n"


def wide(files: int) -> History:
    return [{f"p{n // 50}/A{n}.java": file(15, version, 15 * n) for n in range(files)} for version in (0, 1)]


CASES: dict[str, tuple[int, Callable[[int], History]]] = {
    "lines in a file": (10_000, lambda lines: [{"A.java": file(lines // 6, version)} for version in (0, 1)]),
    "levels of nesting": (5000, lambda depth: [{"A.java": f"class A {{\n{method(0, n, depth)}}}\n"} for n in (0, 1)]),
    "files in a commit": (300, wide),
    "commits": (2000, lambda commits: [{f"A{n % 200}.java": file(3, n)} for n in range(commits)]),
}
COMMANDS = ("rank --by method --format json", "metrics --by class", "check --base HEAD~ --format json")


def seconds(history: History, arguments: str) -> float:
    """The least of three runs with no cache."""
    return min(once(history, arguments) for _ in range(3))


def once(history: History, arguments: str) -> float:
    stream = []
    for number, files in enumerate(history):
        stream.append(f"commit refs/heads/main\ncommitter b <b@example.invalid> {10**9 + number * 9000} +0000\n")
        stream.append("data 9\nfix: case\n")
        stream += (f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    with tempfile.TemporaryDirectory() as name:
        for command, given in (
            ("init -q -b main", ""),
            ("fast-import --quiet", "".join(stream)),
            ("reset -q --hard", ""),
        ):
            subprocess.run(["git", *command.split()], cwd=Path(name), input=given, text=True, check=True)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, "-m", "bugcast", *arguments.split()], cwd=name, check=True, capture_output=True)
        return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def main() -> None:
    starting = {command: seconds(wide(1), command) for command in COMMANDS}
    print("| growth, less the cost of starting |", " | ".join(f"`{each.split()[0]}`" for each in COMMANDS), "|")
    for label, (size, history) in CASES.items():
        costs = [[seconds(history(n), each) - starting[each] for n in (size, 10 * size)] for each in COMMANDS]
        cells = (f"{large / max(small, 0.01):.0f} ({large:.1f} s)" for small, large in costs)
        print(f"| {size:,} to {10 * size:,} {label} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
