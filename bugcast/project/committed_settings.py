"""The settings as a commit has them.

A gate uses these, so that a change cannot loosen the rules that judge it. So does a sparse checkout that lacks them.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from posixpath import normpath

from bugcast.git.repository import PARTIAL_CLONE_REMEDY, Repository
from bugcast.model.file import MAX_MODEL_BYTES
from bugcast.project.root import SETTINGS_FILE, Root
from bugcast.project.settings import load_settings
from bugcast.support.errors import BugcastError


@contextmanager
def committed_settings(
    repository: Repository, commit: bytes, remark: str = "a gate reads its settings from the base"
) -> Iterator[Path]:
    """Give a temporary folder that holds the commit's settings, and the model and the list of bugs that they name."""
    with _folder_for(commit, remark) as folder:
        _copy(repository, commit, SETTINGS_FILE, folder)
        for name in _files_named_in(folder):
            _copy(repository, commit, name, folder)
        yield folder


@contextmanager
def checked_out_settings(root: Root) -> Iterator[Path]:
    """Give the folder to read the settings from. It is the root, unless a sparse checkout leaves some of them out."""
    repository = root.repository
    head = root.head() if repository and (repository.git_dir / "info/sparse-checkout").exists() else None
    if not (repository and head and _is_any_left_out(repository)):
        yield root.path
        return
    with _folder_for(head, remark="the sparse checkout leaves out a file of the settings") as folder:
        _copy_from_disk_or_commit(repository, head, SETTINGS_FILE, folder)
        for name in _files_named_in(folder):
            _copy_from_disk_or_commit(repository, head, name, folder)
        yield folder


def named_files(repository: Repository, commit: bytes) -> list[str]:
    """Return the paths of the files that the commit's settings name. Broken settings name none."""
    with tempfile.TemporaryDirectory() as name:
        _copy(repository, commit, SETTINGS_FILE, Path(name))
        try:
            return _files_named_in(Path(name))
        except BugcastError:
            return []


def _files_named_in(folder: Path) -> list[str]:
    settings = load_settings(folder)
    return [normpath(name) for name in (settings.model, settings.fixes.issues) if name]


def _is_any_left_out(repository: Repository) -> bool:
    names = [SETTINGS_FILE, *_files_named_in(repository.folder)]
    return any(repository.is_outside_sparse_checkout(name) for name in names if _is_in_repository(name))


def _is_in_repository(name: str) -> bool:
    return "\0" not in name and not Path(name).anchor and Path(name).parts[:1] != ("..",)


@contextmanager
def _folder_for(commit: bytes, remark: str) -> Iterator[Path]:
    """Give a temporary folder. An error names the commit in its place, and ends with the remark."""
    with tempfile.TemporaryDirectory() as name:
        try:
            yield Path(name)
        except BugcastError as error:
            message = str(error).replace(name + os.sep, f"{commit[:7].decode()}:")
            raise BugcastError(f"{message} ({remark})") from None


def _copy_from_disk_or_commit(repository: Repository, commit: bytes, name: str, folder: Path) -> None:
    _copy(repository, commit, name, folder)
    if _is_in_repository(name) and (repository.folder / name).is_file():
        shutil.copyfile(repository.folder / name, folder / name)


def _copy(repository: Repository, commit: bytes, name: str, folder: Path) -> None:
    if Path(name).parts[:1] == ("..",):
        raise BugcastError(f"only committed files and absolute paths can be read, and {name} is neither")
    if not _is_in_repository(name):
        return
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for blob in repository.tree(commit, name).values():
        content = repository.blobs([blob], MAX_MODEL_BYTES).get(blob)
        if content is None:
            raise BugcastError(f"this clone lacks {name}: {PARTIAL_CLONE_REMEDY}")
        (folder / name).write_bytes(content)
