"""What is ranked: a method or a file, with its figures."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, structs

from bugcast.scoring.reasons import MOST_REASONS, Explainer, Reason
from bugcast.scoring.scorer import Scorer, Scores
from bugcast.support.text import rounded

COLUMNS = ("path", "name", "start_line", "end_line", "loc", "risk", "risk_per_loc", "band", "reasons")


class Item(Struct, frozen=True):
    path: str
    name: str
    start_line: int
    end_line: int
    loc: int
    risk_per_loc: float
    band: str
    number: int  # in its scores: of the row for a method, of the file for a file
    reasons: tuple[Reason, ...] = ()

    @property
    def risk(self) -> float:
        return self.risk_per_loc * self.loc

    def record(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in COLUMNS} | {
            "risk": rounded(self.risk),
            "risk_per_loc": rounded(self.risk_per_loc),
            "reasons": [reason.text for reason in self.reasons],
        }


def file_item(scorer: Scorer, scores: Scores, number: int) -> Item:
    file, (rates, locs) = scores.rows.files[number], scores.of_files
    rate, name = float(rates[number]), file.path.rpartition("/")[2]
    return Item(file.path, name, 1, file.outline.lines, int(locs[number]), rate, scorer.band(rate, "file"), number)


def method_items(scorer: Scorer, scores: Scores, number: int) -> list[Item]:
    """A silenced method has no lines to read, and so no risk."""
    file, (first, end) = scores.rows.files[number], scores.rows.starts[number : number + 2].tolist()
    figures = zip(file.outline.methods, scores.loc[first:end].tolist(), scores.rate[first:end].tolist(), strict=False)
    return [
        Item(file.path, method.name, method.start_line, method.end_line, int(loc), rate, scorer.band(rate), row)
        for row, (method, loc, rate) in enumerate(figures, first)
    ]


def explained(scorer: Scorer, scores: Scores, items: Sequence[Item], by: str, most: int = MOST_REASONS) -> list[Item]:
    explainer = Explainer(scorer)
    reasons = (explainer.of_files if by == "file" else explainer.of_units)(scores, [it.number for it in items], most)
    return [structs.replace(item, reasons=tuple(found)) for item, found in zip(items, reasons, strict=True)]
