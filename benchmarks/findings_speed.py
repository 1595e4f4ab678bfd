"""Compare, by CPU time, a cold `audit` with a cold `rank`, and see how `audit` grows in a repository full of copies."""

import argparse
import resource
import shutil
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


def cold_cpu_seconds(command: str, checkout: Path) -> float:
    shutil.rmtree(checkout / ".git/bugcast", ignore_errors=True)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "bugcast", command, str(checkout)], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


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
    for copies in options.copies:
        with tempfile.TemporaryDirectory() as folder:
            print(f"{copies} copies: {cold_cpu_seconds('audit', full_of_copies(Path(folder, 'copies'), copies)):.1f} s")


if __name__ == "__main__":
    main()
