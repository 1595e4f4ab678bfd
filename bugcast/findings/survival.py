"""Whether what a fix brought in survives a change, though the fix's own statements are gone from their place."""

import re
from collections import Counter

from bugcast.findings.code import KEYWORDS, Code, is_string, is_variable, parts_of, words_of
from bugcast.findings.edits import FileEdit
from bugcast.findings.noise import declares_member, is_logging
from bugcast.findings.repairs import Repair

_CALL_THAT_HANDLES_NULL = re.compile(rb"(?:[a-z]Null|\bnull[A-Z])\w*\(")  # Examples are ofNullable and nullSafe.
_CLOSED = re.compile(rb"([\w$]+)\.close\(\)|[cC]lose\w*\(([\w$]+)[,)]")  # An example is closeQuietly(stream).
_LOCAL = re.compile(rb"(?!return |throw |else )[\w$.<>,?\[\] ]*[ >\]](?P<name>[\w$]+)=(?!=)")
_RESOURCES_OF_A_TRY = re.compile(rb"\btry\([^{]*+\{")


def lives_on(repair: Repair, edit: FileEdit, written: list[bytes]) -> bool:
    """Tell whether the statements that a change writes elsewhere do what the repair did, maybe in other words."""
    if not written:
        return False
    if repair.guarded and any(map(_CALL_THAT_HANDLES_NULL.search, written)):
        return True
    if _is_closed_by_a_try(repair, written):
        return True
    if brought := _telling_words(repair.added) - _telling_words(repair.removed):
        return 2 * len(brought & words_of(written)) > len(brought)
    if fresh := without(repair.added, repair.removed):
        return not without(fresh, written)
    return _keeps_its_strings(repair, edit)


def only_declares_unused_locals(repair: Repair, code: Code) -> bool:
    """Tell whether all that the repair wrote is locals which nothing in its method reads any longer."""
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


def _is_closed_by_a_try(repair: Repair, written: list[bytes]) -> bool:
    """Tell whether all that the repair closed is now among the resources of a `try`."""
    closed = {receiver or argument for receiver, argument in _CLOSED.findall(b"".join(repair.added))}
    resources = _RESOURCES_OF_A_TRY.findall(b"".join(written))
    return bool(closed) and closed <= words_of(resources)


def _keeps_its_strings(repair: Repair, edit: FileEdit) -> bool:
    """A repair that only brought strings is still there if the file has each of them as often as it had."""
    strings = set(filter(is_string, words_of(repair.added) - words_of(repair.removed)))
    old_code, new_code = b"".join(edit.old.statements), b"".join(edit.new.statements)
    return bool(strings) and all(new_code.count(string) >= old_code.count(string) for string in strings)


def _telling_words(statements: list[bytes]) -> set[bytes]:
    """These survive when code is moved or rewritten: the methods and types that it uses, and a few keywords."""
    names = {name for statement in statements for name in parts_of(statement).names}
    changeable = {name for name in names if is_variable(name) or is_string(name)}
    return words_of(statements) - changeable - (KEYWORDS - {b"null", b"synchronized", b"finally", b"instanceof"})
