"""Which version of each file came from which, through renames and merges."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from msgspec import Struct

from bugcast.history.commits import Commit, Edit

_RECENT = 32


@dataclass(eq=False, slots=True)
class Version:
    """A file as one commit left it; for a deletion, its absence."""

    commit: Commit
    position: int  # among the commit's edits
    base: "Version | None"
    size: int  # code lines added, less those removed, in all its life
    recent: tuple[int, ...]  # the rows of the latest commits that changed its code, newest first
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


class Start(Struct, array_like=True):
    """The files of one commit: enough to go on from there without the commits before it."""

    commit: bytes
    rows: int  # commits so far
    files: dict[bytes, tuple[bytes, int, int, tuple[int, ...]]]

    @staticmethod
    def of(commit: bytes, rows: int, tree: Tree) -> "Start":
        files = {path: (each.commit.name, each.position, each.size, each.recent) for path, each in tree.items()}
        return Start(commit, rows, files)

    def tree(self) -> Tree:
        return {
            path: Version(Commit(name, [], 0, "", "", []), position, None, size, recent)
            for path, (name, position, size, recent) in self.files.items()
        }


def file_versions(
    commits: list[Commit], keep: Collection[bytes], start: Start | None = None
) -> tuple[list[Version], dict[bytes, Tree]]:
    """All versions, each after its inputs, and the trees of the commits in `keep`. Parents must come first."""
    children_left = Counter(parent for commit in commits for parent in commit.parents)
    children_left.update(iter(keep))
    trees = {start.commit: start.tree()} if start else {}
    versions: list[Version] = []
    for row, commit in enumerate(commits, start.rows if start else 0):
        first, *others = [trees[parent] for parent in commit.parents] or [{}]
        bases = [first.get(edit.old_path) for edit in commit.edits]
        made = [_version(commit, row, position, bases, others) for position in range(len(bases))]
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


def _version(
    commit: Commit, row: int, position: int, bases: list[Version | None], others: list[Tree]
) -> tuple[Version, bool]:
    edit, base = commit.edits[position], bases[position]
    branches = [found for tree in others if edit.new_path and (found := _counterpart(tree, edit, base))]
    for branch in branches:
        if branch.edit.blob == edit.blob:
            return branch, False
    size, recent = (base.size, base.recent) if base else (0, ())
    recent = (row, *recent[: _RECENT - 1]) if edit.hunks else recent
    version = Version(commit, position, base, max(size + edit.added - edit.removed, 0), recent, branches)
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
