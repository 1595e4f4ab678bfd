"""Whether what a fix brought in survives a change, though the fix's own statements are gone from their place."""

import re
from collections import Counter

from bugcast.findings.code import (
    KEYWORDS,
    Code,
    declared_in,
    is_string,
    is_variable,
    method_name,
    own_calls,
    parts_of,
    words_of,
)
from bugcast.findings.edits import FileEdit
from bugcast.findings.noise import declares_member, essence, is_logging
from bugcast.findings.repairs import CONTEXT, Repair

_CALL_THAT_HANDLES_NULL = re.compile(rb"(?:[a-z]Null|\bnull[A-Z])\w*\(")  # Examples are ofNullable and nullSafe.
# Examples are `connection.getInputStream().close()` and `closeQuietly(stream)`.
_CLOSED = re.compile(rb"(?<![\w$])([\w$]++)(?:\.\w++\(\))*\.close\(\)|[cC]lose\w*\(([\w$]+)[,)]")
_LOCAL = re.compile(rb"(?!return |throw |else )[\w$.<>,?\[\] ]*[ >\]](?P<name>[\w$]+)=(?!=)")
_RESOURCES_OF_A_TRY = re.compile(rb"\btry\([^{]*+\{")
_SUPPRESSED_WARNING = re.compile(rb"@SuppressWarnings\([^()]*\)")


def lives_on(repair: Repair, edit: FileEdit, position: int, written: list[bytes]) -> bool:
    """Tell whether the statements that a change writes elsewhere do what the repair did, maybe in other words.

    The repair's place is at `position` in the new code.
    """
    if not written:
        return False
    if _still_guards_against_null(repair, edit, written) or _still_closes(repair, written):
        return True
    written = written + _newly_called_helpers(edit.new, position, written)
    if brought := _telling_words(repair.added) - _telling_words(repair.removed):
        return 2 * len(brought & words_of(written)) > len(brought)
    fresh = without(repair.added, repair.removed)
    return bool(fresh) and not without(fresh, written)


def stands_in_essence(repair: Repair, code: Code, position: int) -> bool:
    """Tell whether what the repair wrote is still at its place, but for its logging and annotations."""
    wanted = essence(repair.after)

    def begins_with_it(statements: list[bytes]) -> bool:
        return essence(statements)[: len(wanted)] == wanted

    here = code.statements[position : position + len(repair.after) + CONTEXT]
    return begins_with_it(here) and not begins_with_it([*repair.before, *repair.below])


def keeps_its_words(repair: Repair, fix_repairs: list[Repair], edit: FileEdit) -> bool:
    """Tell whether the file has each method, type and string that the repair brought in as often as it had.

    Then its statements were only shifted or regrouped. Words that the fix itself only moved prove nothing.
    """
    taken_out = words_of([statement for other in (repair, *fix_repairs) for statement in other.removed])
    strings = filter(is_string, words_of(repair.added))
    brought = {*_telling_words(repair.added), *strings} - taken_out
    return bool(brought) and all(edit.new.word_counts[word] >= edit.old.word_counts[word] for word in brought)


def deleted_methods(edits: list[FileEdit], fix_repairs: list[Repair]) -> set[bytes]:
    """Return the methods that a change deletes, except those that the fix itself declared."""
    repairs = [repair for edit in edits for repair in edit.repairs]
    taken_out = _methods_declared_by([repair.reversed() for repair in repairs])
    return taken_out - _methods_declared_by(repairs) - _methods_declared_by(fix_repairs)


def came_to_use(repair: Repair, methods: set[bytes]) -> bool:
    return not methods.isdisjoint(words_of(repair.added) - words_of(repair.removed))


def only_suppresses_a_warning(repair: Repair) -> bool:
    before, after = (_SUPPRESSED_WARNING.sub(b"", b"".join(side)) for side in (repair.before, repair.after))
    return before == after


def only_declares_unused_locals(repair: Repair, code: Code) -> bool:
    """Tell whether all that the repair wrote is locals which its method no longer reads."""
    declarations = [_LOCAL.match(statement) for statement in repair.added]
    names = {declaration["name"] for declaration in declarations if declaration}
    if repair.removed or not names or not all(declarations) or any(map(declares_member, repair.added)):
        return False
    rest_of_method = Counter(code.method_statements(repair.old_start)) - Counter(repair.added)
    return names.isdisjoint(words_of(list(rest_of_method)))


def without(statements: list[bytes], others: list[bytes]) -> list[bytes]:
    """Each of the others cancels one statement of its shape. Closing braces and logging are left out too."""
    to_cancel = Counter(parts_of(other).shape for other in others)
    remaining = []
    for statement in statements:
        shape = parts_of(statement).shape
        to_cancel[shape] -= 1
        if to_cancel[shape] < 0 and statement != b"}" and not is_logging(statement):
            remaining.append(statement)
    return remaining


def _methods_declared_by(repairs: list[Repair]) -> set[bytes]:
    return {method_name(statement) for repair in repairs for statement in repair.added} - {b""}


def _still_guards_against_null(repair: Repair, edit: FileEdit, written: list[bytes]) -> bool:
    """A field that the change makes final has its value from the start."""
    if not repair.guarded:
        return False
    always_set = edit.new.final_fields - edit.old.final_fields
    return repair.guarded <= always_set or any(map(_CALL_THAT_HANDLES_NULL.search, written))


def _still_closes(repair: Repair, written: list[bytes]) -> bool:
    """Tell whether all that the repair closed is closed in the other way now: by a call, or as a `try`'s resource."""
    by_call = _closed_by_call(repair.added)
    by_try = _closed_by_try(repair.added) - _closed_by_try(repair.removed)
    return bool(by_call or by_try) and by_call <= _closed_by_try(written) and by_try <= _closed_by_call(written)


def _closed_by_call(statements: list[bytes]) -> set[bytes]:
    return {receiver or argument for receiver, argument in _CLOSED.findall(b"".join(statements))}


def _closed_by_try(statements: list[bytes]) -> set[bytes]:
    return declared_in(_RESOURCES_OF_A_TRY.findall(b"".join(statements)))


def _newly_called_helpers(code: Code, position: int, written: list[bytes]) -> list[bytes]:
    """Return the statements of the file's methods that the method at this position has come to call."""
    called = own_calls(list(set(code.method_statements(position)[1:]).intersection(written)))
    heads = [head for head, statement in enumerate(code.statements) if called and method_name(statement) in called]
    return [statement for head in heads for statement in code.method_statements(head)]


def _telling_words(statements: list[bytes]) -> set[bytes]:
    """These survive when code is moved or rewritten: the methods and types that it uses, and a few keywords."""
    names = {name for statement in statements for name in parts_of(statement).names}
    changeable = {name for name in names if is_variable(name) or is_string(name)}
    return words_of(statements) - changeable - (KEYWORDS - {b"null", b"synchronized", b"finally", b"instanceof"})
