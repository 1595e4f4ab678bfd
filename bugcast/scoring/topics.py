"""What a reason can be about: a group of features, and the plain fact that stands for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from bugcast.model.feature_names import COUNTS, DENSITIES
from bugcast.scoring.history_features import YEAR
from bugcast.scoring.scorer import Scorer, Scores
from bugcast.support.arrays import Ints
from bugcast.support.text import ago, count

ITS_FILE = "its file: "

_FIXES = (*(name for name in (*DENSITIES, *COUNTS) if "fix" in name), "heat")
_CHANGES = (*(name for name in (*DENSITIES, *COUNTS) if "fix" not in name), "writing")
_HOT, _TELLING = 2, 7  # times the average heat; letters in a name


@dataclass(frozen=True)
class Subject:
    """One row, and what can be said of it."""

    scorer: Scorer
    scores: Scores
    row: int

    def __getitem__(self, feature: str) -> float:
        return float(self.scores.columns[feature][self.row])

    @cached_property
    def own(self) -> Ints:
        assert self.scores.facts.touches
        return self.scores.facts.touches.changes_of(self.row)

    @cached_property
    def in_file(self) -> Ints:
        assert self.scores.facts.file_touches
        return self.scores.facts.file_touches.changes_of(self.scores.rows.file[self.row])

    def share_below(self, feature: str) -> float:
        return self.scorer.calibration.peers.share_below(feature, self[feature])

    def compared(self, feature: str, fact: str, comparative: str = "more") -> str:
        """The fact, if the value is above the median."""
        share = self.share_below(feature)
        if share < 0.5 or self[feature] < 2:
            return ""
        return f"{fact}, {comparative} than {min(int(share * 100), 99)}% of this repository's methods"

    def counted(self, *nouns: tuple[str, str]) -> str:
        """The feature that stands out most, as a count of its noun."""
        feature, noun = max(nouns, key=lambda pair: self.share_below(pair[0]))
        return self.compared(feature, count(self[feature], noun))

    def fixes(self, rows: Ints) -> str:
        changes = self.scorer.changes
        assert changes
        fixes = changes.likely_fixes(rows)
        if not len(fixes):
            return ""
        recent = (changes.age[fixes] <= YEAR).sum()
        named = f"{changes.short_name(fixes[0])} '{changes.titles[fixes[0]]}'"
        if recent:
            return f"{count(recent, 'fix')} in the last year{', latest' if recent > 1 else ':'} {named}"
        return f"{count(len(fixes), 'fix')}{', latest' if len(fixes) > 1 else ''} {ago(changes.age[fixes[0]])}: {named}"

    def changes(self, rows: Ints) -> str:
        changes = self.scorer.changes
        assert changes
        if len(rows) < 2:
            return f"written {ago(changes.age[rows[0]])}" if len(rows) else "newly written"
        recent = rows[changes.age[rows] <= YEAR]
        if len(recent) < 2:
            return f"{count(len(rows), 'change')}, latest {ago(changes.age[rows].min())}"
        if changes.is_likely_fix[recent].all():
            return self.fixes(rows)  # the same commits, better described
        authors = len(set(changes.author[recent].tolist()))
        return f"{count(len(recent), 'change')} in the last year" + (f", by {authors} authors" if authors > 1 else "")


@dataclass(frozen=True)
class Topic:
    name: str
    features: tuple[str, ...]
    tell: Callable[[Subject], str]  # empty if there is nothing true and plain to say
    tell_of_file: Callable[[Subject], str] | None = None  # None: the fact is about one method


def _file_fixes(subject: Subject) -> str:
    return subject.fixes(subject.in_file)


def _file_changes(subject: Subject) -> str:
    return subject.changes(subject.in_file)


def _of_its_file(tell: Callable[[Subject], str], lead: str = ITS_FILE) -> Callable[[Subject], str]:
    return lambda subject: lead + fact if (fact := tell(subject)) else ""


def _package(subject: Subject) -> str:
    times = subject[f"package_churn_{YEAR}"]
    return f"its package changes {times:.1f} times as much per line as the repository" if times >= 1.2 else ""


def _file_size(subject: Subject) -> str:
    size = f"{count(subject['file_loc'], 'line')} and {count(subject['file_imports'], 'import')}"
    return size if subject.share_below("file_loc") >= 0.5 else ""


def _users(subject: Subject) -> str:
    users = subject["file_users"]
    return f"its class is named in {count(users, 'file')}" if subject.share_below("file_users") >= 0.5 else ""


def _names(subject: Subject) -> str:
    method, lexicon = subject.scores.rows.methods[subject.row], subject.scorer.calibration.context.lexicon
    words = (
        {word for word in method.tokens.split() if len(word) >= _TELLING} - {method.simple_name} if method else set()
    )
    hottest = lexicon.hottest(list(words), _HOT)[:2] if lexicon else []
    return f"uses {' and '.join(hottest)}, like much of the code that keeps changing here" if hottest else ""


def _measure(feature: str, label: str, comparative: str) -> Callable[[Subject], str]:
    return lambda subject: subject.compared(feature, f"{label} {subject[feature]:,.0f}", comparative)


def _counts(name: str, others: tuple[str, ...] = (), **nouns: str) -> Topic:
    return Topic(name, (*nouns, *others), lambda subject: subject.counted(*nouns.items()))


_COMPLEXITY = ("cognitive", "cognitive_per_line", "mccabe", "mccabe_per_line", "branches", "loops", "returns")
_HALSTEAD = (
    *("operators", "operands", "operands_per_line", "distinct_operators", "distinct_operands"),
    *("halstead_volume", "halstead_difficulty", "halstead_effort"),
)

# Comments are left out: as a reason, they would read as advice to delete them.
TOPICS = (
    Topic("fixes", _FIXES, lambda subject: subject.fixes(subject.own), _file_fixes),
    Topic("changes", _CHANGES, lambda subject: subject.changes(subject.own), _file_changes),
    Topic("fixes", tuple(f"file_{name}" for name in _FIXES), _of_its_file(_file_fixes), _file_fixes),
    Topic("changes", tuple(f"file_{name}" for name in _CHANGES), _of_its_file(_file_changes), _file_changes),
    Topic("package", tuple(f"package_{name}" for name in DENSITIES), _package, _package),
    Topic(
        "file size", ("file_loc", "file_units", "file_imports"), _of_its_file(_file_size, "its file has "), _file_size
    ),
    Topic("users", ("file_users",), _users, _users),
    Topic("names", ("word_heat",), _names),
    Topic("complexity", _COMPLEXITY, _measure("cognitive", "cognitive complexity", "higher")),
    Topic("nesting", ("nesting",), _measure("nesting", "nesting", "deeper")),
    Topic("density", _HALSTEAD, _measure("halstead_volume", "Halstead volume", "higher")),
    _counts("size", ("lines", "statements", "share_of_file"), loc="line"),
    _counts("calls", ("calls_per_line", "distinct_calls"), calls="call", creations="created object", casts="cast"),
    _counts("state", ("variables_per_line", "assignments_per_line"), variables="variable", assignments="assignment"),
    _counts("errors", ("nulls_per_line",), nulls="null", catches="catch or finally block", throws="throw"),
    _counts("arithmetic", arithmetic="arithmetic operation", numbers="number", indexing="array access"),
    _counts("concurrency", locks="synchronized block", lambdas="callback"),
    _counts("parameters", parameters="parameter"),
)
