"""One offline page: a treemap, effort curves and tables. Users' text reaches it only as JSON."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib import resources
from string import Template
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast.results.items import Item
from bugcast.scoring.items import file_items, method_items
from bugcast.scoring.scores import Scores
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
    curves: dict[str, list[float]]  # Each is the share of the fixes at each point of `GRID`. The first is ours.
    by: str = "method"
    top: int | None = None
    trivial: bool = False  # The table lists trivial code from the start.
    rules: Sequence[Sequence[Any]] = ()  # A backtest has a row for each rule: its name, shares and intervals.


def heights(priority: NDArray[Any], lines: Floats, fixes: Floats) -> Floats:
    """Return the share of the fixes that is met at each point of `GRID`, reading the highest priority first."""
    return np.interp(GRID, *effort_curve(priority, lines, fixes)) if len(lines) else GRID * 0


def write_page(page: Page, scores: Scores, fixes: Floats | None = None) -> None:
    """`fixes` are those that each row went on to get, if this is a backtest."""
    file_indexes = np.flatnonzero(scores.file_loc).tolist()
    method_rows = np.flatnonzero(scores.rows.is_method & (scores.loc > 0)).tolist()
    prediction = scores.prediction
    file_fixes = None if fixes is None else scores.rows.file_sums(fixes)
    files = dict(zip(file_indexes, file_items(scores, file_indexes), strict=True))
    methods = dict(zip(method_rows, method_items(scores, method_rows), strict=True))
    place_of_file = {item.path: place for place, item in enumerate(files.values())}
    data = asdict(page) | {
        "warnings": list(map(printable, page.warnings)),
        "mean": scores.calibration.mean_rate,
        "files": [
            _record(item, index, scores.file_rate, file_fixes)
            | {"path": printable(item.path), "trivial": bool(prediction.file_is_trivial[index])}
            for index, item in files.items()
        ],
        "methods": [
            _record(item, row, scores.rate, fixes)
            | {"file": place_of_file[item.path], "line": item.start_line, "trivial": bool(prediction.is_trivial[row])}
            for row, item in methods.items()
        ],
    }
    folder = resources.files(__package__)
    parts = {name: (folder / f"page/page.{name}").read_text("utf-8") for name in ("html", "css", "js")}
    library = (resources.files("plotly") / "package_data/plotly.min.js").read_text("utf-8")
    script_safe_json = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    sys.stdout.write(Template(parts["html"]).substitute(parts, library=library, data=script_safe_json))


def _record(item: Item, index: int, rates: Floats, fixes: Floats | None) -> dict[str, Any]:
    record = {
        "name": printable(item.name),
        "loc": item.loc,
        "rate": float(f"{rates[index]:.5g}"),
        "band": item.band,
    }
    if fixes is not None:
        record["fixes"] = round(float(fixes[index]), 3)
    return record | {"reasons": [printable(reason) for reason in item.reasons]}
