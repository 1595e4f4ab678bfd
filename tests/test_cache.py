import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from repos import CART, Repo, cart
from systems import IS_WINDOWS, KILLED, needs_signals


def cache_file(repo):
    (path,) = (repo.path / ".git/bugcast").glob("*.sqlite")
    return path


def test_only_new_commits_are_read_after_a_commit_a_switch_and_a_rebase(shop):
    assert shop.newly_read() == 5
    shop.commit("later", {CART: cart(total=4, clear=1)})
    assert shop.newly_read() == 1
    shop.git("switch", "-c", "topic", "HEAD~3")
    assert shop.newly_read() == 0
    shop.commit("on topic", {CART: cart(add=1, total=2)})
    shop.git("rebase", "trunk")
    assert shop.newly_read() == 1


def test_a_warm_ranking_equals_a_cold_one_after_history_is_rewritten(shop, rank):
    before = rank(shop)
    shop.git("reset", "--hard", "HEAD~2")
    shop.commit("fix: wrong sum when adding", {CART: cart(add=1, total=2)})
    warm = rank(shop)
    shutil.rmtree(cache_file(shop).parent)
    assert warm == rank(shop) != before


@pytest.mark.parametrize("damage", ["garbage", "cut short", "wrong values", "lost hunks"])
def test_a_damaged_cache_is_made_again(shop, rank, damage):
    expected, path = rank(shop), cache_file(shop)
    if damage == "garbage":
        path.write_bytes(b"not a database" * 999)
    elif damage == "cut short":
        os.truncate(path, path.stat().st_size // 2)
    else:
        database = sqlite3.connect(path)
        lost = "DELETE FROM facts WHERE kind IN ('hunks', 'past')"
        database.executescript(lost if damage == "lost hunks" else "UPDATE facts SET value = x'90'")
        database.close()
    assert rank(shop) == expected
    assert shop.newly_read() == 0


def test_a_cache_that_cannot_be_written_costs_only_time(shop, rank, bugcast):
    expected = rank(shop)
    shutil.rmtree(shop.path / ".git/bugcast")
    (shop.path / ".git/bugcast").write_text("in the way")
    assert rank(shop) == expected
    assert "not kept" in bugcast("status", shop.path).out


@pytest.fixture
def long_history(tmp_path):
    """Long enough to be read by several processes, in several batches."""
    commits = ((0.1, f"Fix case {n}", {f"C{n % 40}.java": cart(n, n // 2)}) for n in range(3000))
    return Repo(tmp_path / "long").commit_many(commits)


def start(repo):
    command = [sys.executable, "-m", "bugcast", "rank", "--by", "method", "--format", "json"]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=repo.path, preexec_fn=None if IS_WINDOWS else heed_ctrl_c, **pipes)


def start_and_catch_writing(repo):
    process, log = start(repo), repo.path / ".git/bugcast"
    while process.poll() is None and not any(path.stat().st_size > 100_000 for path in log.glob("*-wal")):
        time.sleep(0.002)
    return process


def test_several_processes_at_once(long_history, rank):
    results = [json.loads(process.communicate()[0]) for process in [start(long_history) for _ in range(3)]]
    shutil.rmtree(cache_file(long_history).parent)
    assert results == [rank(long_history)] * 3


@pytest.mark.parametrize(("how", "code"), [("kill", KILLED), pytest.param("Ctrl-C", 130, marks=needs_signals)])
def test_a_killed_run_leaves_no_process_and_the_next_is_right(long_history, rank, how, code):
    process = start_and_catch_writing(long_history)
    if how == "kill":
        process.kill()
    else:
        process.send_signal(signal.SIGINT)
    _, complaints = process.communicate(timeout=60)  # ends only when every worker has closed the pipes
    assert process.returncode == code
    assert b"Traceback" not in complaints
    after = rank(long_history)
    shutil.rmtree(cache_file(long_history).parent)
    assert after == rank(long_history)


def test_workers_import_nothing_from_the_repository(long_history):
    long_history.write({"multiprocessing.py": "open('ran', 'w')"})
    env = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    subprocess.run([Path(sys.executable).with_name("bugcast"), "status"], cwd=long_history.path, env=env, check=True)
    assert not (long_history.path / "ran").exists()
