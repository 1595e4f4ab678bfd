"""The settings, model and fix rule that a change is judged by."""

import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from posixpath import normpath
from typing import Self

from bugcast.git.repository import Repository
from bugcast.history.fixes import FixRule
from bugcast.model.file import MAX_MODEL_BYTES, Model, model_of
from bugcast.model.fix_finder import fix_rule
from bugcast.model.manifest import FIX
from bugcast.project.settings import FILE_NAME, Settings, load_settings
from bugcast.support.errors import BugcastError


@dataclass(frozen=True)
class Rules:
    settings: Settings
    model: Model
    fixes: FixRule

    @classmethod
    def in_folder(cls, root: Path, model_path: Path | None) -> Self:
        settings = load_settings(root)
        model = model_of(root, settings, model_path)
        return cls(settings, model, fix_rule(settings.fixes, root, model.graphs[FIX]))

    @classmethod
    def committed(cls, repository: Repository, commit: bytes, model_path: Path | None) -> Self:
        """For a gate, so that a change cannot choose its own judge."""
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)

            def copy(name: str | None) -> None:
                if not name or "\0" in name or (path := PurePosixPath(normpath(name))).is_absolute():
                    return
                if path.parts[:1] == ("..",):
                    raise BugcastError(f"a gate reads only committed files and absolute paths, and {name} is neither")
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                for data in repository.blobs(repository.tree(commit, str(path)).values(), MAX_MODEL_BYTES).values():
                    (root / path).write_bytes(data)

            try:
                copy(FILE_NAME)
                settings = load_settings(root)
                copy(settings.model)
                copy(settings.fixes.issues)
                return cls.in_folder(root, model_path)
            except BugcastError as error:
                said = str(error).replace(f"{root}/", f"{commit[:7].decode()}:")
                raise BugcastError(f"{said} (a gate reads its settings from the base)") from None
