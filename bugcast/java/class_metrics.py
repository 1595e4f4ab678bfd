"""The 20 class metrics of the PROMISE data sets, from source. docs/metrics.md defines each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import reduce
from operator import or_
from statistics import fmean
from typing import NamedTuple

from bugcast.java import jdk
from bugcast.java.class_facts import FIELD, Class, DeclaredMethod, FileFacts
from bugcast.java.class_index import ClassIndex, Member, Type


class ClassMetrics(NamedTuple):
    wmc: int
    dit: int
    noc: int
    cbo: int
    rfc: int
    lcom: int
    ca: int
    ce: int
    npm: int
    lcom3: float
    loc: int
    dam: float
    moa: int
    mfa: float
    cam: float
    ic: int
    cbm: int
    amc: float
    max_cc: int
    avg_cc: float


def class_metrics(files: Mapping[str, FileFacts]) -> Iterator[tuple[Type, ClassMetrics]]:
    index = ClassIndex(files)
    used = {
        owner: [(method, set(index.members_used(owner, method))) for method in _declared(owner).methods]
        for owner in index.classes
    }
    efferent = {owner: _efferent(index, owner, used[owner]) for owner in index.classes}
    afferent: dict[Type, set[Type]] = defaultdict(set)
    for owner, others in efferent.items():
        for other in others:
            afferent[other].add(owner)
    children = Counter(map(index.parent, index.classes))
    for owner in index.classes:
        declared, ancestors = _declared(owner), index.ancestors(owner)
        methods, fields = declared.methods, declared.fields
        calls = {member for _, members in used[owner] for member in members if member.arguments != FIELD}
        own = {Member(owner, method.name, len(method.parameters)) for method in methods}
        field_sets = [
            frozenset(m.name for m in members if m.owner is owner and m.arguments == FIELD and m.name in fields)
            for _, members in used[owner]
        ]
        inherited = sum(len(_ordinary(parent)) for parent in ancestors)
        couplings = _inheritance_couplings(owner, ancestors, used)
        metrics = ClassMetrics(
            wmc=len(methods),
            dit=len(ancestors) + (jdk.depth(ancestors[-1].name) if ancestors and not ancestors[-1].declared else 1),
            noc=children[owner],
            cbo=len(efferent[owner] | afferent[owner]),
            rfc=len(methods) + len(calls - own),
            lcom=_lcom(field_sets),
            ca=len(afferent[owner]),
            ce=len(efferent[owner]),
            npm=sum(method.public for method in methods),
            lcom3=_lcom3(field_sets, len(fields)),
            loc=declared.loc,
            dam=_share(sum(field.hidden for field in fields.values()), len(fields)),
            moa=sum(index.resolve(owner, field.type).counts_as_coupling for field in fields.values()),
            mfa=_share(inherited, inherited + len(_ordinary(owner))),
            cam=_cam(methods),
            ic=len({parent for parent, _, _ in couplings}),
            cbm=len(couplings),
            amc=_share(sum(method.loc for method in methods), len(methods)),
            max_cc=max((method.mccabe for method in methods), default=0),
            avg_cc=_share(sum(method.mccabe for method in methods), len(methods)),
        )
        yield owner, metrics


def _declared(owner: Type) -> Class:
    assert owner.declared
    return owner.declared


def _ordinary(owner: Type) -> list[DeclaredMethod]:
    return [method for method in owner.declared.methods if method.name[:1] != "<"] if owner.declared else []


def _share(part: float, whole: float) -> float:
    return round(part / whole, 4) if whole else 0.0


def _efferent(index: ClassIndex, owner: Type, used: list[tuple[DeclaredMethod, set[Member]]]) -> set[Type]:
    declared = _declared(owner)
    written = [declared.superclass, *declared.interfaces, *declared.mentioned]
    others = {index.resolve(owner, name) for name in written if name}
    others.update(member.owner for _, members in used for member in members)
    return {other for other in others if other is not owner and other.counts_as_coupling}


def _lcom(field_sets: list[frozenset[str]]) -> int:
    """Pairs of methods that share no field, less the pairs that share one."""
    users: dict[str, int] = defaultdict(int)  # one bit for each method so far
    sharing = 0
    for number, fields in enumerate(field_sets):
        sharing += reduce(or_, (users[field] for field in fields), 0).bit_count()
        for field in fields:
            users[field] |= 1 << number
    return max(len(field_sets) * (len(field_sets) - 1) // 2 - 2 * sharing, 0)


def _lcom3(field_sets: list[frozenset[str]], fields: int) -> float:
    methods = len(field_sets)
    if not fields or methods < 2:
        return 2.0
    return _share(methods - sum(map(len, field_sets)) / fields, methods - 1)


def _cam(methods: list[DeclaredMethod]) -> float:
    type_sets = [{"this", *method.parameters} for method in methods if method.name != "<clinit>"]
    return _share(fmean(map(len, type_sets)), len(set().union(*type_sets))) if type_sets else 0.0


def _inheritance_couplings(
    owner: Type, ancestors: list[Type], used: Mapping[Type, list[tuple[DeclaredMethod, set[Member]]]]
) -> set[tuple[Type, str, str]]:
    """Ancestor, its method and our method, where theirs calls one that we redefine or ours calls one we inherit."""
    own = {(method.name, len(method.parameters)) for method in _ordinary(owner)}
    couplings: set[tuple[Type, str, str]] = set()
    nearer = set(own)
    for parent in ancestors:
        inherited = {(method.name, len(method.parameters)) for method in _ordinary(parent)} - nearer
        nearer |= inherited
        for method, members in used.get(parent, ()):
            if (method.name, len(method.parameters)) in inherited:
                redefined = (m for m in members if m.owner is parent and (m.name, m.arguments) in own)
                couplings.update((parent, method.name, member.name) for member in redefined)
        for method, members in used[owner]:
            if method.name[:1] != "<":
                called = (m for m in members if m.owner in (owner, parent) and (m.name, m.arguments) in inherited)
                couplings.update((parent, member.name, method.name) for member in called)
    return couplings
