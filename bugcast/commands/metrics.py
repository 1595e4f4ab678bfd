from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from bugcast.commands.options import PATH
from bugcast.commands.session import session
from bugcast.java.class_facts import FileFacts, class_facts
from bugcast.java.class_metrics import ClassMetrics, class_metrics
from bugcast.java.method_metrics import MethodMetrics
from bugcast.java.outline import Outline
from bugcast.project.parsing import Analysis, outlines
from bugcast.reports.data import write_csv, write_json
from bugcast.reports.gaps import Gaps

_PLACE = ("path", "name", "start_line", "end_line")


@click.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--by", type=click.Choice(["class", "method"]), default="class", show_default=True)
@click.option("--format", "style", type=click.Choice(["csv", "json"]), default="csv", show_default=True)
@click.option("--tokens", is_flag=True, help="Add the token sequence of each.")
def command(paths: tuple[Path, ...], by: str, style: str, tokens: bool) -> None:
    """Export the metrics of each class or method. With no PATH, of the whole repository."""
    with session(paths) as (workspace, cache, workers):
        if by == "class":
            # Coupling and inheritance reach beyond the paths asked for.
            files = workspace.sources(Analysis("classes", class_facts, FileFacts), cache, workers, {}, everywhere=True)
            gaps, rows = Gaps.of(workspace, files), _classes(files.parsed)
        else:
            methods = workspace.sources(outlines(tokens), cache, workers, {})
            gaps, rows = Gaps.of(workspace, methods), _methods(methods.parsed)
    columns = [*_PLACE, *(ClassMetrics if by == "class" else MethodMetrics)._fields, *(["tokens"] if tokens else [])]
    items = (row[: len(columns)] for row in rows if workspace.in_scope(row[0]))
    if style == "json":
        write_json((dict(zip(columns, row, strict=True)) for row in items), gaps)
    else:
        write_csv(columns, items, gaps)


def _classes(files: dict[str, FileFacts]) -> Iterator[tuple[Any, ...]]:
    for found, metrics in class_metrics(files):
        assert found.declared
        yield (
            found.path,
            found.name,
            found.declared.start_line,
            found.declared.end_line,
            *metrics,
            found.declared.tokens,
        )


def _methods(files: dict[str, Outline]) -> Iterator[tuple[Any, ...]]:
    for path, outline in files.items():
        for method in outline.methods:
            yield path, method.name, method.start_line, method.end_line, *method.metrics, method.tokens
