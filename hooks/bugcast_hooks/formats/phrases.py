"""The sentences that every format shares. They hold no users' text unless they say so."""

from bugcast.support.text import count
from bugcast_hooks.review import EFFORT, ChangedMethod, Companion, Fix, Review

EFFORT_MARK = f"{EFFORT:.0%} of the reading effort ends here"
SILENCED = "is newly silenced by a comment"


def headline(review: Review) -> str:
    if not review.files:
        return f"No Java code to rank in {review.subject}."
    return f"{count(len(review.files), 'file')} and {count(review.lines, 'line')} to read in {review.subject}."


def odds(review: Review) -> str:
    if not (found := review.odds):
        return ""
    chance = f"Chance that it will need a fix: {min(max(found.chance, 0.01), 0.99):.0%}"
    if found.percentile is None:
        return chance + "."
    return f"{chance}, higher than {found.percentile}% of the last {found.compared} changes here."


def verdict(method: ChangedMethod) -> str:
    """Whose doing the risk is."""
    before = method.before
    if method.verdict == "worse":
        was = f", was {before.band}" if before.band != method.item.band else ""
        return f"made worse: risk up {method.item.risk / max(before.risk, 1e-12) - 1:.0%}{was}"
    if method.verdict == "new":
        return "new"
    if before.band != "low":
        return "was already risky"
    return "about as before" if method.item.band == "low" else "was low, and rose by less than the margin"


def past_fixes(fixes: list[Fix]) -> str:
    """Ends with a commit's subject, in quotes."""
    times = "once" if len(fixes) == 1 else f"{len(fixes)} times, latest"
    return f"the lines being changed were fixed {times} on {fixes[0].day}: {fixes[0].commit} '{fixes[0].title}'"


def facts(method: ChangedMethod) -> list[str]:
    """Each may end with a commit's subject, in quotes."""
    reasons = [reason.text for reason in method.item.reasons] if method.is_notable else []
    return reasons + ([past_fixes(method.fixes)] if method.fixes else [])


def finding(method: ChangedMethod) -> str:
    """For a platform that shows one message at a place. Holds users' text."""
    lead = f"{method.item.name}: {method.item.band} defect risk, {verdict(method)}."
    return " ".join([lead, *(f"{fact[0].upper()}{fact[1:]}." for fact in facts(method))])


def habit(companion: Companion) -> str:
    return f"in {companion.together} of its last {companion.changes} changes"


def outcome(review: Review) -> str:
    if not review.failures:
        return ""
    return (
        f"The gate fails on {count(len(review.failures), 'method')}: {review.fail_on} risk or above, with much more"
        " risk than before. Simplify or split it, or accept it with a `// bugcast: ignore` comment."
    )


def rule(method: ChangedMethod) -> str:
    return "raised-risk" if method.is_raised else "existing-risk"
