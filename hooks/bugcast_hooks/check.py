"""One check from start to end, as the command and the GitHub Action both run it."""

import sys
from collections import Counter
from pathlib import Path

from bugcast.reports.gaps import Gaps
from bugcast_hooks.pending import Pending
from bugcast_hooks.review import Review
from bugcast_hooks.scope import Scope


def check(pending: Pending, scope: Scope, fail_on: str | None, model_path: Path | None = None) -> Review:
    if not (pending.diff.edits or scope.files):
        return Review(
            pending.subject, pending.base.decode() if pending.base else None, fail_on, Gaps({}, [], Counter())
        )
    # Only now, so that a change with no Java does not wait for numpy, the parser and the model.
    from bugcast.history.log import Log
    from bugcast.reports.terminal import progress
    from bugcast.support.cache import Cache
    from bugcast.support.workers import Workers
    from bugcast_hooks.reviewer import review
    from bugcast_hooks.rules import Rules

    repository = scope.repository
    if fail_on and pending.target:
        rules = Rules.committed(repository, pending.target, model_path)
    else:
        rules = Rules.in_folder(scope.root, model_path)
    with progress() as report, Workers(report) as workers, Cache(repository.cache_folder) as cache:
        if pending.base and not repository.shallow and not cache.has("commit"):
            later = f"It cannot be kept: {cache.problem}" if cache.problem else "Later runs read only new commits"
            print(f"bugcast: building the history cache. {later}.", file=sys.stderr, flush=True)
        return review(pending, scope, rules, Log(repository, cache, workers), fail_on)
