"""The work of the GitHub Action: `prepare` before the cache is restored, and `report` after."""

import io
import json
import os
import sys
from pathlib import Path
from typing import Any

from bugcast.api.checking import check
from bugcast.git.repository import Repository
from bugcast.project.root import find_root
from bugcast.reports.progress import progress
from bugcast.results.items import Band
from bugcast.support.errors import BugcastError
from bugcast.support.markdown import code
from bugcast_hooks.command import notify
from bugcast_hooks.comment import post_comment
from bugcast_hooks.fetching import fetch_commit, fill_partial_clone
from bugcast_hooks.formats import github, markdown, sarif

_REMEDY = "give actions/checkout `fetch-depth: 0`"


def prepare(event: dict[str, Any]) -> dict[str, object]:
    """Find the two commits to compare, and fetch their history."""
    root = find_root(Path.cwd())
    repository, checked_out = root.repository, root.head()
    if not repository or not checked_out:
        raise BugcastError(root.no_repository or "the checkout has no commit")
    if repository.shallow and not fetch_commit(repository, checked_out.decode(), "--unshallow"):
        print(github.command("warning", f"The checkout is shallow and could not be deepened: {_REMEDY}."))
    # A pull request is read at its own head, whose line numbers the annotations must have.
    request = event.get("pull_request")
    head = _commit(repository, request["head"]["sha"]) if request else checked_out.decode()
    base = _base(repository, event, checked_out, head)
    if repository.is_partial():  # A sparse checkout by actions/checkout is one too.
        fill_partial_clone(repository, [base, head, checked_out.decode()])
    return {"base": base, "head": head, "cache": repository.cache_folder}


def _base(repository: Repository, event: dict[str, Any], checked_out: bytes, head: str) -> str:
    if given := os.environ.get("INPUT_BASE"):
        return _commit(repository, given)
    ((_, (_, *parents)),) = repository.mainline(checked_out, 1)
    if request := event.get("pull_request"):
        # The event's base may be older than the one that GitHub made its own merge on.
        is_githubs_merge = parents[1:] == [head.encode()]
        return parents[0].decode() if is_githubs_merge else _commit(repository, request["base"]["sha"])
    try:
        return _commit(repository, event.get("merge_group", {}).get("base_sha") or event.get("before") or "")
    except BugcastError:  # This is a new branch, a forced push, or an event with no range.
        if parents:
            return parents[0].decode()
    raise BugcastError(f"there is no earlier commit to compare with; if the checkout is shallow, {_REMEDY}")


def report(event: dict[str, Any]) -> dict[str, object]:
    fail_on = _choice("fail-on", "", "high", "medium")
    with progress() as show_progress:
        review = check(
            base=os.environ["BUGCAST_BASE"],
            head=os.environ["BUGCAST_HEAD"],
            fail_on=Band(fail_on) if fail_on else None,
            progress=show_progress,
            notify=notify,
        )
    github.write(review)
    sarif_file = Path(os.environ["RUNNER_TEMP"], "bugcast.sarif")
    sarif_file.write_text(sarif.render(review), encoding="utf-8")
    if _choice("comment", "true", "false") == "true" and "pull_request" in event:
        text = markdown.render(review, markdown.COMMENT_BYTES)
        if problem := post_comment(event["pull_request"]["number"], text, only_update=not review.changes_java):
            print(github.command("notice", f"No comment was posted: {problem}. The job summary has the report."))
    return {
        "sarif": sarif_file,
        "failed": json.dumps(bool(review.gate and review.gate.failed)),
        "cached": json.dumps(review.changes_java),
    }


def _choice(name: str, *allowed: str) -> str:
    value = os.environ.get("INPUT_" + name.upper().replace("-", "_"), "").strip().lower()
    if value not in allowed:
        raise BugcastError(f"the input `{name}` must be {' or '.join(filter(None, allowed))}, not {value!r}")
    return value


def _commit(repository: Repository, revision: str) -> str:
    """Return the commit's full name, and fetch it if the checkout lacks it."""
    if not revision.strip("0"):
        raise BugcastError("no commit was given")
    commit = repository.commit(revision) or repository.commit(f"origin/{revision}")
    if not commit and fetch_commit(repository, revision):
        commit = repository.commit("FETCH_HEAD")
    if not commit:
        raise BugcastError(f"{revision} is not in the checkout and could not be fetched: {_REMEDY}")
    return commit.decode()


def main(step: str) -> int:
    """A check that cannot be made is said so everywhere, and fails the job only if it is a gate."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # The runner reads UTF-8, which is not Python's default on Windows.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    try:
        outputs = (prepare if step == "prepare" else report)(event)
    except BugcastError as error:
        is_gate = bool(os.environ.get("INPUT_FAIL_ON"))
        print(github.command("error" if is_gate else "warning", f"Nothing was checked: {error}"))
        github.add_to_summary(f"### bugcast\n\nNothing was checked: {code(str(error))}\n")
        return 2 if is_gate else 0
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as file:
        file.writelines(f"{name}={value}\n" for name, value in outputs.items())
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
