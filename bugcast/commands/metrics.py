"""`bugcast metrics`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from bugcast.commands.options import PATH
from bugcast.java.class_facts import FileFacts, class_facts
from bugcast.java.class_metrics import ClassMetrics, class_metrics
from bugcast.java.method_metrics import MethodMetrics
from bugcast.java.outline import Outline
from bugcast.project.disk import DiskTexts
from bugcast.project.parsing import Analysis, Parser, T, outlines
from bugcast.project.scope import Scope
from bugcast.project.selection import Selection
from bugcast.project.settings import load_settings
from bugcast.project.sources import Sources
from bugcast.project.submodules import submodules_with_java
from bugcast.project.texts import CommittedTexts
from bugcast.reports.data import write_csv, write_json
from bugcast.reports.progress import progress
from bugcast.results.report import SCHEMA
from bugcast.support.workers import Workers

_PLACE = ("path", "name", "start_line", "end_line")

_Cells = tuple[Any, ...]  # These are the place, the metrics and the tokens.


@click.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--by", type=click.Choice(["class", "method"]), default="class", show_default=True)
@click.option("--format", "style", type=click.Choice(["csv", "json"]), default="csv", show_default=True)
@click.option("--tokens", is_flag=True, help="Add the token sequence of each.")
def command(paths: tuple[Path, ...], by: str, style: str, tokens: bool) -> None:
    """Export the metrics of each class or method. With no PATH, of the whole repository."""
    scope = Scope.on_disk(paths)
    if by == "class":
        # Coupling and inheritance reach beyond the paths that were asked for.
        classes = _parse(scope, Analysis("classes", class_facts, FileFacts), beyond_scope=True)
        columns, records, report = [*_PLACE, *ClassMetrics._fields], _classes(classes.parsed), classes.report(scope)
    else:
        methods = _parse(scope, outlines(tokens), beyond_scope=False)
        columns, records, report = [*_PLACE, *MethodMetrics._fields], _methods(methods.parsed), methods.report(scope)
    if tokens:
        columns.append("tokens")
    records = (cells[: len(columns)] for cells in records if scope.holds(cells[0]))
    if style == "json":
        items = (dict(zip(columns, cells, strict=True)) for cells in records)
        write_json({"schema": SCHEMA, "items": items, **report.gaps_as_dict()})
    else:
        write_csv(columns, records, report)


def _parse(scope: Scope, analysis: Analysis[T], beyond_scope: bool) -> Sources[T]:
    """Metrics need no history and no model, so no snapshot is made."""
    root = scope.root
    settings = load_settings(root.path)
    disk = DiskTexts(root, CommittedTexts(root.repository, commit=None))
    paths = [path for path in disk.list_files(scope) if beyond_scope or scope.holds(path)]
    with progress() as show_progress, Workers(show_progress) as workers, root.open_cache() as cache:
        sources = Sources(disk, paths, Selection(settings), Parser(analysis, settings.encoding, cache, workers))
        sources.wait()
    sources.skipped |= submodules_with_java(scope)
    return sources


def _classes(files: dict[str, FileFacts]) -> Iterator[_Cells]:
    for java_class, metrics in class_metrics(files):
        declared = java_class.declared
        assert declared
        yield java_class.path, java_class.name, declared.start_line, declared.end_line, *metrics, declared.tokens


def _methods(files: dict[str, Outline]) -> Iterator[_Cells]:
    for path, outline in files.items():
        for method in outline.methods:
            yield path, method.name, method.start_line, method.end_line, *method.metrics, method.tokens
