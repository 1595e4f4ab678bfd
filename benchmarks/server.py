"""Time the language server on a repository, beside a bare parse and the import of pygls."""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles

import psutil
import tree_sitter_java
from tree_sitter import Language, Parser

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from lsp_client import Client

PARSER = Parser(Language(tree_sitter_java.language()))


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def saves(client: Client, uri: str, text: str, times: int) -> tuple[float, float]:
    """The p95 of a save and of a parse. Each save follows a real edit, so that none is answered from the last."""
    waits, parses = [], []
    for number in range(times):
        edited = text.replace("return ", f"return /* {number} */ ", 1)
        client.change(uri, edited)
        client.request("textDocument/hover", textDocument={"uri": "none:"}, position={"line": 0, "character": 0})
        started = time.perf_counter()
        client.save(uri)
        client.diagnostics(uri)
        waits.append(time.perf_counter() - started)
        client.wait("bugcast/status")
        client.seen.clear()
        started = time.perf_counter()
        PARSER.parse(edited.encode())
        parses.append(time.perf_counter() - started)
    return quantiles(waits, n=20)[-1], quantiles(parses, n=20)[-1]


def told(client: Client, uri: str, text: str, times: int) -> str:
    wait, parse = saves(client, uri, text, times)
    return (
        f"{len(text.splitlines()):,} lines: p95 {wait * 1000:.1f} ms, parse {parse * 1000:.1f} ms, {wait / parse:.1f}x"
    )


def save_cost(root: Path, file: str) -> tuple[float, float, float]:
    """Those two, and the server's megabytes."""
    client, uri, text = Client([root]), (root / file).as_uri(), (root / file).read_text(errors="replace")
    client.open(uri, text)
    client.settled(uri)
    cost = *saves(client, uri, text, 300), psutil.Process(client.process.pid).memory_info().rss / 1e6
    client.stop()
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("file", help="of about 1,000 lines, from the repository's root")
    arguments = parser.parse_args()
    root = arguments.repository.resolve()
    uri, text = (root / arguments.file).as_uri(), (root / arguments.file).read_text()

    firsts, imports = [], []
    for _ in range(7):
        imports.append(seconds(lambda: subprocess.run([sys.executable, "-c", "import pygls.lsp.server"], check=True)))
        started = time.perf_counter()
        client = Client([root])
        client.open(uri, text)
        client.diagnostics(uri)
        firsts.append(time.perf_counter() - started)
        client.settled(uri)
        indexed = time.perf_counter() - started
        client.stop()
    first, imported = median(firsts), median(imports)
    print(f"first diagnostics {first:.2f} s, import {imported:.2f} s, {first / imported:.2f}x")
    print(f"with history {indexed:.2f} s")

    client = Client([root])
    client.open(uri, text)
    client.settled(uri)
    process = psutil.Process(client.process.pid)
    for done in (500, 1000, 1500, 2000):
        print(f"{told(client, uri, text, 500)}; {process.memory_info().rss / 1e6:.0f} MB after {done} saves")
    head, mark, rest = text.partition("\npublic ")
    print(told(client, uri, head + (mark + rest) * round(10_000 / rest.count("\n")), 60))
    before = sum(process.cpu_times()[:2])
    time.sleep(20)
    print(f"idle: {sum(process.cpu_times()[:2]) - before:.2f} s of CPU in 20 s")
    client.stop()


if __name__ == "__main__":
    main()
