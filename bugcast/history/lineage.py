"""Which version of each file came from which, in a form that loads at once.

With it, one file's edits can be replayed without reading all the commits of the repository.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.history.index import History
from bugcast.history.log import Log
from bugcast.history.versions import Version

_NO_BASE = -1


@dataclass(frozen=True)
class Lineage:
    """The fields have the meaning that they have in a `Version`. A version is named by its place in the arrays."""

    commit_names: NDArray[np.bytes_]  # This one alone is by commit index.
    commit_index: NDArray[np.int32]
    position: NDArray[np.int32]
    base: NDArray[np.int32]
    branches: dict[int, list[int]]
    sources: dict[int, dict[int, int]]

    @classmethod
    def of(cls, whole_history: History) -> Self:
        versions = whole_history.versions
        index_of = {commit.name: commit_index for commit_index, commit in enumerate(whole_history.commits)}
        place_of = {version: place for place, version in enumerate(versions)}
        return cls(
            commit_names=np.array(list(index_of)),
            commit_index=np.array([index_of[version.commit.name] for version in versions], np.int32),
            position=np.array([version.position for version in versions], np.int32),
            base=np.array([place_of[version.base] if version.base else _NO_BASE for version in versions], np.int32),
            branches={
                place_of[version]: [place_of[branch] for branch in version.branches]
                for version in versions
                if version.branches
            },
            sources={
                place_of[version]: {edit: place_of[source] for edit, source in version.sources.items()}
                for version in versions
                if version.sources
            },
        )

    def restore(self, stubs: Collection[Version], log: Log) -> list[Version]:
        """Give these versions of a `Start` their commits and inputs back. Return them and all that they come from."""
        stubs_at = defaultdict(list)  # A merge can leave one version at two paths.
        for stub in stubs:
            stubs_at[self._place_of(stub)].append(stub)
        places = self._with_inputs(stubs_at)
        commits = log.named(self.commit_names[self.commit_index[places]].tolist())
        restored = []
        version_at: dict[int, Version] = {}
        for place, commit in zip(places, commits, strict=True):
            for version in stubs_at[place] or [Version(commit, int(self.position[place]), None, size=0, recent=())]:
                version.commit = commit
                version.base = version_at.get(int(self.base[place]))
                version.branches = [version_at[branch] for branch in self.branches.get(place, [])]
                version.sources = {edit: version_at[source] for edit, source in self.sources.get(place, {}).items()}
                version_at[place] = version
                restored.append(version)
        return restored

    def _place_of(self, version: Version) -> int:
        commit_index = np.flatnonzero(self.commit_names == version.commit.name)[0]
        return int(np.flatnonzero((self.commit_index == commit_index) & (self.position == version.position))[0])

    def _with_inputs(self, places: Collection[int]) -> list[int]:
        """Return these places and all that they come from, each after its inputs."""
        needed = {_NO_BASE}
        pending = list(places)
        while pending:
            place = pending.pop()
            if place not in needed:
                needed.add(place)
                pending += [int(self.base[place]), *self.branches.get(place, []), *self.sources.get(place, {}).values()]
        return sorted(needed - {_NO_BASE})
