"""A repository at one commit. It scores any Java text, and knows where that text came from.

`rank`, `explain`, `check`, the language server, the backtest and the trainer all go through it, so they agree.
"""

import hashlib
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from msgspec import structs

from bugcast.history.anchor import anchor_commit
from bugcast.model.file import Model, find_model
from bugcast.model.fix_finder import fix_rule
from bugcast.model.manifest import FIX
from bugcast.project.commit_reader import CommitReader
from bugcast.project.committed_settings import checked_out_settings
from bugcast.project.root import Root
from bugcast.project.settings import Settings, load_settings
from bugcast.project.sources import NOT_IN_THIS_CLONE
from bugcast.project.texts import Texts
from bugcast.results.report import Report
from bugcast.scoring.calibration import Calibration, calibrate
from bugcast.scoring.features import Measurements
from bugcast.scoring.prediction import Prediction
from bugcast.scoring.rows import JavaFile
from bugcast.scoring.scores import Scores
from bugcast.support.packing import pack, unpack
from bugcast.support.workers import Workers

# A repository of fewer files is calibrated at every commit. A larger one is calibrated at its anchor commit.
LEAST_FILES_FOR_AN_ANCHOR = 400

_CALIBRATIONS_KEPT = 8
_SHARE_FROM_SHAPE_TO_TELL = 0.2


@dataclass(eq=False, kw_only=True)
class Snapshot(CommitReader):
    """A snapshot adds the model to a reader, and scores the files that were read against the rest of the commit.

    With no commit, as in a plain folder, files have no past and are compared only with each other.
    """

    model: Model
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
        return cls(root, commit, settings, rule, root.open_cache(), workers, model=model)

    # What weakens the forecast

    @cached_property
    def no_history(self) -> str:
        """Why scores are from code shape alone, with the remedy. It is empty if they use history."""
        return self.why_no_commits or ("" if self.has_code_to_compare_with else "no Java is committed yet")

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

    # Scoring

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
            self._trace(self._paths_that_may_be_ranked())
