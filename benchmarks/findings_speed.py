"""Measure in CPU time what the findings about fixes cost: in `check`, in a cold `audit`, and among many copies."""

import argparse
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from repos import MAIN, Repo

COPY = """class Part{number} {{
    long size(Object message, Region region) {{
        long total = meter.overhead(message, {number});
        meter.open(message);
        total += {cast}region.count();
        meter.record(message, total);
        return total;
    }}
}}
"""


BUGCAST = "import runpy; runpy.run_module('bugcast', run_name='__main__')"
# With this before it, the findings about fixes are not even imported.
WITHOUT_FINDINGS = """import sys, types
sys.modules["bugcast.findings.inspection"] = types.SimpleNamespace(findings_of_change=lambda *arguments: [])
sys.modules["bugcast.findings.inspector"] = types.SimpleNamespace(Inspector=lambda snapshot: None)
"""
RUNS_OF_CHECK = 9
FILES_EDITED = 5


def cpu_seconds(program: str, checkout: Path, *arguments: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-c", program, *arguments], cwd=checkout, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cold_cpu_seconds(command: str, checkout: Path) -> float:
    shutil.rmtree(checkout / ".git/bugcast", ignore_errors=True)
    return cpu_seconds(BUGCAST, checkout, command)


def cpu_seconds_of_check(checkout: Path) -> tuple[float, float]:
    """Change a condition in each of five files, and return the median time without the findings and with them."""
    texts = {path: path.read_bytes() for path in sorted(checkout.glob("**/src/main/**/*.java"))}
    editable = [path for path, text in texts.items() if b" > 0)" in text]
    edited = editable[:: max(len(editable) // FILES_EDITED, 1)][:FILES_EDITED]
    try:
        for path in edited:
            path.write_bytes(texts[path].replace(b" > 0)", b" >= 0)", 1))
        without, with_them = [], []
        for _ in range(RUNS_OF_CHECK):
            without.append(cpu_seconds(WITHOUT_FINDINGS + BUGCAST, checkout, "check"))
            with_them.append(cpu_seconds(BUGCAST, checkout, "check"))
    finally:
        for path in edited:
            path.write_bytes(texts[path])
    return statistics.median(without), statistics.median(with_them)


def full_of_copies(folder: Path, copies: int) -> Path:
    """Every file is a copy of one method, and every other one has had the same fix in a commit of its own."""

    def part(number: int, cast: str) -> dict[str, str]:
        return {f"{MAIN}Part{number}.java": COPY.format(number=number, cast=cast)}

    start = {path: text for number in range(copies) for path, text in part(number, "(int) ").items()}
    fixes = [(1, f"fix: overflow in part {number}", part(number, "")) for number in range(0, copies, 2)]
    Repo(folder).commit_many([(1, "Start", start), *fixes])  # type: ignore[no-untyped-call]
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="*", type=Path, help="their caches are deleted")
    parser.add_argument("--copies", type=int, nargs="*", default=[100, 200, 400])
    options = parser.parse_args()
    for checkout in options.checkouts:
        rank, audit = (cold_cpu_seconds(command, checkout) for command in ("rank", "audit"))
        print(f"{checkout.name}: rank {rank:.1f} s, audit {audit:.1f} s, {audit / rank:.2f}x")
        without, with_them = cpu_seconds_of_check(checkout)
        print(f"{checkout.name}: check {with_them:.2f} s, {without:.2f} s without findings, {with_them / without:.2f}x")
    for copies in options.copies:
        with tempfile.TemporaryDirectory() as folder:
            print(f"{copies} copies: {cold_cpu_seconds('audit', full_of_copies(Path(folder, 'copies'), copies)):.1f} s")


if __name__ == "__main__":
    main()
