"""The settings as a commit has them. A gate uses these, so that a change cannot loosen the rules that judge it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from posixpath import normpath

from bugcast.git.repository import Repository
from bugcast.model.file import MAX_MODEL_BYTES
from bugcast.project.root import SETTINGS_FILE
from bugcast.project.settings import load_settings
from bugcast.support.errors import BugcastError


@contextmanager
def committed_settings(
    repository: Repository, commit: bytes, why: str = "a gate reads its settings from the base"
) -> Iterator[Path]:
    """Give a temporary folder that holds the commit's settings, and the model and the list of bugs that they name."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        try:
            _copy(repository, commit, SETTINGS_FILE, folder)
            settings = load_settings(folder)
            for named_file in filter(None, (settings.model, settings.fixes.issues)):
                _copy(repository, commit, named_file, folder)
            yield folder
        except BugcastError as error:
            message = str(error).replace(f"{folder}/", f"{commit[:7].decode()}:")
            raise BugcastError(f"{message} ({why})") from None


def _copy(repository: Repository, commit: bytes, name: str, folder: Path) -> None:
    path = PurePosixPath(normpath(name))
    if "\0" in name or path.is_absolute():
        return
    if path.parts[:1] == ("..",):
        raise BugcastError(f"only committed files and absolute paths can be read, and {name} is neither")
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    for content in repository.blobs(repository.tree(commit, str(path)).values(), MAX_MODEL_BYTES).values():
        (folder / path).write_bytes(content)
