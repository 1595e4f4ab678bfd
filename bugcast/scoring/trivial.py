"""Code that is too plain to be worth a warning, however often it changes."""

from bugcast.java.outline import Method
from bugcast.scoring.rows import JavaFile

MOST_TRIVIAL_LINES = 8
_MOST_STATEMENTS_WITHOUT_A_BRANCH = 4
_MOST_COMPLEXITY_OF_ONE_STATEMENT = 2
_MOST_LOOSE_LINES = 30


def is_trivial_method(method: Method) -> bool:
    """It is short, and has either a few statements with no branch or one simple statement."""
    metrics = method.metrics
    if metrics.loc > MOST_TRIVIAL_LINES:
        return False
    if metrics.cognitive == 0:
        return metrics.statements <= _MOST_STATEMENTS_WITHOUT_A_BRANCH
    return metrics.statements <= 1 and metrics.cognitive <= _MOST_COMPLEXITY_OF_ONE_STATEMENT


def is_trivial_file(file: JavaFile) -> bool:
    """It has only trivial methods, and little else: a small enum, an interface or a class of getters."""
    return file.outline.loose_loc <= _MOST_LOOSE_LINES and all(map(is_trivial_method, file.methods))
