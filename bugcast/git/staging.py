"""Views of a repository in which git's index holds what is to be compared. Nothing of the user's is written to."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from bugcast.git.repository import Repository
from bugcast.support.errors import BugcastError

_JAVA = ("--", "*.java")


def staged_view(repository: Repository) -> Repository:
    """Return the repository with the index that is about to be committed."""
    return replace(repository, variables=(("GIT_INDEX_FILE", str(_index_file(repository))),))


@contextmanager
def disk_view(repository: Repository) -> Iterator[Repository]:
    """Give the repository with every Java file on disk staged, in a copy of the index that is then thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        index, objects = Path(folder, "index"), Path(folder, "objects")
        with suppress(FileNotFoundError):
            # The copy keeps the file's time, by which git tells what it must read again.
            shutil.copy2(_index_file(repository), index)
        (objects / "info").mkdir(parents=True)
        (objects / "info/alternates").write_bytes(os.fsencode(repository.common_dir / "objects"))
        view = replace(repository, variables=(("GIT_INDEX_FILE", str(index)), ("GIT_OBJECT_DIRECTORY", str(objects))))
        options = _options_against_filters(view)
        changed = view.run_in_tree(*options, "ls-files", "-z", "--modified", "--others", "--exclude-standard", *_JAVA)
        view.run_in_tree(*options, "update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=changed)
        yield view


def first_conflict(view: Repository) -> str | None:
    """Return the path of a Java file whose conflict is not resolved yet."""
    entries = view.run("ls-files", "-z", "--unmerged", *_JAVA)
    return os.fsdecode(entries.split(b"\0")[0].partition(b"\t")[2]) if entries else None


def commits_being_merged(repository: Repository) -> list[bytes]:
    merge_head = repository.git_dir / "MERGE_HEAD"
    names = merge_head.read_text(errors="replace").split() if merge_head.exists() else []
    return [commit for commit in map(repository.commit, names) if commit]


def message_of_revert(repository: Repository) -> str:
    """Return what `git revert` will say of the commit that it is reverting, or "" if it is not at work."""
    revert_head = repository.git_dir / "REVERT_HEAD"
    return f"This reverts commit {revert_head.read_text(errors='replace')}" if revert_head.exists() else ""


def _index_file(repository: Repository) -> Path:
    """`git commit -a` and `git commit FILE` give their hooks an index of their own."""
    given = Path(os.environ.get("GIT_INDEX_FILE", "")).resolve()
    is_another_repositorys = given.parent != repository.git_dir and (given.parent / "HEAD").exists()
    return given if given.is_file() and not is_another_repositorys else repository.git_dir / "index"


def _options_against_filters(repository: Repository) -> list[str]:
    """Return the options that keep git from running a filter's command as it reads a file."""
    keys = os.fsdecode(repository.run_in_tree("config", "--list", "--name-only", "-z")).split("\0")
    options = ["-c", "core.safecrlf=false"]
    for name in {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}:
        if "=" in name:
            raise BugcastError(f"git's {name} cannot be switched off, so uncommitted files are not read: rename it")
        for key in ("clean", "process", "required"):
            options += ["-c", f"{name}.{key}="]
    return options
