"""Users' text in Markdown, where it must stay text."""

import re

from bugcast.support.text import printable

_PUNCTUATION = re.compile(r"[\\`*_{}\[\]<>&|~$!@:]")


def escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", printable(text))


def code(text: str) -> str:
    """Also the only form in which a forge makes no link or mention of it."""
    text = printable(text) or " "
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " * ("`" in text)
    return f"{fence}{padding}{text}{padding}{fence}"
