"""Read a PROMISE release: its table, and the source of each class."""

from dataclasses import replace
from pathlib import Path

from bugcast.java.class_facts import class_facts
from bugcast.java.class_metrics import ClassMetrics
from bugcast.support.errors import BugcastError
from bugcast.support.tabular import plain_name
from bugcast_training.studies.samples import Samples
from bugcast_training.studies.tables import read_table

ENCODING = "latin-1"  # These source trees predate UTF-8, and tokens are ASCII in any encoding.

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def read_release(data: Path, sources: Path, release: str) -> Samples:
    """Read `data/<release>.csv` and the tree `sources/<release>`. The metrics are put in PROMISE's usual order."""
    table_path = data / f"{release}.csv"
    table = read_table(table_path)
    for metric in ClassMetrics._fields:
        if plain_name(metric) not in table.columns:
            raise BugcastError(f"{table_path}: lacks the column {metric!r}")
    if "name" not in table.identifiers:
        raise BugcastError(f"{table_path}: lacks the column 'name'")

    tree = sources / release
    if not tree.is_dir():
        raise BugcastError(f"{tree}: no such folder; it should hold the source of {release}")
    source_by_class = _source_by_class(tree)
    row_sources = [source_by_class.get(_top_level_class(name), b"") for name in table.identifiers["name"]]
    matched_count = len(table) - row_sources.count(b"")
    if matched_count < len(table) / 2:
        raise BugcastError(
            f"{tree} declares only {matched_count} of the {len(table)} classes in {table_path}: is it that release?"
        )
    column_order = [table.columns.index(plain_name(metric)) for metric in ClassMetrics._fields]
    metrics = table.metrics[:, column_order]
    return replace(table, columns=list(ClassMetrics._fields), metrics=metrics, sources=row_sources)


def _top_level_class(name: str) -> str:
    """Turn a row's name into that of its outermost class. Some copies of the data name a class by its path."""
    dotted = name.removesuffix(".java").replace("/", ".")
    return dotted.partition("$")[0]


def _source_by_class(tree: Path) -> dict[str, bytes]:
    """Index the files by the classes that they declare, so that any layout will do.

    Of two copies of a class, the one nearer the top of the tree is kept.
    """
    source_by_class: dict[str, bytes] = {}
    for path in sorted(tree.rglob("*.java"), key=lambda path: (len(path.parts), path)):
        try:
            source = path.read_bytes().removeprefix(_BYTE_ORDER_MARK)
            facts = class_facts(source, ENCODING)
            for declared in facts.classes:
                source_by_class.setdefault(f"{facts.header.package}.{declared.name}".lstrip("."), source)
        except (OSError, BugcastError):
            continue  # The file's classes are counted among those without source.
    return source_by_class
