"""The sentences that every format shares. They hold no users' text unless they say so."""

from collections.abc import Callable

from bugcast.results.audit import Audit
from bugcast.results.coverage import Coverage, line_ranges
from bugcast.results.items import Band, Fix
from bugcast.results.review import READ_FIRST_SHARE, ChangedFile, ChangedMethod, MissingFile, Review, SuggestedTests
from bugcast.support.text import count, never_zero

EFFORT_MARK = f"{READ_FIRST_SHARE:.0%} of the reading effort ends here"
SILENCED = "is newly silenced by a comment"

_MOST_RANGES = 8


def headline(review: Review) -> str:
    if not review.items:
        return f"No Java code to rank in {review.subject}."
    lines = sum(file.loc for file in review.items)
    return f"{count(len(review.items), 'file')} and {count(lines, 'line')} to read in {review.subject}."


def is_last_to_read_first(review: Review, number: int) -> bool:
    """Tell whether `EFFORT_MARK` comes after the file with this number, counted from 1."""
    files = review.items
    return number < len(files) and files[number - 1].read_first and not files[number].read_first


def chance(review: Review) -> str:
    if not (change := review.change):
        return ""
    sentence = f"Chance that it will need a fix: {min(max(change.chance, 0.01), 0.99):.0%}"
    if change.percentile is None:
        return f"{sentence}."
    return f"{sentence}, higher than {change.percentile}% of the last {change.compared} changes here."


def verdict(method: ChangedMethod) -> str:
    """Say what the change did to the method. The name of an extracted method's source is users' text."""
    complexities = f"cognitive complexity {method.complexity_before} to {method.complexity}"
    if method.verdict == "new":
        return "new"
    if method.verdict == "worse":
        return "made worse" if method.complexity_before is None else f"made worse: {complexities}"
    if method.extracted_from:
        return f"extracted from {method.extracted_from}"
    if method.is_simplified:
        return f"simplified: {complexities}"
    return "edited" if method.band_before == Band.LOW else "was already risky"


def rate(file: ChangedFile) -> str:
    """Write the risk per 1,000 lines."""
    return never_zero(file.risk_per_loc * 1000, 1)


def past_fixes(fixes: list[Fix]) -> str:
    """The sentence ends with a commit's subject, in quotes."""
    latest = fixes[0]
    times = "once" if len(fixes) == 1 else f"{len(fixes)} times, latest"
    return f"the lines being changed were fixed {times} on {latest.day}: {latest.commit} '{latest.title}'"


def facts(method: ChangedMethod) -> list[str]:
    """Each may end with a commit's subject, in quotes."""
    reasons = method.reasons if method.band != Band.LOW else []
    return [*reasons, past_fixes(method.past_fixes)] if method.past_fixes else reasons


def alert(method: ChangedMethod) -> str:
    """Say it all in one message, for a platform that shows one at each place. It holds users' text."""
    lead = f"{method.name}: {method.band} defect risk, {verdict(method)}."
    return " ".join([lead, *sentences(method)])


def sentences(method: ChangedMethod) -> list[str]:
    return [f"{fact[0].upper()}{fact[1:]}." for fact in facts(method)]


def habit(missing: MissingFile) -> str:
    return f"in {missing.together} of its last {missing.changes} changes"


def audit_headline(audit: Audit) -> str:
    if audit.no_history:
        return ""
    fixes = count(audit.fixes, "past fix")
    if not audit.findings:
        return f"No missed copy of {fixes} was found."
    return f"{count(len(audit.findings), 'place')} that past fixes may have missed, from {fixes}."


def gate_outcome(review: Review) -> str:
    if not (review.gate and review.gate.failed):
        return ""
    failing = sum(finding.fails for finding in review.findings)
    return (
        f"The gate fails on {count(failing, 'finding')}. Mend what it says, or accept the method with a"
        " `// bugcast: ignore` comment that gives the reason."
    )


def no_test_changed(tests: SuggestedTests, quote: Callable[[str], str]) -> str:
    """`quote` is applied to the method's name."""
    first, *others = tests.high_without_test
    more = f" and {len(others)} more" if others else ""
    return f"No Java test changed, though the high {'methods' if others else 'method'} {quote(first)}{more} did."


def coverage_headline(review: Review) -> str:
    """It is empty if no reports were asked for, or if the change wrote no line."""
    if not review.coverage:
        return ""
    files = review.coverage.values()
    lines_to_run = sum(file.lines_to_run for file in files)
    unknown = sum(not file.is_measured for file in files)
    sentences = []
    if lines_to_run:
        lines_run = sum(file.lines_run for file in files)
        sentences.append(f"Tests ran {lines_run:,} of {count(lines_to_run, 'changed line')}.")
    if unknown:
        sentences.append(f"Coverage is unknown for {count(unknown, 'changed file')}.")
    return " ".join(sentences) or "The changed lines hold no code for a test to run."


def coverage_gaps(review: Review) -> list[tuple[str, str]]:
    """Return the path of each file whose changed lines are not known to be covered, with words that say how.

    The riskiest file comes first. The words may hold a path or a method's name.
    """
    coverage = review.coverage or {}
    gaps = [(file.path, _coverage_gap(coverage[file.path])) for file in review.items if file.path in coverage]
    return [(path, gap) for path, gap in gaps if gap]


def _coverage_gap(coverage: Coverage) -> str:
    if not coverage.is_measured:
        return coverage.note
    parts = []
    if coverage.missed_lines:
        parts.append(f"no test ran {_lines(coverage.missed_lines)}")
    if coverage.partly_covered_lines:
        missed = coverage.of_lines(coverage.partly_covered_lines).missed_branches
        branches = f" and missed {count(missed, 'branch')} there" if missed else ""
        parts.append(f"tests ran only part of {_lines(coverage.partly_covered_lines)}{branches}")
    return "; ".join(parts)


def _lines(lines: list[int]) -> str:
    ranges = line_ranges(lines)
    more = " and more" if len(ranges) > _MOST_RANGES else ""
    return f"{'line' if len(lines) == 1 else 'lines'} {', '.join(ranges[:_MOST_RANGES])}{more}"
