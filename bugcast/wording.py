"""Numbers and users' text, fit to be read."""

_YEAR = 365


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
