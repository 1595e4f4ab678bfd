"""One buffer, scored."""

from dataclasses import dataclass
from functools import cached_property

from bugcast.java.outline import Method
from bugcast.scoring.reasons import Explainer
from bugcast.scoring.rows import JavaFile
from bugcast.scoring.scorer import Scorer, Scores
from bugcast.support.text import count
from bugcast_server.index import Index


@dataclass(frozen=True)
class ScoredMethod:
    row: int
    unit: Method
    rate: float
    band: str  # or "silenced"

    @property
    def risk(self) -> float:
        return self.rate * self.unit.metrics.loc


@dataclass(frozen=True)
class Assessment:
    text: str
    scorer: Scorer
    scores: Scores
    index: Index | None  # None while there is only this file to go by
    caveat: str  # what the scores lack

    @property
    def file(self) -> JavaFile:
        return self.scores.rows.files[0]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def methods(self) -> list[ScoredMethod]:
        """Riskiest first."""
        methods = [
            ScoredMethod(row, unit, rate, "silenced" if unit.silenced else self.scorer.band(rate))
            for row, (unit, rate) in enumerate(zip(self.file.outline.methods, self.scores.rate.tolist(), strict=False))
        ]
        return sorted(methods, key=lambda method: -method.rate)

    def reasons(self, methods: list[ScoredMethod]) -> list[list[str]]:
        if self.index:
            found = Explainer(self.scorer).of_units(self.scores, [method.row for method in methods])
            return [[reason.text for reason in reasons] for reasons in found]
        shapes = (method.unit.metrics for method in methods)
        return [[f"cognitive complexity {shape.cognitive}, {count(shape.calls, 'call')}"] for shape in shapes]
