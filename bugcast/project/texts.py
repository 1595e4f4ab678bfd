"""The places where Java text can be: a commit, a change, the disk, or an editor. A snapshot scores any of them."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from bugcast.git.repository import Repository
from bugcast.project.change import Change
from bugcast.support.errors import BugcastError

# For each path, whether `.gitattributes` sets or unsets `linguist-generated` and `linguist-vendored`.
Attributes = dict[str, dict[str, bool]]


class Texts(ABC):
    is_worth_caching = True

    @abstractmethod
    def blob(self, path: str) -> bytes:
        """Return git's name for the file's content. If it cannot be read, raise a `BugcastError` that says why."""

    @abstractmethod
    def contents(self, blobs: Collection[bytes]) -> Mapping[bytes, bytes]:
        """Return the content of these blobs. One that this clone lacks is left out."""

    @abstractmethod
    def origin(self, path: str) -> str:
        """Return the path that this file has in the commit, or "" if it is new."""

    @abstractmethod
    def attributes(self, paths: Collection[str]) -> Attributes:
        """Return what `.gitattributes` says of these paths."""

    @abstractmethod
    def changes_that_lead_to(self, paths: Collection[str]) -> Iterator[tuple[Change, list[str]]]:
        """Give changes to the commit that produce the texts of these edited files, each with its share of them."""


class CommittedTexts(Texts):
    """The files of one commit. With no commit, there are none."""

    def __init__(self, repository: Repository | None, commit: bytes | None) -> None:
        self._repository = repository
        self.commit = commit
        self.tree = repository.tree(commit) if repository and commit else {}
        self.blobs = {path: blob for path, blob in self.tree.items() if path.endswith(".java")}
        self._texts: dict[str, bytes] = {}

    def blob(self, path: str) -> bytes:
        return self.blobs[path]

    def contents(self, blobs: Collection[bytes]) -> Mapping[bytes, bytes]:
        return self._repository.blobs(blobs) if self._repository else {}

    def texts(self, paths: Collection[str]) -> dict[str, bytes]:
        """Return the content of these files, and keep it: an editor asks for the same ones at each save."""
        unread = {path: self.blobs[path] for path in paths if path not in self._texts}
        contents = self.contents(list(unread.values()))
        self._texts |= {path: contents.get(blob, b"") for path, blob in unread.items()}
        return {path: self._texts[path] for path in paths}

    def origin(self, path: str) -> str:
        return path if path in self.blobs else ""

    def attributes(self, paths: Collection[str]) -> Attributes:
        """The paths need not exist yet. Before the first commit, the attributes on disk apply."""
        if self._repository and (self._has_linguist_attributes or not self.commit):
            return self._repository.linguist(paths, self.commit)
        return {}

    def changes_that_lead_to(self, paths: Collection[str]) -> Iterator[tuple[Change, list[str]]]:
        yield from ()

    @cached_property
    def _has_linguist_attributes(self) -> bool:
        blobs = [blob for path, blob in self.tree.items() if path.endswith(".gitattributes")]
        return any(b"linguist-" in text for text in self.contents(blobs).values())


class ChangedTexts(Texts):
    """The files of a commit as a change leaves them. The attributes are the commit's, whatever the change says."""

    def __init__(self, base: CommittedTexts, change: Change) -> None:
        self._base = base
        self._change = change

    def blob(self, path: str) -> bytes:
        change = self._change
        if path in change.links:
            raise BugcastError("a symbolic link")
        if path in change.edit_indexes:
            return change.edits[change.edit_indexes[path]].blob
        if path in self._base.blobs:
            return self._base.blob(path)
        raise BugcastError(f"neither a committed file nor part of {change.subject}")

    def contents(self, blobs: Collection[bytes]) -> Mapping[bytes, bytes]:
        new = {blob: self._change.contents[blob] for blob in blobs if blob in self._change.contents}
        return new | dict(self._base.contents([blob for blob in blobs if blob not in new]))

    def origin(self, path: str) -> str:
        return self._base.origin(self._change.origin(path))

    def attributes(self, paths: Collection[str]) -> Attributes:
        return self._base.attributes(paths)

    def changes_that_lead_to(self, paths: Collection[str]) -> Iterator[tuple[Change, list[str]]]:
        yield self._change, list(paths)
