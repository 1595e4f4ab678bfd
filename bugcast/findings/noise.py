"""Edits that say nothing about other code, however alike that is: renames, logging, wording and new methods."""

import re
from collections import Counter

from bugcast.findings.code import is_string, is_variable, method_name, parts_of, words_of
from bugcast.findings.repairs import Repair

_LOGGER = rb"(?:[\w.]*(?:log|Log|LOG)\w*(?:\([\w.]*\))?)"
_LOGGING = re.compile(
    rb"%s\.(?:trace|debug|info|warn|warning|error|fatal|severe|fine\w*|log|[dveiw])\(" % _LOGGER
    + rb"|(?:this\.)?(?:log|debug|trace|warn|info)\(|System\.(?:out|err)\.print|\w+\.printStackTrace\(|assert\b"
    + rb"|if\(%s\.is\w*(?:Enabled|Loggable)\([\w.]*\)\)\{" % _LOGGER
)
_THROW = re.compile(rb"throw new ([\w.]+)\(.*\".*")
_ANNOTATION = re.compile(rb"@[\w.]+(?:\([^()]*\))? ?")
_TYPE_ARGUMENTS = re.compile(rb"<(?:[A-Z?][\w$?.,\[\]<> ]*)?>")
_QUALIFIER = re.compile(rb"\b(?:final |public |protected |private |this\.)")
_TOKEN = re.compile(rb'"(?:[^"\\]|\\.)*"|[\w$]+|[^\s{}();,]')


def changes_behaviour(repair: Repair) -> bool:
    """Tell whether the code does anything else than it did, apart from what it logs and how it words its errors."""
    before, after = _essence(repair.before), _essence(repair.after)
    if before == after:
        return _moves_a_brace(repair)
    return not _is_rename(repair, before, after)


def is_worth_repeating(repair: Repair) -> bool:
    """Tell whether a copy of the old code would need this edit for its own sake."""
    if not changes_behaviour(repair) or changes_declarations(repair):
        return False
    return not _only_regroups(_essence(repair.before), _essence(repair.after))


def changes_declarations(repair: Repair) -> bool:
    """Tell whether it adds or removes a method, changes no more than a method's head, or lies outside all methods."""
    removed_heads = list(filter(method_name, repair.removed))
    added_heads = list(filter(method_name, repair.added))
    if list(map(method_name, removed_heads)) != list(map(method_name, added_heads)):
        return True
    if _essence(repair.removed) == _essence(removed_heads) and _essence(repair.added) == _essence(added_heads):
        return b"synchronized" not in words_of(removed_heads) ^ words_of(added_heads)
    return all(map(_declares_member, [*repair.removed, *repair.added]))


def _moves_a_brace(repair: Repair) -> bool:
    return repair.before != repair.after and sorted(repair.before) == sorted(repair.after)


def _declares_member(statement: bytes) -> bool:
    code = _ANNOTATION.sub(b"", statement)
    return code.startswith((b"private ", b"protected ", b"public ", b"static ")) and not method_name(statement)


def _essence(statements: list[bytes]) -> list[bytes]:
    essence = []
    for statement in statements:
        if _LOGGING.match(statement) or statement == b";":
            continue
        statement = _THROW.sub(rb"throw new \1();", statement)
        for pattern in (_ANNOTATION, _TYPE_ARGUMENTS, _QUALIFIER):
            statement = pattern.sub(b" ", statement)
        essence.append(b" ".join(statement.split()))
    return [statement for statement in essence if statement != b"}"]


def _is_rename(repair: Repair, before: list[bytes], after: list[bytes]) -> bool:
    """In a rename, a variable's old name is gone from the code around, and its new name was not there before."""
    if [parts_of(statement).shape for statement in before] != [parts_of(statement).shape for statement in after]:
        return False
    old_names = [name for statement in before for name in parts_of(statement).names]
    new_names = [name for statement in after for name in parts_of(statement).names]
    renames = {(old, new) for old, new in zip(old_names, new_names, strict=False) if old != new}
    around = words_of([*repair.above, *repair.below])
    return all(
        is_variable(old) and is_variable(new) and old not in new_names and new not in around and new not in old_names
        for old, new in renames
    )


def _only_regroups(before: list[bytes], after: list[bytes]) -> bool:
    """Tell whether the same operations are only spread over more or fewer statements, as when a local is added."""
    if not before or not after or len(before) == len(after):
        return False
    return _operations(before) == _operations(after)


def _operations(statements: list[bytes]) -> Counter[bytes]:
    """Count the tokens, but for variables, types, and what it takes to declare a variable."""
    names = {name for statement in statements for name in parts_of(statement).names if not is_string(name)}
    tokens = Counter(_TOKEN.findall(b" ".join(statements)))
    ignored = names | {b"=", b"[", b"]", b"int", b"long", b"boolean", b"byte", b"char", b"double"}
    return Counter({token: count for token, count in tokens.items() if token not in ignored})
