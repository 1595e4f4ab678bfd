"""Scoring the files of any commit, with no checkout. The numbers are those that a checkout of it would give."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bugcast.api.arguments import AnyPath, as_paths
from bugcast.api.on_disk import Scored
from bugcast.git.repository import NoRepositoryError, Repository
from bugcast.model.file import Model, find_model
from bugcast.project.change import named_commit
from bugcast.project.committed_settings import committed_settings
from bugcast.project.root import SETTINGS_FILE, Root
from bugcast.project.scope import Scope
from bugcast.project.snapshot import Snapshot
from bugcast.support.errors import BugcastError, os_errors_explained
from bugcast.support.paths import real_paths
from bugcast.support.progress import Progress
from bugcast.support.workers import Workers


@contextmanager
def score_commit(
    paths: Sequence[AnyPath], ref: str, model: AnyPath | None, progress: Progress | None
) -> Iterator[Scored]:
    """Score the files under these paths as a commit has them. The paths need not exist today."""
    with os_errors_explained(), Workers(progress) as workers:
        places = real_paths(as_paths(paths))
        repository = _repository_around(places[0] if places else Path.cwd())
        scope = Scope.in_commit(Root(repository.folder, repository), places)
        commit = named_commit(repository, ref)
        given_model = find_model(*as_paths([model])) if model else None
        with _load_snapshot(scope.root, repository, commit, workers, given_model) as snapshot:
            everything = sorted(snapshot.committed.blobs)
            for place in (*scope.files, *scope.folders):
                if not any(path.startswith(place) for path in everything):
                    raise BugcastError(f"{ref} has no Java files in {scope.root.path / place}")
            files, sources = snapshot.read(snapshot.committed, [path for path in everything if scope.holds(path)])
            report = snapshot.report(sources.report(scope))
            scores = snapshot.score(files)
            yield Scored(snapshot, scope, scores, report, snapshot.committed, sources.blobs, lambda: everything)


def _repository_around(place: Path) -> Repository:
    """A bare repository will do."""
    try:
        return Repository.find(next(folder for folder in (place, *place.parents) if folder.is_dir()))
    except NoRepositoryError as error:
        raise BugcastError(f"{error}, so there is no commit to rank") from None


def _load_snapshot(
    root: Root, repository: Repository, commit: bytes, workers: Workers, model: Model | None
) -> Snapshot:
    """A checkout would have the commit's settings. It would leave those on disk in place if git does not have them."""
    commits = filter(None, (commit, root.head()))
    if not any(repository.tree(name, SETTINGS_FILE) for name in commits):
        return Snapshot.load(root, commit, workers, model)
    with committed_settings(repository, commit, remark="--at reads the settings of that commit") as folder:
        return Snapshot.load(root, commit, workers, model, settings_folder=folder)
