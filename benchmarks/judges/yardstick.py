#!/usr/bin/env python3
"""Score a risk ranking against the bug fixes that came after it. See README.md beside this file."""

from __future__ import annotations

import argparse
import json
import math
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path
from typing import TypedDict

Region = tuple[str, int, int]  # path, first line, last line (1-based, inclusive)

BUDGETS = (0.05, 0.20)
WINDOW = timedelta(days=730)
MAX_FILES_IN_A_FIX = 10
FIX = re.compile(r"\b(fix(e[sd]|ing)?|bug(fix)?|npe|crash(es)?|leaks?|deadlock|race condition|regression)\b", re.I)
CLOSES_ISSUE = re.compile(r"\bfix(e[sd])?:?\s+(#\d+|gh-\d+|\S+/issues/\d+)", re.I)
FEATURE = re.compile(
    r"\b(add(s|ed)?|support|implement\w*|introduc\w+|feat(ure)?|allow|refactor\w*|improve\w*|deprecat\w+)\b", re.I
)
CHORE = re.compile(
    r"\b(typos?|javadocs?|docs?|comments?|spelling|(check)?style|format(ting)?|warnings?|tests?|build"
    r"|compil\w+|imports?|licen[sc]e|lint|pmd|sonar\w*|(find|spot)bugs|indent\w*|whitespace|merge)\b",
    re.I,
)
NOT_PRODUCTION = re.compile(
    r"(^|/)([\w.-]*tests?|test[\w.-]*|it|jmh|[\w.-]*(examples?|samples?|demo|bench(marks?)?)|generated[\w-]*|resources)/"
    r"|(^|/)(package|module)-info\.java$",
    re.I,
)
LITERAL_OR_COMMENT = re.compile(
    rb'"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|//[^\n]*|/\*.*?\*/', re.S
)
HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.M)


class Truth(TypedDict):
    """The code at the cutoff, and the fixes that came after it."""

    commit: str  # the last commit before the cutoff
    code: dict[str, list[int]]  # the numbers of each production file's code lines
    fixes: dict[str, list[tuple[str, int]]]  # for each fix, the paths and lines at the cutoff that it changed
    sizes: Counter[str]  # for each fix, how many lines it changed in all


def git(repo: Path, *args: str, stdin: bytes = b"") -> bytes:
    command = ["git", "-C", str(repo), "-c", "core.quotepath=off", *args]
    return subprocess.run(command, check=True, input=stdin, stdout=subprocess.PIPE).stdout


def is_production(path: str) -> bool:
    return path.endswith(".java") and not NOT_PRODUCTION.search(path)


def is_fix(message: str) -> bool:
    subject = message.partition("\n")[0]
    says_fix = FIX.search(subject) or (CLOSES_ISSUE.search(message) and not FEATURE.search(subject))
    return bool(says_fix) and not CHORE.search(subject)


def log(repo: Path, revisions: str) -> Iterator[tuple[str, int, str, list[list[str]]]]:
    """Hash, time, message and changes (`--raw` lines split at tabs) of each commit, newest first."""
    options = "--no-merges", "--full-history", "--raw", "--no-abbrev", "-M", "--format=%x00%H %ct %B%x00"
    text = git(repo, "log", *options, revisions, "--", "*.java")
    fields = text.decode(errors="replace").split("\0")
    for header, raw in zip(fields[1::2], fields[2::2], strict=True):
        commit, stamp, message = header.split(" ", 2)
        yield commit, int(stamp), message, [line.split("\t") for line in raw.split("\n") if line]


def code_lines(source: bytes) -> list[int]:
    """Numbers of the lines that are not blank, comment, import or package."""
    bare = LITERAL_OR_COMMENT.sub(lambda m: b"\n" * m[0].count(b"\n") if m[0][:1] == b"/" else m[0], source)
    return [
        number
        for number, line in enumerate(bare.split(b"\n"), 1)
        if line.strip() and not line.lstrip().startswith((b"import ", b"package "))
    ]


def commit_at(repo: Path, day: date) -> str:
    commit = git(repo, "rev-list", "-1", "--first-parent", f"--before={day}T00:00:00Z", "HEAD").decode().strip()
    return commit or sys.exit(f"no commit before {day}")


