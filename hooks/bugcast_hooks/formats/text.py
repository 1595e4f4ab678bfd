"""For a terminal, in few lines: this is printed at every commit."""

from collections.abc import Iterator

import click

from bugcast.support.text import count, printable
from bugcast_hooks.formats import phrases
from bugcast_hooks.review import File, Review

_MOST_FILES = 8
_MOST_METHODS = 3
_MOST_SILENCED = 10
_COLOURS = {"high": "red", "medium": "yellow", "low": "green"}


def write(review: Review) -> None:
    click.echo("\n".join(_lines(review)))


def _lines(review: Review) -> Iterator[str]:
    yield click.style(phrases.headline(review), bold=True)
    yield from filter(None, [phrases.odds(review)])
    hidden = 0
    for number, file in enumerate(review.files, 1):
        if number > _MOST_FILES and not any(method.fails for method in file.methods):
            hidden += 1
        else:
            yield from _file(number, file)
        if number == review.read_first < len(review.files):
            beyond = f", {count(hidden, 'file')} further on" if hidden else ""
            yield click.style(f"    -- {phrases.EFFORT_MARK}{beyond} --", dim=True)
    if hidden:
        yield f"And {count(hidden, 'more file')}; --format json has all."
    for companion in review.companions:
        yield printable(
            f"Not in this change: {companion.path}, which went with {companion.of} {phrases.habit(companion)}."
        )
    notes = [f"{each.name} in {each.path}:{each.line} {phrases.SILENCED}." for each in review.silenced]
    if len(notes) > _MOST_SILENCED:
        notes[_MOST_SILENCED:] = [f"And {len(notes) - _MOST_SILENCED} more newly silenced."]
    if review.gaps.left_out:
        yield click.style(f"Left out: {review.gaps.left_out_summary()}.", dim=True)
    yield from (click.style(printable(note), "yellow") for note in notes + review.gaps.warnings(where="--format json"))
    if outcome := phrases.outcome(review):
        yield click.style(outcome, "red", bold=True)


def _file(number: int, file: File) -> Iterator[str]:
    item = file.item
    figures = f"{item.risk_per_loc * 1000:.1f} per 1k lines, {count(item.loc, 'line')}" if item.loc else ""
    about = "; ".join(filter(None, [figures, file.note]))
    path = click.style(printable(item.path), "cyan")
    yield f"{number:>2}  {_band(item.band)}{path}  {click.style(about, dim=True)}"
    notable = [method for method in file.methods if method.is_notable or method.fixes]
    shown = [method for at, method in enumerate(notable) if at < _MOST_METHODS or method.fails]
    for method in shown:
        name, mark = printable(method.item.name), click.style("  FAILS", "red", bold=True) * method.fails
        yield f"      {_band(method.item.band)}{name}, line {method.item.start_line}: {phrases.verdict(method)}{mark}"
        yield from (f"              - {printable(fact)}" for fact in phrases.facts(method))
    rest = [method for method in file.methods if method not in shown]
    if rest and rest[0].verdict != "unchanged":
        names = ", ".join(
            printable(method.item.name.rpartition("(")[0] or method.item.name) for method in rest[:_MOST_METHODS]
        )
        more = f" and {len(rest) - _MOST_METHODS} more" if len(rest) > _MOST_METHODS else ""
        yield click.style(f"      {'also' if shown else 'in':<8}{names}{more}", dim=True)


def _band(band: str) -> str:
    return click.style(f"{band:<8}", _COLOURS[band], bold=band == "high")
