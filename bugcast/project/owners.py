"""Who owns a file, by CODEOWNERS.

GitHub and GitLab read that file differently, so each has its own rules here. Both let the last matching line win.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bugcast.support.text import decoded

# GitHub looks in the first three places and GitLab in the last three, each in this order.
LOCATIONS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
NO_OWNER = "(no owner)"

Host = Literal["GitHub", "GitLab"]

_MOST_LINES_NAMED = 3
_PATTERN_AND_REST = re.compile(r"(?P<pattern>(?:\\.|\S)+)(?P<rest>.*)")
_SECTION_HEADING = re.compile(r"\^?\[(?P<name>[^\]]+)\](?:\[[^\]]*\])?(?P<rest>.*)")
_OWNER = re.compile(r"(?<![\w@])@@?\w(?:[\w./-]*[\w-])?|[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_INLINE_COMMENT = re.compile(r"\s#.*")
_ONLY_ON_GITLAB = re.compile(r"^\s*(?:\^?\[[^\]]+\](?:\[\d+\])?(?:\s|$)|!|[^#\s].*\s@@\w)", re.MULTILINE)
_PART_OF_A_GLOB = re.compile(r"(?P<folders>(?:^|(?<=/))\*\*/)|(?P<star>\*+)|(?P<range>\[[^\]/]+\])|\\?(?P<plain>.)")
_UNESCAPED_BRACKET = re.compile(r"(?<!\\)[\[\]]")


class _Rule(NamedTuple):
    paths: re.Pattern[str]
    owners: list[str]


@dataclass
class _Section:
    """Each of GitLab's sections gives a file owners of its own. GitHub's file is one section."""

    rules: list[_Rule] = field(default_factory=list)
    exclusions: list[re.Pattern[str]] = field(default_factory=list)

    def owners_of(self, path: str) -> list[str]:
        if any(exclusion.fullmatch(path) for exclusion in self.exclusions):
            return []
        for rule in reversed(self.rules):
            if rule.paths.fullmatch(path):
                return rule.owners
        return []


class Owners:
    """One CODEOWNERS file. As on its host, a line that is not valid is skipped, and `notes` tells of it."""

    def __init__(self, location: str, text: str, host: Host) -> None:
        self.location = location
        self.host = host
        self._section = _Section()
        self._sections = {"": self._section}
        self._default_owners: list[str] = []
        self._spellings: dict[str, str] = {}
        self._problems: list[str] = []
        read_line = self._read_github_line if host == "GitHub" else self._read_gitlab_line
        for number, line in enumerate(map(str.strip, text.splitlines()), 1):
            if not line or line.startswith("#"):
                continue
            try:
                read_line(line)
            except (ValueError, re.error) as error:
                self._problems.append(f"{location}, line {number}: {error}.")

    @property
    def notes(self) -> list[str]:
        notes = self._problems[:_MOST_LINES_NAMED]
        if len(self._problems) > len(notes):
            notes.append(f"{self.location} has {len(self._problems)} such lines in all.")
        if not any(section.rules for section in self._sections.values()):
            notes.append(f"{self.location} has no rule, so no file has an owner.")
        return notes

    def of(self, path: str) -> list[str]:
        """Return the file's owners in alphabetical order."""
        owners = {owner for section in self._sections.values() for owner in section.owners_of(path)}
        return sorted(owners, key=str.lower)

    def name_of(self, path: str) -> str:
        """Several owners of one file go by one name, so that no file is counted twice."""
        return " ".join(self.of(path)) or NO_OWNER

    def _read_github_line(self, line: str) -> None:
        pattern, rest = _pattern_and_rest(line)
        if pattern.startswith(("!", "\\#")) or _UNESCAPED_BRACKET.search(pattern):
            raise ValueError("skipped, as GitHub allows no `!`, `\\#` or `[ ]` in a pattern")
        words = _INLINE_COMMENT.sub("", rest).split()
        for word in words:
            if not _OWNER.fullmatch(word):
                raise ValueError(f"skipped, as {word!r} is not @user, @org/team or an email address")
        self._section.rules.append(_Rule(_github_paths(pattern), self._as_first_spelled(words)))

    def _read_gitlab_line(self, line: str) -> None:
        if heading := _SECTION_HEADING.fullmatch(line):
            self._section = self._sections.setdefault(heading["name"].lower(), _Section())
            self._default_owners = self._as_first_spelled(_OWNER.findall(heading["rest"]))
            return
        if line.startswith(("[", "^[")):
            raise ValueError("skipped, as it is not a section's heading such as [Name]")
        pattern, rest = _pattern_and_rest(line)
        if pattern.startswith("!"):
            self._section.exclusions.append(_gitlab_paths(pattern.removeprefix("!")))
            return
        # GitLab knows no comment at the end of a line: it takes every name that it finds there.
        owners = self._as_first_spelled(_OWNER.findall(rest)) if rest else self._default_owners
        self._section.rules.append(_Rule(_gitlab_paths(pattern), owners))
        if not owners:
            raise ValueError("it names no owner")

    def _as_first_spelled(self, owners: Iterable[str]) -> list[str]:
        """Neither host tells `@Team` from `@team`."""
        return [self._spellings.setdefault(owner.lower(), owner) for owner in owners]


def find_owners(read: Callable[[str], bytes | None]) -> Owners | None:
    """Return None if there is no CODEOWNERS. `read` gives a file's content, or None if there is no such file."""
    for location in LOCATIONS:
        content = read(location)
        if content is None:
            continue
        text = decoded(content, location)
        if location.startswith(".github/"):
            return Owners(location, text, "GitHub")
        is_gitlab = (
            location.startswith(".gitlab/") or _ONLY_ON_GITLAB.search(text) or read(".gitlab-ci.yml") is not None
        )
        return Owners(location, text, "GitLab" if is_gitlab else "GitHub")
    return None


def _pattern_and_rest(line: str) -> tuple[str, str]:
    """Split a line at its first blank that no backslash escapes."""
    match = _PATTERN_AND_REST.fullmatch(line)
    assert match, "the line is not blank"
    return match["pattern"], match["rest"]


def _github_paths(pattern: str) -> re.Pattern[str]:
    """A pattern works as in .gitignore, except that `docs/*` does not reach into the folders in `docs`."""
    starts_at_root = "/" in pattern.rstrip("/")
    above = "" if starts_at_root else "(?:.*/)?"
    if pattern.endswith("/"):
        below = "/.*"
    elif pattern.endswith("/*"):
        below = ""
    else:
        below = "(?:/.*)?"
    return re.compile(above + _glob_as_regex(pattern.strip("/")) + below, re.DOTALL)


def _gitlab_paths(pattern: str) -> re.Pattern[str]:
    """A pattern starts at the root only with a first slash, and names a folder only with a last one."""
    above = "" if pattern.startswith("/") else "(?:.*/)?"
    below = ".*" if pattern.endswith("/") else ""
    return re.compile(above + _glob_as_regex(pattern.removeprefix("/")) + below, re.DOTALL)


def _glob_as_regex(glob: str) -> str:
    pieces = []
    for part in _PART_OF_A_GLOB.finditer(glob):
        if part["folders"]:
            pieces.append("(?:.*/)?")
        elif part["star"]:
            pieces.append("[^/]*")
        elif part["range"]:
            pieces.append(part["range"].replace("[!", "[^"))
        elif part[0] == "?":
            pieces.append("[^/]")
        else:
            pieces.append(re.escape(part["plain"]))
    return "".join(pieces)
