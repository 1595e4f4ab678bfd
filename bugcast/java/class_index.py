"""Resolve the names in one file to the classes of the whole repository."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os.path import commonpath
from typing import NamedTuple

from bugcast.java.class_facts import Class, DeclaredMethod, FileFacts
from bugcast.java.uses import CONSTRUCTOR, Receiver, Use
from bugcast.support.limits import MAX_CLASS_DEPTH

_JDK_PACKAGES = ("java.", "javax.", "org.omg.", "org.w3c.dom.", "org.xml.sax.")


@dataclass(eq=False)
class Type:
    """A type is any class that code names. Each exists once, so types are compared by identity."""

    name: str

    @property
    def counts_as_coupling(self) -> bool:
        """Leave out the JDK, and the names that no import explains: primitives, `java.lang` and type variables."""
        return "." in self.name and not self.name.startswith(_JDK_PACKAGES)


@dataclass(eq=False)
class SourceType(Type):
    """A source type is a class that the repository declares."""

    path: str
    file: FileFacts
    declared: Class
    resolved_names: dict[str, Type] = field(default_factory=dict, repr=False)

    @property
    def counts_as_coupling(self) -> bool:
        return True

    @cached_property
    def methods_by_signature(self) -> dict[tuple[str, int], DeclaredMethod]:
        """Keep the first of the overloads that have the same number of parameters."""
        methods: dict[tuple[str, int], DeclaredMethod] = {}
        for method in self.declared.methods:
            methods.setdefault(method.signature, method)
        return methods


class Member(NamedTuple):
    """A member is a method or field, seen through the type on which it is used."""

    owner: Type
    name: str
    argument_count: int | None  # A field has None.

    @property
    def is_field(self) -> bool:
        return self.argument_count is None

    @property
    def signature(self) -> tuple[str, int | None]:
        return self.name, self.argument_count


class ClassIndex:
    def __init__(self, files: Mapping[str, FileFacts]) -> None:
        self.classes = [
            SourceType(_qualified(file.header.package, declared.name), path, file, declared)
            for path, file in files.items()
            for declared in file.classes
        ]
        self._classes_by_name: dict[str, list[SourceType]] = defaultdict(list)
        for source_type in self.classes:
            self._classes_by_name[source_type.name].append(source_type)
        self._outside_types: dict[str, Type] = {}
        self._ancestors: dict[Type, list[Type]] = {}

    def resolve(self, inside: SourceType, written: str) -> Type:
        """Return the type that a name means inside a class. An array stands for the type of its elements."""
        if written not in inside.resolved_names:
            inside.resolved_names[written] = self._look_up(inside, written.rstrip("[]."))
        return inside.resolved_names[written]

    def superclass(self, subclass: Type) -> Type | None:
        if isinstance(subclass, SourceType) and subclass.declared.superclass:
            return self.resolve(subclass, subclass.declared.superclass)
        return None

    def ancestors(self, subclass: Type) -> list[Type]:
        """Return the superclasses, nearest first. A cycle, which half-written code can hold, ends the list."""
        if subclass not in self._ancestors:
            chain = [subclass]
            while len(chain) <= MAX_CLASS_DEPTH:
                superclass = self.superclass(chain[-1])
                if superclass is None or superclass in chain:
                    break
                chain.append(superclass)
            self._ancestors[subclass] = chain[1:]
        return self._ancestors[subclass]

    def members_used(self, inside: SourceType, method: DeclaredMethod) -> set[Member]:
        members = set()
        result_types: list[Type | None] = []  # There is one for each use so far.
        for use in method.uses:
            owner = self._receiver_type(inside, use, result_types)
            result_type = self._result_type(owner, use)
            is_bare_name = use.receiver is Receiver.IMPLICIT and use.argument_count is None
            if is_bare_name and result_type is None:
                # No field has this name. With a capital letter it is a class, like `Math` in `Math.abs(x)`.
                if use.member[:1].isupper():
                    result_type = self.resolve(inside, use.member)
            else:
                members.add(Member(owner, use.member, use.argument_count))
            result_types.append(result_type)
        return members

    def _receiver_type(self, inside: SourceType, use: Use, result_types: list[Type | None]) -> Type:
        match use.receiver:
            case Receiver.IMPLICIT | Receiver.THIS:
                return inside
            case Receiver.RESULT:
                return result_types[use.receiver_position] or self._outside_type("")
            case Receiver.TYPED:
                return self.resolve(inside, use.receiver_type)
            case Receiver.SUPER:
                return self.superclass(inside) or self._outside_type("Object")
            case Receiver.UNKNOWN:
                return self._outside_type("")

    def _result_type(self, owner: Type, use: Use) -> Type | None:
        """Return the type of the value that a use gives, if the repository declares the member."""
        if use.member == CONSTRUCTOR:
            return owner
        for holder in (owner, *self.ancestors(owner)):
            if not isinstance(holder, SourceType):
                continue
            if use.argument_count is None:
                declared_field = holder.declared.fields.get(use.member)
                if declared_field:
                    return self.resolve(holder, declared_field.type)
            else:
                method = holder.methods_by_signature.get((use.member, use.argument_count))
                if method:
                    return self.resolve(holder, method.result_type)
        return None

    def _look_up(self, inside: SourceType, written: str) -> Type:
        """Follow Java's order: member classes from the inside out, single imports, the package, imports on demand."""
        file = inside.file
        # Of `Map.Entry`, it is `Map` that an import names.
        first_part, dot, other_parts = written.partition(".")
        imported = [name + dot + other_parts for name in file.imports if name.endswith("." + first_part)]
        candidates = [f"{scope}.{written}" for scope in _enclosing_classes(inside)]
        if imported:
            candidates += imported
        else:
            candidates.append(_qualified(file.header.package, written))
            candidates += [name.removesuffix("*") + written for name in file.imports if name.endswith("*")]
            candidates.append(written)
        for name in candidates:
            if name in self._classes_by_name:
                return _nearest(self._classes_by_name[name], inside.path)
        if imported:
            return self._outside_type(imported[0])
        starts_with_package = first_part.islower()
        return self._outside_type(written if starts_with_package else first_part)

    def _outside_type(self, name: str) -> Type:
        if name not in self._outside_types:
            self._outside_types[name] = Type(name)
        return self._outside_types[name]


def _qualified(package: str, name: str) -> str:
    return f"{package}.{name}".lstrip(".")


def _enclosing_classes(source_type: SourceType) -> list[str]:
    """Return the full names of the class and of those around it, from the inside out."""
    names = []
    name = source_type.name
    while len(name) > len(source_type.file.header.package):
        names.append(name)
        name = name.rpartition(".")[0]
    return names


def _nearest(namesakes: list[SourceType], path: str) -> SourceType:
    """Choose by the folders shared with `path`, because two modules may declare the same name."""
    if len(namesakes) == 1:
        return namesakes[0]
    return max(namesakes, key=lambda namesake: len(commonpath([namesake.path, path])))
