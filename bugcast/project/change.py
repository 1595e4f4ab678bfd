"""A change to Java files: what is staged, what is on disk, or what lies between two commits."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from bugcast.git.blobs import empty_tree_name
from bugcast.git.repository import PARTIAL_CLONE_REMEDY, GitError, Repository
from bugcast.git.staging import commits_being_merged, disk_view, first_conflict, message_of_revert, staged_view
from bugcast.history.commits import Edit, Hunk
from bugcast.history.patches import Diff, read_diff
from bugcast.history.text_diff import diff_texts
from bugcast.project.merges import overruled_sides
from bugcast.project.trace import ChangedPlaces
from bugcast.support.errors import BugcastError


class EditedText(NamedTuple):
    """A path is empty where the file does not exist."""

    old_path: str
    new_path: str
    old_text: bytes
    new_text: bytes


@dataclass(frozen=True)
class Change:
    subject: str  # This says in words what the change is.
    base: bytes | None  # The change starts from this commit. It is None before the first commit.
    target: bytes | None  # The change is to join this commit.
    edits: list[Edit]
    hunks: list[list[Hunk]]  # These belong to the edit of the same index.
    contents: dict[bytes, bytes]  # These are the new blobs.
    links: set[str] = field(default_factory=set)  # These new paths are symbolic links.
    merged: list[Diff] = field(default_factory=list)  # In a merge, this is the diff against each other parent.
    merged_commits: list[bytes] = field(default_factory=list)  # These are those parents.
    messages: str = ""  # This has the messages of its commits, as far as they are written yet.
    commits: int = 1  # It is made of this many commits.
    head: bytes | None = None  # The change ends at this commit. It is None if the change is not committed.
    since_overruled_sides: list["Change"] = field(default_factory=list)  # These lead to the same files as it does.

    @cached_property
    def edit_indexes(self) -> dict[str, int]:
        """The index of the edit that leads to each file."""
        return {os.fsdecode(edit.new_path): index for index, edit in enumerate(self.edits) if edit.new_path}

    @cached_property
    def old_paths(self) -> list[str]:
        """The path that each edit starts from, which is empty for a new file."""
        return [os.fsdecode(edit.old_path) for edit in self.edits]

    def origin(self, path: str) -> str:
        """Return the path that this file has at the base, or "" if it is new. This is the one map of renames."""
        return self.old_paths[self.edit_indexes[path]] if path in self.edit_indexes else path

    def blobs_after(self, blobs_before: Mapping[str, bytes]) -> dict[str, bytes]:
        """Given the blob of each file at the base, return the same as the change leaves it."""
        blobs = dict(blobs_before)
        for path in self.old_paths:
            blobs.pop(path, None)
        return blobs | {path: self.edits[index].blob for path, index in self.edit_indexes.items()}

    def new_text(self, path: str) -> bytes:
        return self.contents.get(self.edits[self.edit_indexes[path]].blob, b"")

    def leads_to(self, path: str, text: bytes) -> bool:
        """Git may have changed the ends of the lines as it read the file."""
        return path in self.edit_indexes and self.new_text(path).splitlines() == text.splitlines()

    def trading_partners(self, path: str) -> list[int]:
        """Return the indexes of the other edits from which, or to which, this file's edit moves lines."""
        own = self.edit_indexes.get(path)
        if own is None:
            return []
        receivers = {index for index, edit in enumerate(self.edits) if own in edit.sources}
        return sorted(receivers.union(self.edits[own].sources) - {own})

    def from_merged_commits(self) -> list["Change"]:
        """Return the result as seen from each branch that is being merged, or that a committed merge overruled."""
        return self.since_overruled_sides + [
            Change(self.subject, commit, commit, diff.edits, diff.hunks, self.contents, messages=self.messages)
            for commit, diff in zip(self.merged_commits, self.merged, strict=True)
        ]

    @property
    def concerns_java(self) -> bool:
        """A merge that edits no Java may still drop some that it should bring in."""
        return any(change.edits for change in (self, *self.from_merged_commits()))

    def is_own(self, edit: Edit) -> bool:
        """Tell whether the edit is more than a merge brings in. What it brings in was checked on its branch."""
        return all((edit.new_path or edit.old_path) in places for places in self._places_against_merged)

    def is_own_code(self, path: str, first_line: int, last_line: int) -> bool:
        """Tell whether these lines, counted from 1, differ from those of each branch that is being merged."""
        key = os.fsencode(path)
        return all(
            key in places and places[key].overlap(first_line, last_line) for places in self._places_against_merged
        )

    @cached_property
    def _places_against_merged(self) -> list[dict[bytes, ChangedPlaces]]:
        return [
            {
                edit.new_path or edit.old_path: ChangedPlaces(hunks)
                for edit, hunks in zip(diff.edits, diff.hunks, strict=True)
            }
            for diff in self.merged
        ]


