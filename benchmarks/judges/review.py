#!/usr/bin/env python3
"""Score the order in which a tool has a change read, against the bug fixes that came after it. See README.md."""

from __future__ import annotations

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from yardstick import HUNK, MAX_FILES_IN_A_FIX, WINDOW, Region, export, git, is_fix, is_production

Place = tuple[str, int]  # path and line, in the version that a change wrote
Hunk = tuple[int, int, list[bytes]]  # first old line (from 0), how many go, the lines that come

EFFORT = 0.20
FILES, LINES = range(3, 31), range(40, 1501)  # the changes in which an order matters
NOT_READ = re.compile(rb"\s*(//|/\*|\*|import |package |@\w+\s*$)|[^A-Za-z0-9]*$")


@dataclass
class Change:
    """A mainline commit: a merged branch is one change, as its reviewer saw it."""

    commit: str
    time: int
    message: str
    written: dict[Place, bytes] = field(default_factory=dict)
    # A fix weighs 1, split over its lines.
    fixed: defaultdict[Place, float] = field(default_factory=lambda: defaultdict(float))
    revisions: dict[str, int] = field(default_factory=dict)  # of each file, before this change

    @property
    def is_fix(self) -> bool:
        subject, _, body = self.message.partition("\n")
        return is_fix(body.strip() if subject.startswith("Merge pull request") else self.message)


def patches(repo: Path) -> Iterator[tuple[Change, list[tuple[str, str, list[Hunk]]]]]:
    """Oldest first, each change with the old path, new path and hunks of its files."""
    options = "--first-parent", "--reverse", "-m", "-p", "-U0", "-w", "-M", "--text", "--inter-hunk-context=0"
    plain = "--no-ext-diff", "--no-textconv", "--no-color", "--src-prefix=a/", "--dst-prefix=b/"
    text = git(repo, "log", *options, *plain, "--format=%x01%x02%H %ct %B%x01%x03", "HEAD", "--", "*.java")
    for entry in text.split(b"\x01\x02")[1:]:
        header, _, diff = entry.partition(b"\x01\x03")
        commit, stamp, message = header.decode(errors="replace").split(" ", 2)
        files = []
        for part in diff.split(b"\ndiff --git a/")[1:]:
            old, _, new = part.partition(b"\n")[0].decode(errors="replace").partition(" b/")
            head, *fields = HUNK.split(part)
            hunks = []
            for start, count, _, _, body in zip(*[iter(fields)] * 5, strict=True):
                gone = int(count or 1)
                added = [line[1:] for line in body.split(b"\n")[1:] if line[:1] == b"+"]
                hunks.append((int(start) - bool(gone), gone, added))
            files.append(("" if b"\nnew file" in head else old, "" if b"\ndeleted file" in head else new, hunks))
        yield Change(commit, int(stamp), message), files


def replay(repo: Path) -> list[Change]:
    """Every change, with the lines that it wrote and those of them that a fix went on to change or insert below."""
    tree: dict[str, list[tuple[Change, Place] | None]] = {}
    revisions: Counter[str] = Counter()
    changes = []
    for change, files in patches(repo):
        olds, touched = {old: tree.pop(old, []) for old, _, _ in files}, []
        for old, new, hunks in files:
            before, after, at = olds[old], [], 0
            for start, gone, added in hunks:
                after += before[at:start]
                at = start + gone
                if new and is_production(new):
                    replaced = list(filter(None, before[start:at]))
                    is_statement = any(
                        line.startswith((b" " * 8, b"\t\t")) and not NOT_READ.match(line) for line in added
                    )
                    touched += replaced or list(filter(None, before[max(start - 3, 0) : start]))[-1:] * is_statement
                for line in added:
                    is_read = is_production(new) and not NOT_READ.match(line)
                    after.append((change, (new, len(after) + 1)) if is_read else None)
                    if is_read:
                        change.written[new, len(after)] = line
            if new:
                tree[new] = after + before[at:]
                change.revisions[new], revisions[new] = revisions[old], revisions[old] + 1
        if change.is_fix and sum(is_production(new) for _, new, _ in files) <= MAX_FILES_IN_A_FIX:
            for writer, place in touched:
                if change.time - writer.time <= WINDOW.total_seconds():
                    writer.fixed[place] += 1 / len(touched)
        changes.append(change)
    return changes


