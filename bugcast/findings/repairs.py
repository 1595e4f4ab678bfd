"""What an edit did at one place, in statements: the form in which fixes and changes are compared with other code."""

from collections import Counter

from msgspec import Struct, structs

from bugcast.findings.code import Code, declared_in, depth_change, is_variable, method_name, parts_of, tested_for_null
from bugcast.history.alignment import Span, differences

CONTEXT = 10  # This many statements are kept on each side, within the method.

_MOST_STATEMENTS_BETWEEN = 2  # Differences that are this close are one repair.
_MOST_STATEMENTS_WRAPPED = 40  # So are the two ends of a block that is put around old code.


class Repair(Struct, array_like=True, frozen=True, gc=False):
    """Between `above` and `below`, `before` gave way to `after`. The two may have some statements in common."""

    above: list[bytes]
    before: list[bytes]
    after: list[bytes]
    below: list[bytes]
    old_start: int  # This is the position of `before` in the old file.
    new_start: int  # This is the position of `after` in the new file.
    is_rename: bool = False  # It only gives variables other names.

    @property
    def old_end(self) -> int:
        return self.old_start + len(self.before)

    @property
    def new_end(self) -> int:
        return self.new_start + len(self.after)

    @property
    def removed(self) -> list[bytes]:
        return list((Counter(self.before) - Counter(self.after)).elements())

    @property
    def added(self) -> list[bytes]:
        return list((Counter(self.after) - Counter(self.before)).elements())

    @property
    def guarded(self) -> set[bytes]:
        """These are the variables and getters that it newly compares with null."""
        return tested_for_null(self.added) - tested_for_null(self.removed)

    def reversed(self) -> "Repair":
        return Repair(self.above, self.after, self.before, self.below, self.new_start, self.old_start, self.is_rename)

    def with_one_side(self) -> list["Repair"]:
        """Return an insertion as one that follows a certain statement, and as one that comes before one."""
        if self.before:
            return []
        sides = []
        if self.above and _is_plain_statement(self.above[-1]):
            sides.append(structs.replace(self, below=[]))
        if self.below and _is_plain_statement(self.below[0]):
            sides.append(structs.replace(self, above=[]))
        return sides


def repairs_between(old: Code, new: Code) -> list[Repair]:
    """The context of each is taken from the old code, which is what a copy would still look like."""
    spans = _slid_to_whole_blocks(differences(old.statements, new.statements), old.statements, new.statements)
    return [
        Repair(
            above=context_above(old, span.old_start),
            before=old.statements[span.old_start : span.old_end],
            after=new.statements[span.new_start : span.new_end],
            below=context_below(old, span.old_end),
            old_start=span.old_start,
            new_start=span.new_start,
            is_rename=_is_rename(span, old, new),
        )
        for span in _joined(spans, old.statements, new.statements)
    ]


def context_above(code: Code, position: int) -> list[bytes]:
    """It reaches up to the method's head, and includes that."""
    above = code.statements[max(position - CONTEXT, 0) : position]
    heads = [place for place, statement in enumerate(above) if method_name(statement)]
    return above[heads[-1] :] if heads else above


def context_below(code: Code, position: int) -> list[bytes]:
    """It stops before the next method's head, unless nothing else comes first."""
    below = code.statements[position : position + CONTEXT]
    heads = [place for place, statement in enumerate(below) if method_name(statement)]
    return below[: max(heads[0], 1)] if heads else below


def _is_plain_statement(statement: bytes) -> bool:
    return statement != b"}" and not method_name(statement)


def _is_rename(span: Span, old: Code, new: Code) -> bool:
    """In a rename the old name is gone: from the method if that declared it, and else from the file."""
    before = list(map(parts_of, old.statements[span.old_start : span.old_end]))
    after = list(map(parts_of, new.statements[span.new_start : span.new_end]))
    if [parts.shape for parts in before] != [parts.shape for parts in after]:
        return False
    old_names = [name for parts in before for name in parts.names]
    new_names = [name for parts in after for name in parts.names]
    replaced = {name for name, new_name in zip(old_names, new_names, strict=False) if name != new_name}
    if not all(map(is_variable, replaced)):
        return False
    locals_before = declared_in(old.method_statements(span.old_start))
    names_after = {name for statement in new.method_statements(span.new_start) for name in parts_of(statement).names}
    return replaced.isdisjoint(names_after) and all(name in locals_before or name not in new.words for name in replaced)


def _slid_to_whole_blocks(spans: list[Span], old: list[bytes], new: list[bytes]) -> list[Span]:
    """An insertion of `} if (a) { b();` before a `}` is better told as one of `if (a) { b(); }` after it."""
    slid = []
    for index, span in enumerate(spans):
        limit = spans[index + 1].old_start if index + 1 < len(spans) else len(old)
        while span.old_end < limit and _begins_with_spare_brace(span, old, new):
            span = Span(span.old_start + 1, span.old_end + 1, span.new_start + 1, span.new_end + 1)
        slid.append(span)
    return slid


def _begins_with_spare_brace(span: Span, old: list[bytes], new: list[bytes]) -> bool:
    return old[span.old_start] == new[span.new_start] == old[span.old_end] == b"}"


def _joined(spans: list[Span], old: list[bytes], new: list[bytes]) -> list[Span]:
    joined: list[Span] = []
    for span in spans:
        if joined and _belong_together(joined[-1], span, old, new):
            first = joined.pop()
            span = Span(first.old_start, span.old_end, first.new_start, span.new_end)
        joined.append(span)
    return joined


def _belong_together(first: Span, second: Span, old: list[bytes], new: list[bytes]) -> bool:
    between = old[first.old_end : second.old_start]
    if len(between) > _MOST_STATEMENTS_WRAPPED or any(map(method_name, between)):
        return False
    old_depth = depth_change(old[first.old_start : first.old_end])
    if old_depth != depth_change(new[first.new_start : first.new_end]):
        return True
    begins_method = any(
        map(method_name, [*old[second.old_start : second.old_end][:1], *new[second.new_start : second.new_end][:1]])
    )
    return len(between) <= _MOST_STATEMENTS_BETWEEN and not begins_method
