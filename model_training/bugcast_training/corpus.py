"""Find the repositories to learn from: a team's own, or those that a corpus file lists."""

import subprocess
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from bugcast.git.repository import GitError, Repository, environment
from bugcast.project.settings import Settings, load_settings
from bugcast.support.errors import BugcastError
from bugcast.support.text import read_text


class _CorpusEntry(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry is one `[[repository]]` table of a corpus file."""

    name: Annotated[str, Meta(pattern=r"^\w[\w.-]*/\w[\w.-]*$")]
    commit: Annotated[str, Meta(pattern=r"^[0-9a-f]{40,64}$")]
    url: str = ""
    fix_list: str = ""
    risk: bool = True


class _CorpusFile(Struct, forbid_unknown_fields=True):
    repository: list[_CorpusEntry]


@dataclass(frozen=True)
class PinnedRepository:
    """A repository is pinned to one commit, so that training on it can be repeated."""

    name: str
    git: Repository
    commit: bytes
    settings: Settings
    fix_list: str = ""  # This names the file that lists its real fixes, from which the fix finder learns.
    trains_risk: bool = True  # If this is false, only the fix finder learns from the repository.

    def identity(self) -> dict[str, str]:
        """Return what a model file records of the repository. Any clone, however old, has the same root commit."""
        _, oldest_names = self.git.mainline(self.commit)[-1]
        root = oldest_names[0]
        return {"name": self.name, "commit": self.commit.decode(), "root": root.decode()}


def without_duplicates(repositories: list[PinnedRepository]) -> list[PinnedRepository]:
    """Keep one repository for each pinned commit, and give each a name that no other has."""
    by_commit = {repository.commit: repository for repository in repositories}
    by_name: dict[str, PinnedRepository] = {}
    for repository in by_commit.values():
        name = repository.name
        if name in by_name:
            name = f"{name} at {repository.commit[:7].decode()}"
        by_name[name] = replace(repository, name=name)
    return list(by_name.values())


def local_repository(folder: Path) -> PinnedRepository:
    """Pin a team's own repository to its head, under its own settings."""
    git = _open_full_clone(folder)
    head = git.commit()
    if not head:
        raise BugcastError(f"{folder}: there are no commits")
    settings = load_settings(git.work_tree) if git.work_tree else Settings()
    return PinnedRepository(git.folder.name, git, head, settings)


def corpus_repositories(corpus: Path, clones: Path) -> list[PinnedRepository]:
    """Open the repositories of a corpus file. Each is in `clones/<owner>/<name>`, and is cloned there if need be."""
    try:
        entries = msgspec.convert(tomllib.loads(read_text(corpus)), _CorpusFile).repository
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise BugcastError(f"{corpus}: {error}") from None
    return [_open_entry(entry, clones / entry.name) for entry in entries]


def _open_entry(entry: _CorpusEntry, folder: Path) -> PinnedRepository:
    if not folder.exists():
        _clone(entry.url or f"https://github.com/{entry.name}.git", folder)
    git = _open_full_clone(folder)
    commit = git.commit(entry.commit)
    if not commit:
        raise BugcastError(f"{folder} lacks the pinned commit {entry.commit}: fetch it")
    return PinnedRepository(entry.name, git, commit, Settings(), fix_list=entry.fix_list, trains_risk=entry.risk)


def _clone(url: str, folder: Path) -> None:
    command = ["git", "clone", "--bare", "--", url, str(folder)]
    process = subprocess.run(command, env=environment(), stdin=subprocess.DEVNULL, check=False)
    if process.returncode != 0:
        raise BugcastError(f"could not clone {url}")


def _open_full_clone(folder: Path) -> Repository:
    try:
        git = Repository.find(folder)
    except GitError as error:
        raise BugcastError(f"{folder}: {error}") from None
    if git.shallow:
        raise BugcastError(f"{folder} is a shallow clone: run `git fetch --unshallow`")
    return git