def sources(repo: Path, commit: str) -> dict[str, bytes]:
    tree = git(repo, "ls-tree", "-rz", commit).decode(errors="replace")
    entries = (entry.split("\t", 1) for entry in tree.split("\0") if entry)
    blobs = {path: meta.split()[2] for meta, path in entries if is_production(path)}
    stream = git(repo, "cat-file", "--batch", stdin="\n".join(blobs.values()).encode())
    found, at = {}, 0
    for path in blobs:
        end = stream.index(b"\n", at)
        header, at = stream[at:end].split(), end + 1
        if header[-1] != b"missing":
            found[path] = stream[at : at + int(header[2])]
            at += int(header[2]) + 1
    return found


def hunks(repo: Path, old: str, new: str) -> Iterator[tuple[int, int, int, int]]:
    options = "-U0", "-w", "--text", "--inter-hunk-context=0", "--no-ext-diff", "--no-textconv", "--no-color"
    for match in HUNK.finditer(git(repo, "diff", *options, old, new)):
        yield int(match[1]), int(match[2] or 1), int(match[3]), int(match[4] or 1)


def lines_changed(repo: Path, before: str, after: str) -> set[int]:
    """Code lines of `before` that were changed; for code inserted into a method, the code line that it follows."""
    source = git(repo, "cat-file", "blob", before)
    old_code, new_code = code_lines(source), set(code_lines(git(repo, "cat-file", "blob", after)))
    bare = LITERAL_OR_COMMENT.sub(lambda m: b"\n" * m[0].count(b"\n"), source).split(b"\n")
    depth_after = [0, *accumulate(line.count(b"{") - line.count(b"}") for line in bare)]
    changed: set[int] = set()
    for old, old_count, new, new_count in hunks(repo, before, after):
        replaced = [line for line in old_code if old <= line < old + old_count]
        if not replaced and depth_after[old] > 1 and new_code.intersection(range(new, new + new_count)):
            replaced = [line for line in old_code if line <= old][-1:]
        changed.update(replaced)
    return changed


def trace_back(repo: Path, then: str, now: str, lines: set[int]) -> set[int]:
    """Where `lines` of blob `now` stood in blob `then`; lines written in between are dropped."""
    edits = list(hunks(repo, then, now))
    return {
        line + sum(old_count - count for _, old_count, new, count in edits if new + max(count, 1) <= line)
        for line in lines
        if not any(new <= line < new + count for _, _, new, count in edits)
    }


def later_fixes(repo: Path, start: str, end: str, listed: set[str] | None) -> Iterator[tuple[str, list[list[str]]]]:
    for commit, _, message, changes in log(repo, f"{start}..{end}"):
        changes = [change for change in changes if is_production(change[1])]
        if (commit in listed if listed is not None else is_fix(message)) and len(changes) <= MAX_FILES_IN_A_FIX:
            yield commit, [change for change in changes if change[0].split()[4][0] in "MR"]


def build_truth(repo: Path, cutoff: date, listed: set[str] | None = None) -> Truth:
    start, end = commit_at(repo, cutoff), commit_at(repo, cutoff + WINDOW)
    code = {path: code_lines(source) for path, source in sources(repo, start).items()}
    by_name = defaultdict(list)
    for path in code:
        by_name[Path(path).name].append(path)
    fixes = {}
    sizes: Counter[str] = Counter()
    for commit, changes in later_fixes(repo, start, end, listed):
        places = []
        for meta, path, *_ in changes:
            moved_from = by_name[Path(path).name]
            origin = path if path in code else moved_from[0] if len(moved_from) == 1 else None
            _, _, before, after, _ = meta.split()
            changed = lines_changed(repo, before, after)
            sizes[commit] += len(changed)
            if origin:
                lines = trace_back(repo, f"{start}:{origin}", before, changed)
                places += [(origin, line) for line in sorted(lines.intersection(code[origin]))]
        if places:
            fixes[commit] = places
    return {"commit": start, "code": code, "fixes": fixes, "sizes": sizes}


