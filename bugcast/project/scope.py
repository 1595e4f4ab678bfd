"""Which files a command was asked about."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from bugcast.project.root import Root, find_root
from bugcast.support.errors import BugcastError

EVERYTHING = ""  # This folder is the root itself.


@dataclass(frozen=True)
class Scope:
    """Paths are from the root. A folder's path ends in a slash, except for `EVERYTHING`."""

    root: Root
    files: frozenset[str] = frozenset()
    folders: tuple[str, ...] = (EVERYTHING,)

    @classmethod
    def on_disk(cls, paths: Sequence[Path]) -> Self:
        """Each path must be a folder or a Java file that exists. No path means the whole repository around here."""
        for path in paths:
            if not path.exists():
                raise BugcastError(f"{path}: no such file or folder")
            if not path.is_dir() and path.suffix != ".java":
                raise BugcastError(f"{path}: not a .java file")
        return cls._of([path.resolve() for path in paths])

    @classmethod
    def of_change(cls, paths: Sequence[Path]) -> Self:
        """A file may be gone. Files that are not Java are passed over, as some hook managers pass every staged file."""
        for path in paths:
            if not path.suffix and not os.path.lexists(path):
                raise BugcastError(f"{path}: no such file or folder; to compare with a branch, use --base")
        # A link to a file is not followed, as it is the link that the change holds.
        return cls._of([path.resolve() if path.is_dir() else path.parent.resolve() / path.name for path in paths])

    @classmethod
    def _of(cls, places: Sequence[Path]) -> Self:
        if not places:
            return cls(find_root(Path.cwd()))
        common_folder = Path(os.path.commonpath([place if place.is_dir() else place.parent for place in places]))
        root = find_root(places[0] if places[0].is_dir() else places[0].parent, otherwise=common_folder)
        files, folders = set(), []
        for place in places:
            if not place.is_relative_to(root.path):
                raise BugcastError(f"{place} is outside {root.path}: give paths in one repository")
            parts = place.relative_to(root.path).parts
            if place.is_dir():
                folders.append("".join(f"{part}/" for part in parts))
            elif place.name.endswith(".java"):
                files.add("/".join(parts))
        return cls(root, frozenset(files), tuple(folders))

    def holds(self, path: str) -> bool:
        return path in self.files or path.startswith(self.folders)
