"""A review in a terminal. It is kept to a few lines, as it is printed at every commit."""

from collections.abc import Iterator

import click

from bugcast.reports.findings import ShownDiff, diffs_of
from bugcast.results.audit import Audit
from bugcast.results.findings import Finding
from bugcast.results.items import Band
from bugcast.results.review import ChangedFile, ChangedMethod, Review
from bugcast.support.text import count, printable
from bugcast_hooks.formats import phrases

_MOST_FINDINGS = 5
_MOST_OF_AN_AUDIT = 20
_MOST_FILES = 8
_FAILS = click.style("  FAILS", "red", bold=True)
_MOST_METHODS = 3
_MOST_SILENCED = 10
_DIFF_COLOURS = {"-": "red", "+": "green"}
_COLOURS = {Band.HIGH: "red", Band.MEDIUM: "yellow", Band.LOW: "green"}


def write(review: Review) -> None:
    lines = [*_findings(review), click.style(phrases.headline(review), bold=True), phrases.chance(review)]
    lines += [*_files(review), *_coverage(review), *_tests(review), *_notes(review)]
    if outcome := phrases.gate_outcome(review):
        lines.append(click.style(outcome, "red", bold=True))
    click.echo("\n".join(line for line in lines if line))


def write_audit(audit: Audit) -> None:
    blocks = ["\n".join(_finding(finding, diffs_of(finding))) for finding in audit.findings[:_MOST_OF_AN_AUDIT]]
    ending = [click.style(headline, bold=True)] if (headline := phrases.audit_headline(audit)) else []
    if len(audit.findings) > len(blocks):
        ending.append(f"These are the first {len(blocks)}; --format json has all.")
    ending += [click.style(printable(warning), "yellow") for warning in audit.warnings(where="--format json")]
    click.echo("\n\n".join([*blocks, "\n".join(ending)]))


def _findings(review: Review) -> Iterator[str]:
    shown = [finding for place, finding in enumerate(review.findings) if place < _MOST_FINDINGS or finding.fails]
    for finding in shown:
        yield from _finding(finding, diffs_of(finding)[-1:])
    if hidden := len(review.findings) - len(shown):
        yield f"And {count(hidden, 'more finding')}; --format json has all."


def _finding(finding: Finding, diffs: list[ShownDiff]) -> Iterator[str]:
    rule = click.style(finding.rule, "red" if finding.fails else "yellow", bold=True)
    place = click.style(printable(f"{finding.path}:{finding.start_line}"), "cyan")
    yield f"{rule}  {place}  {printable(finding.name)}{_FAILS if finding.fails else ''}"
    yield f"    {printable(finding.message)}"
    for diff in diffs:
        yield click.style(f"    {diff.heading}:", dim=True)
        for line in _changed_lines(diff.lines):
            yield click.style(f"      {line}", _DIFF_COLOURS.get(line[:1]))


def _changed_lines(diff: list[str]) -> list[str]:
    """Leave out the context, and the indentation that all the changed lines share."""
    changed = [line for line in diff if line.startswith(("-", "+")) and line[1:].strip()]
    indent = min((len(line[1:]) - len(line[1:].lstrip()) for line in changed), default=0)
    return [f"{line[0]} {line[1 + indent :]}" for line in changed] + [line for line in diff if line == "..."]


def _files(review: Review) -> Iterator[str]:
    hidden = 0
    for number, file in enumerate(review.items, 1):
        if number <= _MOST_FILES or any(method.fails for method in file.methods):
            yield from _file(number, file, is_brief=review.is_release)
        else:
            hidden += 1
        if phrases.is_last_to_read_first(review, number):
            beyond = f", {count(hidden, 'file')} further on" if hidden else ""
            yield click.style(f"    -- {phrases.EFFORT_MARK}{beyond} --", dim=True)
    if hidden:
        yield f"And {count(hidden, 'more file')}; --format json has all."


def _file(number: int, file: ChangedFile, is_brief: bool) -> Iterator[str]:
    figures = f"{phrases.rate(file)} per 1k lines, {count(file.loc, 'line')}" if file.loc else ""
    about = "; ".join(part for part in (figures, file.note) if part)
    path = click.style(printable(file.path), "cyan")
    yield f"{number:>2}  {_band(file.band)}{path}  {click.style(about, dim=True)}"
    if is_brief and not any(method.fails for method in file.methods):
        return
    notable = [method for method in file.methods if method.is_notable or method.past_fixes or method.is_simplified]
    shown = [method for place, method in enumerate(notable) if place < _MOST_METHODS or method.fails]
    for method in shown:
        yield from _method(method)
    rest = [method for method in file.methods if method not in shown and method.verdict != "unchanged"]
    if rest:
        names = ", ".join(printable(method.name.rpartition("(")[0] or method.name) for method in rest[:_MOST_METHODS])
        more = f" and {len(rest) - _MOST_METHODS} more" if len(rest) > _MOST_METHODS else ""
        yield click.style(f"      {'also' if shown else 'in':<8}{names}{more}", dim=True)


def _method(method: ChangedMethod) -> Iterator[str]:
    name = printable(method.name)
    yield f"      {_band(method.band)}{name}, line {method.start_line}: {printable(phrases.verdict(method))}"
    for fact in phrases.facts(method):
        yield f"              - {printable(fact)}"


def _coverage(review: Review) -> Iterator[str]:
    yield phrases.coverage_headline(review)
    gaps = phrases.coverage_gaps(review)
    for path, gap in gaps[:_MOST_FILES]:
        yield f"    {click.style(printable(path), 'cyan')}  {printable(gap)}"
    if len(gaps) > _MOST_FILES:
        yield f"    And {count(len(gaps) - _MOST_FILES, 'more file')}; --format json has all."


def _tests(review: Review) -> Iterator[str]:
    if not (tests := review.tests):
        return
    if tests.high_without_test:
        yield click.style(phrases.no_test_changed(tests, quote=printable), "yellow")
    if tests.classes:
        names = ", ".join(test.name.rpartition(".")[2] for test in tests.classes)
        yield f"Tests to run: {printable(names)}"
    if tests.command:
        yield f"    {printable(tests.command)}"


def _notes(review: Review) -> Iterator[str]:
    for missing in review.missing:
        yield printable(f"Not in this change: {missing.path}, which went with {missing.of} {phrases.habit(missing)}.")
    if review.left_out:
        yield click.style(f"Left out: {review.left_out_summary()}.", dim=True)
    silenced = review.newly_silenced
    warnings = [f"{each.name} in {each.path}:{each.line} {phrases.SILENCED}." for each in silenced[:_MOST_SILENCED]]
    if len(silenced) > _MOST_SILENCED:
        warnings.append(f"And {len(silenced) - _MOST_SILENCED} more newly silenced.")
    for warning in warnings + review.warnings(where="--format json"):
        yield click.style(printable(warning), "yellow")


def _band(band: Band) -> str:
    return click.style(f"{band:<8}", _COLOURS[band], bold=band == Band.HIGH)
