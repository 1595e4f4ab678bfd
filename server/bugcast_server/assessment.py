"""One open file, scored."""

from dataclasses import dataclass
from functools import cached_property

from bugcast.java.outline import Method
from bugcast.project.comparison import Comparison, EarlierSelf
from bugcast.project.disk import EditorText
from bugcast.project.snapshot import Snapshot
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
    snapshot: Snapshot | None  # It is None while there is only this file to go by.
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
        """The riskiest per line comes first."""
        scores = self.scores
        rates, risks = scores.rate.tolist(), scores.risk.tolist()
        methods = [
            ScoredMethod(row, method, rates[row], risks[row], None if method.silenced else scores.band_of_row(row))
            for row, method in enumerate(self.file.methods)
        ]
        return sorted(methods, key=lambda method: -method.rate)

    def reasons(self, methods: list[ScoredMethod]) -> list[list[str]]:
        if not self.snapshot:
            shapes = [method.declared.metrics for method in methods]
            return [[f"cognitive complexity {shape.cognitive}, {count(shape.calls, 'call')}"] for shape in shapes]
        reasons_of_methods = method_reasons(self.scores, [method.row for method in methods])
        return [[reason.text for reason in reasons] for reasons in reasons_of_methods]

    @cached_property
    def earlier_selves(self) -> list[EarlierSelf] | None:
        """What each method was at the last commit, by its row. It is None if there is no commit to compare with."""
        snapshot, file = self.snapshot, self.file
        if not snapshot or not snapshot.commit:
            return None
        compared = Comparison(snapshot, self.editor_text.change(file.path), [file.path]).of_file(file)
        return [edit.earlier for edit in compared.methods]
