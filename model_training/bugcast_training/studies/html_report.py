"""A study as one offline page."""

import base64
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2
import matplotlib
import numpy as np
from matplotlib.figure import Figure

from bugcast.support.curves import effort_curve
from bugcast_training.studies.measures import BUDGET, confusion, per_line
from bugcast_training.studies.results import Result, grouped
from bugcast_training.studies.samples import Array
from bugcast_training.studies.text_report import HEADINGS, Record, cell

_GRID = np.linspace(0, 1, 101)
_STYLES = ("-", "--", "-.")


def html_report(
    title: str,
    titled: Mapping[str, Sequence[Record]],
    results: Sequence[Result],
    shown: Sequence[str],
    notes: Sequence[str],
) -> str:
    details = [
        {"chart": _chart(group), "matrices": [_matrix(result) for result in group if not result.trivial]}
        for group in grouped(results).values()
    ]
    page = jinja2.Environment(autoescape=True).from_string(Path(__file__).with_name("report.html").read_text("utf-8"))
    headings = {name: HEADINGS[name] for name in shown}
    return page.render(title=title, sections=titled, details=details, headings=headings, cell=cell, notes=notes)


def _matrix(result: Result) -> tuple[str, list[float]]:
    """The mean over repeats."""
    counts = [[part.sum() for part in confusion(result.experiment.test.faulty, flagged)] for flagged in result.flagged]
    return result.model, np.mean(counts, axis=0).tolist()


def _mean_curve(priorities: Sequence[Array], cost: Array, gain: Array) -> Array:
    return np.asarray(np.mean([np.interp(_GRID, *effort_curve(each, cost, gain)) for each in priorities], axis=0))


def _chart(group: Sequence[Result]) -> str:
    test = group[0].experiment.test
    titles = ["ROC", "Effort, ranked by probability", "Effort, ranked by probability per line"]
    figure = Figure((13, 4.2), layout="constrained")
    panels = figure.subplots(1, 1 if test.loc is None else 3, squeeze=False)[0]
    for number, result in enumerate(group):
        curves = [_mean_curve(result.ranks, ~test.faulty, test.faulty)]
        if test.loc is not None:
            by_line = [per_line(scores, test.loc) for scores in result.scores]
            curves += [_mean_curve(priorities, test.loc, test.faulty) for priorities in (result.scores, by_line)]
        colour = str((len(group) - number) % 3 * 0.3) if result.trivial else f"C{number % 10}"
        style = ":" if result.trivial else _STYLES[number // 10 % len(_STYLES)]
        for panel, heights in zip(panels, curves, strict=True):
            panel.plot(
                _GRID, heights, color=colour, linestyle=style, linewidth=2.4 if not number else 1.2, label=result.model
            )
    for number, panel in enumerate(panels):
        axis = "share of lines read" if number else "share of clean rows flagged"
        panel.set(title=titles[number], xlabel=axis, ylabel="share of faulty rows found", xlim=(0, 1), ylim=(0, 1))
        panel.set_aspect("equal")
        if number:
            panel.axvline(BUDGET, color="0.8", linewidth=1, zorder=0)
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside right upper", ncols=len(group) // 18 + 1, frameon=False
    )
    image = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "bugcast"}):
        figure.savefig(image, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
