"""`bugcast.check`. Importing this is quick, so that a commit with no Java does not wait for numpy and the model."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from bugcast.api.arguments import AnyPath, as_paths, check_choice, one_or_more_paths
from bugcast.git.repository import Repository
from bugcast.project.change import Change, committed_change, staged_change, uncommitted_change
from bugcast.project.scope import Scope
from bugcast.results.items import Band
from bugcast.results.review import Gate, Review
from bugcast.support.errors import BugcastError, os_errors_explained
from bugcast.support.progress import Progress


@os_errors_explained()
def check(
    *paths: AnyPath,
    staged: bool = False,
    base: str | None = None,
    head: str = "HEAD",
    fail_on: Band | Literal["high", "medium"] | None = None,
    coverage: AnyPath | Sequence[AnyPath] = (),
    model: AnyPath | None = None,
    progress: Progress | None = None,
    notify: Callable[[str], object] | None = None,
) -> Review:
    """Rank the Java files of a change by risk per line. By default the change is all that is not committed.

    Args:
        paths: Folders or files in one repository, to which the review is narrowed. With none, the whole repository
            around the current folder. A file that has no diff is scored whole.
        staged: Check what is staged.
        base: Check the commits that `head` adds to this branch or commit, as in `git diff base...head`.
        head: The end of that range.
        fail_on: Apply the gate with this band. A gate that fails is no error: see the result's `gate` and `failures`.
        coverage: JaCoCo's XML reports, or patterns for them. By default, those that the settings name.
        model: A model file, or "cnn-mlp". By default, the one that the settings name, or else the shipped one.
        progress: Called during long work with what is being done, how many steps are done, and how many there are.
        notify: Called with a sentence before the first run in a clone reads its whole history.

    Raises:
        BugcastError: If there is no repository, or if an argument, the settings or the model is bad.
    """
    check_choice("fail_on", fail_on, ("high", "medium", None))
    if staged and base is not None:
        raise BugcastError("give --staged or --base, not both")
    if base is None and head != "HEAD":
        raise BugcastError("`head` is the end of a range of commits, so give `base` too")
    reports = one_or_more_paths(coverage)
    _check_no_report_among(as_paths(paths), reports)
    scope = Scope.of_change(as_paths(paths))
    repository = scope.root.repository
    if not repository:
        raise BugcastError(f"{scope.root.no_repository}, so there is no change to check: use `bugcast rank`")
    if base is not None:
        change = committed_change(repository, base, head)
    elif staged:
        change = staged_change(repository)
    else:
        change = uncommitted_change(repository, repository.commit())
    band = Band(fail_on) if fail_on else None
    if not change.concerns_java and not scope.files:
        base_name = change.base.decode() if change.base else None
        return Review(subject=change.subject, base=base_name, gate=Gate(band, failed=False) if band else None)
    return _review(repository, change, scope, band, reports, model, progress, notify)


def _check_no_report_among(paths: list[Path], reports: list[Path]) -> None:
    """A shell turns `--coverage */jacoco.xml` into one report and many files to check, which would check nothing."""
    report_names = {report.name for report in reports}
    for path in paths:
        if path.name in report_names:
            raise BugcastError(f"{path} looks like a report: give --coverage before each one, or a pattern in quotes")


def _review(
    repository: Repository,
    change: Change,
    scope: Scope,
    fail_on: Band | None,
    given_reports: list[Path],
    model: AnyPath | None,
    progress: Progress | None,
    notify: Callable[[str], object] | None,
) -> Review:
    from bugcast.model.file import find_model
    from bugcast.project.committed_settings import committed_settings
    from bugcast.project.snapshot import Snapshot
    from bugcast.review.reviewer import review_change
    from bugcast.support.workers import Workers

    for report in given_reports:
        if not report.exists() and "*" not in str(report):  # This is told before any long reading of history.
            raise BugcastError(f"{report}: no such file")
    given_model = find_model(*as_paths([model])) if model else None
    with Workers(progress) as workers:
        if fail_on and change.target:
            with committed_settings(repository, change.target) as folder:
                base = Snapshot.load(scope.root, change.base, workers, given_model, settings_folder=folder)
        else:
            base = Snapshot.load(scope.root, change.base, workers, given_model)
        with base:
            cache = base.cache
            if notify and change.base and not repository.shallow and not cache.has("commit"):
                later = f"It cannot be kept: {cache.problem}" if cache.problem else "Later runs read only new commits"
                notify(f"building the history cache. {later}.")
            return review_change(base, change, scope, fail_on, given_reports)
