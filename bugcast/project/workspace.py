"""The Java files that a user has on disk, in a git repository or in a plain folder."""

import hashlib
import io
import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Self, TypeVar

from bugcast.git.repository import NoRepositoryError, Repository
from bugcast.project.parsing import Analysis, Parsed, start_parsing
from bugcast.project.selection import Selection
from bugcast.project.settings import FILE_NAME, Settings, load_settings
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_FILE_BYTES
from bugcast.support.workers import Workers

T = TypeVar("T", bound=Parsed)


class NoJavaFilesError(BugcastError):
    pass


@dataclass
class Sources(Generic[T]):
    """Every Java file is in one of `parsed`, `skipped` and `left_out`."""

    parsed: dict[str, T] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)  # could not be read, and why
    left_out: dict[str, str] = field(default_factory=dict)  # not to be ranked, and what it is
    blobs: dict[str, bytes] = field(default_factory=dict)
    contents: dict[bytes, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Workspace:
    root: Path
    repository: Repository | None
    no_repository: str  # why there is none
    settings: Settings
    scopes: tuple[str, ...]  # the paths asked for, from the root; "" is all of it

    @classmethod
    def around(cls, paths: Sequence[Path]) -> Self:
        """With no path: the whole repository around the current folder."""
        for path in paths:
            if not path.exists():
                raise BugcastError(f"{path}: no such file or folder")
            if not path.is_dir() and path.suffix != ".java":
                raise BugcastError(f"{path}: not a .java file")
        places = [path.resolve() for path in paths] or [Path.cwd()]
        folders = [place if place.is_dir() else place.parent for place in places]
        try:
            repository, no_repository = Repository.find(folders[0]), ""
            if not (root := repository.work_tree):
                raise BugcastError(f"{folders[0]} is not in a working tree: give the path of a checkout")
        except NoRepositoryError as error:
            repository, no_repository, common = None, str(error), Path(os.path.commonpath(folders))
            root = next((folder for folder in (common, *common.parents) if (folder / FILE_NAME).is_file()), common)
        for place in places:
            if not place.is_relative_to(root):
                raise BugcastError(f"{place} is outside {root}: give paths in one repository")
        scopes = ["/".join(place.relative_to(root).parts) for place in places] if paths else [""]
        return cls(root, repository, no_repository, load_settings(root), tuple(scopes))

    def in_scope(self, path: str) -> bool:
        return "" in self.scopes or any(path == scope or path.startswith(scope + "/") for scope in self.scopes)

    def sources(
        self,
        analysis: Analysis[T],
        cache: Cache,
        workers: Workers,
        committed: Mapping[str, bytes],
        everywhere: bool = False,
    ) -> Sources[T]:
        """The files in scope, or all of them. `committed` are blobs that may have been parsed already."""
        listed = {path: sparse for path, sparse in self._listed() if everywhere or self.in_scope(path)}
        if not any(map(self.in_scope, listed)):
            ignored = " (those that git ignores are not read)" if self.repository else ""
            raise NoJavaFilesError(f"there are no Java files in {self.root / self.scopes[0]}{ignored}")
        linguist = self.repository.linguist(listed, None) if self.repository else {}
        selection, found = Selection(self.settings), Sources[T]()
        for path, sparse in sorted(listed.items()):
            if kind := selection.left_out(path, linguist.get(path, {})):
                found.left_out[path] = kind
                continue
            try:
                data = self._read(path)
            except FileNotFoundError:
                if sparse:
                    found.skipped[path] = "outside the sparse checkout"
            except OSError as error:
                found.skipped[path] = error.strerror or str(error)
            else:
                blob = self._blob(data)
                if committed.get(path, blob) != blob and self._blob(data.replace(b"\r\n", b"\n")) == committed.get(
                    path
                ):
                    blob = committed[path]  # checked out with CRLF
                found.blobs[path], found.contents[blob] = blob, data

        def read(blobs: Sequence[bytes]) -> dict[bytes, bytes]:
            return {blob: found.contents[blob] for blob in blobs}

        parsed = start_parsing(analysis, self.settings.encoding, found.contents, read, cache, workers)()
        for path, blob in found.blobs.items():
            if isinstance(result := parsed[blob], str):
                found.skipped[path] = result
            elif result.header.is_generated and (
                kind := selection.left_out(path, linguist.get(path, {}), generated=True)
            ):
                found.left_out[path] = kind
            else:
                found.parsed[path] = result
        return found

    def _listed(self) -> Iterator[tuple[str, bool]]:
        if self.repository:
            yield from self.repository.listed_files().items()
            yield from ((scope, False) for scope in self.scopes if (self.root / scope).is_file())  # even if ignored
            return
        for folder, folders, names in os.walk(self.root):
            folders[:] = [name for name in folders if not name.startswith(".")]
            above = Path(folder).relative_to(self.root)
            yield from (((above / name).as_posix(), False) for name in names if name.endswith(".java"))

    def _read(self, path: str) -> bytes:
        about = os.lstat(place := f"{self.root}/{path}")  # a `Path` would cost more than the read
        if not stat.S_ISREG(about.st_mode):
            raise OSError("a symbolic link" if stat.S_ISLNK(about.st_mode) else "not a regular file")
        with io.FileIO(place) as file:
            return file.readall() if about.st_size <= MAX_FILE_BYTES else file.read(MAX_FILE_BYTES + 1)

    def _blob(self, data: bytes) -> bytes:
        name = self.repository.hash_name if self.repository else "sha1"
        return hashlib.new(name, b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest().encode()
