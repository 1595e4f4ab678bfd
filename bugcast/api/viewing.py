"""Gathering all that a ranking is made from: the scores, and the modules, owners, coverage and changes beside them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from msgspec import structs

from bugcast.api.arguments import AnyPath, check_revision
from bugcast.api.at_commit import score_commit
from bugcast.api.on_disk import Scored, score_disk
from bugcast.project.change import change_between, named_commit, uncommitted_change
from bugcast.project.measured_files import measure_files
from bugcast.project.modules import Modules
from bugcast.project.owners import Owners, find_owners
from bugcast.project.untested import Untested
from bugcast.results.report import Report
from bugcast.review.since import Changes
from bugcast.support.errors import BugcastError
from bugcast.support.progress import Progress
from bugcast.support.text import count


class View:
    """The scored files, on disk or in a commit, and what else is known of them.

    Attributes:
        untested: It is None unless there is a coverage report.
        changes: It is None unless `since` names an earlier commit.
    """

    def __init__(self, scored: Scored, at: str | None, since: str | None, coverage: Sequence[Path]) -> None:
        self.snapshot = scored.snapshot
        self.scope = scored.scope
        self.scores = scored.scores
        self.report = scored.report
        self.at = at
        self.since = since
        self.changes = None if since is None else self._changes_since(since)
        self.untested = self._read_coverage(coverage, scored)

    @cached_property
    def modules(self) -> Modules:
        if self.at is None:
            return Modules.on_disk(self.snapshot.root.path)
        return Modules.among(self.snapshot.committed.tree)

    @cached_property
    def owners(self) -> Owners | None:
        """It is None if there is no CODEOWNERS."""
        return find_owners(self._read_on_disk if self.at is None else self._read_in_commit)

    def _read_on_disk(self, path: str) -> bytes | None:
        file = self.snapshot.root.path / path
        return file.read_bytes() if file.is_file() else None

    def _read_in_commit(self, path: str) -> bytes | None:
        committed = self.snapshot.committed
        blob = committed.tree.get(path)
        return committed.contents([blob]).get(blob) if blob else None

    def _changes_since(self, since: str) -> Changes:
        root, latest = self.snapshot.root, self.snapshot.commit
        if not root.repository:
            raise BugcastError(f"{root.no_repository}, so there is no earlier commit to compare with")
        earlier = named_commit(root.repository, since)
        if not latest:
            raise BugcastError(f"this branch has no commits yet, so nothing has happened since {since}")
        if earlier != latest and root.repository.is_ancestor(latest, of=earlier):
            raise BugcastError(f"{since} comes after {self.at or 'HEAD'}: give --since the earlier commit")
        if lacking := root.repository.commits_added(latest, earlier, "*.java"):
            caution = (
                f"{since} has {count(lacking, 'commit')} to Java that {self.at or 'HEAD'} lacks."
                " Code that differs for that reason counts as changed too."
            )
            self.report = with_cautions(self.report, [caution])
        if self.at is None:
            change = uncommitted_change(root.repository, earlier)
        else:
            change = change_between(root.repository, earlier, latest)
        # The cache is kept ready for that commit too, as one release is asked about many times.
        return Changes(self.snapshot.at(earlier, is_current=True), change, self.scores, self.scope)

    def _read_coverage(self, given: Sequence[Path], scored: Scored) -> Untested | None:
        snapshot = self.snapshot
        if not given and not snapshot.settings.coverage:
            return None
        measured = measure_files(snapshot, self.scores.files, scored.texts, scored.blobs, given, scored.all_java())
        self.report = with_cautions(self.report, measured.notes)
        if measured.of_files is None:
            return None
        untested = Untested(self.scores, measured.of_files)
        self.report = with_cautions(self.report, untested.notes)
        return untested


@contextmanager
def viewed(
    paths: Sequence[AnyPath],
    at: str | None = None,
    since: str | None = None,
    coverage: Sequence[Path] = (),
    model: AnyPath | None = None,
    progress: Progress | None = None,
) -> Iterator[View]:
    """Give the view of the files under these paths. The arguments are those of `rank`."""
    check_revision("at", at)
    check_revision("since", since)
    scoring = score_disk(paths, model, progress) if at is None else score_commit(paths, at, model, progress)
    with scoring as scored:
        yield View(scored, at, since, coverage)


def with_cautions(report: Report, cautions: Sequence[str]) -> Report:
    return structs.replace(report, cautions=[*report.cautions, *cautions])
