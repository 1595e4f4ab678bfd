"""These tests run `bugcast train` as a team does, to correct the shipped model."""

import random
import re
import subprocess
import sys
import time

import pytest

from bugcast.model.file import load_model
from lsp_client import Client
from repos import CART, Repo, cart, java, method, planted, worse_cart
from systems import IS_WINDOWS, delete


def locking_method(name, version):
    return "synchronized" + method(name, version)


def unusual(path, seed=0):
    """Make a repository whose fixes go where history would not suggest: to unchanged methods that take a lock.

    It has 30 files of 30 methods, and every sixth method takes a lock.
    """
    generator = random.Random(seed)
    versions = [0] * 900

    def file(file_number):
        methods = []
        for number in range(file_number * 30, (file_number + 1) * 30):
            write_method = locking_method if number % 6 == 0 else method
            methods.append(write_method(f"m{number}", versions[number]))
        return {f"Part{file_number}.java": java(f"Part{file_number}", *methods)}

    def change(method_number, message):
        versions[method_number] += 1
        return 9, message, file(method_number // 30)

    first_files = {}
    for file_number in range(30):
        first_files |= file(file_number)
    history = [(1, f"Start {seed}", first_files)]
    for with_lock in generator.sample(range(0, 900, 6), 150)[:95]:
        without_lock = generator.randrange(150) * 6 + 1
        history.append(change(with_lock, "fix: a deadlock"))
        history.append(change(without_lock, "feat: more"))
    return Repo(path).commit_many(history)


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    return unusual(tmp_path_factory.mktemp("team") / "repo")


def test_a_model_that_wins_on_the_last_year_is_recommended_and_knows_its_data(team, bugcast, rank, tmp_path):
    result = bugcast("train", team.path, "--out", tmp_path / "m")
    assert "Recommended." in result.out, result
    shares = load_model(tmp_path / "m").manifest.scores["validation"]["shares"]
    assert shares["the new model"]["in_20%"] > shares["the shipped model"]["in_20%"] + 0.2
    first_items = rank(team, "--model", tmp_path / "m")["items"][:30]
    method_numbers = [int(re.search(r"\.m(\d+)", item["name"])[1]) for item in first_items]
    assert {number % 6 for number in method_numbers} == {0}
    assert "training data" in bugcast("backtest", team.path, "--model", tmp_path / "m").out
    assert "training data" not in bugcast("backtest", team.path).out


def test_the_year_of_the_test_is_not_learned_from(tmp_path, bugcast):
    def files_after(fixed_methods):
        methods = []
        for number in range(120):
            write_method = locking_method if number < 12 else method
            methods.append(write_method(f"m{number}", fixed_methods.count(number)))
        return {CART: java("Cart", *methods)}

    # Only in the last year do the fixes go to methods with a lock.
    fixed = [*range(40, 120, 2), *range(41, 81, 2), *range(12), *range(8)]
    history = [(1, "Start", files_after([]))]
    history += [(18.3, "fix: it", files_after(fixed[:n])) for n in range(1, 81)]
    result = bugcast("train", Repo(tmp_path / "repo").commit_many(history).path, "--out", tmp_path / "m")
    assert "Not recommended: keep the shipped model" in result.out
    assert load_model(tmp_path / "m").manifest.scores["validation"]["shares"]["the new model"]["in_20%"] < 0.2


def test_a_model_that_could_not_be_tested_does_not_replace_one_in_use(tmp_path, bugcast):
    repo = planted(tmp_path / "repo", 0, fixes=40)
    out = tmp_path / "repo/team.bugcast"
    assert "could not be tested" in bugcast("train", repo.path, "--out", out).out
    repo.commit("fix: more", {".bugcast.toml": 'model = "team.bugcast"'}, days=30)
    before = out.stat().st_ino
    assert "as it is" in bugcast("train", repo.path, "--out", out).out
    assert out.stat().st_ino == before


def test_the_server_and_the_hook_pick_up_the_file(team, shop, bugcast, check):
    shop.write({".bugcast.toml": 'model = "team.bugcast"', CART: worse_cart()})
    bugcast("train", planted(shop.path.with_name("other"), 0).path, "--out", shop.path / "team.bugcast")
    client = Client([shop.path])
    uri = (shop.path / CART).as_uri()
    client.open(uri, cart(total=4))
    shown_before = client.settled(uri)
    checked_before = check(shop)["items"]
    bugcast("train", team.path, "--out", shop.path / "team.bugcast")
    client.wait("bugcast/status", lambda params: params["indexing"])
    assert client.settled(uri) != shown_before
    assert check(shop)["items"] != checked_before
    assert client.stop() == 0


def test_a_training_killed_as_it_writes_leaves_the_old_file_and_the_next_is_right(team, bugcast, tmp_path):
    (tmp_path / "m").write_text("old")
    kill = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9); from bugcast.cli import main; main()"
    killed = subprocess.run([sys.executable, "-c", kill, "train", team.path, "--out", tmp_path / "m"])
    assert killed.returncode == (9 if IS_WINDOWS else -9)
    assert (tmp_path / "m").read_text() == "old"
    for name in "mn":
        bugcast("train", team.path, "--out", tmp_path / name)
    assert (tmp_path / "m").read_bytes() == (tmp_path / "n").read_bytes()


def test_a_cluster_that_loses_a_worker_gives_the_model_of_the_local_pool(bugcast, tmp_path):
    from distributed import Client, LocalCluster

    folders = [unusual(tmp_path / f"r{seed}", seed).path for seed in range(4)]
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster, Client(cluster) as client:
        options = "--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1", f"--local-directory={tmp_path}"
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, *options]
        workers = {name: subprocess.Popen([*command, f"--name={name}"]) for name in "ab"}
        try:
            client.wait_for_workers(2, timeout=60)
            arguments = "train", *folders, "--cluster", cluster.scheduler_address, "--out", tmp_path / "far"
            with subprocess.Popen([sys.executable, "-m", "bugcast", *arguments]) as training:
                busy = []
                while not (busy and list(tmp_path.glob("r*/.git/bugcast"))):
                    assert training.poll() is None
                    time.sleep(0.02)
                    busy = [state.name for state in list(cluster.scheduler.workers.values()) if state.processing]
                workers[busy[0]].kill()
            assert training.returncode == 0
            assert any(
                event["action"] == "remove-worker" and event["processing-tasks"]
                for _, event in client.get_events("all")
            )
        finally:
            for worker in workers.values():
                worker.kill()
                worker.wait()
    for folder in folders:
        delete(folder / ".git/bugcast")
    bugcast("train", *folders, "--out", tmp_path / "near")
    assert (tmp_path / "far").read_bytes() == (tmp_path / "near").read_bytes()


def test_a_bad_cluster_address_gets_one_line(team, bugcast, tmp_path):
    assert "no Dask scheduler" in bugcast("train", team.path, "--cluster", "odd://", "--out", tmp_path / "m").refusal
