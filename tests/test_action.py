import json
import shutil
import subprocess
import threading
from itertools import count
from pathlib import Path

import pytest

from conftest import require
from repos import CART, MAIN, Repo, cart, java, method, published, worse_cart
from runner import Api, Runner

pytestmark = pytest.mark.xdist_group("action")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runner")
    return Runner(published(folder / "action").path, folder)


@pytest.fixture
def api():
    with Api() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def checkout(shop, tmp_path):
    """As actions/checkout leaves it: one commit."""
    numbers = count()

    def make(ref):
        clone = Repo(tmp_path / f"checkout{next(numbers)}")
        clone.git("remote", "add", "origin", shop.path.as_uri())
        clone.git("fetch", "--depth=1", "origin", ref)
        clone.git("checkout", "FETCH_HEAD")
        return clone

    return make


@pytest.fixture
def pull_request(shop, checkout, runner, api, tmp_path):
    """Pushes files to a branch, merges it as GitHub does into a trunk that has moved on, and runs the action."""
    stale = shop.git("rev-parse", "HEAD")
    shop.git("branch", "topic")
    other = {MAIN + "Part1.java": java("Part1", method("other"))}
    shop.commit("Meanwhile", other | {CART: "// a header\n" * 5 + cart(total=4)})

    def run(files, unreachable=False, **inputs):
        shop.git("switch", "topic")
        head = shop.commit("fix: the change's own commit", files)
        shop.git("switch", "--detach", "trunk")
        shop.git("update-ref", "refs/pull/7/merge", shop.merge("topic"))
        clone = checkout("refs/pull/7/merge")
        if unreachable:
            clone.git("remote", "set-url", "origin", str(tmp_path / "gone"))
        event = {"pull_request": {"number": 7, "base": {"sha": stale}, "head": {"sha": head}}}
        return runner.run(clone.path, event, api, tmp_path / "caches", **inputs)

    return run


def test_a_pull_request_gets_a_summary_annotations_and_sarif_with_no_token(pull_request, api):
    planted = dict.fromkeys(("pip.py", "venv.py", "json.py", "bugcast_hooks/__init__.py"), "raise SystemExit(9)")
    job = pull_request({CART: worse_cart()} | planted, token="")
    assert job.passed, job.log
    place = f"::warning file={CART},line=19,endLine=31,title=bugcast"
    assert f"{place}::Cart.total(int): Cognitive complexity rose from 1 to 85" in job.log
    assert "4 fixes in the last year" in job.summary
    assert "Part1" not in job.summary
    assert "own commit" not in job.summary
    assert len(json.loads(Path(job.outputs["sarif"]).read_text())["runs"][0]["results"]) == 1
    assert (api.requests, job.outputs["failed"]) == ([], "false")


def test_the_gate_fails_the_job_after_the_cache_is_kept(pull_request):
    first = pull_request({CART: worse_cart(), ".bugcast.toml": 'exclude = ["*"]'}, fail_on="high")
    assert (first.passed, first.outputs["failed"]) == (False, "true")
    assert "::error file=" in first.log
    assert "building the history cache" in first.log
    second = pull_request({CART: cart(total=5)}, fail_on="high")
    assert second.passed, second.log
    assert "building" not in second.log


def test_the_comment_is_updated_in_place(pull_request, api):
    theirs = {"user": {"login": "dev-b", "type": "User"}, "body": "<!-- bugcast report -->\nmine"}
    api.comments += [dict(theirs) for _ in range(120)]
    pull_request({CART: worse_cart()}, comment="true")
    assert "made worse" in api.comments[-1]["body"]
    pull_request({CART: cart(total=5)}, comment="true")
    assert api.comments[:-1] == [theirs] * 120
    assert "was already risky" in api.comments[-1]["body"]


def test_a_read_only_token_costs_only_the_comment(pull_request, api):
    job = pull_request({CART: worse_cart()}, comment="true", token="reader")
    assert (job.passed, api.comments) == (True, [])
    assert "the token is read-only" in job.log
    assert "Cart.total" in job.summary


def test_a_change_with_no_java_gets_no_comment(pull_request, api):
    job = pull_request({"README": "x"}, comment="true", fail_on="high")
    assert (job.passed, api.comments) == (True, [])
    assert "No Java code" in job.summary


@pytest.mark.parametrize("fail_on", ["", "high"])
def test_a_checkout_that_cannot_be_deepened_is_reported_and_never_passes_a_gate(pull_request, fail_on):
    job = pull_request({CART: worse_cart()}, unreachable=True, fail_on=fail_on)
    assert job.passed == (not fail_on)
    assert "fetch-depth: 0" in job.log
    assert "Nothing was checked" in job.summary


def test_inputs_are_never_run(pull_request, tmp_path):
    for name in ("base", "fail_on", "comment"):
        job = pull_request(
            {CART: cart(total=9)}, **{name: f'--upload-pack=touch {tmp_path}/ran"; $(touch {tmp_path}/ran)'}
        )
        assert "Nothing was checked" in job.summary
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("is_new_branch", [False, True])
def test_a_push(shop, checkout, runner, api, tmp_path, is_new_branch):
    before = "0" * 40 if is_new_branch else shop.git("rev-parse", "HEAD")
    shop.commit("Tangle", {CART: worse_cart()})
    shop.commit("More", {MAIN + "Part1.java": java("Part1", method("other"))})
    job = runner.run(checkout("trunk").path, {"before": before}, api, tmp_path / "caches", comment="true")
    assert (job.passed, "Part1" in job.summary, "Cart" in job.summary) == (True, True, not is_new_branch)


def test_actionlint_accepts_the_example_workflow(repo):
    require(shutil.which("actionlint"), "actionlint")
    workflow = (ROOT / "examples/ci/github.yml").read_text().replace("OWNER/bugcast@main", "./bugcast")

    def lint(text):
        repo.write({".github/workflows/risk.yml": text, "bugcast/action.yml": (ROOT / "action.yml").read_text()})
        return subprocess.run(["actionlint"], cwd=repo.path, capture_output=True, text=True)

    assert (lint(workflow).stdout, lint(workflow).returncode) == ("", 0)
    assert "fail-of" in lint(workflow.replace("fail-on", "fail-of")).stdout
