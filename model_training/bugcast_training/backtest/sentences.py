"""Word what a backtest found. Every format uses these sentences."""

from bugcast.support.text import count
from bugcast_training.backtest.run import BUGCAST, BUGCAST_BY_FILE, LEAST_FIXES_FOR_VERDICT, Backtest, Verdict
from bugcast_training.effort import BUDGETS, LARGE_BUDGET, SMALL_BUDGET

WHAT_EACH_RANKING_READS_FIRST = {
    BUGCAST: "The methods with the most expected fixes per line",
    BUGCAST_BY_FILE: "The files with the most expected fixes per line",
    "smallest first": "The files with the fewest lines",
    "largest first": "The files with the most lines",
    "longest method first": "The methods with the most lines",
    "churn": "The files with the most changes per line in the last two years",
    "hotspot": "The files with the most changes in the last two years, times their lines",
    "bugspots": "The files with the most past fixes, recent ones counting far more",
}


def title(backtest: Backtest) -> str:
    return f"Backtest of {backtest.repository}"


def basis(backtest: Backtest) -> str:
    """Say what the figures rest on."""
    return (
        f"Ranked on {count(len(backtest.dates), 'past date')} with what was known then, and judged by the"
        f" {count(backtest.fix_count, 'fix')} of the year after each, as found by {backtest.fix_rule}."
    )


def conclusion(backtest: Backtest) -> str:
    return f"{verdict(backtest)}: {evidence(backtest)}"


def verdict(backtest: Backtest) -> str:
    match backtest.verdict:
        case Verdict.TOO_FEW_FIXES:
            return "Too few fixes to tell"
        case Verdict.WINS:
            return "bugcast beats every simple rule here"
        case Verdict.LOSES:
            return f"bugcast loses to {backtest.rivals[0]} here"
        case Verdict.TOO_CLOSE:
            return "bugcast is ahead here, but too close to call"


def evidence(backtest: Backtest) -> str:
    """Give the figures for bugcast and for the best of the simple rules, or say why there are none."""
    if not backtest.shares:
        return "a date needs six months of history before it and a year after it."
    if backtest.verdict is Verdict.TOO_FEW_FIXES:
        return f"{backtest.fix_count} followed these dates, and it takes {LEAST_FIXES_FOR_VERDICT}."
    observed = backtest.shares.observed
    best_rival = backtest.rivals[0]
    least_lead, most_lead = 100 * backtest.shares.lead_interval(BUGCAST, best_rival)[LARGE_BUDGET]
    text = (
        f"{observed[BUGCAST][LARGE_BUDGET]:.1%} of the fixes in {BUDGETS[LARGE_BUDGET]:.0%}"
        f" of the lines, against {observed[best_rival][LARGE_BUDGET]:.1%} for {best_rival}"
        f" (the difference: {least_lead:+.0f} to {most_lead:+.0f} points)."
    )
    own_early_share = observed[BUGCAST][SMALL_BUDGET]
    ahead_early = [rival for rival in backtest.rivals if observed[rival][SMALL_BUDGET] > own_early_share]
    if ahead_early:
        text += f" In the first {BUDGETS[SMALL_BUDGET]:.0%} it loses to {', '.join(ahead_early)}."
    return text


def advice(backtest: Backtest) -> list[str]:
    """Say what to do about a verdict that is no win."""
    if backtest.verdict is Verdict.WINS:
        return []
    if not backtest.dates:
        return ["Run the backtest again when the repository has 18 months of history. Until then, bugcast rank works."]
    return ["Check with bugcast status that your bug fixes are recognized. With --dates, more years can be tested."]


def caveats(backtest: Backtest) -> list[str]:
    warnings = [backtest.fix_warning] if backtest.fix_warning else []
    if backtest.in_training_data:
        warnings.append("This repository was in the model's training data, so these figures flatter bugcast.")
    most_unread = max((date.unread_files for date in backtest.dates), default=0)
    if most_unread:
        warnings.append(f"Up to {count(most_unread, 'file')} of a date could not be read, or only in part.")
    return warnings
