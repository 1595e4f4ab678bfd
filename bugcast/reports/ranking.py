"""The ranking as a table in a terminal."""

from pathlib import Path
from textwrap import wrap

from rich.console import Console

from bugcast.reports import phrases
from bugcast.reports.ranking_groups import print_changed_methods, print_groups
from bugcast.reports.terminal import BAND_STYLES, console, percent, plain, print_heading, print_warnings
from bugcast.results.items import Band
from bugcast.results.ranking import GroupRanking, Ranking, Since
from bugcast.results.views import GroupCoverage, RankedItem
from bugcast.support.text import count, never_zero, printable

_ORDERS = {"rate": "risk per line", "total": "risk", "untested": "the risk that no test runs"}


def print_ranking(ranking: Ranking | GroupRanking) -> None:
    screen = console()
    changed = "changed " if ranking.since else ""
    title = f"Riskiest {changed}{ranking.by}s in {Path(ranking.root).name}"
    screen.print(plain(title, "bold") + plain(f", {phrases.basis(ranking)}", "dim"))
    if ranking.since:
        screen.print(plain(_release_summary(ranking.since)))
    if ranking.coverage:
        screen.print(plain(_coverage_summary(ranking.coverage)))
    if ranking.items:
        screen.print()
        if isinstance(ranking, GroupRanking):
            print_groups(screen, ranking)
        else:
            _print_items(screen, ranking)
        if ending := _what_is_shown(ranking):
            screen.print(ending)
        if isinstance(ranking, GroupRanking) and ranking.since:
            print_changed_methods(screen, ranking.since.riskiest_methods)
        screen.print(plain(_key(ranking), "dim"))
    else:
        screen.print(f"There are no {changed}{ranking.by}s {_in_band(ranking) or 'to rank'}.")
    _print_footnotes(screen, ranking)


def _release_summary(since: Since) -> str:
    removed = f", and removed {count(since.removed_files, 'file')}" if since.removed_files else ""
    return (
        f"Since {since.ref} of {since.day}: {count(since.commits, 'commit')}. That changed"
        f" {count(since.changed_methods, 'method')} ({since.changed_high_methods:,} high)"
        f" in {count(since.changed_files, 'file')}{removed}."
        f" The risk was {never_zero(since.risk_before)} and is now {never_zero(since.risk)},"
        f" with {percent(since.changed_risk, since.risk)} of it in the changed code."
    )


def _coverage_summary(coverage: GroupCoverage) -> str:
    not_run = never_zero(coverage.untested_risk - coverage.unmeasured_risk)
    summary = f"The tests ran {coverage.lines_run:,} of {count(coverage.lines_to_run, 'measured line')}."
    summary += f" What they did not run has a risk of {not_run}"
    if coverage.unmeasured_risk:
        summary += f", and what was not measured {never_zero(coverage.unmeasured_risk)}"
    return f"{summary}."


def _print_items(screen: Console, ranking: Ranking) -> None:
    """Each item has a row of figures. Under it come its place and its reasons, which need the whole width."""
    digits = max(len(str(len(ranking.items))), 2)
    indent = " " * (digits + 2)
    heading = f"{'#':>{digits}}  band    per 1k lines    risk"
    if ranking.since:
        heading += "  changed"
    if ranking.coverage:
        heading += "  untested"
    print_heading(screen, f"{heading}   lines  {ranking.by}")
    for number, item in enumerate(ranking.items, 1):
        row = plain(f"{number:>{digits}}  ", "dim") + plain(f"{item.band:<8}", BAND_STYLES[item.band])
        row += plain(f"{_figures(item)}  ") + plain(item.name, "bold")
        place = f"{item.path}:{item.start_line}" if ranking.by == "method" else item.path
        # The terminal does the wrapping, so that the path can still be clicked and copied.
        screen.print(row, soft_wrap=True)
        screen.print(plain(indent + place, "cyan"), soft_wrap=True)
        for fact in _facts(item):
            lines = wrap(printable(fact), screen.width, initial_indent=indent + "- ", subsequent_indent=indent + "  ")
            for line in lines:
                screen.print(plain(line), soft_wrap=True)
        screen.print()


def _figures(item: RankedItem) -> str:
    figures = f"{never_zero(item.risk_per_loc * 1000, 1):>12}{never_zero(item.risk):>8}"
    if item.since:
        figures += f"{never_zero(item.since.changed_risk):>9}"
    if item.coverage:
        figures += f"{never_zero(item.coverage.untested_risk):>10}"
    return f"{figures}{item.loc:>8,}"


def _facts(item: RankedItem) -> list[str]:
    facts = []
    if item.since:
        facts.append(phrases.what_it_was(item.since))
    if item.coverage:
        facts += phrases.what_no_test_ran(item.coverage)
    return facts + item.reasons


def _what_is_shown(ranking: Ranking | GroupRanking) -> str:
    """Say what part of the whole the table holds, unless it holds all."""
    items, totals = ranking.items, ranking.totals
    if ranking.since or ranking.band:
        matching = count(totals.matching, f"changed {ranking.by}" if ranking.since else ranking.by)
        is_cut = len(items) < totals.matching
        return f"These are {len(items):,} of {matching} {_in_band(ranking)}".rstrip() + "." if is_cut else ""
    if len(items) == totals.items:
        return ""
    share_of_lines = percent(sum(item.loc for item in items), totals.loc)
    share_of_risk = percent(sum(item.risk for item in items), totals.risk)
    return (
        f"These {len(items):,} of {count(totals.items, ranking.by)} hold {share_of_lines} of the lines"
        f" and {share_of_risk} of the risk."
    )


def _in_band(ranking: Ranking | GroupRanking) -> str:
    if not ranking.band:
        return ""
    bands = "high" if ranking.band == Band.HIGH else "high or medium"
    return f"with a {bands} method" if isinstance(ranking, GroupRanking) else f"in the {bands} band"


def _key(ranking: Ranking | GroupRanking) -> str:
    risk = "Risk is the bug fixes expected in the next 12 months."
    order = _ORDERS[ranking.order] + (" in the changed code" if ranking.since else "")
    if isinstance(ranking, GroupRanking) or ranking.order == "total":
        return f"{risk} The order goes by {order}."
    return f"{risk} The band goes by risk, the order by {order}."


def _print_footnotes(screen: Console, ranking: Ranking | GroupRanking) -> None:
    footnotes = []
    if ranking.owners_from:
        footnotes.append(f"Owners are from {ranking.owners_from}.")
    if ranking.totals.trivial_left_out:
        trivial = count(ranking.totals.trivial_left_out, f"trivial {ranking.by}")
        footnotes.append(f"Not listed: {trivial}; --trivial shows them.")
    for sentence in footnotes + phrases.silenced(ranking) + phrases.left_out(ranking):
        screen.print(plain(sentence, "dim"))
    print_warnings(screen, ranking.notes)
