"""Compute the 20 class metrics of the PROMISE data sets from source. docs/metrics.md defines each."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from bugcast.java import jdk
from bugcast.java.class_facts import DeclaredMethod, FileFacts
from bugcast.java.class_index import ClassIndex, Member, SourceType, Type
from bugcast.java.uses import CONSTRUCTOR, STATIC_INITIALIZER


class ClassMetrics(NamedTuple):
    wmc: int  # Weighted methods per class
    dit: int  # Depth of inheritance tree
    noc: int  # Number of children
    cbo: int  # Coupling between objects
    rfc: int  # Response for a class
    lcom: int  # Lack of cohesion in methods
    ca: int  # Afferent couplings
    ce: int  # Efferent couplings
    npm: int  # Number of public methods
    lcom3: float  # Lack of cohesion in methods, after Henderson-Sellers
    loc: int  # Lines of code
    dam: float  # Data access metric
    moa: int  # Measure of aggregation
    mfa: float  # Measure of functional abstraction
    cam: float  # Cohesion among methods
    ic: int  # Inheritance coupling
    cbm: int  # Coupling between methods
    amc: float  # Average method complexity
    max_cc: int  # Largest cyclomatic complexity
    avg_cc: float  # Average cyclomatic complexity


class _ResolvedMethod(NamedTuple):
    declared: DeclaredMethod
    members_used: set[Member]


class _InheritanceCoupling(NamedTuple):
    """One of these two methods calls the other."""

    ancestor: Type
    inherited_method: str
    own_method: str


def class_metrics(files: Mapping[str, FileFacts]) -> Iterator[tuple[SourceType, ClassMetrics]]:
    """Yield each class of these files with its metrics."""
    index = ClassIndex(files)
    graph = _ClassGraph(index)
    for source_type in index.classes:
        yield source_type, graph.measure(source_type)


class _ClassGraph:
    """The graph knows which class uses or extends which, across the whole repository."""

    def __init__(self, index: ClassIndex) -> None:
        self._index = index
        self._subclass_counts = Counter(index.superclass(source_type) for source_type in index.classes)
        self._methods: dict[Type, list[_ResolvedMethod]] = {}
        self._types_used_by: dict[Type, set[Type]] = {}
        self._users_of: dict[Type, set[Type]] = defaultdict(set)
        for user in index.classes:
            self._methods[user] = [
                _ResolvedMethod(method, index.members_used(user, method)) for method in user.declared.methods
            ]
            self._types_used_by[user] = self._find_types_used(user)
            for used in self._types_used_by[user]:
                self._users_of[used].add(user)

    def measure(self, owner: SourceType) -> ClassMetrics:
        methods = owner.declared.methods
        fields = owner.declared.fields.values()
        ancestors = self._index.ancestors(owner)
        types_used = self._types_used_by[owner]
        users = self._users_of[owner]
        fields_by_method = [_own_fields_used(owner, method) for method in self._methods[owner]]
        field_types = [self._index.resolve(owner, field.type) for field in fields]
        inherited_count = sum(len(_ordinary_methods(ancestor)) for ancestor in ancestors)
        couplings = self._inheritance_couplings(owner)
        return ClassMetrics(
            wmc=len(methods),
            dit=_inheritance_depth(ancestors),
            noc=self._subclass_counts[owner],
            cbo=len(types_used | users),
            rfc=len(methods) + len(self._other_methods_called(owner)),
            lcom=_lcom(fields_by_method),
            ca=len(users),
            ce=len(types_used),
            npm=len([method for method in methods if method.is_public]),
            lcom3=_lcom3(fields_by_method, len(fields)),
            loc=owner.declared.loc,
            dam=_ratio(len([field for field in fields if field.is_hidden]), len(fields)),
            moa=len([field_type for field_type in field_types if field_type.counts_as_coupling]),
            mfa=_ratio(inherited_count, inherited_count + len(_ordinary_methods(owner))),
            cam=_cam(methods),
            ic=len({coupling.ancestor for coupling in couplings}),
            cbm=len(couplings),
            amc=_ratio(sum(method.loc for method in methods), len(methods)),
            max_cc=max((method.mccabe for method in methods), default=0),
            avg_cc=_ratio(sum(method.mccabe for method in methods), len(methods)),
        )

    def _find_types_used(self, user: SourceType) -> set[Type]:
        declared = user.declared
        written_names = [declared.superclass, *declared.interfaces, *declared.mentioned_types]
        types = {self._index.resolve(user, name) for name in written_names if name}
        for method in self._methods[user]:
            types.update(member.owner for member in method.members_used)
        return {used for used in types if used is not user and used.counts_as_coupling}

    def _other_methods_called(self, owner: SourceType) -> set[Member]:
        called = {member for method in self._methods[owner] for member in method.members_used if not member.is_field}
        own = {Member(owner, method.name, len(method.parameter_types)) for method in owner.declared.methods}
        return called - own

    def _inheritance_couplings(self, owner: SourceType) -> set[_InheritanceCoupling]:
        """Find where an inherited method calls one that the class redefines, or the class calls one it inherits."""
        own_signatures = _ordinary_signatures(owner)
        own_methods = [method for method in self._methods[owner] if _is_ordinary(method.declared)]
        overridden = set(own_signatures)
        couplings = set()
        for ancestor in self._index.ancestors(owner):
            inherited = _ordinary_signatures(ancestor) - overridden
            overridden |= inherited
            for method in self._methods.get(ancestor, []):
                if method.declared.signature not in inherited:
                    continue
                for member in method.members_used:
                    if member.owner is ancestor and member.signature in own_signatures:
                        couplings.add(_InheritanceCoupling(ancestor, method.declared.name, member.name))
            for method in own_methods:
                for member in method.members_used:
                    if member.owner in (owner, ancestor) and member.signature in inherited:
                        couplings.add(_InheritanceCoupling(ancestor, member.name, method.declared.name))
        return couplings


def _is_ordinary(method: DeclaredMethod) -> bool:
    return method.name not in (CONSTRUCTOR, STATIC_INITIALIZER)


def _ordinary_methods(owner: Type) -> list[DeclaredMethod]:
    if not isinstance(owner, SourceType):
        return []
    return [method for method in owner.declared.methods if _is_ordinary(method)]


def _ordinary_signatures(owner: Type) -> set[tuple[str, int]]:
    return {method.signature for method in _ordinary_methods(owner)}


def _own_fields_used(owner: SourceType, method: _ResolvedMethod) -> set[str]:
    """Return the fields that the method uses and its class declares. Inherited fields do not count."""
    names = {member.name for member in method.members_used if member.owner is owner and member.is_field}
    return {name for name in names if name in owner.declared.fields}


def _inheritance_depth(ancestors: list[Type]) -> int:
    if ancestors and not isinstance(ancestors[-1], SourceType):
        return len(ancestors) + jdk.depth(ancestors[-1].name)
    return len(ancestors) + 1  # The last step is to `Object`.


def _lcom(fields_by_method: list[set[str]]) -> int:
    """Count the pairs of methods that share no field, less the pairs that share one."""
    # A set of methods is an integer with one bit for each, so that a class with thousands of them stays fast.
    users_of_field: dict[str, int] = defaultdict(int)
    sharing_pairs = 0
    for position, fields in enumerate(fields_by_method):
        this_method = 1 << position
        earlier_sharers = 0
        for field in fields:
            earlier_sharers |= users_of_field[field]
            users_of_field[field] |= this_method
        sharing_pairs += earlier_sharers.bit_count()
    separate_pairs = math.comb(len(fields_by_method), 2) - sharing_pairs
    return max(separate_pairs - sharing_pairs, 0)


def _lcom3(fields_by_method: list[set[str]], field_count: int) -> float:
    method_count = len(fields_by_method)
    if field_count == 0 or method_count < 2:
        return 2.0
    users_per_field = sum(len(fields) for fields in fields_by_method) / field_count
    return _ratio(method_count - users_per_field, method_count - 1)


def _cam(methods: list[DeclaredMethod]) -> float:
    """Return the mean share of the class's parameter types that a method takes, counting `this` as one."""
    types_by_method = [{"this", *method.parameter_types} for method in methods if method.name != STATIC_INITIALIZER]
    if not types_by_method:
        return 0.0
    all_types = set().union(*types_by_method)
    return _ratio(fmean(len(types) for types in types_by_method), len(all_types))


def _ratio(part: float, whole: float) -> float:
    return round(part / whole, 4) if whole else 0.0
