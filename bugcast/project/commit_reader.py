"""Reading Java text against one commit: which files are ranked, their methods, and the past of their lines."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from bugcast.git.repository import GitError
from bugcast.history.commit_table import CommitTable
from bugcast.history.fixes import FixRule
from bugcast.history.index import TooLargeError
from bugcast.history.log import Log
from bugcast.history.past import NO_PAST, Past, pasts_after
from bugcast.history.timeline import Timeline
from bugcast.java.outline import MethodMemo, Outline
from bugcast.project.change import Change
from bugcast.project.parsing import Parser, outlines
from bugcast.project.root import Root
from bugcast.project.selection import Selection
from bugcast.project.settings import Settings
from bugcast.project.sources import Sources
from bugcast.project.texts import CommittedTexts, Texts
from bugcast.scoring.rows import JavaFile
from bugcast.support.cache import Cache
from bugcast.support.workers import Workers


@dataclass(eq=False)
class CommitReader:
    """Each part is worked out when it is first asked for, and nothing comes from any later commit."""

    root: Root
    commit: bytes | None
    settings: Settings
    fix_rule: FixRule
    cache: Cache
    workers: Workers
    is_current: bool = True  # The cache is kept ready for the commits that follow it, unless this is a past date.
    _pasts: dict[str, Past] = field(default_factory=dict, init=False)
    _memo: MethodMemo = field(default_factory=MethodMemo, init=False)  # It serves the texts that are not cached.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cache.close()

    def at(self, commit: bytes, is_current: bool = False) -> Self:
        """Return the same repository at another commit."""
        other = replace(self, commit=commit, is_current=is_current)
        other.log = self.log
        return other

    # What the commit holds

    @cached_property
    def committed(self) -> CommittedTexts:
        return CommittedTexts(self.root.repository, self.commit)

    @cached_property
    def selection(self) -> Selection:
        return Selection(self.settings)

    @property
    def files(self) -> list[JavaFile]:
        """The commit's own files that are ranked."""
        return self._own_files[0]

    @property
    def sources(self) -> Sources[Outline]:
        """What became of each of the commit's own files."""
        return self._own_files[1]

    def committed_files(self, paths: Collection[str]) -> list[JavaFile]:
        """Return those of these files of the commit that can be parsed, whether they are ranked or not."""
        return self._read(self.committed, paths, selection=None)[0]

    @cached_property
    def _own_files(self) -> tuple[list[JavaFile], Sources[Outline]]:
        files, sources = self.read(self.committed, self.committed.blobs)
        if self.is_current:
            self._parser().forget_old_parses(self.committed.blobs.values())
        return files, sources

    # Its history

    @cached_property
    def log(self) -> Log:
        assert self.root.repository, "a plain folder has no commits to ask about"
        return Log(self.root.repository, self.cache, self.workers)

    @property
    def timeline(self) -> Timeline | None:
        return self._timeline_or_why_not if isinstance(self._timeline_or_why_not, Timeline) else None

    @cached_property
    def commit_table(self) -> CommitTable | None:
        return self.timeline.commit_table if self.timeline else None

    @property
    def why_no_commits(self) -> str:
        """Why the history cannot be read, with the remedy. It is empty if it can."""
        return self._timeline_or_why_not if isinstance(self._timeline_or_why_not, str) else ""

    @property
    def fix_warning(self) -> str:
        """Why the rule for fixes seems not to suit this history, with the remedy. It is empty if all is well."""
        if not (table := self.commit_table):
            return ""
        return self.fix_rule.warning(int(table.is_fix.sum()), int(table.changes_code.sum()), table.own_chance)

    @cached_property
    def _timeline_or_why_not(self) -> Timeline | str:
        repository = self.root.repository
        if not repository:
            return self.root.no_repository
        if not self.commit:
            return "there are no commits yet"
        if repository.shallow:
            return "this is a shallow clone; run `git fetch --unshallow`"
        try:
            return Timeline(self.log, self.commit, self.committed.tree, self.fix_rule)
        except TooLargeError as error:
            return str(error)
        except GitError as error:
            if repository.is_partial():
                remedy = "run `git fetch --refetch --no-filter` (git 2.36 or later)"
                return f"this partial clone lacks old versions of files; {remedy}"
            return f"it could not be read ({error}); run `git fsck`"

    def pasts(self, paths: Collection[str]) -> dict[str, Past]:
        """Return the past of each of these committed files."""
        self._trace(paths)
        return {path: self._pasts.get(path, NO_PAST) for path in paths}

    def _trace(self, paths: Collection[str]) -> None:
        """Work out the past of these committed files, unless it is known already."""
        unknown = [path for path in paths if path not in self._pasts]
        if not unknown or not self.commit_table or not (timeline := self.timeline):
            return
        pasts = timeline.pasts([os.fsencode(path) for path in unknown])
        self._pasts |= {path: pasts.get(os.fsencode(path), NO_PAST) for path in unknown}
        if self.is_current and timeline.needs_checkpoint:
            timeline.save_checkpoint([os.fsencode(path) for path in self._paths_that_may_be_ranked()])

    def _paths_that_may_be_ranked(self) -> list[str]:
        return [path for path in self.committed.blobs if not self.selection.left_out_by_path(path, {})]

    # Reading any text

    def read(
        self, texts: Texts, paths: Collection[str], hold_to_commit: bool = False
    ) -> tuple[list[JavaFile], Sources[Outline]]:
        """Choose among these files, parse them, and give each the past of the committed file that it came from.

        With `hold_to_commit`, a file that is ranked in the commit cannot drop out for what its new text says.
        """
        return self._read(texts, paths, self.selection, hold_to_commit)

    def _read(
        self, texts: Texts, paths: Collection[str], selection: Selection | None, hold_to_commit: bool = False
    ) -> tuple[list[JavaFile], Sources[Outline]]:
        has_history = bool(self.commit_table)  # History is read first, as that takes every core.
        sources = Sources(texts, paths, selection, self._parser(texts.is_worth_caching))
        origins = {path: texts.origin(path) for path in sources.blobs}
        self._trace([origin for origin in origins.values() if origin])  # Meanwhile, the other cores parse.
        sources.wait(stays_ranked=lambda path: hold_to_commit and self._is_ranked(path))
        pasts = {path: self._pasts.get(origins[path], NO_PAST) for path in sources.parsed}
        if has_history:
            committed_blobs = self.committed.blobs
            edited = [path for path in sources.parsed if sources.blobs[path] != committed_blobs.get(path)]
            for change, changed_paths in texts.changes_that_lead_to(edited):
                pasts |= self._pasts_after(change, changed_paths)
        return [
            JavaFile(path, outline, pasts[path], origins[path]) for path, outline in sources.parsed.items()
        ], sources

    def _pasts_after(self, change: Change, paths: Collection[str]) -> dict[str, Past]:
        """Return the pasts that these files will have once the change is committed."""
        edited = {change.edit_indexes[path] for path in paths}
        needed = edited.union(*(change.edits[index].sources for index in edited))
        old_paths = [path if index in needed else "" for index, path in enumerate(change.old_paths)]
        self._trace([path for path in old_paths if path in self.committed.blobs])
        hunks = [hunks if index in edited else [] for index, hunks in enumerate(change.hunks)]
        pasts = pasts_after([self._pasts.get(path, NO_PAST) for path in old_paths], hunks)
        return {path: pasts[change.edit_indexes[path]] for path in paths}

    def _is_ranked(self, path: str) -> bool:
        return path in self.committed.blobs and bool(self.read(self.committed, [path])[0])

    def _parser(self, with_cache: bool = True) -> Parser[Outline]:
        if with_cache:
            return Parser(outlines(), self.settings.encoding, self.cache, self.workers)
        return Parser(outlines(memo=self._memo), self.settings.encoding, None, self.workers)

    # Handing it to another process

    def __getstate__(self) -> dict[str, Any]:
        """A copy gets the conclusions, without the far larger history and parses that they came from."""
        left_behind = ("cache", "workers", "log", "_timeline_or_why_not", "_own_files")
        return {name: value for name, value in vars(self).items() if name not in left_behind}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.cache = self.root.open_cache()
        self.workers = Workers(processes=1)
