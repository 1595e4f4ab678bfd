"""The messages of the findings about fixes. They hold users' text: paths, names and commits' subjects."""

from bugcast.results.findings import Original
from bugcast.results.items import Fix
from bugcast.support.text import file_name

_MOST_TESTS_NAMED = 3


def undone(fix: Fix, is_whole: bool, lost_tests: list[str], is_declared: bool) -> str:
    sentences = [f"This undoes {'the' if is_whole else 'part of the'} fix {_named(fix)}."]
    if lost_tests:
        names = ", ".join(lost_tests[:_MOST_TESTS_NAMED]) + (" and more" if len(lost_tests) > _MOST_TESTS_NAMED else "")
        tests = "test that came with it is" if len(lost_tests) == 1 else "tests that came with it are"
        sentences.append(f"The {tests} deleted or disabled too: {names}.")
    return " ".join([*sentences, _remedy("Restore it", fix, is_declared)])


def pasted(fix: Fix, original: Original, is_declared: bool) -> str:
    problem = f"This new code is what {file_name(original.path)} had before the fix {_named(fix)}."
    return f"{problem} {_remedy('Make the same edit', fix, is_declared)}"


def missed_by_fix(fix: Fix, original: Original) -> str:
    problem = f"The fix {_named(fix)} corrected the same code in {file_name(original.path)}, and not here."
    return f"{problem} {_remedy('Make the same edit', fix, is_declared=False)}"


def missed_by_change(original: Original) -> str:
    return (
        f"The change edits the same code at {file_name(original.path)}:{original.start_line}, and not here."
        " See whether this copy needs the same edit."
    )


def _remedy(action: str, fix: Fix, is_declared: bool) -> str:
    return "The author says that this is meant." if is_declared else f"{action}, or name {fix.commit} in a comment."


def _named(fix: Fix) -> str:
    return f'{fix.commit} of {fix.day} ("{fix.title}")'
