"""Runs git so that no setting changes its answer, and so that it never reaches the network or runs a helper."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from bugcast.support.errors import BugcastError

# A hook inherits most of these about its own repository. The others would override our options.
_CLEARED_VARIABLES = frozenset(
    {
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_ATTR_SOURCE",
        "GIT_COMMON_DIR",
        "GIT_DIFF_OPTS",
        "GIT_DIR",
        "GIT_EXTERNAL_DIFF",
        "GIT_GLOB_PATHSPECS",
        "GIT_GRAFT_FILE",
        "GIT_ICASE_PATHSPECS",
        "GIT_IMPLICIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_LITERAL_PATHSPECS",
        "GIT_NAMESPACE",
        "GIT_NOGLOB_PATHSPECS",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_SHALLOW_FILE",
        "GIT_WORK_TREE",
    }
)
_PINNED_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # This stops the lazy fetch of a git that is too old for the line above.
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
_PINNED_SETTINGS = (
    *("-c", "core.fsmonitor=false"),
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "log.showSignature=false"),
    *("-c", "core.splitIndex=false"),
    *("-c", "core.longpaths=true"),  # Git for Windows would take a file with a long path for deleted.
)
_BUFFER_BYTES = 1 << 16


class GitError(BugcastError):
    """Git failed. The message gives its reason."""


class NoRepositoryError(GitError):
    """There is no repository here, or no git to read it with."""


def environment() -> dict[str, str]:
    """Return this process's environment, without the variables that would point git at another repository."""
    return {name: value for name, value in os.environ.items() if name not in _CLEARED_VARIABLES}


@contextmanager
def stream_git(
    folder: Path, arguments: Sequence[str], stdin: bytes, variables: Mapping[str, str]
) -> Iterator[IO[bytes]]:
    """Give git's output as it comes. If git fails, raise a `GitError` at the end."""
    # With files in place of pipes, git can never block on anything but its output.
    with tempfile.TemporaryFile() as input_file, tempfile.TemporaryFile() as error_file:
        input_file.write(stdin)
        input_file.seek(0)
        try:
            child = subprocess.Popen(
                ["git", *_PINNED_SETTINGS, *arguments],
                cwd=folder,
                env=environment() | _PINNED_VARIABLES | dict(variables),
                stdin=input_file,
                stdout=subprocess.PIPE,
                stderr=error_file,
                bufsize=_BUFFER_BYTES,
            )
        except FileNotFoundError:
            raise NoRepositoryError("git is not on PATH") from None
        with child:
            assert child.stdout
            yield child.stdout
        if child.returncode:
            error_file.seek(0)
            raise _failure(error_file.read().decode(errors="replace"), child.returncode)


def run_git(folder: Path, *arguments: str, stdin: bytes = b"", variables: Mapping[str, str] | None = None) -> bytes:
    """Return all of git's output."""
    with stream_git(folder, arguments, stdin, variables or {}) as output:
        return output.read()


def _failure(stderr: str, status: int) -> GitError:
    if "not a git repository (or any" in stderr:
        return NoRepositoryError("this is not a git repository")
    last_complaint = stderr.rpartition("fatal: ")[2]
    reason = " ".join(last_complaint.split()) or f"stopped with status {status}"
    return GitError(f"git: {reason}")
