"""Run a study's experiments, and report them in the form asked for."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bugcast.reports.progress import progress
from bugcast.support.workers import Workers
from bugcast_training.extras import needs_extra
from bugcast_training.studies.results import evaluate, mean_records
from bugcast_training.studies.runner import Experiment, run_experiments
from bugcast_training.studies.text_report import print_study, sections_by_title

_SIGNIFICANCE_NOTE = (
    "p (AUC) compares with the first model: on a data set by a paired bootstrap, corrected for the number of models"
    " (Benjamini-Hochberg); over six data sets or more by Wilcoxon's signed-rank test."
)


@dataclass(frozen=True)
class Study:
    title: str
    experiments: Sequence[Experiment]
    shown_measures: Sequence[str]  # These are the columns of its tables. The JSON has every measure.
    notes: Sequence[str]


def conduct(study: Study, output_format: str, out: Path | None, processes: int) -> None:
    """Run a study and print it. The folder `out` also gets the results as JSON and as a page."""
    if out:
        # A missing extra must be named before the hours of work, not after them.
        with needs_extra("studies"):
            from bugcast_training.studies.html_report import html_report
    with progress() as report_progress, Workers(report_progress, processes) as workers:
        outcomes = run_experiments(study.experiments, _make_store(out), workers)

    results = evaluate(study.experiments, outcomes)
    means = mean_records(results)
    devices = ", ".join(sorted({outcome.device for outcome in outcomes.values()}))
    notes = [*study.notes, f"Trained on: {devices}.", _SIGNIFICANCE_NOTE]
    report = {
        "schema": 1,
        "results": [result.record for result in results if not result.is_baseline],
        "baselines": [result.record for result in results if result.is_baseline],
        "means": means,
        "notes": notes,
    }
    report_json = json.dumps(report, indent=1)
    sections = sections_by_title([result.record for result in results], means)

    if out:
        (out / "results.json").write_text(report_json + "\n")
        page = html_report(study.title, sections, results, study.shown_measures, notes)
        (out / "report.html").write_text(page, "utf-8")
        notes.append(f"The report is {out / 'report.html'}.")
    if output_format == "json":
        print(report_json)
    else:
        print_study(sections, study.shown_measures, notes)


def _make_store(out: Path | None) -> Path:
    """Make the folder for finished fits: within `out` if there is one, or else in the user's cache."""
    if out:
        store = out / "runs"
    else:
        user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        store = user_cache / "bugcast" / "runs"
    store.mkdir(parents=True, exist_ok=True)
    return store
