"""The labels that people put before a commit's subject: `fix(cart):`, `[Bug-12][api]`, a gitmoji, a tracker's key."""

import re
import unicodedata
from dataclasses import dataclass

_PREFIX = re.compile(
    r"""\s*(?:
        [\[【] (?P<tag>[^\]】]*) [\]】]
      | (?P<gitmoji> :\w+: | [\u2190-\u2bff\U0001f300-\U0001faff] )
      | [A-Z][A-Z0-9]+-\d+ | \#\d+
      | (?P<type>\w+) (?:[ ]?\((?P<scope>[^)]*)\))? !? [ ]? :(?!:)
      | (?P<bare_type> (?i:bug[ -]?fix|hot-?fix) ) (?![A-Za-z])
      | [-:;.,*(){}\u200d\ufe0f]
    )""",
    re.VERBOSE,
)
# `[type: bug]`, `[Bug-12]` and `[BUG #12]` all say "bug". `[Bug 12]` does not, as Bugzilla calls every issue a bug.
_AROUND_LABEL = re.compile(r"^(?:type|new)\b[: ]*|(?:[-_]#?| ?#)\d+$")


@dataclass(frozen=True)
class Subject:
    """The first line of a commit message, taken apart."""

    types: list[str]  # These are the words before a colon, as written.
    labels: list[str]  # These are the types, the scopes and the tags in brackets, in lower case.
    gitmojis: list[str]
    description: str  # This is what follows them.


def read_subject(message: str) -> Subject:
    """Take apart the first line of a message. Full-width letters and punctuation are read as their usual forms."""
    text = unicodedata.normalize("NFKC", message.partition("\n")[0])
    types = []
    labels = []
    gitmojis = []
    position = 0
    while prefix := _PREFIX.match(text, position):
        position = prefix.end()
        if prefix["type"]:
            types.append(prefix["type"])
        if prefix["gitmoji"]:
            gitmojis.append(prefix["gitmoji"])
        for written in prefix.group("tag", "type", "scope", "bare_type"):
            if written:
                labels += [_AROUND_LABEL.sub("", label.strip().lower()) for label in written.split("&")]
    return Subject(types, labels, gitmojis, text[position:].strip())
