"""Edits that say nothing about other code, however alike that is: renames, logging, wording and new methods."""

import re
from collections import Counter

from bugcast.findings.code import is_string, method_name, parts_of, words_of
from bugcast.findings.repairs import Repair

_LOGGER = rb"(?:[\w.]*(?:log|Log|LOG)\w*(?:\([\w.]*\))?)"
_LOGGING = re.compile(
    rb"%s\.(?:trace|debug|info|warn|warning|error|fatal|severe|fine\w*|log|[dveiw])\(" % _LOGGER
    + rb"|(?:this\.)?(?:log|debug|trace|warn|info)\(|System\.(?:out|err)\.print|\w+\.printStackTrace\("
    + rb"|if\(%s\.is\w*(?:Enabled|Loggable)\([\w.]*\)\)\{" % _LOGGER
)
_THROW = re.compile(rb"throw new ([\w.]+)\(.*")
_ANNOTATION = re.compile(rb"@[\w.]+(?:\([^()]*\))? ?")
_TYPE_ARGUMENTS = re.compile(rb"<(?:[A-Z?][\w$?.,\[\]<> ]*)?>")
_QUALIFIER = re.compile(rb"\b(?:final |public |protected |private |this\.|(?:[a-z]\w*\.){2,}(?=[A-Z]))")
_FIELD = re.compile(rb"[^=(]*[ >\]](?P<name>[\w$]+)(?P<value>=.*)?;")
_PLAIN_LOCAL = re.compile(rb"(?!return |throw |else )[\w$.<>,?\[\] ]*[ >\]][\w$]+(?:=(?:null|true|false|-?\d+L?))?;")
_TOKEN = re.compile(rb"[\w$]+|[^\s#{}();,]")
_OF_A_DECLARATION = frozenset(b"= [ ] int long boolean byte char double".split())


def _changes_behaviour(repair: Repair) -> bool:
    """Tell whether the code does anything else than it did, apart from what it logs and how it words its errors."""
    before, after = essence(repair.before), essence(repair.after)
    if b"".join(before).replace(b" ", b"") == b"".join(after).replace(b" ", b""):
        return _moves_a_brace(repair)
    return not repair.is_rename


def is_essential(repair: Repair) -> bool:
    """Tell whether this part of a fix changes what a method does."""
    return _changes_behaviour(repair) and not _changes_declarations(repair)


def is_logging(statement: bytes) -> bool:
    return bool(_LOGGING.match(statement))


def is_worth_repeating(repair: Repair) -> bool:
    """Tell whether a copy of the old code would need this edit for its own sake."""
    if _corrects_a_field(repair):
        return True
    if not is_essential(repair) or _only_declares_locals(repair):
        return False
    return not _only_regroups(essence(repair.before), essence(repair.after))


def _corrects_a_field(repair: Repair) -> bool:
    """Tell whether a field that keeps its name becomes `volatile`, or gets another value."""
    if len(repair.before) != 1 or len(repair.after) != 1:
        return False
    (before,), (after,) = repair.before, repair.after
    old_field, new_field = _FIELD.fullmatch(before), _FIELD.fullmatch(after)
    if not (old_field and new_field and declares_member(before)) or old_field["name"] != new_field["name"]:
        return False
    becomes_volatile = b"volatile" in words_of([after]) - words_of([before])
    return becomes_volatile or essence([old_field["value"] or b""]) != essence([new_field["value"] or b""])


def _only_declares_locals(repair: Repair) -> bool:
    """A new local with a plain first value does nothing, until another edit uses it."""
    return not repair.removed and bool(repair.added) and all(map(_PLAIN_LOCAL.fullmatch, repair.added))


def _changes_declarations(repair: Repair) -> bool:
    """Tell whether it adds or removes a method, changes no more than a method's head, or lies outside all methods."""
    removed_heads = list(filter(method_name, repair.removed))
    added_heads = list(filter(method_name, repair.added))
    if list(map(method_name, removed_heads)) != list(map(method_name, added_heads)):
        return True
    if essence(repair.removed) == essence(removed_heads) and essence(repair.added) == essence(added_heads):
        return b"synchronized" not in words_of(removed_heads) ^ words_of(added_heads)
    return all(declares_member(statement) for statement in (*repair.removed, *repair.added) if statement != b"}")


def _moves_a_brace(repair: Repair) -> bool:
    return repair.before != repair.after and sorted(repair.before) == sorted(repair.after)


def declares_member(statement: bytes) -> bool:
    code = _ANNOTATION.sub(b"", statement)
    return code.startswith((b"private ", b"protected ", b"public ", b"static ")) and not method_name(statement)


def essence(statements: list[bytes]) -> list[bytes]:
    """Return the statements without logging, annotations, qualifiers, the wording of errors and closing braces."""
    plain = []
    for statement in statements:
        if is_logging(statement) or statement == b";":
            continue
        statement = _THROW.sub(rb"throw new \1();", statement)
        for pattern in (_ANNOTATION, _TYPE_ARGUMENTS, _QUALIFIER):
            statement = pattern.sub(b" ", statement)
        plain.append(b" ".join(statement.split()))
    return [statement for statement in plain if statement != b"}"]


def _only_regroups(before: list[bytes], after: list[bytes]) -> bool:
    """Tell whether the same operations are only spread over more or fewer statements, as when a local is added."""
    if not before or not after or len(before) == len(after):
        return False
    return _operations(before) == _operations(after)


def _operations(statements: list[bytes]) -> Counter[bytes]:
    """Count the tokens, but for variables, types, and what it takes to declare a variable."""
    parts = list(map(parts_of, statements))
    tokens = _TOKEN.findall(b" ".join(part.shape for part in parts))
    values = [name for part in parts for name in part.names if is_string(name) or name.isupper()]
    return Counter(token for token in (*tokens, *values) if token not in _OF_A_DECLARATION)
