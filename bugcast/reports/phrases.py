"""The phrases about a ranking that its table and its page share."""

from bugcast.results.coverage import line_ranges
from bugcast.results.ranking import GroupRanking, Ranking
from bugcast.results.views import ItemCoverage, ItemSince
from bugcast.support.text import count, never_zero

_MOST_RANGES = 8


def basis(ranking: Ranking | GroupRanking) -> str:
    if not (ranking.commits and ranking.commit):
        return "from code shape alone"
    return f"from {count(ranking.commits, 'commit')} up to {ranking.commit[:7]}"


def silenced(ranking: Ranking | GroupRanking) -> list[str]:
    return [f"Silenced by a comment: {count(len(ranking.silenced), 'method')}."] if ranking.silenced else []


def left_out(ranking: Ranking | GroupRanking) -> list[str]:
    return [f"Left out: {ranking.left_out_summary()}."] if ranking.left_out else []


def what_it_was(since: ItemSince) -> str:
    if since.verdict == "new":
        return "new"
    verdict = "made worse" if since.verdict == "worse" else "edited"
    return f"{verdict}; it was {since.band_before}, with a risk of {never_zero(since.risk_before)}"


def what_no_test_ran(coverage: ItemCoverage) -> list[str]:
    if coverage.status != "measured":
        return [f"not measured: {coverage.note}"]
    facts = []
    if coverage.missed_lines:
        facts.append(f"no test ran {_lines(coverage.missed_lines)}")
    if coverage.missed_branch_lines:
        facts.append(f"a branch was never taken at {_lines(coverage.missed_branch_lines)}")
    if not facts:
        facts.append("the tests ran every line and branch" if coverage.lines_to_run else "it has no code to run")
    return facts


def _lines(lines: list[int]) -> str:
    ranges = line_ranges(lines)
    more = " and more; --format json has all" if len(ranges) > _MOST_RANGES else ""
    return f"{'line' if len(lines) == 1 else 'lines'} {', '.join(ranges[:_MOST_RANGES])}{more}"
