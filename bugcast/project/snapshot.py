"""A repository as it stood at one commit: its files, their past, and nothing from any later day."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from bugcast.git.repository import GitError
from bugcast.history.commit_table import CommitTable
from bugcast.history.fixes import FixRule
from bugcast.history.index import TooLargeError
from bugcast.history.log import Log
from bugcast.history.past import NO_PAST, Past
from bugcast.history.timeline import Timeline
from bugcast.project.parsing import outlines, start_parsing
from bugcast.project.selection import Selection
from bugcast.project.settings import Settings
from bugcast.scoring.rows import JavaFile


@dataclass(frozen=True)
class Archive:
    """A repository's commits, and how they are to be read."""

    log: Log
    settings: Settings
    rule: FixRule


class Snapshot:
    """Each part is computed when it is first asked for."""

    def __init__(self, archive: Archive, commit: bytes, is_current: bool = True) -> None:
        """The cache is kept ready for what follows a current commit, and not for a date in the past."""
        self.archive, self.commit, self._is_current = archive, commit, is_current
        self._repository, self._selection = archive.log.repository, Selection(archive.settings)
        self.tree = self._repository.tree(commit)
        self.blobs = {path: blob for path, blob in self.tree.items() if path.endswith(".java")}
        self.lacks_files = False  # as a partial clone may
        self.skipped = 0  # of the files that are ranked

    @property
    def timeline(self) -> Timeline | None:
        return None if isinstance(self._timeline, str) else self._timeline

    @property
    def changes(self) -> CommitTable | None:
        return self.timeline.changes if self.timeline else None

    @property
    def no_history(self) -> str:
        """Why there is none, and the remedy."""
        return self._timeline if isinstance(self._timeline, str) else ""

    @cached_property
    def files(self) -> list[JavaFile]:
        """All that are ranked."""
        files = self.read(self._chosen)
        if self._is_current:
            self.archive.log.cache.trim(outlines().kind(self.archive.settings.encoding), self.blobs.values())
        self.skipped = len(self._chosen) - len(files)
        return [
            file
            for file in files
            if not (file.outline.header.is_generated and self.left_out(file.path, self._linguist, generated=True))
        ]

    def read(self, paths: Collection[str]) -> list[JavaFile]:
        """Those of these files that can be parsed."""
        archive, blobs = self.archive, {path: self.blobs[path] for path in paths}
        _ = self.timeline  # first, as it wants every core
        log, analysis = archive.log, outlines()
        # The other cores parse while this one traces lines.
        parsed = start_parsing(
            analysis, archive.settings.encoding, set(blobs.values()), self._repository.blobs, log.cache, log.workers
        )
        pasts, found = self.pasts(paths), parsed()
        self.lacks_files |= len(found) < len(set(blobs.values()))
        return [
            JavaFile(path, outline, pasts[path])
            for path, blob in blobs.items()
            if not isinstance(outline := found.get(blob, ""), str)
        ]

    def pasts(self, paths: Collection[str]) -> dict[str, Past]:
        if not self.timeline:
            return dict.fromkeys(paths, NO_PAST)
        usual = (lambda: map(os.fsencode, self._chosen)) if self._is_current else None
        found = self.timeline.pasts(list(map(os.fsencode, paths)), usual)
        return {path: found.get(os.fsencode(path), NO_PAST) for path in paths}

    def linguist(self, paths: Collection[str]) -> dict[str, dict[str, bool]]:
        """What the committed attributes say of these paths, which need not exist yet."""
        return self._repository.linguist(paths, self.commit) if self._has_linguist else {}

    def left_out(self, path: str, linguist: dict[str, dict[str, bool]], generated: bool = False) -> str | None:
        return self._selection.left_out(path, linguist.get(path, {}), generated)

    @cached_property
    def _has_linguist(self) -> bool:
        attributes = [blob for path, blob in self.tree.items() if path.endswith(".gitattributes")]
        return any(b"linguist-" in text for text in self._repository.blobs(attributes).values())

    @cached_property
    def _linguist(self) -> dict[str, dict[str, bool]]:
        return self.linguist(self.blobs)

    @cached_property
    def _chosen(self) -> list[str]:
        return [path for path in self.blobs if not self.left_out(path, self._linguist)]

    @cached_property
    def _timeline(self) -> Timeline | str:
        if self._repository.shallow:
            return "this is a shallow clone; run `git fetch --unshallow`"
        try:
            return Timeline(self.archive.log, self.commit, self.tree, self.archive.rule)
        except TooLargeError as error:
            return str(error)
        except GitError as error:
            if self._repository.is_partial():
                return "this partial clone lacks old versions of files; run `git fetch --refetch --no-filter`"
            return f"it could not be read ({error}); run `git fsck`"