def caught(truth: Truth, regions: Iterable[Region]) -> dict[float, float]:
    """Share of the fixes inside each reading budget. A fix weighs 1, spread evenly over the lines it changed."""
    weight: defaultdict[tuple[str, int], float] = defaultdict(float)
    for commit, places in truth["fixes"].items():
        for path, line in places:
            weight[path, line] += 1 / truth["sizes"][commit]
    unread = {path: set(lines) for path, lines in truth["code"].items()}
    total = sum(map(len, unread.values()))
    gains: list[float] = []
    for path, first, last in regions:
        lines = {line for line in unread.get(path, ()) if first <= line <= last}
        if lines:
            unread[path] -= lines
            gains += [sum(weight[path, line] for line in lines) / len(lines)] * len(lines)
        if len(gains) >= max(BUDGETS) * total:
            break
    return {budget: sum(gains[: round(budget * total)]) / sum(weight.values()) for budget in BUDGETS}


def baselines(repo: Path, truth: Truth) -> dict[str, list[Region]]:
    """The file rankings that a team gets without a model."""
    commits = list(log(repo, truth["commit"]))
    now, first = commits[0][1], commits[-1][1]
    revisions: Counter[str] = Counter()
    recent: Counter[str] = Counter()
    spots: defaultdict[str, float] = defaultdict(float)
    today: dict[str, str] = {}
    for _, stamp, message, changes in commits:
        spot = is_fix(message) / (1 + math.exp(12 - 12 * max(stamp - first, 0) / (now - first)))
        for _, *names in changes:
            path = today[names[0]] = today.get(names[-1], names[-1])
            revisions[path] += 1
            recent[path] += now - stamp < WINDOW.total_seconds()
            spots[path] += spot
    size = {path: len(lines) for path, lines in truth["code"].items() if lines}
    keys: dict[str, Callable[[str], float]] = {
        "smallest first": lambda path: -size[path],
        "largest first": lambda path: size[path],
        "most revised": lambda path: revisions[path],
        "hotspot (recent revisions x size)": lambda path: recent[path] * size[path],
        "bugspots formula": lambda path: spots[path],
        "recent revisions per line": lambda path: recent[path] / size[path],
    }
    return {name: [(p, 1, sys.maxsize) for p in sorted(size, key=key, reverse=True)] for name, key in keys.items()}


def export(repo: Path, cutoff: date, target: Path) -> None:
    """A new checkout that holds nothing from after the cutoff, and only the files that a ranking reads."""
    commit = commit_at(repo, cutoff)
    if target.exists():
        sys.exit(f"{target} exists already")
    git(Path(), "init", "-q", "-b", "main", str(target))
    objects = git(repo, "rev-list", "--objects", "--missing=allow-any", commit)
    git(target, "index-pack", "--stdin", stdin=git(repo, "pack-objects", "-q", "--stdout", stdin=objects))
    git(target, "sparse-checkout", "set", "--no-cone", "*.java", ".git*", ".mailmap", "pom.xml", "*.gradle*")
    git(target, "reset", "-q", "--hard", commit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path, help="a clone with history up to two years past the cutoff")
    parser.add_argument("cutoff", type=date.fromisoformat, help="YYYY-MM-DD")
    parser.add_argument("--export", type=Path, help="write a checkout that ends at the cutoff there, and stop")
    parser.add_argument("--ranking", type=Path, help="JSON report whose `items` were ranked at the cutoff")
    parser.add_argument("--fixes", type=Path, help="full hashes of the fix commits, one a line (default: keywords)")
    args = parser.parse_args()
    if args.export:
        export(args.repo, args.cutoff, args.export)
        return
    truth = build_truth(args.repo, args.cutoff, set(args.fixes.read_text().split()) if args.fixes else None)
    if not truth["fixes"]:
        sys.exit("no fix in the two years after the cutoff touches code that existed at the cutoff")
    rankings = baselines(args.repo, truth)
    if args.ranking:
        items = json.loads(args.ranking.read_bytes())["items"]
        rankings["RANKING"] = [(item["path"], item["start_line"], item["end_line"]) for item in items]
        if not any(item["path"] in truth["code"] for item in items):
            sys.exit("no ranked path is a production file at the cutoff; paths are relative to the repository")
    print(f"{len(truth['fixes'])} fixes, {sum(map(len, truth['code'].values()))} lines; caught in 5%, 20% of them:")
    for name, regions in rankings.items():
        print(f"{name:36}", *(f"{share:.3f}" for share in caught(truth, regions).values()))


if __name__ == "__main__":
    main()
