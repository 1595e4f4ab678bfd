"""A PROMISE release: its table, with the source of each class."""

from dataclasses import replace
from pathlib import Path

from bugcast.java.class_facts import class_facts
from bugcast.java.class_metrics import ClassMetrics
from bugcast.support.errors import BugcastError
from bugcast_training.studies.samples import Samples
from bugcast_training.studies.tables import read_table

ENCODING = "latin-1"  # these trees predate UTF-8, and tokens are ASCII in any encoding


def read_release(data: Path, sources: Path, release: str) -> Samples:
    path, tree = data / f"{release}.csv", sources / release
    table = read_table(path)
    missing = [name for name in ClassMetrics._fields if name.replace("_", "") not in table.columns]
    if missing or "name" not in table.texts:
        raise BugcastError(f"{path}: lacks the column {(missing or ['name'])[0]!r}")
    if not tree.is_dir():
        raise BugcastError(f"{tree}: no such folder; it should hold the source of {release}")
    by_class = _classes(tree)
    # Some copies of the data name a class by its path.
    names = [name.removesuffix(".java").replace("/", ".").partition("$")[0] for name in table.texts["name"]]
    found = [by_class.get(name, b"") for name in names]
    if (matched := sum(map(bool, found))) < len(found) / 2:
        raise BugcastError(f"{tree} declares only {matched} of the {len(found)} classes in {path}: is it that release?")
    order = [table.columns.index(name.replace("_", "")) for name in ClassMetrics._fields]
    return replace(table, columns=list(ClassMetrics._fields), metrics=table.metrics[:, order], sources=found)


def _classes(tree: Path) -> dict[str, bytes]:
    """By what the files declare, so any layout will do. Of two copies of a class, the one nearer the top."""
    by_class: dict[str, bytes] = {}
    for path in sorted(tree.rglob("*.java"), key=lambda path: (len(path.parts), path)):
        try:
            source = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
            facts = class_facts(source, ENCODING)
            for declared in facts.classes:
                by_class.setdefault(f"{facts.header.package}.{declared.name}".lstrip("."), source)
        except (OSError, BugcastError):
            continue  # its classes are counted among those without source
    return by_class
