"""Replay real commits through the rule `tangled`, and count how many the gate would have stopped."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from bugcast.findings.tangled import tangled_methods
from bugcast.git.repository import Repository
from bugcast.project.change import committed_change
from bugcast.project.comparison import Comparison
from bugcast.project.root import Root
from bugcast.project.settings import Settings
from bugcast.project.snapshot import Snapshot
from bugcast.project.texts import ChangedTexts
from bugcast.results.findings import Finding
from bugcast.support.workers import Workers


def findings_of_commits(repository: Repository, workers: Workers) -> Iterator[tuple[str, list[Finding]]]:
    """Go back along the mainline, over the commits that changed ranked code. A merged branch is one commit."""
    # The rule needs no history, and a clone that is taken for a shallow one is spared reading it at each commit.
    root = Root(repository.folder, replace(repository, shallow=True))
    head = repository.commit()
    assert head
    settings = Settings()
    with Snapshot.load(root, head, workers, settings=settings) as snapshot:
        for _, (commit, *parents) in repository.mainline(head):
            if not parents:
                return
            change = committed_change(repository, parents[0].decode(), commit.decode())
            paths = [path for path, index in change.edit_indexes.items() if change.edits[index].hunks]
            if all(snapshot.selection.left_out_by_path(path, {}) for path in paths):
                continue
            base = snapshot.at(parents[0])
            files, _ = base.read(ChangedTexts(base.committed, change), paths, hold_to_commit=True)
            comparison = Comparison(base, change, [file.path for file in files])
            findings = [
                finding
                for file in files
                for _, finding in tangled_methods(
                    file, comparison.of_file(file), change.new_text(file.path), "utf-8-sig", settings.complexity.high
                )
            ]
            if files:
                yield commit.decode(), findings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=500)
    parser.add_argument("--list", action="store_true", help="print each finding too")
    arguments = parser.parse_args()
    for folder in arguments.repositories:
        with Workers(processes=1) as workers:
            commits = list(islice(findings_of_commits(Repository.find(folder), workers), arguments.commits))
        stopped = [(commit, findings) for commit, findings in commits if findings]
        print(f"| {folder.name} | {len(commits)} | {len(stopped) / len(commits):.1%} |", flush=True)
        for commit, findings in stopped if arguments.list else []:
            for finding in findings:
                print(f"  {commit[:10]} {finding.path}:{finding.start_line} {finding.name}: {finding.message}")


if __name__ == "__main__":
    main()
