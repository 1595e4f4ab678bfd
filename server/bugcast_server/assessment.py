"""One open file, scored."""

from dataclasses import dataclass
from functools import cached_property

from bugcast.findings.inspection import Inspection
from bugcast.findings.inspector import Inspector
from bugcast.findings.tangled import may_be_tangled, tangled_methods
from bugcast.java.outline import Method
from bugcast.project.comparison import Comparison, EarlierSelf, FileComparison
from bugcast.project.disk import EditorText
from bugcast.project.snapshot import Snapshot
from bugcast.results.findings import Finding
from bugcast.results.items import Band
from bugcast.scoring.reasons import method_reasons
from bugcast.scoring.rows import JavaFile
from bugcast.scoring.scores import Scores
from bugcast.support.text import count


@dataclass(frozen=True)
class ScoredMethod:
    row: int
    declared: Method
    rate: float
    risk: float
    band: Band | None  # A silenced method has none.


@dataclass(frozen=True)
class Assessment:
    text: str
    editor_text: EditorText
    snapshot: Snapshot
    inspector: Inspector | None  # It is None until the commit is audited.
    is_alone: bool  # There is only this file to go by.
    awaits_index: bool  # It is not known yet what is committed.
    scores: Scores
    caveat: str  # This says what the scores lack.

    @property
    def file(self) -> JavaFile:
        return self.scores.files[0]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def methods(self) -> list[ScoredMethod]:
        """The method with the most risk comes first."""
        scores = self.scores
        rates, risks = scores.rate.tolist(), scores.risk.tolist()
        methods = [
            ScoredMethod(row, method, rates[row], risks[row], self._band(row, method))
            for row, method in enumerate(self.file.methods)
        ]
        return sorted(methods, key=lambda method: -method.risk)

    def _band(self, row: int, method: Method) -> Band | None:
        """One file alone gives the model too little to go by, so the team's limits of complexity count as well."""
        if method.silenced:
            return None
        forecast = self.scores.band_of_row(row)
        for band in (Band.HIGH, Band.MEDIUM):
            is_past_limit = method.metrics.cognitive > self.snapshot.settings.complexity.limit(band)
            if forecast == band or (self.is_alone and is_past_limit):
                return band
        return Band.LOW

    def reasons(self, methods: list[ScoredMethod]) -> list[list[str]]:
        if self.is_alone:
            shapes = [method.declared.metrics for method in methods]
            return [[f"cognitive complexity {shape.cognitive}, {count(shape.calls, 'call')}"] for shape in shapes]
        reasons_of_methods = method_reasons(self.scores, [method.row for method in methods])
        return [[reason.text for reason in reasons] for reasons in reasons_of_methods]

    def earlier_self(self, method: ScoredMethod) -> EarlierSelf | None:
        """Return what the method was at the last commit, or None if there is no commit to compare with."""
        return self._compared.methods[method.row].earlier if self.snapshot.commit else None

    def risk_before(self, earlier: EarlierSelf) -> float:
        return self._comparison.risk_before(earlier)

    def is_extracted(self, method: ScoredMethod) -> bool:
        if not self.snapshot.commit or not self._is_edited or method.row in self._namesakes:
            return False
        return bool(self._compared.methods[method.row].earlier.extracted_from)

    def tangles(self, band: str) -> dict[int, Finding]:
        """Return the finding of each row that the edits since the last commit made tangled."""
        settings = self.snapshot.settings
        limit = settings.complexity.limit(band)
        past_limit = [method for method in self.methods if may_be_tangled(method.declared, limit)]
        if self.awaits_index or not past_limit or not self._is_edited:
            return {}
        if not any(map(self._may_be_worse, past_limit)):  # This spares most saves the full comparison.
            return {}
        return dict(tangled_methods(self.file, self._compared, self.editor_text.content, settings.encoding, limit))

    def _may_be_worse(self, method: ScoredMethod) -> bool:
        old = self._namesakes.get(method.row)
        return not old or method.declared.metrics.cognitive > old.metrics.cognitive

    @cached_property
    def fix_findings(self) -> list[Finding]:
        """These tell what the edits since the last commit undo or miss, and what past fixes missed in this file."""
        if not self.inspector or not self.snapshot.commit:
            return []
        file = self.file
        of_edits = []
        if self._is_edited:
            inspection = Inspection(self.inspector, self.editor_text.change(file.path), file.path.__eq__, [file])
            of_edits = [finding for finding in inspection.findings() if not finding.declared]
        return [*of_edits, *self.inspector.missed_in([(file, self.editor_text.content)])]

    def searched_content(self, path: str) -> bytes:
        """Return another file as it was when copies of this one's edits were looked for."""
        change = self.editor_text.change(self.file.path)
        if path in change.edit_indexes:
            return change.new_text(path)
        return self.snapshot.committed.texts([path])[path]

    @cached_property
    def _is_edited(self) -> bool:
        committed = self.snapshot.committed
        return self.editor_text.blob(self.file.path) != committed.blobs.get(self.file.path)

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison(self.snapshot, self.editor_text.change(self.file.path), [self.file.path])

    @cached_property
    def _namesakes(self) -> dict[int, Method]:
        return self._comparison.namesakes_in(self.file)

    @cached_property
    def _compared(self) -> FileComparison:
        return self._comparison.of_file(self.file)
