"""Putting users' text into Markdown, where it must stay text."""

import re

from bugcast.support.text import printable

_PUNCTUATION = re.compile(r"[\\`*_{}\[\]<>&|~$!@:]")


def escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", printable(text))


def code(text: str) -> str:
    """Make a code span. It is the only form in which GitHub and GitLab make no link or mention of the text."""
    text = printable(text) or " "
    longest_run_of_backticks = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest_run_of_backticks + 1)
    padding = " " if longest_run_of_backticks else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def code_block(lines: list[str], language: str) -> str:
    text = "\n".join(map(printable, lines))
    longest_run_of_backticks = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(longest_run_of_backticks + 1, len("```"))
    return f"{fence}{language}\n{text}\n{fence}"
