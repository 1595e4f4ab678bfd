"""Resolving the names in one file to the classes of the whole repository."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os.path import commonpath

from bugcast.java.class_facts import CONSTRUCTOR, FIELD, SELF, TYPE, UNKNOWN, Class, DeclaredMethod, FileFacts, Use
from bugcast.support.limits import MAX_CLASS_DEPTH

_JDK_PACKAGES = ("java.", "javax.", "org.omg.", "org.w3c.dom.", "org.xml.sax.")


@dataclass(eq=False)
class Type:
    """A class of the repository, or (without `declared`) one that it only names."""

    name: str
    path: str = ""
    file: FileFacts | None = None
    declared: Class | None = None
    names: dict[str, "Type"] = field(default_factory=dict, repr=False)  # what names mean inside this class

    @cached_property
    def methods(self) -> dict[tuple[str, int], DeclaredMethod]:
        """The first of each name and number of parameters."""
        return {
            (each.name, len(each.parameters)): each for each in (self.declared.methods[::-1] if self.declared else ())
        }

    @property
    def counts_as_coupling(self) -> bool:
        """Not for the JDK, nor for names that no import explains: primitives, `java.lang`, type variables."""
        return bool(self.declared) or ("." in self.name and not self.name.startswith(_JDK_PACKAGES))


@dataclass(frozen=True)
class Member:
    owner: Type
    name: str
    arguments: int


class ClassIndex:
    def __init__(self, files: Mapping[str, FileFacts]) -> None:
        self.classes = [
            Type(f"{file.package}.{declared.name}".lstrip("."), path, file, declared)
            for path, file in files.items()
            for declared in file.classes
        ]
        self._by_name: dict[str, list[Type]] = defaultdict(list)
        for found in self.classes:
            self._by_name[found.name].append(found)
        self._outside: dict[str, Type] = {}
        self._ancestors: dict[Type, list[Type]] = {}

    def resolve(self, inside: Type, written: str) -> Type:
        if written not in inside.names:
            inside.names[written] = self._look_up(inside, written.rstrip("[]."))
        return inside.names[written]

    def parent(self, child: Type) -> Type | None:
        return self.resolve(child, child.declared.superclass) if child.declared and child.declared.superclass else None

    def ancestors(self, child: Type) -> list[Type]:
        """Superclasses, nearest first. Half-written code can hold a cycle."""
        if child not in self._ancestors:
            chain = [child]
            while len(chain) <= MAX_CLASS_DEPTH and (parent := self.parent(chain[-1])) and parent not in chain:
                chain.append(parent)
            self._ancestors[child] = chain[1:]
        return self._ancestors[child]

    def members_used(self, inside: Type, method: DeclaredMethod) -> Iterator[Member]:
        results: list[Type | None] = []
        for use in method.uses:
            owner = self._receiver(inside, use, results)
            result = owner if use.member == CONSTRUCTOR else self._result(owner, use)
            if use.receiver == SELF and use.arguments == FIELD and not result:
                results.append(self.resolve(inside, use.member) if use.member[:1].isupper() else None)
                continue
            results.append(result)
            yield Member(owner, use.member, use.arguments)

    def _receiver(self, inside: Type, use: Use, results: list[Type | None]) -> Type:
        if use.receiver == SELF or use.receiver_type == "this":
            return inside
        if use.receiver_type == "super":
            return self.parent(inside) or self._outsider("Object")
        if use.receiver == TYPE:
            return self.resolve(inside, use.receiver_type)
        return (None if use.receiver == UNKNOWN else results[use.receiver]) or self._outsider("")

    def _result(self, owner: Type, use: Use) -> Type | None:
        for holder in (owner, *self.ancestors(owner)):
            if not holder.declared:
                continue
            if use.arguments == FIELD and (found := holder.declared.fields.get(use.member)):
                return self.resolve(holder, found.type)
            if method := holder.methods.get((use.member, use.arguments)):
                return self.resolve(holder, method.result)
        return None

    def _look_up(self, inside: Type, written: str) -> Type:
        """Java's order: member classes from the inside out, single imports, the package, imports on demand."""
        assert inside.file
        package, imports = inside.file.package, inside.file.imports
        first, dot, rest = written.partition(".")
        scopes = []
        scope = inside.name
        while len(scope) > len(package):
            scopes.append(f"{scope}.{written}")
            scope = scope.rpartition(".")[0]
        imported = [name + dot + rest for name in imports if name.endswith("." + first)]
        on_demand = [name[:-1] + written for name in imports if name.endswith("*")]
        farther = imported or [f"{package}.{written}".lstrip("."), *on_demand, written]
        for name in (*scopes, *farther):
            if name in self._by_name:
                # Two modules may declare the same name: take the nearer.
                return max(self._by_name[name], key=lambda found: len(commonpath([found.path, inside.path])))
        return self._outsider(imported[0] if imported else written if first.islower() else first)

    def _outsider(self, name: str) -> Type:
        return self._outside.setdefault(name, Type(name))