def cases(changes: list[Change], since: int, until: int, most: int) -> list[Change]:
    """Changes of several files, of those years, that needed a fix. The same sample every time."""
    found = [
        change
        for change in changes
        if since <= datetime.fromtimestamp(change.time, UTC).year <= until
        and sum(change.fixed.values()) >= 0.1
        and len(change.written) in LINES
        and len({path for path, _ in change.written}) in FILES
    ]
    return sorted(random.Random(0).sample(found, min(most, len(found))), key=found.index)


def caught(change: Change, regions: Iterable[Region]) -> float:
    """Share of the later fixing within the first fifth of the written lines. What no region holds is read last."""
    unread, gains = set(change.written), []
    for path, first, last in [*regions, (None, 0, sys.maxsize)]:
        places = {place for place in unread if path in (None, place[0]) and first <= place[1] <= last}
        unread -= places
        gains += [sum(change.fixed[place] for place in places) / max(len(places), 1)] * len(places)
    return sum(gains[: round(EFFORT * len(gains))]) / sum(change.fixed.values())


def baselines(change: Change) -> dict[str, list[Region]]:
    size = Counter(path for path, _ in change.written)
    files: dict[str, Callable[[str], str | int]] = {
        "files in path order": lambda path: path,
        "largest diff first": lambda path: -size[path],
        "smallest diff first": lambda path: size[path],
        "most revised file first": lambda path: -change.revisions[path],
    }
    orders = {name: [(path, 1, sys.maxsize) for path in sorted(size, key=key)] for name, key in files.items()}
    busy = {place: len(re.findall(rb"\w+", line)) * (1 + line.count(b"(")) for place, line in change.written.items()}
    return orders | {
        "lines by words times calls": [(p, n, n) for p, n in sorted(busy, key=busy.__getitem__, reverse=True)]
    }


def orders_of(report: dict[str, Any]) -> dict[str, list[Region]]:
    def regions(items: Iterable[dict[str, Any]]) -> list[Region]:
        return [(item["path"], item["start_line"], item["end_line"]) for item in items]

    methods = [method for item in report["items"] for method in item["methods"]]
    return {
        "TOOL, files": [(item["path"], 1, sys.maxsize) for item in report["items"]],
        "TOOL, methods": regions(sorted(methods, key=lambda method: -method["risk_per_loc"])),
    }


def judge(repo: Path, since: int, until: int, most: int, tool: str | None) -> dict[str, list[float]]:
    shares = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        past = Path(scratch) / "past"
        if tool:
            export(repo, date(until + 1, 1, 1), past)
        for change in cases(replay(repo), since, until, most):
            orders = baselines(change)
            if tool:
                git(past, "reset", "-q", "--hard", change.commit)
                command = [tool, "check", "--base", "HEAD^", "--format", "json"]
                orders |= orders_of(
                    json.loads(subprocess.run(command, cwd=past, check=True, capture_output=True).stdout)
                )
            for name, regions in orders.items():
                shares[name].append(caught(change, regions))
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path, help="a clone with history up to two years past the last year")
    parser.add_argument("since", type=int, help="first year")
    parser.add_argument("until", type=int, help="last year")
    parser.add_argument("--most", type=int, default=80, help="changes to sample")
    parser.add_argument("--tool", help="the bugcast executable, by its full path")
    args = parser.parse_args()
    shares = judge(args.repo, args.since, args.until, args.most, args.tool)
    for name, each in shares.items():
        margin = 1.96 * statistics.stdev(each) / len(each) ** 0.5
        print(f"{name:28} {statistics.mean(each):.3f} ± {margin:.3f}  n={len(each)}")


if __name__ == "__main__":
    main()
