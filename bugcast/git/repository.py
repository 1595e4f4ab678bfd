"""A git repository, with one method for each question that bugcast puts to it."""

import os
import re
import tempfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from bugcast.git.process import GitError, NoRepositoryError, environment, run_git, stream_git
from bugcast.support.limits import MAX_FILE_BYTES

__all__ = ["GitError", "MainlineCommit", "NoRepositoryError", "Repository", "environment"]

PARTIAL_CLONE_REMEDY = "run `git fetch --refetch --no-filter` (git 2.36 or later)"

_LINGUIST_ATTRIBUTES = ("linguist-generated", "linguist-vendored")
_REGULAR_FILE_MODE = b"100"
_SKIPPED_AT_ONCE = 1 << 20  # bytes
_BEFORE_ADDRESS = re.compile(r".*<(?!>)")


class MainlineCommit(NamedTuple):
    time: int
    names: list[bytes]  # The commit's own name is followed by those of its parents.


@dataclass(frozen=True)
class Repository:
    git_dir: Path
    common_dir: Path
    work_tree: Path | None
    shallow: bool
    hash_name: str
    variables: tuple[tuple[str, str], ...] = ()  # These give git another index, or a place for throwaway objects.

    @staticmethod
    def find(folder: Path) -> "Repository":
        """Return the repository around a folder, or raise `NoRepositoryError`."""
        folder = folder.resolve()  # Git answers from where a mapped drive or a link leads, with paths such as ../.git.

        def ask_for_path(option: str) -> Path:
            # Ask for one at a time, because a path may hold a newline.
            answer = run_git(folder, "rev-parse", option).removesuffix(b"\n")
            return (folder / os.fsdecode(answer)).resolve()

        answers = run_git(
            folder, "rev-parse", "--is-inside-work-tree", "--is-shallow-repository", "--show-object-format"
        )
        in_work_tree, shallow, hash_name = answers.decode().split()
        return Repository(
            git_dir=ask_for_path("--git-dir"),
            common_dir=ask_for_path("--git-common-dir"),
            work_tree=ask_for_path("--show-toplevel") if in_work_tree == "true" else None,
            shallow=shallow == "true",
            hash_name=hash_name,
        )

    @property
    def folder(self) -> Path:
        """This is the working tree, or the git directory of a bare repository."""
        return self.work_tree or self.git_dir

    @property
    def cache_folder(self) -> Path:
        """The cache is in git's common directory, so that worktrees share it and no commit can hold it."""
        return self.common_dir / "bugcast"

    @contextmanager
    def stream(self, *arguments: str, stdin: bytes = b"", **extra: str) -> Iterator[IO[bytes]]:
        """Run git away from the working tree, so that only what is committed can shape the answer."""
        with stream_git(self.git_dir, ["--git-dir=.", *arguments], stdin, dict(self.variables) | extra) as output:
            yield output

    def run(self, *arguments: str, stdin: bytes = b"", **extra: str) -> bytes:
        """Return all that `stream` would give. `extra` holds environment variables."""
        with self.stream(*arguments, stdin=stdin, **extra) as output:
            return output.read()

    def run_in_tree(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """Run git in the working tree, for a question about the files on disk."""
        return run_git(self.folder, *arguments, stdin=stdin, variables=dict(self.variables))

    def commit(self, revision: str = "HEAD") -> bytes | None:
        """Return the name of the commit, or None if there is none, as on a branch with no commits yet."""
        try:
            return self.run("rev-parse", "--verify", "--end-of-options", revision + "^{commit}").strip()
        except GitError as error:
            if "Needed a single revision" in str(error):
                return None
            raise

    def is_partial(self) -> bool:
        """Say whether this clone was made with a filter, and so may lack blobs."""
        return any((self.common_dir / "objects" / "pack").glob("*.promisor"))

    def ancestry(self, commit: bytes, after: bytes | None = None) -> list[list[bytes]]:
        """List all commits up to this one, parents first. Each entry is a name followed by the names of its parents.

        The commit `after` and its ancestors are left out.
        """
        commits = f"{after.decode()}..{commit.decode()}" if after else commit.decode()
        listing = self.run("rev-list", "--topo-order", "--reverse", "--parents", commits, "--")
        return [line.split() for line in listing.splitlines()]

    def parents(self, commits: Iterable[bytes]) -> dict[bytes, list[bytes]]:
        listing = self.run("rev-list", "--no-walk", "--parents", "--stdin", stdin=b"\n".join(commits))
        return _parents_by_name(listing)

    def parents_in_range(self, since: bytes, until: bytes) -> dict[bytes, list[bytes]]:
        """Return the parents of each commit that `until` adds to `since`."""
        return _parents_by_name(self.run("rev-list", "--parents", f"{since.decode()}..{until.decode()}", "--"))

    def merge_base(self, *commits: bytes) -> bytes | None:
        """Return the latest commit that they all come from, or None if they have none in common."""
        try:
            return self.run("merge-base", "--octopus", *(commit.decode() for commit in commits)).strip()
        except GitError:
            return None

    def is_ancestor(self, commit: bytes, of: bytes) -> bool:
        return not self.run("rev-list", "--max-count=1", commit.decode(), f"^{of.decode()}", "--")

    def commits_added(self, since: bytes, until: bytes, *touching: str) -> int:
        """Count the commits that `until` adds to `since`, or only those that touch some pathspecs."""
        return int(self.run("rev-list", "--count", f"{since.decode()}..{until.decode()}", "--", *touching))

    def messages(self, since: bytes, until: bytes) -> str:
        """Return the messages of all the commits that `until` adds to `since`, as one text."""
        listing = self.run("rev-list", "--format=%B", "--encoding=UTF-8", f"{since.decode()}..{until.decode()}", "--")
        return listing.decode(errors="replace")

    def mainline(self, commit: bytes, most: int = -1) -> list[MainlineCommit]:
        """List the commit and its first parents, newest first."""
        options = "--first-parent", "--timestamp", "--parents", f"--max-count={most}"
        commits = []
        for line in self.run("rev-list", *options, commit.decode(), "--").splitlines():
            time, *names = line.split()
            commits.append(MainlineCommit(int(time), names))
        return commits

    def last_commit_before(self, commit: bytes, time: float) -> bytes | None:
        """Return the newest of the commit and its first parents that was made by this time, if there is one."""
        options = "--first-parent", "--max-count=1", f"--min-age={int(time)}"
        return self.run("rev-list", *options, commit.decode(), "--").strip() or None

    def tree(self, commit: bytes, *only: str) -> dict[str, bytes]:
        """Return the blob of each regular file. Symbolic links and submodules are left out."""
        listing = self.run("--literal-pathspecs", "ls-tree", "-rz", commit.decode(), "--", *only)
        blobs = {}
        for entry in listing.split(b"\0"):
            if entry.startswith(_REGULAR_FILE_MODE):
                _mode, _kind, blob_and_path = entry.split(b" ", 2)
                blob, _, path = blob_and_path.partition(b"\t")
                blobs[os.fsdecode(path)] = blob
        return blobs

    def blobs(self, names: Iterable[bytes], most: int = MAX_FILE_BYTES) -> dict[bytes, bytes]:
        """Return the content of each blob that this clone has. One that is over `most` bytes is cut just past that."""
        return dict(self.stream_blobs(names, most))

    def stream_blobs(
        self, names: Iterable[bytes], most: int = MAX_FILE_BYTES
    ) -> Generator[tuple[bytes, bytes], None, None]:
        """Yield the names and contents that `blobs` would return, in the order in which they are first asked for."""
        wanted = list(dict.fromkeys(names))
        if wanted and self.is_partial():
            # Git dies when it is asked for a blob that it was only promised, where it would otherwise say "missing".
            options = "--objects", "--missing=allow-any", "--ignore-missing", "--stdin"
            present = set(self.run("rev-list", *options, stdin=b"\n".join(wanted)).split())
            wanted = [name for name in wanted if name in present]
        if not wanted:
            return
        with self.stream("cat-file", "--batch", "--buffer", stdin=b"\n".join(wanted)) as output:
            for header in output:
                if header.endswith(b"missing\n"):
                    continue
                name, _kind, size = header.split()
                length = min(int(size), most + 1)
                content = output.read(length)
                if len(content) < length:
                    break  # Git died, and leaving the stream raises its complaint.
                _skip(output, int(size) - length + len(b"\n"))
                yield name, content

    def listed_files(self) -> dict[str, bool]:
        """List the Java files that are tracked or not ignored, each with whether a sparse checkout leaves it out."""
        listing = self.run_in_tree("ls-files", "-zt", "--cached", "--others", "--exclude-standard", "--", "*.java")
        is_left_out = {}
        for entry in filter(None, listing.split(b"\0")):
            status, _, path = entry.partition(b" ")
            is_left_out[os.fsdecode(path)] = status == b"S"
        return is_left_out

    def tracked_java(self) -> list[str]:
        """List the Java files in git's index."""
        return os.fsdecode(self.run_in_tree("ls-files", "-z", "--", "*.java")).split("\0")[:-1]

    def is_outside_sparse_checkout(self, path: str) -> bool:
        return self.run_in_tree("--literal-pathspecs", "ls-files", "-t", "--", path).startswith(b"S ")

    def submodules(self) -> list[str]:
        """Return the path of each submodule."""
        entries = (entry.partition(b"\t") for entry in self.run_in_tree("ls-files", "-z", "--stage").split(b"\0"))
        return [os.fsdecode(path) for about, _, path in entries if about.startswith(b"160000")]

    def linguist(self, paths: Iterable[str], commit: bytes | None) -> dict[str, dict[str, bool]]:
        """Say for which paths `generated` and `vendored` are set or unset: at a commit, or in the working tree."""
        question = b"".join(os.fsencode(path) + b"\0" for path in paths)
        arguments = ("check-attr", "-z", "--stdin", *_LINGUIST_ATTRIBUTES)
        if commit:
            with tempfile.TemporaryDirectory() as folder:
                index = str(Path(folder, "index"))
                self.run("-c", "core.sparseCheckout=false", "read-tree", commit.decode(), GIT_INDEX_FILE=index)
                answer = self.run(*arguments, "--cached", stdin=question, GIT_INDEX_FILE=index)
        else:
            answer = self.run_in_tree(*arguments, stdin=question)
        attributes: dict[str, dict[str, bool]] = {}
        fields = os.fsdecode(answer).split("\0")
        for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
            if value != "unspecified":
                attributes.setdefault(path, {})[name.removeprefix("linguist-")] = value not in ("unset", "false")
        return attributes

    def real_authors(self, authors: Iterable[str], mailmap: bytes | None) -> dict[str, str]:
        """Return one lower-case address for each `Name <address>`, as the given `.mailmap` blob maps it."""
        as_written = list(authors)
        mapped = as_written
        if mailmap and as_written:
            settings = "-c", f"mailmap.blob={mailmap.decode()}", "-c", f"mailmap.file={os.devnull}"
            answer = self.run(*settings, "check-mailmap", "--stdin", stdin="\n".join(as_written).encode() + b"\n")
            mapped = answer.decode(errors="replace").split("\n")
        return {
            author: _BEFORE_ADDRESS.sub("", real_author).lower()
            for author, real_author in zip(as_written, mapped, strict=False)
        }


def _parents_by_name(listing: bytes) -> dict[bytes, list[bytes]]:
    return {name: parents for name, *parents in map(bytes.split, listing.splitlines())}


def _skip(output: IO[bytes], byte_count: int) -> None:
    """Read past some bytes without holding them all."""
    for bytes_left in range(byte_count, 0, -_SKIPPED_AT_ONCE):
        output.read(min(bytes_left, _SKIPPED_AT_ONCE))
