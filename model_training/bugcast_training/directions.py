"""The features from which the default model learns, and the way in which each may move a method's total risk.

Adding code to a method must never lower its total risk. So the model reads only features that such an edit moves in
one known direction or not at all, and it is constrained to follow that direction. A density, or a mean over the
method's own words, can go either way, and so has no place here.
"""

from bugcast.model.feature_names import DENSITIES, LINES_WRITTEN, NEARBY, OTHER_CODE, TOTALS, TRAIT_FLAGS, WORDS


def _of_method_and_file(*names: str) -> tuple[str, ...]:
    return (*names, *(f"file_{name}" for name in names))


# More of any of these never lowers the total risk, and added code never gives less of it.
RISING = (
    *("loc", "statements", "mccabe", "cognitive", "nesting", "branches", "loops", "catches", "throws", "returns"),
    *("distinct_operators", "distinct_operands", "operators", "operands", "halstead_volume"),
    *("calls", "distinct_calls", "variables", "assignments", "creations", "casts", "lambdas", "locks"),
    *("nulls", "numbers", "strings", "arithmetic", "indexing", "words"),
    *("share_of_file", "file_imports", "file_locks", "callers", "file_users"),
    *TOTALS,
    *NEARBY,
    *(f"package_{name}" for name in DENSITIES),
    *_of_method_and_file("heat", "changes", "changes_last_year", "small_changes", "authors", "by_newcomers"),
    *_of_method_and_file("fixes", "fixes_last_year", "small_fixes"),
    *_of_method_and_file(*LINES_WRITTEN),
    *WORDS,
    "name_heat",
)
# More of any of these never raises the total risk, and added code never gives more of it.
FALLING = _of_method_and_file("days_since_change", "days_since_fix", "mean_age")
# An edit inside the method's body leaves these as they are, so the model may do with them what it likes.
UNMOVED = (
    *TRAIT_FLAGS,
    *("is_loose", "parameters", "namesakes", "file_units"),
    *OTHER_CODE,
    *_of_method_and_file("days_since_written"),
)

DIRECTIONS = dict.fromkeys(RISING, 1) | dict.fromkeys(FALLING, -1) | dict.fromkeys(UNMOVED, 0)
