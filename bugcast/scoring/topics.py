"""What a reason can be about. A topic is a group of features, with the fact that stands for them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from bugcast.model.feature_names import COUNTS, DENSITIES, LINES_WRITTEN
from bugcast.scoring.facts import Facts
from bugcast.scoring.history_features import YEAR

ITS_FILE = "its file: "

Tell = Callable[[Facts], str]


@dataclass(frozen=True)
class Topic:
    """A row has something to say on a topic only if its feature `gauge` is `least` or more."""

    name: str
    kind: Literal["evidence", "shape", "surroundings"]
    features: tuple[str, ...]
    gauge: str
    least: float
    tell: Tell
    tell_of_file: Tell | None = None  # It is None if the topic is about a single method.

    def tell_for_file(self, facts: Facts) -> str:
        """Give the reason for a whole file. `facts` are those of the row whose risk this topic raised most."""
        if self.tell_of_file:
            return self.tell_of_file(facts)
        fact = self.tell(facts) if facts.method else ""
        return f"{facts.method.simple_name}: {fact}" if facts.method and fact else ""


def _of_the_file(name: str, features: tuple[str, ...], gauge: str, least: float, tell: Tell) -> Topic:
    def tell_of_method(facts: Facts) -> str:
        fact = tell(facts)
        return ITS_FILE + fact if fact else ""

    of_the_file = tuple(f"{prefix}_{feature}" for prefix in ("file", "nearby") for feature in features)
    return Topic(name, "surroundings", of_the_file, gauge, least, tell_of_method, tell)


def _with_totals(features: tuple[str, ...]) -> tuple[str, ...]:
    return (*features, *(f"total_{feature}" for feature in features))


def _shape(gauge: str, least: int, wording: str, *other_features: str, comparative: str = "more") -> Topic:
    """`wording` has a place for the number. Each `least` is above 1, so its noun is always a plural."""

    def tell(facts: Facts) -> str:
        return facts.unusual_shape(gauge, wording, comparative)

    return Topic(gauge, "shape", (gauge, f"{gauge}_per_line", *other_features), gauge, least, tell)


_FIXES = (*(name for name in (*DENSITIES, *COUNTS) if "fix" in name), "heat")
_CHANGES = (*(name for name in (*DENSITIES, *COUNTS) if "fix" not in name), "writing", *LINES_WRITTEN)
_PACKAGE = tuple(f"package_{name}" for name in DENSITIES)
_BRANCHING = ("mccabe", "mccabe_per_line", "branches", "loops", "returns")
_SIZE = (
    *("lines", "statements", "share_of_file", "operators", "operands", "operands_per_line", "distinct_operators"),
    *("distinct_operands", "halstead_volume", "halstead_difficulty", "halstead_effort", "words"),
)

# Comments are no topic: as a reason, they would read as advice to delete them. Nor is anything else that a reader
# could neither check nor act on, such as the words that a method shares with troubled code.
TOPICS = (
    Topic("fixes", "evidence", _with_totals(_FIXES), "fixes", 1, Facts.own_fixes, Facts.file_fixes),
    Topic("changes", "evidence", _with_totals(_CHANGES), "changes_last_year", 1, Facts.own_changes, Facts.file_changes),
    _of_the_file("fixes", _FIXES, "file_fixes_last_year", 2, Facts.file_fixes),
    _of_the_file("changes", _CHANGES, "file_changes_last_year", 5, Facts.file_changes),
    _shape("cognitive", 7, "cognitive complexity {}", *_BRANCHING, comparative="higher"),
    _shape("nesting", 4, "nested {} deep", comparative="deeper"),
    _shape("loc", 30, "{} lines", *_SIZE),
    _shape("calls", 15, "{} calls", "distinct_calls"),
    _shape("variables", 10, "{} variables"),
    _shape("assignments", 10, "{} assignments"),
    _shape("nulls", 5, "{} uses of null"),
    _shape("catches", 3, "{} catch or finally blocks"),
    _shape("indexing", 8, "{} array accesses"),
    _shape("locks", 2, "{} uses of synchronized"),
    _shape("parameters", 6, "{} parameters"),
    Topic(
        "package", "surroundings", _PACKAGE, f"package_churn_{YEAR}", 2, Facts.package_changes, Facts.package_changes
    ),
)
