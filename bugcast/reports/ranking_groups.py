"""Packages, modules or owners in a terminal, with one line for each, so that a release fits on a screen."""

from collections.abc import Sequence

from rich.console import Console

from bugcast.reports.terminal import BAND_STYLES, percent, plain, print_heading
from bugcast.results.ranking import GroupRanking
from bugcast.results.views import Group, RankedItem
from bugcast.support.text import file_name, never_zero


def print_groups(screen: Console, ranking: GroupRanking) -> None:
    rows = [{"#": f"{number:>2}", **_figures(group)} for number, group in enumerate(ranking.items, 1)]
    widths = {heading: max(len(heading), *(len(row[heading]) for row in rows)) for heading in rows[0]}
    headings = "  ".join(heading.rjust(width) for heading, width in widths.items())
    print_heading(screen, f"{headings}  {ranking.by}")
    for group, row in zip(ranking.items, rows, strict=True):
        figures = "  ".join(row[heading].rjust(width) for heading, width in widths.items())
        screen.print(plain(f"{figures}  ") + plain(group.name, "bold"), soft_wrap=True)
        if group.riskiest_files and not ranking.since:
            names = ", ".join(map(file_name, group.riskiest_files))
            screen.print(plain(f"{' ' * widths['#']}  most in {names}", "dim"), soft_wrap=True)
    if not ranking.since:
        screen.print()


def print_changed_methods(screen: Console, methods: Sequence[RankedItem]) -> None:
    if not methods:
        return
    screen.print()
    screen.print(plain("band      then     now  change  riskiest changed methods (--by method has all)", "dim"))
    for method in methods:
        assert method.since, "these methods have changed"
        before = "" if method.since.verdict == "new" else never_zero(method.since.risk_before)
        row = plain(f"{method.band:<6}", BAND_STYLES[method.band])
        row += plain(f"{before:>8}{never_zero(method.risk):>8}  {method.since.verdict:<8}")
        row += plain(method.name.partition("(")[0], "bold") + plain(f", line {method.start_line}")
        screen.print(row, soft_wrap=True)


def _figures(group: Group) -> dict[str, str]:
    """Return the cells of a group's row by their headings."""
    if since := group.since:
        figures = {
            "risk then": never_zero(since.risk_before),
            "now": never_zero(group.risk),
            "in changed code": never_zero(since.changed_risk),
            "changed methods": f"{since.changed_methods:,}",
            "high": f"{since.changed_high_methods:,}",
        }
    else:
        figures = {
            "share": percent(group.share, 1).replace("under ", "<"),
            "risk": never_zero(group.risk),
            "per 1k lines": never_zero(group.risk_per_loc * 1000, 1),
            "lines": f"{group.loc:,}",
            "high methods": f"{group.high_methods:,}",
        }
    if group.coverage:
        figures["untested"] = never_zero(group.coverage.untested_risk)
        figures["unmeasured files"] = f"{group.coverage.unmeasured_files:,}"
    return figures
