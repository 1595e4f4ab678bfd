"""What `check` returns. Every format of its report presents this and nothing else."""

from typing import Any, Literal

from msgspec import Struct, field, to_builtins

from bugcast.results.coverage import Coverage
from bugcast.results.findings import Finding
from bugcast.results.items import Band, Fix, Item
from bugcast.results.report import SCHEMA, Report

READ_FIRST_SHARE = 0.2  # The files that hold this share of the lines to read are marked `read_first`.

# `worse` means that the change added real tangle, and `edited` that it did not.
# `unchanged` is for a file that was named and has no diff.
Verdict = Literal["new", "worse", "edited", "unchanged"]


class ChangedMethod(Item, frozen=True):
    verdict: Verdict
    risk_before: float
    band_before: Band | None  # A new method has none.
    past_fixes: list[Fix]  # These fixes wrote the lines that are being changed. The newest comes first.
    fails: bool  # It fails the gate.
    complexity: int  # This is its cognitive complexity.
    complexity_before: int | None  # It is None if the method is new or extracted.
    extracted_from: str | None
    changed_lines: tuple[int, int]  # These are the first and the last line of its first run of changed lines.

    @property
    def is_raised(self) -> bool:
        """Whether the change is the cause of the method's risk."""
        return self.verdict in ("new", "worse")

    @property
    def is_simplified(self) -> bool:
        return self.complexity_before is not None and self.complexity < self.complexity_before

    @property
    def is_notable(self) -> bool:
        return self.fails or self.band != Band.LOW


class ChangedFile(Item, frozen=True):
    """A file of the change. Its figures are those of the methods that the change touches."""

    note: str
    past_fixes: list[Fix]
    methods: list[ChangedMethod]  # Those that fail the gate come first, and then the riskiest.
    read_first: bool = False


class NewlySilenced(Struct, frozen=True):
    """A method to which the change adds a `bugcast: ignore` comment."""

    path: str
    name: str
    line: int


class MissingFile(Struct, frozen=True):
    """A file that nearly always changes together with the file `of`, and is not in this change."""

    path: str
    of: str
    together: int  # It came along in this many of the latest `changes` to that file.
    changes: int


class ChanceOfFix(Struct, frozen=True):
    """How likely the whole change is to need a bug fix, and how that compares with the latest commits."""

    chance: float
    percentile: int | None  # It is None where there are too few commits to compare with.
    compared: int


class SuggestedTest(Struct, frozen=True):
    """A test class that is likely to matter to the change."""

    name: str  # This is its full name, such as `org.shop.CartTest`.
    path: str
    reasons: list[str]
    run_as: str  # The command runs this class: the test itself or, if that is abstract, one of its subclasses.


class SuggestedTests(Struct, frozen=True):
    classes: list[SuggestedTest]  # Those that the change edits come first, and then the likeliest to matter.
    command: str | None  # It runs them from the repository's root. It is None unless Maven or Gradle builds them.
    high_without_test: list[str]  # These `high` methods changed. It is empty if any Java test changed too.


class Gate(Struct, frozen=True):
    fail_on: Band
    failed: bool


class Review(Report, frozen=True, kw_only=True):
    subject: str  # This says what was checked, such as "the staged change".
    base: str | None  # The change is compared with this commit.
    changes_java: bool = False  # Some Java file differs, even if it is only a test.
    is_release: bool = False  # It has too many commits to be compared with single changes.
    items: list[ChangedFile] = field(default_factory=list)  # The riskiest per line comes first.
    findings: list[Finding] = field(default_factory=list)  # The strongest comes first.
    change: ChanceOfFix | None = None  # It is None if no code changed, or if there is no history.
    gate: Gate | None = None
    newly_silenced: list[NewlySilenced] = field(default_factory=list)
    missing: list[MissingFile] = field(default_factory=list)
    tests: SuggestedTests | None = None  # It is None if no ranked code changed.
    coverage: dict[str, Coverage] | None = None  # This is of each file's changed lines, if reports were asked for.

    @property
    def methods(self) -> list[ChangedMethod]:
        return [method for file in self.items for method in file.methods]

    @property
    def failures(self) -> list[ChangedMethod]:
        """The methods that fail the gate."""
        return [method for method in self.methods if method.fails]

    def to_dict(self) -> dict[str, Any]:
        """Return what `bugcast check --format json` prints."""
        items = to_builtins(self.items)
        for item in items:
            for method in item["methods"]:
                del method["changed_lines"]
        return {
            "schema": SCHEMA,
            "items": items,
            **self.gaps_as_dict(),
            "findings": to_builtins(self.findings),
            "base": self.base,
            "history": self.history,
            "change": to_builtins(self.change),
            "gate": to_builtins(self.gate),
            "newly_silenced": to_builtins(self.newly_silenced),
            "missing": to_builtins(self.missing),
            "tests": to_builtins(self.tests),
            "coverage": to_builtins(self.coverage),
        }
