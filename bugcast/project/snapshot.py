"""A repository at one commit. It scores any Java text, and knows where that text came from.

`rank`, `explain`, `check`, the language server, the backtest and the trainer all go through it, so they agree.
"""

import hashlib
import os
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from msgspec import structs

from bugcast.git.repository import GitError
from bugcast.history.anchor import anchor_commit
from bugcast.history.commit_table import CommitTable
from bugcast.history.fixes import FixRule
from bugcast.history.index import TooLargeError
from bugcast.history.log import Log
from bugcast.history.past import NO_PAST, Past, pasts_after
from bugcast.history.timeline import Timeline
from bugcast.java.outline import Outline
from bugcast.model.file import Model, find_model
from bugcast.model.fix_finder import fix_rule
from bugcast.model.manifest import FIX
from bugcast.project.change import Change
from bugcast.project.committed_settings import checked_out_settings
from bugcast.project.parsing import Parser, outlines
from bugcast.project.root import Root
from bugcast.project.selection import Selection
from bugcast.project.settings import Settings, load_settings
from bugcast.project.sources import NOT_IN_THIS_CLONE, Sources
from bugcast.project.texts import CommittedTexts, Texts
from bugcast.results.report import Report
from bugcast.scoring.calibration import Calibration, calibrate
from bugcast.scoring.features import Measurements
from bugcast.scoring.prediction import Prediction
from bugcast.scoring.rows import JavaFile
from bugcast.scoring.scores import Scores
from bugcast.support.cache import Cache
from bugcast.support.packing import pack, unpack
from bugcast.support.workers import Workers

# A repository of fewer files is calibrated at every commit. A larger one is calibrated at its anchor commit.
LEAST_FILES_FOR_AN_ANCHOR = 400

_CALIBRATIONS_KEPT = 8
_SHARE_FROM_SHAPE_TO_TELL = 0.2


