import json
import sys
import threading
from itertools import count
from pathlib import Path

import pytest

from bugcast.model.file import SHIPPED
from bugcast_hooks.comment import post_comment
from repos import CART, MAIN, Repo, cart, java, method, published, worse_cart
from runner import Api, Runner
from systems import IS_WINDOWS

pytestmark = pytest.mark.xdist_group("action")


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
    """As actions/checkout leaves it: by default one commit. A depth of 0 means all of them."""
    numbers = count()

    def make(ref, depth=1, filter=None, sparse=()):
        clone = Repo(tmp_path / f"checkout{next(numbers)}")
        clone.git("remote", "add", "origin", shop.path.as_uri())
        shop.git("config", "uploadpack.allowFilter", "true")
        shop.git("config", "uploadpack.allowAnySHA1InWant", "true")
        options = [f"--depth={depth}"] if depth else []
        if filter:
            options.append(f"--filter={filter}")
        clone.git("fetch", *options, "origin", ref)
        commit = clone.git("rev-parse", "FETCH_HEAD")
        if sparse:
            clone.git("sparse-checkout", "set", *sparse)
        clone.git("checkout", commit)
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


@pytest.mark.parametrize(
    ("status", "headers", "message", "reason"),
    [
        (403, {"x-ratelimit-remaining": "0"}, "Forbidden", "rate limit"),
        (403, {"retry-after": "60"}, "Forbidden", "rate limit"),
        (403, {}, "You have exceeded a secondary rate limit", "rate limit"),
        (429, {}, "Too many requests", "rate limit"),
        (401, {}, "Bad credentials", "wrong or expired"),
    ],
)
def test_a_refusal_is_not_taken_for_a_read_only_token(api, monkeypatch, status, headers, message, reason):
    monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{api.server_port}")
    monkeypatch.setenv("GITHUB_REPOSITORY", "shop/shop")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    api.refusal = status, headers, message
    assert reason in post_comment(7, "The report", only_update=False)
    if reason == "rate limit":
        assert len(api.requests) == 1  # GitHub may ban a client that goes on.


@pytest.mark.parametrize("fail_on", ["", "medium"])
@pytest.mark.parametrize(
    "way",
    [
        {"filter": "blob:none"},
        {"filter": "blob:none", "depth": 0},
        {"filter": "tree:0"},
        {"filter": "blob:none", "sparse": ["--cone", "docs"]},
        {"filter": "blob:none", "sparse": ["--no-cone", "Cart.java"]},
    ],
    ids=["blobless", "blobless and deep", "treeless", "cone", "one file"],
)
def test_a_partial_or_sparse_checkout_gives_the_report_of_a_whole_one(
    shop, checkout, runner, api, tmp_path, way, fail_on
):
    settings = 'exclude = ["Part2.java"]\nmodel = "team/model.bugcast"\n'
    shop.commit("Set up", {".bugcast.toml": settings, "team/model.bugcast": SHIPPED.read_bytes(), "docs/a.md": "a"})
    shop.commit("Add a film", {"film.bin": bytes(100_000)})
    film = shop.git("rev-parse", "HEAD:film.bin")
    before = shop.commit("Remove it", {"film.bin": None})
    shop.commit("Tangle", {CART: worse_cart(), MAIN + "Part2.java": java("Part2", method("other"))})
    whole = runner.run(checkout("trunk").path, {"before": before}, api, tmp_path / "caches", fail_on=fail_on)
    clone = checkout("trunk", **way)
    job = runner.run(clone.path, {"before": before}, api, tmp_path / "no caches", fail_on=fail_on)
    assert (job.summary, job.passed) == (whole.summary, not fail_on), job.log
    assert "4 fixes in the last year" in job.summary
    assert "Part2" not in job.summary
    assert f"?{film}" in clone.git("rev-list", "--objects", "--missing=print", "HEAD")


def test_a_partial_checkout_gets_the_attributes_of_the_commit_that_a_branch_began_at(
    shop, checkout, runner, api, tmp_path
):
    shop.commit("Mark", {".gitattributes": "Cart.java linguist-generated\n"})
    shop.git("switch", "-c", "topic")
    shop.commit("Tangle", {CART: worse_cart(), ".gitattributes": None})
    shop.git("switch", "trunk")
    shop.commit("Mark more", {".gitattributes": "*.java linguist-generated\n"})
    job = runner.run(checkout("topic", filter="blob:none").path, {}, api, tmp_path / "caches", base="trunk")
    assert "No Java code" in job.summary


def test_a_partial_checkout_that_cannot_be_filled_never_passes_a_gate(shop, checkout, runner, api, tmp_path):
    clone = checkout("trunk", filter="blob:none", depth=0)
    clone.git("remote", "set-url", "origin", str(tmp_path / "gone"))
    job = runner.run(clone.path, {}, api, tmp_path / "caches", fail_on="high")
    assert not job.passed
    assert "leave out its `filter` and `sparse-checkout`" in job.log


# This stands in for the Python of another runner. It makes an environment by copying itself, and installs nothing.
PYTHON_OF_A_RUNNER = """#!/bin/sh
{precondition} || exit 127
case "$3" in
venv) mkdir -p "$(dirname "$4/{program}")" && cp "$0" "$4/{program}" ;;
pip) ;;
*) shift && PYTHONPATH="{action}:{action}/hooks" PYTHONIOENCODING={encoding} exec "{python}" -P "$@" ;;
esac
"""


@pytest.mark.skipif(IS_WINDOWS, reason="the other tests run on the real thing here")
@pytest.mark.parametrize("system", ["Windows", "Linux"])
def test_the_python_of_a_windows_runner_and_of_a_container(shop, checkout, runner, api, tmp_path, system):
    """One lives in Scripts and writes in a code page. The other must be told where its library is."""
    python = tmp_path / "tools/bin/python"
    if system == "Windows":
        traits = {"program": "Scripts/python.exe", "encoding": "cp1252", "precondition": "true"}
    else:
        precondition = f'echo ":$LD_LIBRARY_PATH:" | grep -qF ":{tmp_path}/tools/lib:"'
        traits = {"program": "bin/python", "encoding": "utf-8", "precondition": precondition}
    python.parent.mkdir(parents=True)
    python.write_text(PYTHON_OF_A_RUNNER.format(action=runner.action, python=sys.executable, **traits))
    python.chmod(0o755)
    shop.commit("fix: 合計 für Größe", {CART: cart(total=5)})
    shop.commit("Tangle", {CART: worse_cart().replace("amount + 4", "amount + 5")})
    job = Runner(runner.action, tmp_path, python, system).run(checkout("trunk").path, {}, api, tmp_path / "caches")
    assert job.passed, job.log
    assert "合計 für Größe" in job.log
