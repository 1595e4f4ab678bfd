"""Which files of a change were asked about."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from bugcast.git.repository import NoRepositoryError, Repository
from bugcast.support.errors import BugcastError


@dataclass(frozen=True)
class Scope:
    root: Path
    repository: Repository
    files: frozenset[str]  # each is scored whole if it has no diff
    folders: tuple[str, ...]  # each ends in a slash, but for the root

    @classmethod
    def of(cls, paths: Sequence[Path]) -> Self:
        """Other files than Java are passed over, as some hook managers pass every staged file."""
        places = [path.resolve() if path.is_dir() else path.parent.resolve() / path.name for path in paths]
        start = places[0] if paths else Path.cwd()
        try:
            repository = Repository.find(next(folder for folder in (start, *start.parents) if folder.is_dir()))
        except NoRepositoryError as error:
            raise BugcastError(f"{error}, so there is no change to check: use `bugcast rank`") from None
        if not (root := repository.work_tree):
            raise BugcastError(f"{repository.git_dir} is not in a working tree: run this in a checkout")
        files, folders = set(), [] if paths else [""]
        for path, place in zip(paths, places, strict=True):
            if not place.is_relative_to(root):
                raise BugcastError(f"{place} is outside {root}: give paths in one repository")
            parts = place.relative_to(root).parts
            if place.is_dir():
                folders.append("".join(f"{part}/" for part in parts))
            elif place.name.endswith(".java"):
                files.add("/".join(parts))
            elif not place.exists() and not place.suffix:
                raise BugcastError(f"{path}: no such file or folder; to compare with a branch, use --base")
        return cls(root, repository, frozenset(files), tuple(folders))

    def holds(self, path: str) -> bool:
        return path in self.files or path.startswith(self.folders)
