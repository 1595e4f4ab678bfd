"""Which files a command was asked about."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from bugcast.project.root import Root, find_root
from bugcast.support.errors import BugcastError
from bugcast.support.paths import ignores_case, is_folder, openable, real_paths, with_name_on_disk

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
            if not Path(openable(path)).exists():
                raise BugcastError(f"{path}: no such file or folder")
            if not is_folder(path) and path.suffix != ".java":
                raise BugcastError(f"{path}: not a .java file")
        return cls._of(real_paths(paths))

    @classmethod
    def of_change(cls, paths: Sequence[Path]) -> Self:
        """A file may be gone. Files that are not Java are passed over, as some hook managers pass every staged file."""
        for path in paths:
            if not path.suffix and not os.path.lexists(openable(path)):
                raise BugcastError(f"{path}: no such file or folder; to compare with a branch, use --base")
        folders = [path for path in paths if is_folder(path)]
        files = [path for path in paths if not is_folder(path)]
        # A link to a file is not followed, as it is the link that the change holds.
        parents = real_paths(file.parent for file in files)
        real_files = [with_name_on_disk(parent / file.name) for parent, file in zip(parents, files, strict=True)]
        return cls._of(real_paths(folders) + real_files)

    @classmethod
    def in_commit(cls, root: Root, places: Sequence[Path]) -> Self:
        """A place need not be on disk today, so whatever is not named as a Java file is taken for a folder."""
        if not places:
            return cls(root)
        return cls._under(root, places, lambda place: place.suffix != ".java" or is_folder(place))

    @classmethod
    def _of(cls, places: Sequence[Path]) -> Self:
        if not places:
            return cls(find_root(Path.cwd()))
        nearest_folders = [place if is_folder(place) else place.parent for place in places]
        same_drive = [folder for folder in nearest_folders if folder.drive == nearest_folders[0].drive]
        root = find_root(nearest_folders[0], otherwise=Path(os.path.commonpath(same_drive)))
        return cls._under(root, places, is_folder)._as_git_spells_it()

    @classmethod
    def _under(cls, root: Root, places: Sequence[Path], is_folder: Callable[[Path], bool]) -> Self:
        files, folders = set(), []
        for place in places:
            if not place.is_relative_to(root.path):
                raise BugcastError(f"{place} is outside {root.path}: give paths in one repository")
            parts = place.relative_to(root.path).parts
            if is_folder(place):
                folders.append("".join(f"{part}/" for part in parts))
            elif place.name.endswith(".java"):
                files.add("/".join(parts))
        return cls(root, frozenset(files), tuple(folders))

    def _as_git_spells_it(self) -> Self:
        """Where letter case is ignored, git goes on using the spelling that a file had when it was added."""
        repository = self.root.repository
        if not repository or not ignores_case(self.root.path / ".git"):
            return self
        tracked = repository.tracked_java()
        spellings = {path.lower(): path for path in tracked}
        files = self.files.intersection(tracked)
        files |= {spellings.get(file.lower(), file) for file in self.files - files}
        folders = list(self.folders)
        for folder in self.folders:
            folders += {path[: len(folder)] for path in tracked if path.lower().startswith(folder.lower())} - {folder}
        return replace(self, files=files, folders=tuple(folders))

    def holds(self, path: str) -> bool:
        return path in self.files or path.startswith(self.folders)
