"""Which version of each file came from which, through renames and merges."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from bugcast.history.commits import Commit, Edit


@dataclass(eq=False, slots=True)
class Version:
    """A file as one commit left it; for a deletion, its absence."""

    commit: Commit
    position: int  # among the commit's edits
    base: "Version | None"
    branches: list["Version"] = field(default_factory=list)  # the same file in a merge's other parents
    sources: dict[int, "Version"] = field(default_factory=dict)  # what lines were moved from, by edit
    origin: "Version | None" = None  # the first version, under whatever name

    @property
    def edit(self) -> Edit:
        return self.commit.edits[self.position]

    @property
    def inputs(self) -> list["Version"]:
        return [*filter(None, [self.base]), *self.branches, *self.sources.values()]


Tree = dict[bytes, Version]


def file_versions(commits: list[Commit], keep: Collection[bytes]) -> tuple[list[Version], dict[bytes, Tree]]:
    """All versions, each after its inputs, and the trees of the commits in `keep`. Parents must come first."""
    children_left = Counter(parent for commit in commits for parent in commit.parents)
    children_left.update(iter(keep))
    trees: dict[bytes, Tree] = {}
    versions: list[Version] = []
    for commit in commits:
        first, *others = [trees[parent] for parent in commit.parents] or [{}]
        bases = [first.get(edit.old_path) for edit in commit.edits]
        made = [_version(commit, position, bases, others) for position in range(len(bases))]
        children_left.subtract(commit.parents)
        for parent in commit.parents:
            if not children_left[parent]:
                trees.pop(parent, None)
        tree = trees[commit.name] = first.copy() if commit.parents and commit.parents[0] in trees else first
        for edit in commit.edits:
            tree.pop(edit.old_path, None)
        for edit, (version, is_new) in zip(commit.edits, made, strict=True):
            if edit.new_path:
                tree[edit.new_path] = version
            if is_new:
                versions.append(version)
    return versions, trees


def _version(commit: Commit, position: int, bases: list[Version | None], others: list[Tree]) -> tuple[Version, bool]:
    edit, base = commit.edits[position], bases[position]
    branches = [found for tree in others if edit.new_path and (found := _counterpart(tree, edit, base))]
    for branch in branches:
        if branch.edit.blob == edit.blob:
            return branch, False
    version = Version(commit, position, base, branches)
    version.sources = {source: found for source in edit.sources if (found := bases[source])}
    earlier = base or next(iter(branches), None)
    version.origin = earlier.origin if earlier else version
    return version, True


def _counterpart(tree: Tree, edit: Edit, base: Version | None) -> Version | None:
    if found := tree.get(edit.new_path) or tree.get(edit.old_path):
        return found
    # The first parent renamed the file after the branch had forked.
    return next((other for other in tree.values() if other.origin is base.origin), None) if base else None


def needed_for(wanted: Iterable[Version], known: Collection[Version] = ()) -> set[Version]:
    """The wanted versions and all that they come from, back to those that are known."""
    needed, pending = set(), list(wanted)
    while pending:
        version = pending.pop()
        if version not in needed:
            needed.add(version)
            if version not in known:
                pending += version.inputs
    return needed
