"""The finding `tangled`: a change leaves a method too hard to follow, and it was the change that did it.

This is a plain rule and no forecast. It looks only at the method's branches, so that comments, neighbours, padding and
the choice of file make no difference.
"""

from collections.abc import Iterator

from bugcast.java.declarations import declarations
from bugcast.java.extraction import Extraction, best_extraction
from bugcast.java.outline import Method
from bugcast.java.source import Source
from bugcast.project.comparison import EarlierSelf, FileComparison, branching_of
from bugcast.results.findings import Finding
from bugcast.scoring.rows import JavaFile

# A change must add this much to a method to have made it worse. A small fix adds less of one or the other: a few guards
# add few points, and stricter conditions or one `if` around a deep block add few branches.
LEAST_ADDED_BRANCHES = 5
LEAST_ADDED_COMPLEXITY = 10


def is_worse(method: Method, earlier: EarlierSelf) -> bool:
    """Tell whether the change added real tangle, beyond what the method had or took over from other methods."""
    if earlier.is_new and not earlier.inherited.complexity:
        return True  # All that it has is the change's doing.
    now, before = branching_of(method), earlier.inherited
    added_branches = now.branches - before.branches
    return added_branches >= LEAST_ADDED_BRANCHES and now.complexity - before.complexity >= LEAST_ADDED_COMPLEXITY


def may_be_tangled(method: Method, limit: int) -> bool:
    return method.metrics.cognitive > limit and not method.silenced


def tangled_methods(
    file: JavaFile, compared: FileComparison, text: bytes, encoding: str, limit: int
) -> Iterator[tuple[int, Finding]]:
    """Give the index and the finding of each method that is past the limit, and is new or worse."""
    source = None
    for index, (method, edit) in enumerate(zip(file.methods, compared.methods, strict=True)):
        earlier = edit.earlier
        if not may_be_tangled(method, limit) or not is_worse(method, earlier):
            continue
        source = source or Source(text, encoding)  # Few changes get this far, so the file is parsed again.
        declaration = list(declarations(source.syntax))[index]
        goal = max(limit, earlier.inherited.complexity + LEAST_ADDED_COMPLEXITY - 1)
        complexity = method.metrics.cognitive
        extraction = best_extraction(source.syntax, declaration.index, complexity, limit, goal, edit.written_lines)
        lines = (extraction.start_line, extraction.end_line) if extraction else (method.start_line, method.end_line)
        message = f"{_problem(complexity, earlier, limit)} {_remedy(extraction, goal)}"
        yield index, Finding("tangled", file.path, method.name, *lines, message)


def _problem(complexity: int, earlier: EarlierSelf, limit: int) -> str:
    if earlier.method:
        return (
            f"Cognitive complexity rose from {earlier.method.metrics.cognitive} to {complexity}; the limit is {limit}."
        )
    return f"Cognitive complexity is {complexity}; the limit is {limit}."


def _remedy(extraction: Extraction | None, goal: int) -> str:
    if not extraction:
        return "Move parts of its longest expression into methods that name them."
    start, end = extraction.start_line, extraction.end_line
    lines = f"line {start}" if start == end else f"lines {start}-{end}"
    if extraction.remaining <= goal:
        return f"Extract {lines} into a method, which leaves {extraction.remaining}."
    return f"Split it until at most {goal} is left: start by extracting {lines}, which leaves {extraction.remaining}."
