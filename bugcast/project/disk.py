"""The Java files that a user has on disk or in an editor, in a git repository or in a plain folder."""

import codecs
import io
import os
import stat
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from bugcast.git.blobs import blob_name
from bugcast.project.change import Change, EditedText, change_of_texts, uncommitted_change
from bugcast.project.root import Root
from bugcast.project.scope import Scope
from bugcast.project.submodules import submodules_with_java
from bugcast.project.texts import Attributes, CommittedTexts, Texts
from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_FILE_BYTES
from bugcast.support.paths import openable


class NoJavaFilesError(BugcastError):
    pass


class DiskTexts(Texts):
    """The files as they are on disk, beside the commit that they were checked out from."""

    def __init__(self, root: Root, committed: CommittedTexts) -> None:
        self._root = root
        self._repository = root.repository
        self._committed = committed
        self._contents: dict[bytes, bytes] = {}
        self._attributes: Attributes = {}
        self._outside_sparse_checkout: set[str] = set()
        self._blobs: dict[str, bytes] = {}
        self.known_change: Change | None = None  # It is read when first needed, and a server may renew it.

    def list_files(self, scope: Scope) -> list[str]:
        """Return every Java file under the root that git does not ignore. Raise an error if the scope has none."""
        if self._repository:
            listed = self._repository.listed_files()
            self._outside_sparse_checkout = {path for path, is_outside in listed.items() if is_outside}
            paths = {*listed, *scope.files}  # A file that is asked for by name is read even if git ignores it.
        else:
            paths = _java_files_under(self._root.path)
        if not any(map(scope.holds, paths)):
            ignored = " (those that git ignores are not read)" if self._repository else ""
            elsewhere = "".join(f"; {path} is {advice}" for path, advice in submodules_with_java(scope).items())
            raise NoJavaFilesError(
                f"there are no Java files in {self._root.path / scope.folders[0]}{ignored}{elsewhere}"
            )
        return sorted(paths)

    def blob(self, path: str) -> bytes:
        """Raise `FileNotFoundError` for a file that is tracked and has been deleted."""
        try:
            content = self._read(path)
        except FileNotFoundError:
            if path in self._outside_sparse_checkout:
                raise BugcastError("outside the sparse checkout") from None
            raise
        except OSError as error:
            raise BugcastError(error.strerror or str(error)) from None
        blob = self._blobs[path] = self.blob_of_content(path, content)
        self._contents[blob] = content
        return blob

    def blob_of_content(self, path: str, content: bytes) -> bytes:
        """A committed file that was only checked out with CRLF keeps the name of its committed blob."""
        hash_name = self._repository.hash_name if self._repository else "sha1"
        blob, committed = blob_name(content, hash_name), self._committed.blobs.get(path)
        if committed and blob != committed and blob_name(content.replace(b"\r\n", b"\n"), hash_name) == committed:
            return committed
        return blob

    def contents(self, blobs: Collection[bytes]) -> Mapping[bytes, bytes]:
        return {blob: self._contents[blob] for blob in blobs}

    def origin(self, path: str) -> str:
        if path in self._committed.blobs or not self._committed.blobs:
            return self._committed.origin(path)
        return self._committed.origin(self._uncommitted().origin(path))

    def attributes(self, paths: Collection[str]) -> Attributes:
        unknown = [path for path in paths if path not in self._attributes]
        if unknown and self._repository:
            answers = self._repository.linguist(unknown, None)
            self._attributes |= {path: answers.get(path, {}) for path in unknown}
        return self._attributes

    def changes_that_lead_to(self, paths: Collection[str]) -> Iterator[tuple[Change, list[str]]]:
        seen_by_git = []
        for path in paths:
            text = self._contents[self._blobs[path]]
            if self._uncommitted().leads_to(path, text):
                seen_by_git.append(path)
            else:  # Git ignores the file, or has been told to assume that it is unchanged.
                yield self.change_with(path, text), [path]
        if seen_by_git:
            yield self._uncommitted(), seen_by_git

    def change_with(self, path: str, text: bytes) -> Change:
        """Return a change that leads to this text, and that holds the files with which it traded lines on disk."""
        on_disk, origin = self._uncommitted(), self.origin(path)
        if on_disk.leads_to(path, text):
            return on_disk
        files = [EditedText(origin, path, self._committed_text(origin), text)]
        for index in on_disk.trading_partners(path):
            old_path, new_path = on_disk.old_paths[index], os.fsdecode(on_disk.edits[index].new_path)
            new_text = on_disk.new_text(new_path) if new_path else b""
            files.append(EditedText(old_path, new_path, self._committed_text(old_path), new_text))
        return change_of_texts(self._committed.commit, files)

    def read_change(self) -> Change:
        """Ask git what differs on disk now. This touches no state, so it may run in another thread."""
        if not self._repository:
            return change_of_texts(None, [])
        return uncommitted_change(self._repository, self._committed.commit)

    def _uncommitted(self) -> Change:
        self.known_change = self.known_change or self.read_change()
        return self.known_change

    def _committed_text(self, path: str) -> bytes:
        return self._committed.texts([path])[path] if path in self._committed.blobs else b""

    def _read(self, path: str) -> bytes:
        place = openable(f"{self._root.path}/{path}")  # Making a `Path` would cost more than reading the file.
        status = os.lstat(place)
        if not stat.S_ISREG(status.st_mode):
            raise BugcastError("a symbolic link" if stat.S_ISLNK(status.st_mode) else "not a regular file")
        with io.FileIO(place) as file:
            return file.readall() if status.st_size <= MAX_FILE_BYTES else file.read(MAX_FILE_BYTES + 1)


class EditorText(Texts):
    """One file as an editor holds it, which need not be what is on disk."""

    is_worth_caching = False  # Each keystroke makes another text.

    def __init__(self, disk: DiskTexts, text: str, encoding: str) -> None:
        self._disk = disk
        self._changes: dict[str, Change] = {}
        # Python's `utf-8-sig` would add a byte order mark, which the editor does only if the text has one.
        self.content = text.encode("utf-8" if codecs.lookup(encoding).name == "utf-8-sig" else encoding, "replace")

    def blob(self, path: str) -> bytes:
        return self._disk.blob_of_content(path, self.content)

    def contents(self, blobs: Collection[bytes]) -> Mapping[bytes, bytes]:
        return dict.fromkeys(blobs, self.content)

    def origin(self, path: str) -> str:
        return self._disk.origin(path)

    def attributes(self, paths: Collection[str]) -> Attributes:
        return self._disk.attributes(paths)

    def changes_that_lead_to(self, paths: Collection[str]) -> Iterator[tuple[Change, list[str]]]:
        for path in paths:
            yield self.change(path), [path]

    def change(self, path: str) -> Change:
        if path not in self._changes:
            self._changes[path] = self._disk.change_with(path, self.content)
        return self._changes[path]


def _java_files_under(root: Path) -> set[str]:
    paths = set()
    top = openable(root)
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        from_root = Path(folder).relative_to(top)
        paths |= {(from_root / name).as_posix() for name in names if name.endswith(".java")}
    return paths
