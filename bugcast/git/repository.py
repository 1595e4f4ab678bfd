"""Questions put to git, in ways that no setting can change and that never reach the network or run a helper."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_FILE_BYTES

# What a hook inherits about *its* repository, and what overrides our options.
_CLEARED = frozenset(
    f"GIT_{name}"
    for name in (
        *("DIR", "WORK_TREE", "COMMON_DIR", "INDEX_FILE", "PREFIX", "NAMESPACE", "IMPLICIT_WORK_TREE", "GRAFT_FILE"),
        *("OBJECT_DIRECTORY", "ALTERNATE_OBJECT_DIRECTORIES", "SHALLOW_FILE", "DIFF_OPTS", "EXTERNAL_DIFF"),
        *("LITERAL_PATHSPECS", "GLOB_PATHSPECS", "NOGLOB_PATHSPECS", "ICASE_PATHSPECS", "ATTR_SOURCE"),
    )
)
_PINNED = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # stops the lazy fetch of a git too old for the line above
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
_CONFIG = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false", "core.splitIndex=false")
_LINGUIST = ("linguist-generated", "linguist-vendored")


class GitError(BugcastError):
    pass


class NoRepositoryError(GitError):
    pass


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _CLEARED}


@contextmanager
def _stream(cwd: Path, arguments: Sequence[str], stdin: bytes, extra: Mapping[str, str]) -> Iterator[IO[bytes]]:
    command = ["git", *(word for setting in _CONFIG for word in ("-c", setting)), *arguments]
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as complaints:
        given.write(stdin)
        given.seek(0)
        env = environment() | _PINNED | dict(extra)
        try:
            child = subprocess.Popen(command, cwd=cwd, env=env, stdin=given, stdout=subprocess.PIPE, stderr=complaints)
        except FileNotFoundError:
            raise NoRepositoryError("git is not on PATH") from None
        with child:
            assert child.stdout
            yield child.stdout
        if child.returncode:
            complaints.seek(0)
            said = complaints.read().decode(errors="replace")
            if "not a git repository (or any" in said:
                raise NoRepositoryError("this is not a git repository")
            fatal = said[max(said.rfind("fatal: "), 0) :].removeprefix("fatal: ")
            raise GitError("git: " + (" ".join(fatal.split()) or f"stopped with status {child.returncode}"))


def _run(cwd: Path, *arguments: str, stdin: bytes = b"", extra: Mapping[str, str] | None = None) -> bytes:
    with _stream(cwd, arguments, stdin, extra or {}) as output:
        return output.read()


@dataclass(frozen=True)
class Repository:
    git_dir: Path
    common_dir: Path
    work_tree: Path | None
    shallow: bool
    hash_name: str
    variables: tuple[tuple[str, str], ...] = ()  # for git: another index, or a place for throwaway objects

    @staticmethod
    def find(folder: Path) -> "Repository":
        def path(option: str) -> Path:  # one at a time, as a path may hold a newline
            return (folder / os.fsdecode(_run(folder, "rev-parse", option)[:-1])).resolve()

        flags = "--is-inside-work-tree", "--is-shallow-repository", "--show-object-format"
        in_tree, shallow, hash_name = _run(folder, "rev-parse", *flags).decode().split()
        work_tree = path("--show-toplevel") if in_tree == "true" else None
        return Repository(path("--git-dir"), path("--git-common-dir"), work_tree, shallow == "true", hash_name)

    @property
    def folder(self) -> Path:
        """The working tree, or the git directory of a bare repository."""
        return self.work_tree or self.git_dir

    @property
    def cache_folder(self) -> Path:
        """It is in git's common directory, so that worktrees share it and no commit can hold it."""
        return self.common_dir / "bugcast"

    @contextmanager
    def stream(self, *arguments: str, stdin: bytes = b"", **extra: str) -> Iterator[IO[bytes]]:
        """Run away from the working tree, so that only what is committed can shape the answer."""
        with _stream(self.git_dir, ["--git-dir=.", *arguments], stdin, dict(self.variables) | extra) as output:
            yield output

    def run(self, *arguments: str, stdin: bytes = b"", **extra: str) -> bytes:
        with self.stream(*arguments, stdin=stdin, **extra) as output:
            return output.read()

    def run_in_tree(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return _run(self.folder, *arguments, stdin=stdin, extra=dict(self.variables))

    def commit(self, revision: str = "HEAD") -> bytes | None:
        """None on a branch with no commits yet."""
        try:
            return self.run("rev-parse", "--verify", "--end-of-options", revision + "^{commit}").strip()
        except GitError as error:
            if "Needed a single revision" in str(error):
                return None
            raise

    def is_partial(self) -> bool:
        return any((self.common_dir / "objects" / "pack").glob("*.promisor"))

    def ancestry(self, commit: bytes) -> list[list[bytes]]:
        """Each commit followed by its parents, parents first."""
        listed = self.run("rev-list", "--topo-order", "--reverse", "--parents", commit.decode(), "--")
        return [line.split() for line in listed.splitlines()]

    def mainline(self, commit: bytes, most: int = -1) -> list[tuple[int, list[bytes]]]:
        """Newest first, by first parents: the time of each commit, and its name followed by its parents."""
        options = "--first-parent", "--timestamp", "--parents", f"--max-count={most}"
        listed = map(bytes.split, self.run("rev-list", *options, commit.decode(), "--").splitlines())
        return [(int(time), names) for time, *names in listed]

    def tree(self, commit: bytes, *only: str) -> dict[str, bytes]:
        """The blob of each regular file: no symbolic links, no submodules."""
        listed = self.run("--literal-pathspecs", "ls-tree", "-rz", commit.decode(), "--", *only)
        entries = (entry.partition(b"\t") for entry in listed.split(b"\0"))
        return {os.fsdecode(path): about[12:] for about, _, path in entries if about.startswith(b"100")}

    def blobs(self, names: Iterable[bytes], most: int = MAX_FILE_BYTES) -> dict[bytes, bytes]:
        """The content of each blob that this clone has. One that is over `most` bytes is cut just past that."""
        wanted = set(names)
        if wanted and self.is_partial():
            # Asked for a blob that it was promised, git dies where it would otherwise say "missing".
            options = "--objects", "--missing=allow-any", "--ignore-missing", "--stdin"
            wanted &= set(self.run("rev-list", *options, stdin=b"\n".join(wanted)).split())
        found = {}
        if wanted:
            with self.stream("cat-file", "--batch", "--buffer", stdin=b"\n".join(wanted)) as output:
                while header := output.readline().split():
                    if header[-1] != b"missing":
                        found[header[0]] = kept = output.read(min(int(header[2]), most + 1))
                        for left in range(int(header[2]) + 1 - len(kept), 0, -(1 << 20)):
                            output.read(min(left, 1 << 20))
        return found

    def sizes(self, names: Iterable[bytes]) -> dict[bytes, int]:
        asked = b"\n".join(name for name in names if name.strip(b"0"))
        answers = map(bytes.split, self.run("cat-file", "--batch-check", stdin=asked).splitlines())
        return {name: int(about[-1]) for name, *about in answers if about != [b"missing"]}

    def listed_files(self) -> dict[str, bool]:
        """The Java files that are tracked or not ignored, and for each whether a sparse checkout leaves it out."""
        listed = self.run_in_tree("ls-files", "-zt", "--cached", "--others", "--exclude-standard", "--", "*.java")
        return {os.fsdecode(entry[2:]): entry[:1] == b"S" for entry in listed.split(b"\0") if entry}

    def linguist(self, paths: Iterable[str], commit: bytes | None) -> dict[str, dict[str, bool]]:
        """For `generated` and `vendored`, the paths where it is set or unset: at a commit, or in the working tree."""
        asked = b"".join(os.fsencode(path) + b"\0" for path in paths)
        arguments = ("check-attr", "-z", "--stdin", *_LINGUIST)
        if commit:
            with tempfile.TemporaryDirectory() as folder:
                index = str(Path(folder, "index"))
                self.run("-c", "core.sparseCheckout=false", "read-tree", commit.decode(), GIT_INDEX_FILE=index)
                answer = self.run(*arguments, "--cached", stdin=asked, GIT_INDEX_FILE=index)
        else:
            answer = self.run_in_tree(*arguments, stdin=asked)
        marks: dict[str, dict[str, bool]] = {}
        fields = os.fsdecode(answer).split("\0")
        for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
            if value != "unspecified":
                marks.setdefault(path, {})[name.removeprefix("linguist-")] = value not in ("unset", "false")
        return marks

    def real_authors(self, authors: Iterable[str], mailmap: bytes | None) -> dict[str, str]:
        """One lower-case address for each `Name <address>`, after the given `.mailmap` blob."""
        given = mapped = list(authors)
        if mailmap and given:
            config = "-c", f"mailmap.blob={mailmap.decode()}", "-c", f"mailmap.file={os.devnull}"
            answer = self.run(*config, "check-mailmap", "--stdin", stdin="\n".join(given).encode() + b"\n")
            mapped = answer.decode(errors="replace").split("\n")
        return {raw: re.sub(r".*<(?!>)", "", real).lower() for raw, real in zip(given, mapped, strict=False)}
