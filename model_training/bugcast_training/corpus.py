"""The repositories to learn from."""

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


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern=r"^\w[\w.-]*/\w[\w.-]*$")]
    commit: Annotated[str, Meta(pattern=r"^[0-9a-f]{40,64}$")]
    url: str = ""
    fix_list: str = ""  # the file that lists its real fixes, for the fix finder
    risk: bool = True  # false: for the fix finder alone


class _Corpus(Struct, forbid_unknown_fields=True):
    repository: list[Entry]


@dataclass(frozen=True)
class Project:
    name: str
    repository: Repository
    commit: bytes
    settings: Settings
    fix_list: str = ""
    risk: bool = True

    def identity(self) -> dict[str, str]:
        """Any clone of the repository, however old, is known by its first commit."""
        _, (root, *_) = self.repository.mainline(self.commit)[-1]
        return {"name": self.name, "commit": self.commit.decode(), "root": root.decode()}


def distinct(projects: list[Project]) -> list[Project]:
    """Each repository once, under a name of its own."""
    named: dict[str, Project] = {}
    for project in {each.commit: each for each in projects}.values():
        name = project.name if project.name not in named else f"{project.name} at {project.commit[:7].decode()}"
        named[name] = replace(project, name=name)
    return list(named.values())


def local_project(folder: Path) -> Project:
    """A team's own repository at its head, under its own settings."""
    repository = _whole(folder)
    if not (commit := repository.commit()):
        raise BugcastError(f"{folder}: there are no commits")
    root = repository.work_tree
    return Project(repository.folder.name, repository, commit, load_settings(root) if root else Settings())


def corpus_projects(corpus: Path, clones: Path) -> list[Project]:
    """The pinned repositories, each in `clones/<owner>/<name>`, where it is cloned if it is absent."""
    try:
        entries = msgspec.convert(tomllib.loads(read_text(corpus)), _Corpus).repository
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise BugcastError(f"{corpus}: {error}") from None
    projects = []
    for entry in entries:
        folder = clones / entry.name
        if not folder.exists():
            url = entry.url or f"https://github.com/{entry.name}.git"
            command = ["git", "clone", "--bare", "--", url, str(folder)]
            if subprocess.run(command, env=environment(), stdin=subprocess.DEVNULL, check=False).returncode:
                raise BugcastError(f"could not clone {url}")
        repository = _whole(folder)
        if not (commit := repository.commit(entry.commit)):
            raise BugcastError(f"{folder} lacks the pinned commit {entry.commit}: fetch it")
        projects.append(Project(entry.name, repository, commit, Settings(), entry.fix_list, entry.risk))
    return projects


def _whole(folder: Path) -> Repository:
    try:
        repository = Repository.find(folder)
    except GitError as error:
        raise BugcastError(f"{folder}: {error}") from None
    if repository.shallow:
        raise BugcastError(f"{folder} is a shallow clone: run `git fetch --unshallow`")
    return repository
