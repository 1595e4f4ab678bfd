"""One offline page: a treemap, effort curves and tables. Users' text reaches it only as JSON."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast.scoring.items import Item, explained, file_item, method_items
from bugcast.scoring.scorer import Scorer, Scores
from bugcast.support.arrays import Floats
from bugcast.support.curves import effort_curve
from bugcast.support.text import printable

GRID = np.linspace(0, 1, 201)


@dataclass(frozen=True)
class Page:
    title: str
    lead: list[str]
    warnings: list[str]
    map_title: str
    curves_title: str
    curves: dict[str, list[float]]  # the share of fixes at each point of `GRID`; the first is ours
    by: str = "method"
    top: int | None = None
    rules: Sequence[Sequence[Any]] = ()  # a backtest's table: name, then share and interval for each budget


def heights(priority: NDArray[Any], lines: Floats, fixes: Floats) -> Floats:
    return np.interp(GRID, *effort_curve(priority, lines, fixes)) if len(lines) else GRID * 0


def write_page(page: Page, scorer: Scorer, scores: Scores, fixes: Floats | None = None) -> None:
    """`fixes` are those that each row went on to get."""
    numbers = range(len(scores.rows.files))
    by_file = [item for number in numbers if (item := file_item(scorer, scores, number)).loc]
    by_method = [item for number in numbers for item in method_items(scorer, scores, number) if item.loc]
    place = {item.path: at for at, item in enumerate(by_file)}
    file_fixes = None if fixes is None else scores.rows.file_sums(fixes)
    data = asdict(page) | {
        "warnings": list(map(printable, page.warnings)),
        "mean": scorer.calibration.mean_rate,
        "files": [
            _record(item, file_fixes) | {"path": printable(item.path)}
            for item in explained(scorer, scores, by_file, "file")
        ],
        "methods": [
            _record(item, fixes) | {"file": place[item.path], "line": item.start_line}
            for item in explained(scorer, scores, by_method, "method")
        ],
    }
    parts = {name: (files(__package__) / f"page/page.{name}").read_text("utf-8") for name in ("html", "css", "js")}
    library = (files("plotly") / "package_data/plotly.min.js").read_text("utf-8")
    as_text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    sys.stdout.write(Template(parts["html"]).substitute(parts, library=library, data=as_text))


def _record(item: Item, fixes: Floats | None) -> dict[str, Any]:
    record = {
        "name": printable(item.name),
        "loc": item.loc,
        "rate": float(f"{item.risk_per_loc:.5g}"),
        "band": item.band,
    }
    came = {} if fixes is None else {"fixes": round(float(fixes[item.number]), 3)}
    return record | came | {"reasons": [printable(reason.text) for reason in item.reasons]}
