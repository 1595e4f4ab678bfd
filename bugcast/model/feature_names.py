"""The names of the features that a risk model may ask for. docs/model.md says what they mean."""

from bugcast.java.method_metrics import MethodMetrics
from bugcast.java.outline import TRAITS

VERSION = 1  # of their meaning: a model that learned another meaning must not be fed these

HALF_LIVES = (60, 365, 1460)  # days

PER_LINE = ("cognitive", "mccabe", "calls", "operands", "comment_lines", "variables", "assignments", "nulls")

TRAIT_FLAGS = tuple(f"is_{trait.lstrip('@').lower()}" for trait in TRAITS)

SHAPE = (
    *MethodMetrics._fields,
    *(f"{name}_per_line" for name in PER_LINE),
    *TRAIT_FLAGS,
    *("is_loose", "file_loc", "file_units", "file_imports", "file_cognitive_per_line", "file_locks"),
    *("file_catches_per_line", "file_doc_per_line"),
)
COMMENTS = ("lines", "comment_lines", "comment_lines_per_line", "doc_lines", "file_doc_per_line")
USE = ("callers", "namesakes", "file_users")
DENSITIES = tuple(f"{kind}_{days}" for kind in ("churn", "fixing") for days in HALF_LIVES)
COUNTS = (
    *("changes", "changes_last_year", "small_changes", "rewritten", "authors", "by_newcomers"),
    *("days_since_change", "days_since_written", "mean_age"),
    *("fixes", "fixes_last_year", "small_fixes", "days_since_fix"),
)
HISTORY = (
    *(f"{level}{name}" for level in ("", "file_") for name in (*DENSITIES, *COUNTS)),
    *(f"package_{name}" for name in DENSITIES),
)

HEAT = ("writing", "heat", "file_writing", "file_heat")
NAMES = ("word_heat", "file_word_heat", "word_rarity", "name_heat")

_FIRST_WITHOUT_HISTORY = (*SHAPE, *USE, "words_per_line", "share_of_file")
FIRST_RELEASED = (*_FIRST_WITHOUT_HISTORY, *HISTORY, *HEAT, *NAMES)

# Adding code to a method can move a density either way. It moves each of the features below one way, or not at all.
OTHER_CODE = ("other_loc", "other_cognitive_per_line", "other_catches_per_line")
TOTALS = tuple(f"total_{name}" for name in (*DENSITIES, "writing"))
NEARBY = tuple(f"nearby_{name}" for name in (*DENSITIES, "writing"))
LINES_WRITTEN = ("lines_written", "lines_written_7", "lines_written_90")
WORDS = ("hottest_word", "hot_words", "rare_words", "other_word_heat")

WITHOUT_HISTORY = (*_FIRST_WITHOUT_HISTORY, "words", *OTHER_CODE)
ALL = (
    *FIRST_RELEASED,
    *("words", *OTHER_CODE, *TOTALS, *NEARBY, *WORDS),
    *(f"{level}{name}" for level in ("", "file_") for name in LINES_WRITTEN),
)
