"""A repository as it stood at one commit: its files, their past, and nothing from any later day."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bugcast.cache import Cache
from bugcast.history.changes import Changes
from bugcast.history.fixes import FixRule
from bugcast.history.git import GitError, Repository
from bugcast.history.index import History
from bugcast.parsing import outlines, start_parsing
from bugcast.scoring.features import Context, Facts, features
from bugcast.scoring.rows import Columns, JavaFile
from bugcast.selection import Selection
from bugcast.settings import Settings
from bugcast.work import Work


@dataclass(frozen=True)
class Snapshot:
    files: Sequence[JavaFile]
    commit: bytes | None = None
    blobs: dict[str, bytes] = field(default_factory=dict)
    history: History | None = None
    changes: Changes | None = None
    no_history: str = ""  # why there is none, and the remedy

    @cached_property
    def facts(self) -> Facts:
        return Facts.of(self.files, self.changes)

    @cached_property
    def context(self) -> Context:
        return Context.of(self.facts)

    @cached_property
    def columns(self) -> Columns:
        return features(self.facts, self.context)


def take_snapshot(
    repository: Repository,
    commit: bytes,
    settings: Settings,
    rule: FixRule,
    with_tokens: bool,
    cache: Cache,
    work: Work,
) -> Snapshot:
    tree = repository.tree(commit)
    blobs = {path: blob for path, blob in tree.items() if path.endswith(".java")}
    attributes = [blob for path, blob in tree.items() if path.rpartition("/")[2] == ".gitattributes"]
    marked = any(b"linguist-" in text for text in repository.blobs(attributes).values())
    linguist = repository.linguist(blobs, commit) if marked else {}
    selection = Selection(settings)
    chosen = {path: blob for path, blob in blobs.items() if not selection.left_out(path, linguist.get(path, {}))}
    history, no_history = _history(repository, commit, tree, cache, work)
    # The other cores parse while this one traces lines.
    parsed = start_parsing(
        outlines(with_tokens), settings.encoding, set(chosen.values()), repository.blobs, cache, work
    )
    pasts, changes = {}, None
    if history:
        pasts = {os.fsdecode(path): past for path, past in history.pasts(map(os.fsencode, chosen)).items()}
        authors = repository.real_authors({commit.author for commit in history.commits}, tree.get(".mailmap"))
        chances = rule.chances(history.commits, cache) * [each.name not in history.ignored for each in history.commits]
        changes = Changes.of(history.commits, chances, rule.threshold, authors)
    found = parsed()
    files = [
        JavaFile(path, outline, pasts[path]) if history else JavaFile(path, outline)
        for path, blob in chosen.items()
        if not isinstance(outline := found[blob], str)
        and not (outline.generated and selection.left_out(path, linguist.get(path, {}), generated=True))
    ]
    return Snapshot(files, commit, blobs, history, changes, no_history)


def _history(
    repository: Repository, commit: bytes, tree: dict[str, bytes], cache: Cache, work: Work
) -> tuple[History | None, str]:
    if repository.shallow:
        return None, "this is a shallow clone; run `git fetch --unshallow`"
    ignore_revs = repository.blobs(filter(None, [tree.get(".git-blame-ignore-revs")]))
    try:
        return History(repository, commit, cache, work, b"".join(ignore_revs.values())), ""
    except GitError as error:
        if repository.is_partial():
            return None, "this partial clone lacks old versions of files; run `git fetch --refetch --no-filter`"
        return None, f"it could not be read ({error}); run `git fsck`"