@dataclass(eq=False)
class Snapshot:
    """Each part is worked out when it is first asked for, and nothing comes from any later commit.

    With no commit, as in a plain folder, files have no past and are compared only with each other.
    """

    root: Root
    commit: bytes | None
    settings: Settings
    model: Model
    fix_rule: FixRule
    cache: Cache
    workers: Workers
    is_current: bool = True  # The cache is kept ready for the commits that follow it, unless this is a past date.
    _pasts: dict[str, Past] = field(default_factory=dict, init=False)
    _stand_in: Calibration | None = field(default=None, init=False)

    @classmethod
    def load(
        cls,
        root: Root,
        commit: bytes | None,
        workers: Workers,
        model: Model | None = None,
        settings: Settings | None = None,
        settings_folder: Path | None = None,
    ) -> Self:
        """Read the settings, and the model and the list of bugs that they name, except for what is given."""
        with nullcontext(settings_folder) if settings_folder else checked_out_settings(root) as folder:
            settings = settings or load_settings(folder)
            model = model or find_model(settings.model, folder)
            rule = fix_rule(settings.fixes, folder, model.graphs[FIX])
        return cls(root, commit, settings, model, rule, root.open_cache(), workers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cache.close()

    def at(self, commit: bytes, is_current: bool = False) -> Self:
        """Return the same repository at another commit."""
        return replace(self, commit=commit, is_current=is_current)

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

    @cached_property
    def no_history(self) -> str:
        """Why scores are from code shape alone, with the remedy. It is empty if they use history."""
        return self.why_no_commits or ("" if self.has_code_to_compare_with else "no Java is committed yet")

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

    @property
    def cautions(self) -> list[str]:
        """Sentences about what weakens a forecast that does use history."""
        if self.no_history or not (calibration := self._calibration):
            return []
        cautions = [self.fix_warning] if self.fix_warning else []
        if calibration.share_from_shape >= _SHARE_FROM_SHAPE_TO_TELL:
            cautions.append(
                f"There is little recent history, so {calibration.share_from_shape:.0%} of the risk is from code shape"
                " alone. That share falls as commits are made."
            )
        return cautions

    def report(self, gaps: Report) -> Report:
        """Add what weakens the whole forecast to a report of the files that it does not cover."""
        return structs.replace(gaps, no_history=self.no_history, cautions=self.cautions)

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
            ranked = [path for path in self.committed.blobs if not self.selection.left_out_by_path(path, {})]
            timeline.save_checkpoint([os.fsencode(path) for path in ranked])

    # Reading and scoring any text

    def read(
        self, texts: Texts, paths: Collection[str], hold_to_commit: bool = False
    ) -> tuple[list[JavaFile], Sources[Outline]]:
        """Choose among these files, parse them, and give each the past of the committed file that it came from.

        With `hold_to_commit`, a file that is ranked in the commit cannot drop out for what its new text says.
        """
        return self._read(texts, paths, self.selection, hold_to_commit)

    def score(self, files: Sequence[JavaFile]) -> Scores:
        """Score the files against the repository. If there is nothing to compare them with, they are the repository."""
        calibration = self._calibration or self._stand_in
        if not calibration:
            return self.score_as_repository(Measurements.of(files, None))
        commit_table = self.commit_table if self._calibration else None
        measured = Measurements.of(files, commit_table)
        return Scores(calibration, Prediction(self.model, measured, calibration.stats, calibration.shape_weight))

    @property
    def has_code_to_compare_with(self) -> bool:
        return self._calibration is not None

    def compare_with(self, texts: Texts, paths: Collection[str]) -> None:
        """Let these files stand in for the repository, since the commit has no code to compare with."""
        files, _ = self.read(texts, paths)
        self._stand_in = self.score_as_repository(Measurements.of(files, None)).calibration

    def measure_itself(self) -> Measurements:
        return Measurements.of(self.files, self.commit_table)

    def score_as_repository(self, measured: Measurements) -> Scores:
        """Score some files against each other, with no anchor."""
        return Scores(*calibrate(measured, self.model, self.settings.bands))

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
        return Parser(outlines(), self.settings.encoding, self.cache if with_cache else None, self.workers)

    # The calibration

    @cached_property
    def _calibration(self) -> Calibration | None:
        """Thresholds and other facts about a large repository hardly move from one commit to the next.

        So they are taken at an anchor: a recent commit that history alone decides, whatever the cache holds.
        """
        if not self.commit:
            return None
        anchor = self.commit
        if len(self.committed.blobs) >= LEAST_FILES_FOR_AN_ANCHOR and self.commit_table:
            anchor = anchor_commit(self.log, self.commit, self.commit_table)
        for commit in dict.fromkeys([anchor, self.commit]):
            calibration = self._calibration_with_history(commit)
            if calibration and self.commit_table:
                return calibration
        return self.score_as_repository(self.measure_itself()).calibration if self.files else None

    def _calibration_with_history(self, commit: bytes) -> Calibration | None:
        key = hashlib.sha256(repr((commit, self.model.digest, self.fix_rule.digest, self.settings)).encode()).digest()
        if stored := self.cache.get("bands", [key]).get(key):
            return unpack(stored, Calibration)
        anchor = self if commit == self.commit else self.at(commit, is_current=True)
        if not (anchor.commit_table and anchor.files):
            return None
        calibration = anchor.score_as_repository(anchor.measure_itself()).calibration
        if NOT_IN_THIS_CLONE not in anchor.sources.skipped.values():  # A later fetch may bring the rest.
            self.cache.put("bands", {key: pack(calibration)})
            self.cache.keep_newest("bands", _CALIBRATIONS_KEPT)
        return calibration

    # Handing it to another process

    def preload(self) -> None:
        """Work out all that scoring needs, so that a copy in another process answers at once."""
        if self.has_code_to_compare_with and not self.no_history:
            self._trace([path for path in self.committed.blobs if not self.selection.left_out_by_path(path, {})])

    def __getstate__(self) -> dict[str, Any]:
        """A copy gets the conclusions, without the far larger history and parses that they came from."""
        left_behind = ("cache", "workers", "log", "_timeline_or_why_not", "_own_files")
        return {name: value for name, value in vars(self).items() if name not in left_behind}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.cache = self.root.open_cache()
        self.workers = Workers(processes=1)
