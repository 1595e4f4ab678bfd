"""The change to be checked: staged, on disk, or between two commits. Nothing of the user's is written to."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from bugcast.git.repository import GitError, Repository
from bugcast.history.commits import Edit, Hunk
from bugcast.history.patches import Diff, read_diff
from bugcast.support.errors import BugcastError
from bugcast_hooks.tracing import overlaps

_JAVA = ("--", "*.java")


@dataclass(frozen=True)
class Pending:
    subject: str  # in words
    base: bytes | None  # None before the first commit
    target: bytes | None  # what the change is to join: a gate takes its settings from there
    diff: Diff
    merged: list[Diff]  # in a merge, the same result against each of the other parents
    contents: dict[bytes, bytes]  # of the new blobs

    def is_own(self, edit: Edit) -> bool:
        """What a merge only brings in was checked on its branch."""
        return all((edit.new_path or edit.old_path) in other for other in self._merged_hunks)

    def is_own_code(self, path: str, first: int, last: int) -> bool:
        """Whether these lines, counted from 1, differ from those of each branch that is being merged."""
        return all(overlaps(other.get(os.fsencode(path), []), first, last) for other in self._merged_hunks)

    @cached_property
    def _merged_hunks(self) -> list[dict[bytes, list[Hunk]]]:
        return [
            {edit.new_path or edit.old_path: hunks for edit, hunks in zip(other.edits, other.hunks, strict=True)}
            for other in self.merged
        ]


def between(repository: Repository, since: str, until: str = "HEAD") -> Pending:
    """What `until` adds to `since`, as in `git diff since...until`."""
    deepen = "; this is a shallow clone, so run `git fetch --unshallow`" if repository.shallow else ""
    target, head = repository.commit(since), repository.commit(until)
    if not target or not head:
        raise BugcastError(f"{until if target else since} is not a commit here{deepen}")
    try:
        base = repository.run("merge-base", target.decode(), head.decode()).strip()
    except GitError:
        raise BugcastError(f"{since} and {until} have no commit in common{deepen}") from None
    diff = read_diff(repository, "diff-tree", base.decode(), head.decode())
    return Pending(f"the change since {base[:7].decode()}", base, target, diff, [], _contents(repository, diff))


def staged(repository: Repository) -> Pending:
    view = replace(repository, variables=(("GIT_INDEX_FILE", str(_index(repository))),))
    if unmerged := view.run("ls-files", "-z", "--unmerged", *_JAVA):
        path = os.fsdecode(unmerged.split(b"\0")[0].partition(b"\t")[2])
        raise BugcastError(f"{path} has a conflict: resolve it and stage it first")
    return _in_index("the staged change", view)


def on_disk(repository: Repository) -> Pending:
    """All that is not committed, new files too."""
    with _scratch(repository) as view:
        options = [word for setting in _without_filters(view) for word in ("-c", setting)]
        listed = view.run_in_tree(*options, "ls-files", "-z", "--modified", "--others", "--exclude-standard", *_JAVA)
        view.run_in_tree(*options, "update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=listed)
        return _in_index("the uncommitted change", view)


def _in_index(subject: str, view: Repository) -> Pending:
    def against(commit: bytes) -> Diff:
        return read_diff(view, "diff-index", "--cached", "--ita-invisible-in-index", commit.decode())

    head, merging = view.commit(), view.git_dir / "MERGE_HEAD"
    diff = against(head or hashlib.new(view.hash_name, b"tree 0\0", usedforsecurity=False).hexdigest().encode())
    others = map(view.commit, merging.read_text(errors="replace").split()) if merging.exists() else ()
    return Pending(subject, head, head, diff, [against(other) for other in others if other], _contents(view, diff))


def _contents(repository: Repository, diff: Diff) -> dict[bytes, bytes]:
    return repository.blobs(edit.blob for edit in diff.edits if edit.new_path)


def _index(repository: Repository) -> Path:
    """`git commit -a` and `git commit FILE` give their hooks an index of their own."""
    given = Path(os.environ.get("GIT_INDEX_FILE", "")).resolve()
    is_foreign = given.parent != repository.git_dir and (given.parent / "HEAD").exists()
    return given if given.is_file() and not is_foreign else repository.git_dir / "index"


@contextmanager
def _scratch(repository: Repository) -> Iterator[Repository]:
    """The repository with a copy of its index, and with new objects going to a folder that is thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        index, objects = Path(folder, "index"), Path(folder, "objects")
        with suppress(FileNotFoundError):
            shutil.copy2(_index(repository), index)  # with its time, by which git tells what it must read again
        (objects / "info").mkdir(parents=True)
        (objects / "info/alternates").write_bytes(os.fsencode(repository.common_dir / "objects"))
        yield replace(repository, variables=(("GIT_INDEX_FILE", str(index)), ("GIT_OBJECT_DIRECTORY", str(objects))))


def _without_filters(repository: Repository) -> list[str]:
    """Settings that keep git from running a filter's command as it reads a file."""
    keys = os.fsdecode(repository.run_in_tree("config", "--list", "--name-only", "-z")).split("\0")
    filters = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
    if odd := [name for name in filters if "=" in name]:
        raise BugcastError(f"git's {odd[0]} cannot be switched off, so files are not read from disk: use --staged")
    return ["core.safecrlf=false", *(f"{name}.{key}=" for name in filters for key in ("clean", "process", "required"))]
