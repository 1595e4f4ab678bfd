"""Find the comments that belong to a method."""

import re

from bugcast.java.grammar import COMMENTS, Syntax, first_line_index, last_line_index

_SILENCE = re.compile(r"(?:^|[/*])\s*bugcast:\s*ignore\b", re.MULTILINE)


def leading_comments(syntax: Syntax, method: int) -> list[int]:
    """Return the comments directly above a method, without one that trails the code before it."""
    first = method
    while first > 0 and syntax.kinds[first - 1] in COMMENTS:
        first -= 1
    if 0 < first < method and _trails_earlier_code(syntax, first, method):
        first += 1
    return list(range(first, method))


def _trails_earlier_code(syntax: Syntax, comment: int, method: int) -> bool:
    """Say whether the comment shares a line with the code before it, and none with the method."""
    node = syntax.nodes[comment]
    follows_code = last_line_index(syntax.nodes[comment - 1]) == first_line_index(node)
    touches_method = last_line_index(node) == first_line_index(syntax.nodes[method])
    return follows_code and not touches_method


def count_comment_lines(syntax: Syntax, comments: list[int]) -> int:
    line_indexes: set[int] = set()
    for comment in comments:
        node = syntax.nodes[comment]
        line_indexes.update(range(first_line_index(node), last_line_index(node) + 1))
    return len(line_indexes)


def may_silence(syntax: Syntax) -> bool:
    """Say, at a glance, whether any method of the file could be silenced."""
    return b"bugcast:" in syntax.source


def is_silenced(syntax: Syntax, method: int) -> bool:
    """Say whether `bugcast: ignore` stands in a comment above the method, inside it, or after it on its last line."""
    comments = leading_comments(syntax, method) + syntax.find(COMMENTS, method) + _trailing_comment(syntax, method)
    return any(_SILENCE.search(syntax.text(syntax.nodes[comment])) for comment in comments)


def _trailing_comment(syntax: Syntax, method: int) -> list[int]:
    following = syntax.end(method)
    if following == len(syntax.nodes) or syntax.kinds[following] not in COMMENTS:
        return []
    is_on_last_line = first_line_index(syntax.nodes[following]) == last_line_index(syntax.nodes[method])
    return [following] if is_on_last_line else []
