"""Finding the root of a project: the folder that holds its settings, and from which all paths are given."""

import sys
from dataclasses import dataclass
from pathlib import Path

from bugcast.git.repository import NoRepositoryError, Repository
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast.support.paths import real_path

SETTINGS_FILE = ".bugcast.toml"

_LONGEST_WORKING_DIRECTORY_ON_WINDOWS = 258


@dataclass(frozen=True)
class Root:
    path: Path
    repository: Repository | None
    no_repository: str = ""  # If there is no repository, this says why.

    def head(self) -> bytes | None:
        """Return the commit that is checked out, if there is one."""
        return self.repository.commit() if self.repository else None

    def open_cache(self) -> Cache:
        """A plain folder has nowhere to keep one, so its cache is in memory."""
        return Cache(self.repository.cache_folder if self.repository else None)


def find_root(place: Path, otherwise: Path | None = None) -> Root:
    """Return the git working tree around a file or folder, which need not exist.

    Outside a repository the root is the nearest folder that has settings. If none has, it is the folder `otherwise`,
    or else the place's own folder.
    """
    place = real_path(place)
    folders = [folder for folder in (place, *place.parents) if _can_run_git_in(folder)]
    try:
        repository = Repository.find(folders[0])
    except NoRepositoryError as error:
        with_settings = (folder for folder in folders if (folder / SETTINGS_FILE).is_file())
        return Root(next(with_settings, otherwise or folders[0]), None, str(error))
    if not repository.work_tree:
        raise BugcastError(f"{folders[0]} is not in a working tree: give the path of a checkout")
    return Root(repository.work_tree, repository)


def _can_run_git_in(folder: Path) -> bool:
    is_too_long = sys.platform == "win32" and len(str(folder)) > _LONGEST_WORKING_DIRECTORY_ON_WINDOWS
    return not is_too_long and folder.is_dir()
