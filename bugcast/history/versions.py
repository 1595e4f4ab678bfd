"""Works out which version of each file came from which, through renames and merges."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from bugcast.history.commits import Commit, Edit

_RECENT_COMMITS = 32


class TooShortError(Exception):
    """A history that began at a `Start` needs something from before it, such as a past that has left the cache."""


@dataclass(eq=False, slots=True)
class Version:
    """A version is a file as one commit left it. A deletion has a version too.

    Attributes:
        position: The place of its edit among the commit's edits.
        base: The version that was edited.
        size: The lines of code that were added in all the file's life, less those that were removed.
        recent: The commit indexes of the latest commits that changed its code, newest first.
        branches: The same file in a merge's other parents.
        sources: The versions from which lines were moved here, by the position of their edit.
        origin: The file's first version, under whatever name.
    """

    commit: Commit
    position: int
    base: "Version | None"
    size: int
    recent: tuple[int, ...]
    branches: list["Version"] = field(default_factory=list)
    sources: dict[int, "Version"] = field(default_factory=dict)
    origin: "Version | None" = None

    @property
    def edit(self) -> Edit:
        return self.commit.edits[self.position]

    @property
    def inputs(self) -> list["Version"]:
        """The lines of these versions are needed to make the lines of this one."""
        bases = [self.base] if self.base else []
        return [*bases, *self.branches, *self.sources.values()]


Tree = dict[bytes, Version]  # It has the version of the file at each path.


class _StoredVersion(Struct, array_like=True, gc=False):
    commit: bytes
    position: int
    size: int
    recent: tuple[int, ...]


class Start(Struct, array_like=True):
    """A start holds enough of one commit's files to go on from there without the commits before it."""

    commit: bytes
    commit_count: int
    files: dict[bytes, _StoredVersion]

    @staticmethod
    def of(commit: bytes, commit_count: int, tree: Tree) -> "Start":
        files = {
            path: _StoredVersion(version.commit.name, version.position, version.size, version.recent)
            for path, version in tree.items()
        }
        return Start(commit, commit_count, files)

    def tree(self) -> Tree:
        """Return versions that have no base, and of whose commits only the names are known."""
        return {
            path: Version(Commit(stored.commit, [], 0, "", "", []), stored.position, None, stored.size, stored.recent)
            for path, stored in self.files.items()
        }


class _MergedTree:
    """This finds files in the tree of a branch that is being merged, where they may have other paths."""

    def __init__(self, tree: Tree, is_from_start: bool) -> None:
        self._tree = tree
        self._is_from_start = is_from_start

    def same_file(self, edit: Edit, base: Version | None) -> Version | None:
        """Return the branch's version of the file that the merge's edit changes."""
        at_same_path = self._tree.get(edit.new_path) or self._tree.get(edit.old_path)
        if self._is_from_start and not (at_same_path and at_same_path.commit.edits):
            raise TooShortError  # A start holds neither the blobs of its files nor where they came from.
        if at_same_path:
            return at_same_path
        if base:  # The first parent renamed the file after the branch had forked, or keeps it in a subtree.
            return self._by_origin.get(base.origin)
        # The file is new to the first parent. A subtree merge puts it below a folder, and any merge may move it.
        path = edit.new_path
        while path := path.partition(b"/")[2]:
            if path in self._tree:
                return self._tree[path]
        return self._by_blob.get(edit.blob)

    @cached_property
    def _by_origin(self) -> dict[Version | None, Version]:
        return {version.origin: version for version in reversed(self._tree.values())}

    @cached_property
    def _by_blob(self) -> dict[bytes, Version]:
        return {version.edit.blob: version for version in reversed(self._tree.values())}


def file_versions(
    commits: list[Commit], keep: Collection[bytes], start: Start | None = None
) -> tuple[list[Version], dict[bytes, Tree]]:
    """Return all versions, each after its inputs, and the trees of the commits in `keep`. Parents must come first."""
    uses_left = Counter(parent for commit in commits for parent in commit.parents)
    uses_left.update(iter(keep))
    trees = {start.commit: start.tree()} if start else {}
    versions: list[Version] = []
    for commit_index, commit in enumerate(commits, start.commit_count if start else 0):
        tree, *branch_trees = [trees[parent] for parent in commit.parents] or [{}]
        merged_trees = [_MergedTree(branch_tree, is_from_start=bool(start)) for branch_tree in branch_trees]
        bases = [tree.get(edit.old_path) for edit in commit.edits]
        results = [
            _version_after(commit, commit_index, position, bases, merged_trees) for position in range(len(bases))
        ]
        versions += [version for version in results if version.commit is commit]

        # The last child of a commit takes over its tree, which saves a copy.
        uses_left.subtract(commit.parents)
        for parent in commit.parents:
            if not uses_left[parent]:
                trees.pop(parent, None)
        if commit.parents and commit.parents[0] in trees:
            tree = tree.copy()

        for edit in commit.edits:
            tree.pop(edit.old_path, None)
        for edit, version in zip(commit.edits, results, strict=True):
            if edit.new_path:
                tree[edit.new_path] = version
        trees[commit.name] = tree
    return versions, trees


def needed_for(wanted: Iterable[Version], known: Collection[Version] = ()) -> set[Version]:
    """Return the wanted versions and all that they come from, back to those that are known."""
    needed = set()
    pending = list(wanted)
    while pending:
        version = pending.pop()
        if version not in needed:
            needed.add(version)
            if version not in known:
                pending += version.inputs
    return needed


def _version_after(
    commit: Commit, commit_index: int, position: int, bases: list[Version | None], merged_trees: list[_MergedTree]
) -> Version:
    """Return the version that an edit leaves. Where a merge takes a file as it is, that is the branch's version."""
    edit = commit.edits[position]
    base = bases[position]
    branches = []
    for tree in merged_trees:
        branch = tree.same_file(edit, base) if edit.new_path else None
        if branch and branch.edit.blob == edit.blob:
            return branch
        if branch:
            branches.append(branch)
    size = base.size if base else 0
    recent = base.recent if base else ()
    if edit.hunks:
        recent = (commit_index, *recent[: _RECENT_COMMITS - 1])
    version = Version(commit, position, base, max(size + edit.added - edit.removed, 0), recent, branches)
    for source in edit.sources:
        if source_base := bases[source]:
            version.sources[source] = source_base
    earlier = base or next(iter(branches), None)
    version.origin = earlier.origin if earlier else version
    return version
