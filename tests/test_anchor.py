"""A large repository is not scored whole after each commit, and no result depends on what the cache holds."""

import shutil

import pytest

from bugcast.history.anchor import MOST_EDITS
from bugcast.project import snapshot
from repos import CART, MAIN, Repo, cart, java, method, worse_cart


@pytest.fixture
def large(tmp_path):
    parts = {
        f"{MAIN}Part{n}.java": java(f"Part{n}", method(f"step{n}")) for n in range(snapshot.LEAST_FILES_FOR_AN_ANCHOR)
    }
    # With this many fixes, one more does not change the repository's pace enough to move the anchor.
    fixes = [(0.1, "fix: a part", {f"{MAIN}Part{n}.java": java(f"Part{n}", method(f"step{n}", 2))}) for n in range(90)]
    fixes += [(30, f"fix: case {n}", {CART: cart(total=n)}) for n in range(1, 5)]
    return Repo(tmp_path / "large").commit_many([(1, "Start", parts | {CART: cart()}), *fixes])


@pytest.fixture
def calibrations(monkeypatch):
    calls, real = [], snapshot.calibrate
    monkeypatch.setattr(snapshot, "calibrate", lambda *arguments: calls.append(1) or real(*arguments))
    return calls


def test_the_anchor_moves_only_with_time_many_edits_or_another_pace(large, check, rank, calibrations):
    def assert_calibrated(times):
        large.write({CART: worse_cart()})
        del calibrations[:]
        warm = check(large)
        assert len(calibrations) == times
        assert rank(large)["items"][0].items() <= warm["items"][0]["methods"][0].items()
        shutil.rmtree(large.path / ".git/bugcast")
        assert check(large) == warm

    assert_calibrated(1)
    large.commit("fix: wrong sum", {CART: cart(add=1, total=4)}, days=0.01)
    assert_calibrated(0)
    assert "wrong sum" in str(check(large)["items"][0]["past_fixes"])
    large.commit("fix: later", {CART: cart(total=5)}, days=28)
    assert_calibrated(1)
    many = {f"{MAIN}Part{n}.java": java(f"Part{n}", method(f"step{n}", 1)) for n in range(MOST_EDITS)}
    large.commit("Sweep", many | {CART: cart(total=6)}, days=0.01)
    assert_calibrated(1)


def test_new_settings_are_never_served_from_an_old_calibration(large, rank):
    assert rank(large)["items"][0]["band"] == "high"
    large.write({".bugcast.toml": "[bands]\nfloor = 9\n"})
    assert rank(large)["items"][0]["band"] == "low"
    large.write({".bugcast.toml": "[fixes]\npattern = 'case 2'\n"})
    assert "case 2" in str(rank(large)["items"][0]["reasons"])
