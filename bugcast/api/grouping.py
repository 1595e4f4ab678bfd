"""Adding files up by package, module or owner. Each file is in one group, so the groups add up to the whole."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from bugcast.api.listing import Listing, Weights
from bugcast.api.viewing import View
from bugcast.project.modules import Modules, package_of
from bugcast.project.owners import LOCATIONS
from bugcast.results.items import Band
from bugcast.results.ranking import By
from bugcast.results.views import Group
from bugcast.review.since import RemovedFile
from bugcast.scoring.rows import JavaFile
from bugcast.support.errors import BugcastError
from bugcast.support.text import rounded

_FILES_NAMED = 3


@dataclass
class _Members:
    file_indexes: list[int] = field(default_factory=list)
    removed: list[RemovedFile] = field(default_factory=list)  # These were in the group at the commit of `since`.


class Groups:
    """The groups of a view. Trivial code is a part of them like any other."""

    def __init__(self, view: View, listing: Listing) -> None:
        self._view = view
        self._listing = listing
        self._weights = Weights(view, listing.order)
        self._total_risk = float(view.scores.risk.sum())
        self._file_risk = view.scores.rows.file_sums(view.scores.risk)
        self._members = _members_by_name(view, listing.by)

    def __len__(self) -> int:
        return len(self._members)

    def listed(self) -> list[Group]:
        """Return all the groups that the listing asks for, in its order."""
        weights = self._weights
        names = [name for name in sorted(self._members) if self._is_asked_for(self._members[name])]
        risk = np.array([weights.file_risk[self._members[name].file_indexes].sum() for name in names])
        loc = np.array([weights.file_loc[self._members[name].file_indexes].sum() for name in names])
        order = np.argsort(-weights.figure(risk, loc), kind="stable")
        return [self._group(names[index]) for index in order]

    def _is_asked_for(self, members: _Members) -> bool:
        """A group is in a band if one of its methods is. With `since`, that must be a method that has changed."""
        scores, changes = self._view.scores, self._view.changes
        if self._listing.band:
            rows = (row for row in self._method_rows(members) if self._weights.loc[row])
            return any(self._listing.allows(scores.band_of_row(row)) for row in rows)
        if changes:
            has_lost_a_file = any(file.is_deleted for file in members.removed)
            return has_lost_a_file or any(index in changes.files for index in members.file_indexes)
        return True

    def _group(self, name: str) -> Group:
        view, scores, members = self._view, self._view.scores, self._members[name]
        indexes = members.file_indexes
        risk = float(self._file_risk[indexes].sum())
        loc = int(scores.file_loc[indexes].sum())
        bands = Counter(map(scores.band_of_row, self._method_rows(members)))
        files = [scores.files[index] for index in indexes] or [removed.file for removed in members.removed]
        return Group(
            path=posixpath.commonpath([posixpath.dirname(file.path) for file in files]),
            name=name,
            files=len(indexes),
            loc=loc,
            risk=rounded(risk),
            risk_per_loc=rounded(risk / max(loc, 1)),
            share=rounded(risk / self._total_risk) if self._total_risk else 0.0,
            high_methods=bands[Band.HIGH],
            medium_methods=bands[Band.MEDIUM],
            riskiest_files=self._riskiest_files(indexes),
            coverage=view.untested.of_group(indexes) if view.untested else None,
            since=view.changes.of_group(indexes, members.removed) if view.changes else None,
        )

    def _method_rows(self, members: _Members) -> list[int]:
        return [row for index in members.file_indexes for row in self._view.scores.rows.method_rows(index)]

    def _riskiest_files(self, file_indexes: list[int]) -> list[str]:
        risk = self._weights.file_risk
        with_risk = sorted((index for index in file_indexes if risk[index]), key=lambda index: -risk[index])
        return [self._view.scores.files[index].path for index in with_risk[:_FILES_NAMED]]


def _members_by_name(view: View, by: By) -> dict[str, _Members]:
    """A file that has moved takes its earlier risk along. One that is gone stays in the module that it was in."""
    members: dict[str, _Members] = defaultdict(_Members)
    name_of = group_namer(view, by, view.modules)
    for index in np.flatnonzero(view.scores.file_loc).tolist():
        members[name_of(view.scores.files[index])].file_indexes.append(index)
    if view.changes:
        earlier_name_of = group_namer(view, by, Modules.among(view.changes.earlier.committed.tree))
        for removed in view.changes.removed:
            members[earlier_name_of(removed.file)].removed.append(removed)
    return dict(members)


def group_namer(view: View, by: By, modules: Modules) -> Callable[[JavaFile], str]:
    """Return the function that names a file's group."""
    if by == "package":
        return package_of
    if by == "module":
        return lambda file: modules.of(file.path).name
    owners = view.owners
    if not owners:
        where = view.at or view.snapshot.root.path
        raise BugcastError(f"--by owner needs a CODEOWNERS file, and {where} has none of {', '.join(LOCATIONS)}")
    return lambda file: owners.name_of(file.path)
