"""The recipes in examples/ci, and this repository's own workflow. Their shell commands are run as they are written."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from conftest import require
from repos import CART, MAIN, cart, java, method, tangle, worse_cart
from systems import IS_WINDOWS, bash, with_bugcast_on_path

ROOT = Path(__file__).parent.parent
RECIPES = ROOT / "examples/ci"
GITLAB_JOBS = yaml.safe_load((RECIPES / "gitlab.yml").read_bytes())

needs_a_linux_container = pytest.mark.skipif(IS_WINDOWS, reason="the job runs in a Linux container")


def run_script(repo, commands, **variables):
    env = os.environ | with_bugcast_on_path() | variables
    command = [bash(), "-ec", "\n".join(commands)]
    return subprocess.run(command, cwd=repo.path, env=env, capture_output=True, encoding="utf-8")


def run_gitlab_job(repo, name="bugcast", **variables):
    """Run the job with the gate turned on. Return whether it passed, and its report."""
    job = GITLAB_JOBS[name]
    script = [*job["script"][:-1], job["script"][-1] + (" --fail-on high" if name == "bugcast" else "")]
    done = run_script(repo, script, **variables)
    assert done.returncode in (0, 1), done.stderr
    return done.returncode == 0, json.loads((repo.path / job["artifacts"]["reports"]["codequality"]).read_bytes())


@pytest.fixture
def merged_result(shop):
    """HEAD merges a harmless branch into a trunk that has since gained a tangle. Give the fork point and that tip."""
    fork_point = shop.git("rev-parse", "HEAD")
    shop.git("switch", "-c", "topic")
    shop.commit("Round otherwise", {CART: cart(total=5)})
    shop.git("switch", "trunk")
    tip = shop.commit("Tangle", {MAIN + "Knot.java": java("Knot", method("tie", 0, tangle()))})
    shop.git("switch", "--detach")
    shop.merge("topic")
    return fork_point, tip


@needs_a_linux_container
def test_the_gitlab_job_reports_stops_a_tangle_and_keeps_its_cache(shop):
    base = shop.git("rev-parse", "HEAD")
    shop.commit("Tangle", {CART: worse_cart()})
    passed, report = run_gitlab_job(shop, CI_MERGE_REQUEST_DIFF_BASE_SHA=base, CI_MERGE_REQUEST_TARGET_BRANCH_SHA="")
    assert (passed, [issue["check_name"] for issue in report]) == (False, ["bugcast/tangled"])
    assert list((shop.path / GITLAB_JOBS["bugcast"]["cache"]["paths"][0]).glob("*.sqlite"))


@needs_a_linux_container
def test_a_merged_results_pipeline_does_not_blame_the_target(shop, merged_result):
    fork_point, tip = merged_result
    variables = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": fork_point, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": tip}
    passed, report = run_gitlab_job(shop, **variables)
    assert (passed, {issue["location"]["path"] for issue in report}) == (True, {CART})


@needs_a_linux_container
def test_the_target_branch_gets_an_empty_gitlab_report(repo):
    assert run_gitlab_job(repo, "bugcast-baseline") == (True, [])


def test_the_jenkins_stage_writes_the_report_that_it_records_and_stops_only_the_changes_own_tangle(shop, merged_result):
    stage = (RECIPES / "Jenkinsfile").read_text(encoding="utf-8")
    commands = re.findall(r"sh '(.*)'", stage)
    report = shop.path / re.search(r"pattern: '(.*?)'", stage)[1]
    shop.git("update-ref", "refs/remotes/origin/trunk", "trunk")
    assert run_script(shop, commands, CHANGE_TARGET="trunk").returncode == 0
    shop.commit("Tangle", {CART: worse_cart()})
    done = run_script(shop, commands, CHANGE_TARGET="trunk")
    assert (done.returncode, "FAILS" in done.stdout) == (1, True)
    assert [result["ruleId"] for result in json.loads(report.read_bytes())["runs"][0]["results"]] == ["tangled"]


def test_the_plain_git_hook_stops_a_tangle_and_lets_the_rest_through(shop):
    shutil.copy(RECIPES / "pre-commit", shop.path / ".git/hooks")
    start = shop.git("rev-parse", "HEAD")
    shop.write({CART: worse_cart()})
    shop.git("commit", "-am", "Tangle", check=False, **with_bugcast_on_path())
    assert shop.git("rev-parse", "HEAD") == start
    shop.commit("Round otherwise", {CART: cart(total=5)}, **with_bugcast_on_path())
    shop.commit("No Java", {"README": "x"}, **with_bugcast_on_path())
    assert shop.git("rev-parse", "HEAD~2") == start


@pytest.mark.parametrize("workflow", ["examples/ci/github.yml", ".github/workflows/test.yml"])
def test_actionlint_accepts_the_workflow(repo, workflow):
    require(shutil.which("actionlint"), "actionlint")
    text = (ROOT / workflow).read_text(encoding="utf-8").replace("OWNER/bugcast@main", "./")

    def complaints(text):
        repo.write({".github/workflows/risk.yml": text, "action.yml": (ROOT / "action.yml").read_bytes()})
        done = subprocess.run(["actionlint"], cwd=repo.path, capture_output=True, encoding="utf-8")
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    assert complaints(text) == ""
    assert "fail-of" in complaints(text.replace("fail-on", "fail-of"))
