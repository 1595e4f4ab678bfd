"""Print the figures of docs/findings.md: how well undone fixes and missed copies are found, and how often they speak.

Give it the folders of some clones.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from findings_replay import (
    Future,
    commit_on,
    copies_of,
    findings_of,
    half_applied,
    mainline_changes,
    opened,
    reversals,
)

from bugcast.findings.inspector import Inspector
from bugcast.findings.missed import strongest
from bugcast.findings.strength import LEAST_FOR_A_CHANGE
from bugcast.project.snapshot import Snapshot


def print_reversals(name: str, snapshot: Snapshot, options: argparse.Namespace) -> None:
    tried = []
    for reversal in reversals(snapshot, options.most):
        print(name, reversal, file=sys.stderr)
        tried.append(reversal)
    named = sum(reversal.is_named for reversal in tried)
    in_disguise = sum(reversal.is_named_in_disguise for reversal in tried)
    missed = " ".join(reversal.fix for reversal in tried if not reversal.is_named)
    print(f"{name}: {len(tried)} fixes reversed, {named} named, {in_disguise} in disguise; not named: {missed}")


def print_commits(name: str, snapshot: Snapshot, options: argparse.Namespace) -> None:
    stopped, declared, advised = [], 0, 0
    replayed = []
    for commit, change in mainline_changes(snapshot, options.most):
        replayed.append(commit.name)
        findings = findings_of(Inspector(snapshot.at(commit.parents[0], is_current=True)), change)
        rules = {"declared" if finding.declared else finding.rule for finding in findings}
        print(name, commit.name[:7].decode(), *sorted(rules), file=sys.stderr)
        if "undone-fix" in rules:
            stopped.append(commit.name[:7].decode())
        declared += "declared" in rules
        advised += "missed-copy" in rules
    assert snapshot.commit
    of_any_kind = [names[0] for _, names in snapshot.log.repository.mainline(snapshot.commit)].index(replayed[0]) + 1
    print(
        f"{name}: {len(replayed)} commits that changed production code, among {of_any_kind} in all;"
        f" {advised} with a missed copy, {declared} declared, stopped: {stopped}"
    )


def print_halves(name: str, snapshot: Snapshot, options: argparse.Namespace) -> None:
    outcomes = [
        any(map(half.is_other_place, strongest(copies_of(snapshot, half.change), LEAST_FOR_A_CHANGE)))
        for half in half_applied(snapshot, options.most)
    ]
    print(f"{name}: {len(outcomes)} fixes applied in one place, another named in {sum(outcomes)}")


def print_audit(name: str, snapshot: Snapshot, options: argparse.Namespace) -> None:
    """List the findings, to be read in the code."""
    inspector = Inspector(snapshot)
    places = sorted(inspector.missed, key=lambda missed: -missed.strength)
    print(f"{name}: {len(places)} findings")
    for missed in places[: options.most]:
        assert missed.fix and inspector.fixes
        copy, fix = missed.copy, inspector.fixes.shown(missed.fix)
        line = copy.code.lines_of(copy.match.start, copy.match.end).start + 1
        print(f"## {missed.strength:.2f} {name} {copy.path}:{line} {fix.commit} {fix.title} ({copy.edit.path})")
        print(copy.patch())


def print_later(name: str, snapshot: Snapshot, options: argparse.Namespace) -> None:
    past = snapshot.at(commit_on(snapshot, options.day))
    future = Future(snapshot, past)
    copies = sorted((missed.copy for missed in Inspector(past).missed), key=lambda copy: copy.path)
    print(
        f"{name}: {len(copies)} findings on {options.day}, {sum(map(future.makes_same_edit, copies))} edited so later"
    )


STEPS: dict[str, Callable[[str, Snapshot, argparse.Namespace], None]] = {
    "reversals": print_reversals,
    "commits": print_commits,
    "halves": print_halves,
    "audit": print_audit,
    "later": print_later,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=STEPS)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--most", type=int, default=150, help="how many fixes, commits or findings of each clone")
    parser.add_argument("--day", default="2019-01-01", help="the date of the audit of the step `later`")
    options = parser.parse_args()
    for folder in options.clones:
        with opened(folder) as snapshot:
            STEPS[options.step](folder.name, snapshot, options)


if __name__ == "__main__":
    main()
