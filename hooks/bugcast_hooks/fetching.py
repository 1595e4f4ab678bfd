"""Fetching what a CI checkout leaves out. Only the Action does this, and only from the checkout's own origin."""

import subprocess
from collections.abc import Collection

from bugcast.git.repository import Repository, environment
from bugcast.project.committed_settings import named_files
from bugcast.project.root import SETTINGS_FILE
from bugcast.support.errors import BugcastError

_FILES_THAT_ARE_READ = ("*.java", "*.gitattributes", ".mailmap", ".git-blame-ignore-revs", SETTINGS_FILE)
_OBJECTS_AT_ONCE = 50_000
# These are the options of git's own fetch of missing objects. The server must not assume that we have any of them.
_SETTINGS_FOR_OBJECTS = ("-c", "fetch.negotiationAlgorithm=noop")
_OPTIONS_FOR_OBJECTS = ("--no-write-fetch-head", "--filter=blob:none", "--stdin")


def fetch_commit(repository: Repository, revision: str, *options: str) -> bool:
    """Return whether it worked. The commit is then `FETCH_HEAD`."""
    return _fetch(repository, options, revisions=[revision])


def fill_partial_clone(repository: Repository, commits: list[str]) -> None:
    """Fetch each version of the files that bugcast reads, up to these commits. No other file is fetched."""
    _fetch_objects(repository, _missing(repository, commits, "--filter=blob:none"))  # A `tree:0` clone lacks trees.
    missing = _missing(repository, commits)
    _fetch_objects(repository, missing & _versions_that_are_read(repository, commits))
    for commit in map(str.encode, commits):
        tree = repository.tree(commit)
        named = missing.intersection(tree[path] for path in named_files(repository, commit) if path in tree)
        _fetch_objects(repository, named)
        missing -= named


def _missing(repository: Repository, commits: list[str], *options: str) -> set[bytes]:
    listing = repository.run("rev-list", "--objects", "--quiet", "--missing=print", *options, *commits, "--")
    return {line.removeprefix(b"?") for line in listing.split()}


def _versions_that_are_read(repository: Repository, commits: list[str]) -> set[bytes]:
    history = repository.run("rev-list", *commits, "--")
    options = "--stdin", "--root", "-r", "-m", "--raw", "--no-abbrev", "--no-renames", "--no-commit-id"
    versions = set()
    for line in repository.run("diff-tree", *options, "--", *_FILES_THAT_ARE_READ, stdin=history).splitlines():
        _old_mode, _new_mode, _old_blob, new_blob, _rest = line.split(b" ", 4)
        versions.add(new_blob)
    return versions


def _fetch_objects(repository: Repository, names: Collection[bytes]) -> None:
    ordered = sorted(names)
    for start in range(0, len(ordered), _OBJECTS_AT_ONCE):
        wanted = b"".join(name + b"\n" for name in ordered[start : start + _OBJECTS_AT_ONCE])
        if not _fetch(repository, _OPTIONS_FOR_OBJECTS, settings=_SETTINGS_FOR_OBJECTS, stdin=wanted):
            raise BugcastError(
                "the checkout lacks old versions of files, and they could not be fetched:"
                " let actions/checkout keep its credentials, or leave out its `filter` and `sparse-checkout`"
            )


def _fetch(
    repository: Repository,
    options: Collection[str],
    revisions: Collection[str] = (),
    settings: Collection[str] = (),
    stdin: bytes = b"",
) -> bool:
    """Fetch with the credentials that actions/checkout left."""
    fetch = "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"
    done = subprocess.run(
        ["git", *settings, *fetch, *options, "--", "origin", *revisions],
        cwd=repository.folder,
        env=environment() | {"GIT_TERMINAL_PROMPT": "0"},
        input=stdin,
        capture_output=True,
        check=False,
    )
    return done.returncode == 0
