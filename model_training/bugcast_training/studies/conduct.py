"""Running a study's experiments, and reporting them in the form asked for."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bugcast.reports.progress import progress
from bugcast.support.workers import Workers
from bugcast_training.extras import needs_extra
from bugcast_training.studies.results import evaluate, means
from bugcast_training.studies.runner import Experiment, run
from bugcast_training.studies.text_report import print_study, sections

_SIGNIFICANCE = (
    "p (AUC) compares with the first model: on a data set by a paired bootstrap, corrected for the number of models"
    " (Benjamini-Hochberg); over six data sets or more by Wilcoxon's signed-rank test."
)


@dataclass(frozen=True)
class Study:
    title: str
    experiments: Sequence[Experiment]
    shown: Sequence[str]  # the measures in its tables
    notes: Sequence[str]


def conduct(study: Study, style: str, out: Path | None, jobs: int) -> None:
    if out:
        with needs_extra("studies"):  # before the hours of work, not after
            from bugcast_training.studies.html_report import html_report
    store = (out or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "bugcast")) / "runs"
    store.mkdir(parents=True, exist_ok=True)
    with progress() as report, Workers(report, jobs) as workers:
        outcomes = run(study.experiments, store, workers)
    results = evaluate(study.experiments, outcomes)
    records, averages = [result.record() for result in results], means(results)
    devices = ", ".join(sorted({outcome.device for outcome in outcomes.values()}))
    notes = [*study.notes, f"Trained on: {devices}.", _SIGNIFICANCE]
    data = {
        "schema": 1,
        "results": [record for record, result in zip(records, results, strict=True) if not result.trivial],
        "baselines": [record for record, result in zip(records, results, strict=True) if result.trivial],
        "means": averages,
        "notes": notes,
    }
    titled = sections(records, averages)
    if out:
        (out / "results.json").write_text(json.dumps(data, indent=1) + "\n")
        (out / "report.html").write_text(html_report(study.title, titled, results, study.shown, notes), "utf-8")
    if style == "json":
        print(json.dumps(data, indent=1))
    else:
        print_study(titled, study.shown, notes + ([f"The report is {out / 'report.html'}."] if out else []))
