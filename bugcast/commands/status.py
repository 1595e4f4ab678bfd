"""`bugcast status`."""

from collections.abc import Iterator
from pathlib import Path

import click

from bugcast.api.on_disk import scored_on_disk
from bugcast.commands.options import PATH, model_option
from bugcast.model.file import SHIPPED
from bugcast.project.root import SETTINGS_FILE
from bugcast.project.snapshot import Snapshot
from bugcast.reports.progress import progress
from bugcast.results.items import Band
from bugcast.results.report import Report
from bugcast.scoring.history_features import YEAR
from bugcast.scoring.scores import Scores
from bugcast.support.text import count, never_zero, printable

_Line = tuple[str, str]  # A line has a label and a text.


@click.command()
@click.argument("path", type=PATH, required=False)
@model_option
def command(path: Path | None, model: Path | None) -> None:
    """Show what bugcast sees here: settings, model, files, history, fixes and cache."""
    paths = [path] if path else []
    with progress() as show_progress, scored_on_disk(paths, model, show_progress) as (snapshot, scores, report):
        lines = [*_set_up(snapshot), *_code(scores, report), *_history(snapshot, scores), *_bands(scores)]
    lines += _cache(snapshot)
    lines += [("Warning", warning) for warning in report.warnings(every_file=True)]
    for label, text in lines:
        click.echo(f"{label:<10}{printable(text)}")


def _set_up(snapshot: Snapshot) -> Iterator[_Line]:
    root, model = snapshot.root.path, snapshot.model
    yield "Folder", str(root)
    has_settings = (root / SETTINGS_FILE).exists()
    yield "Settings", SETTINGS_FILE if has_settings else f"the defaults (there is no {SETTINGS_FILE})"
    yield "Model", f"{'the shipped one' if model.path == SHIPPED else model.path}, format {model.manifest.format}"


def _code(scores: Scores, report: Report) -> Iterator[_Line]:
    methods = len(scores.ranked_method_rows())
    yield "Code", f"{count(len(scores.files), 'file')}, {count(methods, 'method')}, {count(scores.loc.sum(), 'line')}"
    if report.left_out:
        yield "Left out", report.left_out_summary()


def _history(snapshot: Snapshot, scores: Scores) -> Iterator[_Line]:
    if not (table := scores.commit_table):
        return
    reach = f"{count(len(table), 'commit')} up to {table.short_name(-1)} of {table.day(-1)}"
    yield "History", f"{reach}; {snapshot.log.newly_read:,} newly read"
    recent = (table.is_fix & (table.age <= YEAR)).sum()
    yield "Fixes", f"{table.is_fix.sum():,}, of which {recent:,} in the last year; by {snapshot.fix_rule.description}"


def _bands(scores: Scores) -> Iterator[_Line]:
    bands = [scores.band_of_row(row) for row in scores.ranked_method_rows()]
    thresholds = scores.method_thresholds
    for band, threshold in ((Band.HIGH, thresholds.high), (Band.MEDIUM, thresholds.medium)):
        methods = count(bands.count(band), "method")
        yield band.title(), f"{methods}, above {never_zero(threshold)} expected fixes a year"
    for file in scores.files:
        yield from (("Silenced", f"{method.name} in {file.path}") for method in file.methods if method.silenced)


def _cache(snapshot: Snapshot) -> Iterator[_Line]:
    cache = snapshot.cache
    if cache.problem:
        yield "Cache", f"not kept, so each run starts afresh: {cache.problem}"
    elif cache.path:
        yield "Cache", f"{cache.path.parent}, {cache.path.stat().st_size / 1e6:.1f} MB; safe to delete"
