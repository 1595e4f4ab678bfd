"""What a reason can be about. A topic is a group of features, with the fact that stands for them."""

from collections.abc import Callable
from dataclasses import dataclass

from bugcast.model.feature_names import COUNTS, DENSITIES
from bugcast.scoring.facts import Facts

ITS_FILE = "its file: "

Tell = Callable[[Facts], str]


@dataclass(frozen=True)
class Topic:
    name: str
    features: tuple[str, ...]
    tell: Tell
    tell_of_file: Tell | None = None  # It is None if the topic is about a single method.

    def tell_for_file(self, facts: Facts) -> str:
        """Give the reason for a whole file. `facts` are those of the row whose risk this topic raised most."""
        if self.tell_of_file:
            return self.tell_of_file(facts)
        fact = self.tell(facts) if facts.method else ""
        return f"{facts.method.simple_name}: {fact}" if facts.method and fact else ""


def _about_the_file(name: str, features: tuple[str, ...], tell: Tell, lead: str = ITS_FILE) -> Topic:
    def tell_of_method(facts: Facts) -> str:
        fact = tell(facts)
        return lead + fact if fact else ""

    return Topic(name, tuple(f"file_{feature}" for feature in features), tell_of_method, tell)


def _counts(name: str, nouns: dict[str, str], other_features: tuple[str, ...] = ()) -> Topic:
    return Topic(name, (*nouns, *other_features), lambda facts: facts.most_unusual_count(nouns))


_FIXES = (*(name for name in (*DENSITIES, *COUNTS) if "fix" in name), "heat")
_CHANGES = (*(name for name in (*DENSITIES, *COUNTS) if "fix" not in name), "writing")
_COMPLEXITY = ("cognitive", "cognitive_per_line", "mccabe", "mccabe_per_line", "branches", "loops", "returns")
_HALSTEAD = (
    *("operators", "operands", "operands_per_line", "distinct_operators", "distinct_operands"),
    *("halstead_volume", "halstead_difficulty", "halstead_effort"),
)

# Comments are no topic: as a reason, they would read as advice to delete them.
TOPICS = (
    Topic("fixes", _FIXES, Facts.own_fixes, Facts.file_fixes),
    Topic("changes", _CHANGES, Facts.own_changes, Facts.file_changes),
    _about_the_file("fixes", _FIXES, Facts.file_fixes),
    _about_the_file("changes", _CHANGES, Facts.file_changes),
    Topic("package", tuple(f"package_{name}" for name in DENSITIES), Facts.package_changes, Facts.package_changes),
    _about_the_file("file size", ("loc", "units", "imports"), Facts.file_size, lead="its file has "),
    Topic("users", ("file_users",), Facts.users, Facts.users),
    Topic("names", ("word_heat",), Facts.hot_words),
    Topic("complexity", _COMPLEXITY, lambda facts: facts.measure("cognitive", "cognitive complexity", "higher")),
    Topic("nesting", ("nesting",), lambda facts: facts.measure("nesting", "nesting", "deeper")),
    Topic("density", _HALSTEAD, lambda facts: facts.measure("halstead_volume", "Halstead volume", "higher")),
    _counts("size", {"loc": "line"}, ("lines", "statements", "share_of_file")),
    _counts(
        "calls", {"calls": "call", "creations": "created object", "casts": "cast"}, ("calls_per_line", "distinct_calls")
    ),
    _counts(
        "state", {"variables": "variable", "assignments": "assignment"}, ("variables_per_line", "assignments_per_line")
    ),
    _counts("errors", {"nulls": "null", "catches": "catch or finally block", "throws": "throw"}, ("nulls_per_line",)),
    _counts("arithmetic", {"arithmetic": "arithmetic operation", "numbers": "number", "indexing": "array access"}),
    _counts("concurrency", {"locks": "synchronized block", "lambdas": "callback"}),
    _counts("parameters", {"parameters": "parameter"}),
)
