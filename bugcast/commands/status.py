from collections.abc import Iterator
from pathlib import Path

import click

from bugcast.commands.options import PATH, model_option
from bugcast.commands.session import session
from bugcast.model.file import SHIPPED
from bugcast.project.forecast import Forecast
from bugcast.project.settings import FILE_NAME
from bugcast.reports.gaps import Gaps
from bugcast.scoring.history_features import YEAR
from bugcast.support.cache import Cache
from bugcast.support.text import count, printable


@click.command()
@click.argument("path", type=PATH, required=False)
@model_option
def command(path: Path | None, model: Path | None) -> None:
    """Show what bugcast sees here: settings, model, files, history, fixes and cache."""
    with session([path] if path else []) as (workspace, cache, workers):
        forecast = Forecast(workspace, model, cache, workers)
    gaps = Gaps.of(workspace, forecast.sources, forecast.no_history)
    for label, text in _lines(forecast, gaps, cache):
        click.echo(f"{label:<10}{printable(text)}")


def _lines(forecast: Forecast, gaps: Gaps, cache: Cache) -> Iterator[tuple[str, str]]:
    root, snapshot, model = forecast.workspace.root, forecast.snapshot, forecast.model
    yield "Folder", str(root)
    yield "Settings", FILE_NAME if (root / FILE_NAME).exists() else f"the defaults (there is no {FILE_NAME})"
    yield "Model", f"{'the shipped one' if model.path == SHIPPED else model.path}, format {model.manifest.format}"
    methods = forecast.ranking("method")
    lines = sum(item.loc for item in forecast.ranking("file"))
    yield "Code", f"{count(len(forecast.files), 'file')}, {count(len(methods), 'method')}, {count(lines, 'line')}"
    if gaps.left_out:
        yield "Left out", gaps.left_out_summary()
    if snapshot and (changes := snapshot.changes):
        reach = f"{count(len(changes), 'commit')} up to {changes.short_name(-1)} of {changes.day(-1)}"
        yield "History", f"{reach}; {snapshot.archive.log.newly_read:,} newly read"
        recent = (changes.is_fix & (changes.age <= YEAR)).sum()
        yield "Fixes", f"{changes.is_fix.sum():,}, of which {recent:,} in the last year; by {forecast.rule.description}"
    for band in ("high", "medium"):
        number = sum(item.band == band for item in methods)
        least = getattr(forecast.scorer.calibration.thresholds["method"], band) * 1000
        yield band.title(), f"{count(number, 'method')}, above {least:.2f} expected fixes a year per 1,000 lines"
    for path, name in forecast.silenced():
        yield "Silenced", f"{name} in {path}"
    if cache.problem:
        yield "Cache", f"not kept, so each run starts afresh: {cache.problem}"
    elif cache.path:
        yield "Cache", f"{cache.path.parent}, {cache.path.stat().st_size / 1e6:.1f} MB; safe to delete"
    for warning in gaps.warnings(every_file=True):
        yield "Warning", warning