def named_commit(repository: Repository, revision: str) -> bytes:
    """Return the commit that a user's branch, tag or hash stands for."""
    commit = repository.commit(revision)
    if not commit:
        raise BugcastError(f"{revision} is not a commit here{_remedy(repository)}")
    return commit


def committed_change(repository: Repository, since: str, until: str = "HEAD") -> Change:
    """Return what `until` adds to `since`, as in `git diff since...until`."""
    target, head = named_commit(repository, since), named_commit(repository, until)
    if not (base := repository.merge_base(target, head)):
        raise BugcastError(f"{since} and {until} have no commit in common{_remedy(repository)}")
    with _partial_clone_explained(repository):
        # What a merge overruled is in neither end of the range, so each such side gets a change of its own.
        since_sides = [change_between(repository, side, head) for side in overruled_sides(repository, base, head)]
        return replace(change_between(repository, base, head), target=target, since_overruled_sides=since_sides)


@contextmanager
def _partial_clone_explained(repository: Repository) -> Iterator[None]:
    try:
        yield
    except GitError:
        if repository.is_partial():
            raise BugcastError(f"this partial clone lacks the files to compare; {PARTIAL_CLONE_REMEDY}") from None
        raise


def change_between(repository: Repository, base: bytes, head: bytes) -> Change:
    """Return all that differs between two commits, as in `git diff base head`."""
    diff = read_diff(repository, "diff-tree", base.decode(), head.decode())
    change = _change(f"the change since {base[:7].decode()}", repository, base, base, diff, merged=[])
    if not change.edits:
        return replace(change, head=head)
    messages, commits = repository.messages(base, head), repository.commits_added(base, head)
    return replace(change, head=head, messages=messages, commits=commits)


def staged_change(repository: Repository) -> Change:
    view = staged_view(repository)
    if path := first_conflict(view):
        raise BugcastError(f"{path} has a conflict: resolve it and stage it first")
    return _change_in_index("the staged change", view, view.commit())


def uncommitted_change(repository: Repository, head: bytes | None) -> Change:
    """Return all that differs on disk from the commit `head`, new files too."""
    with disk_view(repository) as view:
        return _change_in_index("the uncommitted change", view, head)


def change_of_texts(base: bytes | None, files: list[EditedText]) -> Change:
    """Return the change that some texts make, of which git may know nothing."""
    edits = [
        Edit(os.fsencode(file.old_path), os.fsencode(file.new_path), b"text %d" % index, [])
        for index, file in enumerate(files)
    ]
    hunks = diff_texts(edits, [(file.old_text, file.new_text) for file in files])
    contents = {edit.blob: file.new_text for edit, file in zip(edits, files, strict=True)}
    return Change("the edit", base, base, edits, hunks, contents)


def _remedy(repository: Repository) -> str:
    return "; this is a shallow clone, so run `git fetch --unshallow`" if repository.shallow else ""


def _change_in_index(subject: str, view: Repository, head: bytes | None) -> Change:
    def diff_against(commit: bytes) -> Diff:
        with _partial_clone_explained(view):
            return read_diff(view, "diff-index", "--cached", "--ita-invisible-in-index", commit.decode())

    diff = diff_against(head or empty_tree_name(view.hash_name))
    merged_commits = commits_being_merged(view)
    change = _change(subject, view, head, head, diff, list(map(diff_against, merged_commits)))
    if merged_commits:
        unread = [edit.blob for diff in change.merged for edit in diff.edits if edit.new_path]
        change.contents.update(view.blobs(blob for blob in unread if blob not in change.contents))
    return replace(change, merged_commits=merged_commits, messages=message_of_revert(view))


def _change(
    subject: str, repository: Repository, base: bytes | None, target: bytes | None, diff: Diff, merged: list[Diff]
) -> Change:
    contents = repository.blobs(edit.blob for edit in diff.edits if edit.new_path)
    return Change(subject, base, target, diff.edits, diff.hunks, contents, set(map(os.fsdecode, diff.links)), merged)
