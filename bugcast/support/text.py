"""Numbers and users' text, fit to be read."""

from pathlib import Path

from bugcast.support.errors import BugcastError

_YEAR = 365


def read_text(path: Path) -> str:
    """A small text file of the user's own."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise BugcastError(f"{path}: {error.strerror}") from None
    if "\0" in text:
        raise BugcastError(f"{path}: not UTF-8 text; save it as UTF-8")
    return text


def count(number: float, noun: str) -> str:
    plural = noun + ("es" if noun.endswith(("x", "ch", "ss")) else "s")
    return f"{number:,.0f} {noun if round(number) == 1 else plural}"


def rounded(figure: float) -> float:
    return float(f"{figure:.8g}")


def ago(days: float) -> str:
    """Counted back from the last commit, never from the clock."""
    if days < 1:
        return "less than a day ago"
    length, unit = (1, "day") if days < 60 else (30, "month") if days < 2 * _YEAR else (_YEAR, "year")
    return f"{count(days // length, unit)} ago"


def printable(text: str) -> str:
    """With control characters written out, so that a path or a subject cannot steer the terminal or start a line."""
    return text if text.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
