"""Writing one offline page. Users' text reaches it only as JSON, and the scripts in `page/` draw it."""

import sys
from collections.abc import Sequence
from importlib import resources
from string import Template
from typing import Any

import numpy as np
from msgspec import Struct, json
from numpy.typing import NDArray

from bugcast.reports.page_code import Code
from bugcast.reports.page_findings import Findings
from bugcast.results.views import GroupCoverage
from bugcast.support.arrays import Floats
from bugcast.support.curves import effort_curve

_SHARES_OF_LINES = np.linspace(0, 1, 201)

_STYLES = ("theme", "page", "explorer", "map", "charts")

# They run as one script, so a file's constants may use only the files before it.
_SCRIPTS = (
    *("elements", "wording", "items", "focus", "names", "search", "address", "view"),
    *("treemap", "labels", "map", "columns", "table", "findings", "details", "controls", "keyboard"),
    *("summary", "curves", "backtest", "main"),
)


class Curves(Struct, frozen=True):
    title: str
    note: str
    heights: dict[str, list[float]]  # Each order of reading has the result of `heights`. The first is ours.


class Start(Struct, frozen=True):
    """What the page lists until its address says otherwise."""

    by: str = "method"
    sort: str = "rate"
    band: str | None = None
    top: int | None = None
    trivial: bool = False


class Page(Struct, frozen=True, kw_only=True):
    """This is `data` in the scripts. Its text must be `printable`."""

    name: str  # It is that of the repository.
    title: str
    lead: str
    scope: str = ""  # If the page is about only a part of the repository, this says so.
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()  # These go at the foot.
    focus: str = "risk"  # The hottest code is that with the most of this figure.
    coverage: GroupCoverage | None = None
    start: Start = Start()
    code: Code = Code()
    code_title: str = ""
    when_empty: str = ""  # This stands in for the map and the table if there is no code.
    audit: Findings | None = None
    curves: Curves | None = None
    backtest: Struct | None = None


def heights(priority: NDArray[Any], lines: Floats, fixes: Floats) -> Floats:
    """Return the share of the fixes that is met at even steps through the lines, reading the highest priority first."""
    if not len(lines):
        return np.zeros_like(_SHARES_OF_LINES)
    return np.asarray(np.interp(_SHARES_OF_LINES, *effort_curve(priority, lines, fixes)))


def write_page(page: Page) -> None:
    folder = resources.files(__package__) / "page"
    styles = [(folder / f"styles/{name}.css").read_text("utf-8") for name in _STYLES]
    scripts = [(folder / f"scripts/{name}.js").read_text("utf-8") for name in _SCRIPTS]
    # With no "<" in it, the JSON cannot end the element that holds it.
    data = json.encode(page).decode().replace("<", "\\u003c")
    template = Template((folder / "page.html").read_text("utf-8"))
    sys.stdout.write(template.substitute(styles="\n".join(styles), scripts="\n".join(scripts), data=data))
