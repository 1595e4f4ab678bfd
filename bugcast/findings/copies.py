"""Judging a place that looks like the code which a repair corrected: does it need the same edit, and how surely?"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from bugcast.findings.code import (
    KEYWORDS,
    Code,
    declared_in,
    is_string,
    is_variable,
    key_of,
    method_name,
    own_calls,
    parts_of,
    tested_for_null,
    words_of,
)
from bugcast.findings.edits import FileEdit
from bugcast.findings.matching import Match, unrepaired_places
from bugcast.findings.noise import declares_member, is_essential
from bugcast.findings.patching import patch, replacement
from bugcast.findings.repairs import Repair
from bugcast.results.findings import Original
from bugcast.support.text import file_name

_LEAST_EVIDENCE_FOR_A_COMPANION = 2
_LEAST_STATEMENTS_OF_A_CLONE = 5
_MOST_PLACES_IN_A_FILE = 50
_COMMON_WORDS = frozenset(b"if else new null true false".split())
_CALL_ON_A_VARIABLE = re.compile(rb"(?<![\w.])([a-z]\w*)\.(\w+)\(")
_NAME_PART = re.compile(rb"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_OWN_FIELD = re.compile(rb"\bthis\.([\w$]+)")


@dataclass(frozen=True)
class Copy:
    """`code`, the text of the file at `path`, has at `match` what one of the `repairs` of `edit` corrected."""

    edit: FileEdit
    repairs: list[Repair]
    repair: Repair
    path: str
    code: Code
    match: Match

    @cached_property
    def _positions_of_method(self) -> range:
        return self.code.method_around(self.match.start - 1)

    @cached_property
    def method(self) -> list[bytes]:
        around = self._positions_of_method
        return self.code.statements[around.start : max(around.stop, self.match.end)]

    @cached_property
    def original_method(self) -> list[bytes]:
        around = self.edit.old.method_around(self.repair.old_start - 1)
        return self.edit.old.statements[around.start : max(around.stop, self.repair.old_end)]

    @property
    def leading_statements(self) -> list[bytes]:
        """These are the statements of its method that come before the copy."""
        return self.code.statements[self._positions_of_method.start : self.match.start]

    @property
    def original_leading_statements(self) -> list[bytes]:
        old, start = self.edit.old, self.repair.old_start
        return old.statements[old.method_around(start - 1).start : start]

    @property
    def is_in_the_edited_method(self) -> bool:
        return self.code.content == self.edit.new_content and self.repair.new_start - 1 in self._positions_of_method

    @property
    def is_handled_otherwise(self) -> bool:
        """Tell whether the method already does, somewhere else, what the repair brought in."""
        if self.is_in_the_edited_method:
            return False  # It does, but that is the repair itself.
        if guarded := self._here(self.repair.guarded - tested_for_null(self.original_method)):
            # A field that is final here, and was not there, has its value from the start.
            always_set = self.code.final_fields - self._here(self.edit.old.final_fields)
            return guarded <= tested_for_null(self.method) | always_set
        brought = self._here(words_of(self.repair.added) - words_of(self.original_method)) - _COMMON_WORDS
        brought = {word for word in brought if not is_string(word)}
        if brought and brought <= words_of(self.method):
            return True
        fresh = Counter(map(key_of, self.repair.added)) - Counter(map(key_of, self.repair.removed))
        del fresh[key_of(b"}")]
        surplus = Counter(map(key_of, self.method)) - Counter(map(key_of, self.original_method))
        return bool(fresh) and fresh.keys() <= surplus.keys()

    @property
    def differs_on_purpose(self) -> bool:
        """Tell whether the edit suits the name of its own method or class, and not the copy's.

        A fix for a slip in pasting turns `server` into `client` in `checkClient`, and `checkServer` is right as it is.
        """
        ours = _name_parts([_class_name(self.edit.path), method_name(self.original_method[0])])
        theirs = _name_parts([_class_name(self.path), method_name(self.method[0])])
        before, after = _name_parts(words_of(self.repair.removed)), _name_parts(words_of(self.repair.added))
        if not before or not after:
            return False
        return not (before - after).isdisjoint(theirs - ours) or (
            bool(before - after) and not (after - before).isdisjoint(ours - theirs)
        )

    @property
    def calls_unknown_methods(self) -> bool:
        """Tell whether the new code calls, on a variable of another name here, a method that this file never calls."""
        calls = _CALL_ON_A_VARIABLE.findall(b"".join(self.repair.added))
        return any(
            self.match.names.get(variable, variable) != variable and method not in self.code.words
            for variable, method in calls
        )

    @cached_property
    def missing_names(self) -> set[bytes]:
        """The new code needs these variables, constants and methods, of which the copy's file knows nothing."""
        added = b"".join(self.repair.added)
        names = {name for statement in self.repair.added for name in parts_of(statement).names}
        needed = {name for name in names if is_variable(name) or (name.isupper() and not is_string(name))}
        needed |= {*own_calls(self.repair.added), *_OWN_FIELD.findall(added)} - KEYWORDS
        imported = set(re.findall(rb"import static [\w.]+\.(\w+);", self.edit.new.text))
        needed |= names & {_class_name(self.edit.path)}
        needed -= declared_in(self.repair.added) | imported | set(self.match.names)
        # A local of the original's method is no use to the copy, even if its file has that name in another method.
        locals_there = declared_in(self.original_method)
        fields = {field for field in _OWN_FIELD.findall(added) if field not in self._fields}
        return fields | (needed - self.code.words) | ((needed & locals_there) - words_of(self.method))

    @cached_property
    def _fields(self) -> set[bytes]:
        """These are the names that the copy's file uses after `this.`, or that it does not declare in a method."""
        statements = self.code.statements
        in_methods = declared_in([statement for statement in statements if not declares_member(statement)])
        return set(_OWN_FIELD.findall(b"".join(statements))) | (self.code.words - in_methods)

    @property
    def lacks_what_the_original_had(self) -> bool:
        """Then the two differ in something that matters to the repair."""
        return not self.missing_names.isdisjoint(self.edit.old.words)

    @property
    def likeness(self) -> float:
        """This is the share of their words that the two methods have in common."""
        ours = self._here(words_of(self.original_method)) - KEYWORDS
        theirs = words_of(self.method) - KEYWORDS
        return len(ours & theirs) / max(len(ours | theirs), 1)

    @property
    def is_the_whole_method(self) -> bool:
        """Tell whether the two methods are the same throughout, up to names, and too long for that to be chance."""
        ours, theirs = (
            [key_of(statement) for statement in method if statement != b"}"]
            for method in (self.original_method, self.method)
        )
        return ours == theirs and len(ours) >= _LEAST_STATEMENTS_OF_A_CLONE

    @property
    def has_same_method_name(self) -> bool:
        return method_name(self.method[0]) == method_name(self.original_method[0])

    @property
    def has_other_constants(self) -> bool:
        """Tell whether the very statements that were corrected have other types, constants or strings here."""
        names = {name for statement in self.repair.before for name in parts_of(statement).names}
        return any(self.match.names[name] != name for name in names if not is_variable(name))

    @cached_property
    def companions(self) -> list[tuple[Repair, Match]]:
        """These are the edit's other repairs that the copy's file needs too, each of which fits one place only."""
        companions = []
        for repair in self.repairs:
            if repair.old_start == self.repair.old_start or self._has_what_it_declares(repair):
                continue
            places = [
                match
                for match in unrepaired_places(repair, self.code)
                if match.evidence >= _LEAST_EVIDENCE_FOR_A_COMPANION
            ]
            if len(places) == 1 and (places[0].end <= self.match.start or self.match.end <= places[0].start):
                companions.append((repair, places[0]))
        return companions

    @property
    def placed_repairs(self) -> list[tuple[Repair, Match]]:
        return [(self.repair, self.match), *self.companions]

    @property
    def share_of_method(self) -> float:
        """Of the repairs that matter in the original's method, this share fits the copy."""
        method = self.edit.old.method_around(self.repair.old_start - 1)
        in_method = {
            repair.old_start for repair in self.repairs if repair.old_start - 1 in method and is_essential(repair)
        }
        fitting = in_method.intersection(repair.old_start for repair, _ in self.placed_repairs)
        return len(fitting) / len(in_method) if in_method else 1

    def in_later_text(self, path: str, code: Code) -> "Copy | None":
        """Return the same copy in an edited version of its file, or None if it is no longer there."""
        if code.content == self.code.content:
            return self if path == self.path else replace(self, path=path)
        positions = FileEdit(self.path, path, self.code.content, code.content).new_position(self.match.start)
        later_copies = copies_in(path, code, self.edit, self.repairs, self.repair, least_evidence=0)
        return next((copy for copy in later_copies if copy.match.start in positions), None)

    def original(self) -> Original:
        return self.edit.original([repair for repair, _ in self.placed_repairs])

    def patch(self) -> str | None:
        replacements = [replacement(repair, self.edit.new, self.code, match) for repair, match in self.placed_repairs]
        return patch(self.path, self.code, replacements, self.edit.new)

    def _has_what_it_declares(self, repair: Repair) -> bool:
        declarations = [statement for statement in repair.added if method_name(statement) or declares_member(statement)]
        return any(declaration in self.code.statements for declaration in declarations)

    def _here(self, words: set[bytes]) -> set[bytes]:
        return {self.match.names.get(word, word) for word in words}


def _class_name(path: str) -> bytes:
    return os.fsencode(file_name(path).removesuffix(".java"))


def _name_parts(names: Iterable[bytes]) -> set[bytes]:
    return {part.lower() for name in names if not is_string(name) for part in _NAME_PART.findall(name)}


def copies_in(
    path: str, code: Code, edit: FileEdit, repairs: list[Repair], repair: Repair, least_evidence: float
) -> Iterator[Copy]:
    for match in islice(unrepaired_places(repair, code), _MOST_PLACES_IN_A_FILE):
        if match.evidence >= least_evidence:
            copy = Copy(edit, repairs, repair, path, code, match)
            if not (copy.is_handled_otherwise or copy.lacks_what_the_original_had or copy.differs_on_purpose):
                yield copy
