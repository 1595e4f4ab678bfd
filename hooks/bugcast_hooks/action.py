"""The work of the GitHub Action: `prepare` before the cache is restored, and `report` after."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from bugcast.git.repository import Repository, environment
from bugcast.support.errors import BugcastError
from bugcast.support.markdown import code
from bugcast.support.workers import collect_rarely
from bugcast_hooks import pending
from bugcast_hooks.check import check
from bugcast_hooks.comment import post_comment
from bugcast_hooks.formats import github, markdown, sarif
from bugcast_hooks.scope import Scope

_REMEDY = "give actions/checkout `fetch-depth: 0`"


def prepare(event: dict[str, Any]) -> dict[str, object]:
    """Find the two commits to compare, and fetch their history."""
    scope = Scope.of([])
    if not (here := scope.repository.commit()):
        raise BugcastError("the checkout has no commit")
    if scope.repository.shallow and not _fetch(scope.root, here.decode(), "--unshallow"):
        print(github.command("warning", f"The checkout is shallow and could not be deepened: {_REMEDY}."))
    repository, request = Repository.find(scope.root), event.get("pull_request")
    parents = [name.decode() for name in repository.mainline(here, 1)[0][1][1:]]
    # A pull request is read at its own head, whose line numbers the annotations must have.
    head = _commit(repository, request["head"]["sha"]) if request else here.decode()
    if given := os.environ.get("INPUT_BASE"):
        base = _commit(repository, given)
    elif request:  # the event's base may be older than the one that the synthetic merge was made on
        base = parents[0] if parents[1:] == [head] else _commit(repository, request["base"]["sha"])
    else:
        base = "".join(parents[:1])
        with suppress(BugcastError):  # a new branch, a forced push, or an event with no range
            base = _commit(repository, event.get("merge_group", {}).get("base_sha") or event.get("before") or "")
        if not base:
            raise BugcastError(f"there is no earlier commit to compare with; if the checkout is shallow, {_REMEDY}")
    return {"base": base, "head": head, "cache": repository.common_dir / "bugcast"}


def report(event: dict[str, Any]) -> dict[str, object]:
    scope = Scope.of([])
    change = pending.between(scope.repository, os.environ["BUGCAST_BASE"], os.environ["BUGCAST_HEAD"])
    review = check(change, scope, _choice("fail-on", "", "high", "medium") or None)
    github.write(review)
    sarif_file = Path(os.environ["RUNNER_TEMP"], "bugcast.sarif")
    sarif_file.write_text(sarif.render(review), encoding="utf-8")
    if _choice("comment", "true", "false") == "true" and "pull_request" in event:
        text = markdown.render(review, markdown.COMMENT_BYTES)
        if problem := post_comment(event["pull_request"]["number"], text, only_update=not change.diff.edits):
            print(github.command("notice", f"No comment was posted: {problem}. The job summary has the report."))
    return {
        "sarif": sarif_file,
        "failed": json.dumps(bool(review.failures)),
        "cached": json.dumps(bool(change.diff.edits)),
    }


def _choice(name: str, *allowed: str) -> str:
    value = os.environ.get("INPUT_" + name.upper().replace("-", "_"), "").strip().lower()
    if value not in allowed:
        raise BugcastError(f"the input `{name}` must be {' or '.join(filter(None, allowed))}, not {value!r}")
    return value


def _commit(repository: Repository, revision: str) -> str:
    """Fetched if the checkout lacks it."""
    if not revision.strip("0"):
        raise BugcastError("no commit was given")
    found = repository.commit(revision) or repository.commit(f"origin/{revision}")
    if not found and _fetch(repository.folder, revision):
        found = repository.commit("FETCH_HEAD")
    if not found:
        raise BugcastError(f"{revision} is not in the checkout and could not be fetched: {_REMEDY}")
    return found.decode()


def _fetch(root: Path, revision: str, *options: str) -> bool:
    """With the credentials that actions/checkout left, and only from the repository's own origin."""
    command = ["git", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *options, "--", "origin", revision]
    env = environment() | {"GIT_TERMINAL_PROMPT": "0"}
    return not subprocess.run(command, cwd=root, env=env, input=b"", capture_output=True, check=False).returncode


def main(step: str) -> int:
    """A check that cannot be made is said so everywhere, and fails the job only if it is a gate."""
    collect_rarely()
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    try:
        outputs = (prepare if step == "prepare" else report)(event)
    except BugcastError as error:
        is_gate = bool(os.environ.get("INPUT_FAIL_ON"))
        print(github.command("error" if is_gate else "warning", f"Nothing was checked: {error}"))
        github.add_to_summary(f"### bugcast\n\nNothing was checked: {code(str(error))}\n")
        return 2 * is_gate
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as file:
        file.writelines(f"{name}={value}\n" for name, value in outputs.items())
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
