"""Reading the user's small text files, and writing numbers and users' text for people to read."""

import io
from pathlib import Path

from bugcast.support.errors import BugcastError

_MOST_DECIMALS = 4
_DAYS_IN_A_MONTH = 30
_DAYS_IN_A_YEAR = 365


def read_text(path: Path) -> str:
    """Read a small text file of the user's own, such as the settings."""
    try:
        return decoded(path.read_bytes(), str(path))
    except OSError as error:
        raise BugcastError(f"{path}: {error.strerror}") from None


def decoded(content: bytes, name: str) -> str:
    """Return the text of such a file, with each line ending in LF. `name` is for the error message."""
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace").read()
    if "\0" in text:
        raise BugcastError(f"{name}: not UTF-8 text; save it as UTF-8")
    return text


def count(number: float, noun: str) -> str:
    """Write "1 fix" or "1,200 fixes"."""
    plural = noun + ("es" if noun.endswith(("x", "ch", "ss")) else "s")
    return f"{number:,.0f} {noun if round(number) == 1 else plural}"


def rounded(figure: float) -> float:
    """Keep the eight digits that the model's arithmetic can vouch for."""
    return float(f"{figure:.8g}")


def never_zero(figure: float, decimals: int = 2) -> str:
    """Write a risk with these decimals, or with more if it would look like no risk at all."""
    for places in range(decimals, _MOST_DECIMALS + 1):
        if round(figure, places) or not figure:
            return f"{figure:.{places}f}"
    return f"<{10**-_MOST_DECIMALS:.{_MOST_DECIMALS}f}"


def ago(days: float) -> str:
    if days < 1:
        return "less than a day ago"
    if days < 2 * _DAYS_IN_A_MONTH:
        return f"{count(days // 1, 'day')} ago"
    if days < 2 * _DAYS_IN_A_YEAR:
        return f"{count(days // _DAYS_IN_A_MONTH, 'month')} ago"
    return f"{count(days // _DAYS_IN_A_YEAR, 'year')} ago"


def printable(text: str) -> str:
    """Write control characters out, so that a path or a commit's subject cannot steer the terminal or start a line."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def file_name(path: str) -> str:
    """Return the last part of a path in a repository."""
    return path.rpartition("/")[2]
