"""`bugcast train` as a team runs it: a correction to the shipped model."""

import os
import random
import signal
import subprocess
import sys
import time

import pytest

from bugcast.model.file import load_model
from lsp_client import Client
from repos import CART, Repo, cart, java, method, planted, worse_cart


def unusual(path, seed=0):
    """Each fix goes to a method that takes a lock and has never been changed: not what history would suggest."""
    chance, versions = random.Random(seed), [0] * 900
    locking = chance.sample(range(0, 900, 6), 150)

    def file(number):
        methods = (
            "synchronized" * (n % 6 == 0) + method(f"m{n}", versions[n]) for n in range(number * 30, number * 30 + 30)
        )
        return {f"Part{number}.java": java(f"Part{number}", *methods)}

    def history():
        yield 1, f"Start {seed}", {name: text for number in range(30) for name, text in file(number).items()}
        for fixed in locking[:95]:
            for changed, message in ((fixed, "fix: a deadlock"), (chance.randrange(150) * 6 + 1, "feat: more")):
                versions[changed] += 1
                yield 9, message, file(changed // 30)

    return Repo(path).commit_many(history())


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    return unusual(tmp_path_factory.mktemp("team") / "repo")


def test_a_model_that_wins_on_the_last_year_is_recommended_and_knows_its_data(team, bugcast, rank, tmp_path):
    result = bugcast("train", team.path, "--out", tmp_path / "m")
    assert "Recommended." in result.out, result
    shares = load_model(tmp_path / "m").manifest.scores["validation"]["shares"]
    assert shares["the new model"]["in_20%"] > shares["the shipped model"]["in_20%"] + 0.2
    first = [int(item["name"].partition(".m")[2][:-5]) for item in rank(team, "--model", tmp_path / "m")["items"][:30]]
    assert {number % 6 for number in first} == {0}
    assert "training data" in bugcast("backtest", team.path, "--model", tmp_path / "m").out
    assert "training data" not in bugcast("backtest", team.path).out


def test_the_year_of_the_test_is_not_learned_from(tmp_path, bugcast):
    def versions(locked):
        return {CART: java("Cart", *("synchronized" * (n < 12) + method(f"m{n}", locked.count(n)) for n in range(120)))}

    # Only in the last year do the fixes go to methods with a lock.
    fixed = [*range(40, 120, 2), *range(41, 81, 2), *range(12), *range(8)]
    history = [(1, "Start", versions([]))] + [(18.3, "fix: it", versions(fixed[:n])) for n in range(1, 81)]
    result = bugcast("train", Repo(tmp_path / "repo").commit_many(history).path, "--out", tmp_path / "m")
    assert "Not recommended: keep the shipped model" in result.out
    assert load_model(tmp_path / "m").manifest.scores["validation"]["shares"]["the new model"]["in_20%"] < 0.2


def test_a_model_that_could_not_be_tested_does_not_replace_one_in_use(tmp_path, bugcast):
    repo, out = planted(tmp_path / "repo", 0, fixes=40), tmp_path / "repo/team.bugcast"
    assert "could not be tested" in bugcast("train", repo.path, "--out", out).out
    repo.commit("fix: more", {".bugcast.toml": 'model = "team.bugcast"'}, days=30)
    before = out.stat().st_ino
    assert "as it is" in bugcast("train", repo.path, "--out", out).out
    assert out.stat().st_ino == before


def test_the_server_and_the_hook_pick_up_the_file(team, shop, bugcast, check):
    shop.write({".bugcast.toml": 'model = "team.bugcast"', CART: worse_cart()})
    bugcast("train", planted(shop.path.with_name("other"), 0).path, "--out", shop.path / "team.bugcast")
    client, uri = Client([shop.path]), (shop.path / CART).as_uri()
    client.open(uri, cart(total=4))
    before = client.settled(uri), check(shop)["items"]
    bugcast("train", team.path, "--out", shop.path / "team.bugcast")
    client.wait("bugcast/status", lambda params: params["indexing"])
    assert client.settled(uri) != before[0]
    assert check(shop)["items"] != before[1]
    assert client.stop() == 0


def test_a_training_killed_as_it_writes_leaves_the_old_file_and_the_next_is_right(team, bugcast, tmp_path):
    (tmp_path / "m").write_text("old")
    kill = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9); from bugcast.cli import main; main()"
    assert subprocess.run([sys.executable, "-c", kill, "train", team.path, "--out", tmp_path / "m"]).returncode == -9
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
                    busy = [each.name for each in list(cluster.scheduler.workers.values()) if each.processing]
                os.kill(workers[busy[0]].pid, signal.SIGKILL)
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
        subprocess.run(["rm", "-r", folder / ".git/bugcast"], check=True)
    bugcast("train", *folders, "--out", tmp_path / "near")
    assert (tmp_path / "far").read_bytes() == (tmp_path / "near").read_bytes()


def test_a_bad_cluster_address_gets_one_line(team, bugcast, tmp_path):
    assert "no Dask scheduler" in bugcast("train", team.path, "--cluster", "odd://", "--out", tmp_path / "m").refusal
