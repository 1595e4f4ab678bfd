"""Write a study as one page that works offline."""

import base64
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
import numpy as np
from matplotlib.figure import Figure

from bugcast.support.curves import effort_curve
from bugcast_training.studies.measures import POFB_BUDGET, Confusion, confusion, per_line
from bugcast_training.studies.results import Result, comparable_results
from bugcast_training.studies.samples import Array
from bugcast_training.studies.text_report import HEADINGS, Record, cell_text

_GRID = np.linspace(0, 1, 101)
_EFFORT_TITLES = ("Effort, ranked by probability", "Effort, ranked by probability per line")
_COLOUR_COUNT = 10
_LINE_STYLES = ("-", "--", "-.")
_MOST_NAMES_IN_A_COLUMN = 18


def html_report(
    title: str,
    sections: Mapping[str, Sequence[Record]],
    results: Sequence[Result],
    shown_measures: Sequence[str],
    notes: Sequence[str],
) -> str:
    # Each section has a chart and confusion matrices, except the sections of means, which come last.
    details = []
    for section_results in comparable_results(results):
        matrices = [(result.model, _mean_confusion(result)) for result in section_results if not result.is_baseline]
        details.append({"chart": _as_data_url(_chart(section_results)), "matrices": matrices})
    template_text = Path(__file__).with_name("report.html").read_text("utf-8")
    template = jinja2.Environment(autoescape=True).from_string(template_text)
    return template.render(
        title=title,
        sections=sections,
        details=details,
        headings={measure: HEADINGS[measure] for measure in shown_measures},
        cell_text=cell_text,
        notes=notes,
    )


def _mean_confusion(result: Result) -> Confusion:
    """Average the confusion matrix over the repeats."""
    is_faulty = result.experiment.test.is_faulty
    weights = np.ones(len(is_faulty))
    repeats = [confusion(is_faulty, prediction.is_flagged, weights) for prediction in result.predictions]
    return Confusion(*np.mean(repeats, axis=0).tolist())


def _chart(results: Sequence[Result]) -> Figure:
    """Draw the ROC curves and, if the rows have sizes, two panels of effort curves."""
    has_sizes = results[0].experiment.test.loc is not None
    figure = Figure((13, 4.2), layout="constrained")
    panels = figure.subplots(1, 3 if has_sizes else 1, squeeze=False)[0]
    for position, result in enumerate(results):
        style = _curve_style(results, position)
        for panel, heights in zip(panels, _curves(result), strict=True):
            panel.plot(_GRID, heights, label=result.model, **style)

    roc_panel, *effort_panels = panels
    roc_panel.set(title="ROC", xlabel="share of clean rows flagged")
    for panel, title in zip(effort_panels, _EFFORT_TITLES, strict=False):
        panel.set(title=title, xlabel="share of lines read")
        panel.axvline(POFB_BUDGET, color="0.8", linewidth=1, zorder=0)
    for panel in panels:
        panel.set(ylabel="share of faulty rows found", xlim=(0, 1), ylim=(0, 1), aspect="equal")
    handles, labels = roc_panel.get_legend_handles_labels()
    legend_columns = len(results) // _MOST_NAMES_IN_A_COLUMN + 1
    figure.legend(handles, labels, loc="outside right upper", ncols=legend_columns, frameon=False)
    return figure


def _curves(result: Result) -> list[Array]:
    """Return the heights of a result's curve for each panel."""
    test = result.experiment.test
    ranks = [prediction.ranks for prediction in result.predictions]
    curves = [_mean_curve(ranks, cost=~test.is_faulty, gain=test.is_faulty)]
    if test.loc is not None:
        scores = [prediction.scores for prediction in result.predictions]
        scores_per_line = [per_line(prediction.scores, test.loc) for prediction in result.predictions]
        curves.append(_mean_curve(scores, cost=test.loc, gain=test.is_faulty))
        curves.append(_mean_curve(scores_per_line, cost=test.loc, gain=test.is_faulty))
    return curves


def _mean_curve(priorities_of_repeats: Sequence[Array], cost: Array, gain: Array) -> Array:
    heights = [np.interp(_GRID, *effort_curve(priority, cost, gain)) for priority in priorities_of_repeats]
    return np.asarray(np.mean(heights, axis=0))


def _curve_style(results: Sequence[Result], position: int) -> dict[str, Any]:
    """Draw a baseline dotted and grey, and the first model thick. When the colours run out, the dashes change."""
    if results[position].is_baseline:
        grey_level = (len(results) - position) % 3 * 0.3
        return {"color": str(grey_level), "linestyle": ":", "linewidth": 1.2}
    round_of_colours, colour = divmod(position, _COLOUR_COUNT)
    return {
        "color": f"C{colour}",
        "linestyle": _LINE_STYLES[round_of_colours % len(_LINE_STYLES)],
        "linewidth": 2.4 if position == 0 else 1.2,
    }


def _as_data_url(figure: Figure) -> str:
    image = io.BytesIO()
    # With a fixed salt and no date, the same figure always gives the same bytes.
    with matplotlib.rc_context({"svg.hashsalt": "bugcast"}):
        figure.savefig(image, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
