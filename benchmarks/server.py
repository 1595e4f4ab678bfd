"""Time the language server on a repository, beside a bare parse and the import of pygls."""

import argparse
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

import psutil
import tree_sitter_java
from tree_sitter import Language, Parser

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from lsp_client import Client

PARSER = Parser(Language(tree_sitter_java.language()))
RETURN = re.compile(r"^([ \t]+)return ", re.MULTILINE)
STARTS = 7
IDLE_SECONDS = 20


@dataclass(frozen=True)
class SaveTimes:
    """The 95th percentiles of the time from a save to its diagnostics, and of a bare parse of the same text."""

    lines: int
    save_seconds: float
    parse_seconds: float

    @property
    def ratio(self) -> float:
        return self.save_seconds / self.parse_seconds

    def __str__(self) -> str:
        return (
            f"{self.lines:,} lines: p95 {self.save_seconds * 1000:.1f} ms, "
            f"parse {self.parse_seconds * 1000:.1f} ms, {self.ratio:.1f}x"
        )


class Editor:
    """A new language server, with one file open in it."""

    def __init__(self, root: Path, path: str) -> None:
        self.file = root / path
        self.ranking_seconds: list[float] = []
        self.uri = self.file.as_uri()
        self.text = self.file.read_text(errors="replace")
        self.client = Client([root])
        self.client.open(self.uri, self.text)

    def wait_for_diagnostics(self) -> None:
        self.client.diagnostics(self.uri)

    def wait_for_history(self) -> None:
        self.client.wait("bugcast/status", lambda status: status["auditing"])

    def wait_for_audit(self) -> None:
        self.client.settled(self.uri)

    def close(self) -> None:
        self.client.stop()

    def server_megabytes(self) -> float:
        return float(psutil.Process(self.client.process.pid).memory_info().rss / 1e6)

    def server_cpu_seconds(self) -> float:
        times = psutil.Process(self.client.process.pid).cpu_times()
        return float(times.user + times.system)

    def time_ranking(self) -> float:
        started = time.perf_counter()
        self.client.ranking()
        return time.perf_counter() - started

    def time_saves(self, text: str, count: int, with_view: bool = False) -> SaveTimes:
        """Save the text many times. Each save adds another statement, so that none is answered from the one before.

        With the view, each save is written to disk and followed by a request for the ranking, as in VS Code.
        """
        if not RETURN.search(text):
            raise SystemExit(f"{self.file} has no line that begins with `return`, above which to add a statement")
        save_seconds = []
        parse_seconds = []
        for number in range(count):
            edited = RETURN.sub(rf"\1check({number});\n\1return ", text, count=1)
            self.client.change(self.uri, edited)
            # The answer to any request shows that the server has taken in the edit.
            self.client.request(
                "textDocument/hover", textDocument={"uri": "none:"}, position={"line": 0, "character": 0}
            )
            if with_view:
                self.file.write_text(edited)
            self.client.seen.clear()  # Earlier diagnostics must not pass for those of this save.
            started = time.perf_counter()
            self.client.save(self.uri)
            self.wait_for_diagnostics()
            save_seconds.append(time.perf_counter() - started)
            self.client.wait("bugcast/status")
            if with_view:
                self.ranking_seconds.append(self.time_ranking())

            started = time.perf_counter()
            PARSER.parse(edited.encode())
            parse_seconds.append(time.perf_counter() - started)
        return SaveTimes(len(text.splitlines()), percentile_95(save_seconds), percentile_95(parse_seconds))


def percentile_95(values: list[float]) -> float:
    return quantiles(values, n=20)[-1]


def lengthened(text: str, lines: int) -> str:
    """Repeat a file's public class until the file has about that many lines."""
    imports, keyword, declaration = text.partition("\npublic ")
    copies = round(lines / declaration.count("\n"))
    return imports + (keyword + declaration) * copies


def report_startup(root: Path, path: str) -> None:
    import_seconds = []
    diagnostics_seconds = []
    history_seconds = []
    for _ in range(STARTS):
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import pygls.lsp.server"], check=True)
        import_seconds.append(time.perf_counter() - started)

        started = time.perf_counter()
        editor = Editor(root, path)
        editor.wait_for_diagnostics()
        diagnostics_seconds.append(time.perf_counter() - started)
        editor.wait_for_history()
        history_seconds.append(time.perf_counter() - started)
        editor.close()
    ours = median(diagnostics_seconds)
    peer = median(import_seconds)
    print(f"first diagnostics {ours:.2f} s, import {peer:.2f} s, {ours / peer:.2f}x")
    print(f"with history {history_seconds[-1]:.2f} s")


def report_long_session(root: Path, path: str) -> None:
    editor = Editor(root, path)
    editor.wait_for_audit()
    for saves_so_far in (500, 1000, 1500, 2000):
        times = editor.time_saves(editor.text, 500)
        print(f"{times}; {editor.server_megabytes():.0f} MB after {saves_so_far} saves")
    print(editor.time_saves(lengthened(editor.text, 10_000), 60))
    cpu_before = editor.server_cpu_seconds()
    time.sleep(IDLE_SECONDS)
    print(f"idle: {editor.server_cpu_seconds() - cpu_before:.2f} s of CPU in {IDLE_SECONDS} s")
    editor.close()


def report_open_view(root: Path, path: str) -> None:
    editor = Editor(root, path)
    editor.wait_for_audit()
    print(f"first ranking {editor.time_ranking():.2f} s")
    original = editor.file.read_bytes()
    try:
        times = editor.time_saves(editor.text, 200, with_view=True)
    finally:
        editor.file.write_bytes(original)
        editor.close()
    print(f"with the view open, {times}; its rows p95 {percentile_95(editor.ranking_seconds) * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("file", help="of about 1,000 lines, from the repository's root; it is written to, and put back")
    arguments = parser.parse_args()
    root = arguments.repository.resolve()
    report_startup(root, arguments.file)
    report_open_view(root, arguments.file)
    report_long_session(root, arguments.file)


if __name__ == "__main__":
    main()
