"""These tests run `bugcast backtest` on repositories in which it is known where the fixes go."""

import shutil

import numpy as np
import pytest

from bugcast_training.effort import BootstrapShares, RankingComparison
from bugcast_training.labels import LaterFixes
from repos import CART, MAIN, Repo, cart, java, method, planted

RULES = {"smallest first", "largest first", "longest method first", "churn", "hotspot", "bugspots"}


@pytest.fixture
def backtest(bugcast):
    return lambda repo, *options: bugcast("backtest", repo.path, "--format", "json", *options).json


def test_where_fixes_recur_it_wins_beside_every_rule(tmp_path, backtest, bugcast):
    repo = planted(tmp_path / "repo", 0, fixes=110)
    report = backtest(repo)
    assert report["verdict"] == "wins"
    assert report["in_training_data"] is False
    assert len(report["dates"]) == 4
    assert set(report["rankings"]) == RULES | {"bugcast", "bugcast by file"}
    assert report["fixes"] == sum(date["fixes"] for date in report["dates"]) == 4 * 22
    ours = report["rankings"]["bugcast"]
    assert 0.5 < ours["interval_20%"][0] <= ours["in_20%"] <= ours["interval_20%"][1]
    assert report["rankings"]["bugspots"]["in_20%"] == 0.2  # There is one file, which is read at an even pace.
    assert "beats every simple rule" in bugcast("backtest", repo.path).out
    shutil.rmtree(repo.path / ".git/bugcast")
    assert backtest(repo) == report


def test_a_wrong_date_on_the_last_commit_does_not_move_the_past_dates(tmp_path, backtest):
    repo = planted(tmp_path / "repo", 0, fixes=110)
    expected = backtest(repo)["dates"]
    in_2099 = "@4070908800 +0000"
    repo.commit("Readme", {"README": "x"}, GIT_AUTHOR_DATE=in_2099, GIT_COMMITTER_DATE=in_2099)
    assert backtest(repo)["dates"] == expected


def test_where_fixes_go_to_quiet_code_it_says_that_it_loses(tmp_path, backtest, bugcast):
    def small(number, version):
        return {f"{MAIN}Small{number}.java": f"class Small{number} {{\n  int f() {{ return {version}; }}\n}}\n"}

    def large(version):
        return {CART: java("Cart", *(method(f"m{n}", version) for n in range(80)))}

    first_files = large(0)
    for number in range(30):
        first_files |= small(number, 0)
    history = [(1, "Start", first_files)]
    history += [(20, f"fix: case {n}", large(n)) for n in range(1, 13)]
    history += [(12, f"fix: small {n}", small(n, 1)) for n in range(30)]
    history.append((6, "Readme", {"README": "x"}))
    repo = Repo(tmp_path / "repo").commit_many(history)
    report = backtest(repo)
    assert report["verdict"] == "loses"
    assert report["rankings"]["smallest first"]["in_20%"] == 1
    assert "bugcast loses to" in bugcast("backtest", repo.path).out


@pytest.mark.parametrize("output_format", ["text", "json"])
def test_too_few_fixes_and_too_short_a_history_are_said_plainly(shop, bugcast, output_format):
    assert "six months of history" in bugcast("backtest", shop.path, "--format", output_format).out
    shop.commit("fix: late", {CART: cart(total=9)}, days=300)
    shop.commit("Readme", {"README": "x"}, days=100)
    assert "Too few fixes to tell: 1 followed" in bugcast("backtest", shop.path, "--format", output_format).out


def test_a_shallow_clone_and_a_repository_without_java_are_refused(shop, repo, bugcast, tmp_path):
    assert "--unshallow" in bugcast("backtest", shop.clone(tmp_path / "shallow", "--depth=1").path).refusal
    repo.commit("Start", {"README": "x"})
    assert "no committed Java" in bugcast("backtest", repo.path).refusal


def test_shares_and_intervals_of_a_known_case():
    later_fixes = LaterFixes(commit_index=np.array([7, 7, 8]), row=np.array([0, 2, 1]), share=np.array([0.5, 0.5, 1.0]))
    priorities = {"in order": np.array([3, 2, 1]), "all tied": np.array([1, 1, 1])}
    comparison = RankingComparison(np.array([5.0, 30, 65]), later_fixes, priorities)
    shares = BootstrapShares.over_fixes([comparison])
    np.testing.assert_allclose(shares.observed["in order"], [0.25, 0.5])
    np.testing.assert_allclose(shares.observed["all tied"], [0.05, 0.2])
    np.testing.assert_allclose(shares.interval("in order"), [[0, 0.5], [0.5, 0.5]])
