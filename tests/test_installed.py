"""The product as it is installed, away from this checkout: by pre-commit, by uv, and from a wheel."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lsp_client import Client
from repos import CART, MAIN, Repo, cart, java, method, planted, published, worse_cart
from systems import program

pytestmark = pytest.mark.xdist_group("installed")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRE_COMMIT_HOME", str(folder / "home"))
        patch.delenv("PYTHONPATH", raising=False)
        yield published(folder / "bugcast")


def pre_commit(repo, *arguments):
    command = [sys.executable, "-m", "pre_commit", *arguments]
    return subprocess.run(command, cwd=repo.path, encoding="utf-8", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def git(repo, *arguments):
    """Whether it went through, and what it and its hooks printed."""
    identity = "-c", "user.name=dev-a", "-c", "user.email=dev-a@example.invalid"
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2021-05-01T00:00:00Z")
    done = subprocess.run(["git", *identity, *arguments], cwd=repo.path, env=os.environ | dates, capture_output=True)
    return not done.returncode, (done.stdout + done.stderr).decode()


@pytest.fixture
def hook(source):
    def install(repo, name, *stages):
        entry = {"repo": source.path.as_uri(), "rev": source.git("rev-parse", "HEAD"), "hooks": [{"id": name}]}
        repo.write({".pre-commit-config.yaml": json.dumps({"repos": [entry]})})
        repo.git("add", ".pre-commit-config.yaml")
        if repo.day:
            repo.commit("Add the hook")
        done = pre_commit(repo, "install", "--install-hooks", *(f"--hook-type={stage}" for stage in stages))
        assert not done.returncode, done.stdout
        return repo

    return install


def test_a_partly_staged_file_is_scored_as_staged_and_left_alone(shop, hook):
    hook(shop, "bugcast-gate").write({CART: cart(add=1, total=4)})
    shop.git("add", CART)
    staged = shop.git("write-tree")
    shop.write({CART: worse_cart()})
    passed, shown = git(shop, "commit", "-m", "Add")
    assert passed, shown
    assert "Cart.add" in shown
    assert "Cart.total" not in shown
    assert (shop.git("rev-parse", "HEAD^{tree}"), (shop.path / CART).read_text()) == (staged, worse_cart())


@pytest.mark.parametrize("how", ["-a", CART])
def test_the_gate_stops_a_commit_of_unstaged_files_and_changes_nothing(shop, hook, how):
    hook(shop, "bugcast-gate").write({CART: worse_cart()})
    before = shop.git("ls-files", "--stage"), shop.git("rev-parse", "HEAD")
    passed, shown = git(shop, "commit", "-m", "Tangle", how)
    assert not passed
    assert "made worse" in shown
    assert "files were modified" not in shown
    assert (shop.git("ls-files", "--stage"), shop.git("rev-parse", "HEAD")) == before
    assert (shop.path / CART).read_text() == worse_cart()


def test_the_advisory_hook_speaks_and_passes_through_a_rename_in_a_worktree(shop, hook, tmp_path):
    hook(shop, "bugcast").git("worktree", "add", "-b", "topic", str(tmp_path / "tree"))
    tree = Repo(tmp_path / "tree")
    tree.git("mv", CART, MAIN + "Basket.java")
    tree.write({MAIN + "Basket.java": cart(total=5)})
    passed, shown = git(tree, "commit", "-am", "Rename")
    assert passed, shown
    assert "Basket.java" in shown
    assert "fixed 4 times" in shown
    tree.write({"README": "x"})
    tree.git("add", "README")
    assert "Skipped" in git(tree, "commit", "-m", "No Java")[1]


def test_a_first_commit(repo, hook):
    hook(repo, "bugcast-gate").write({CART: worse_cart()})
    repo.git("add", CART)
    passed, shown = git(repo, "commit", "-m", "Start")
    assert passed, shown
    assert CART in shown
    assert "there are no commits yet" in shown


def test_a_merge_is_not_blamed_for_its_branch(shop, hook):
    shop.git("switch", "-c", "topic")
    shop.commit("Tangle", {CART: worse_cart().replace("amount + 0", "amount + 7", 1)})
    shop.git("switch", "trunk")
    shop.commit("Add otherwise", {CART: cart(add=8, total=4)})
    assert not git(hook(shop, "bugcast-gate"), "merge", "topic")[0]
    shop.write({CART: worse_cart().replace("amount + 0", "amount + 9", 1)})
    passed, shown = git(shop, "commit", "-am", "Merge")
    assert passed, shown
    assert "Cart.add" in shown


def test_all_files_ranks_whole_files_and_says_that_the_gate_checked_nothing(shop, hook):
    hook(shop, "bugcast-gate").commit("Tangle", {CART: worse_cart()}, SKIP="bugcast-gate")
    by_range = pre_commit(shop, "run", "--from-ref", "HEAD~", "--to-ref", "HEAD")
    assert (by_range.returncode, "FAILS" in by_range.stdout, "checked nothing" in by_range.stdout) == (1, True, False)
    done = pre_commit(shop, "run", "--all-files")
    assert not done.returncode, done.stdout
    assert "the gate checked nothing and cannot fail" in done.stdout
    assert done.stdout.count("the whole file") == 6
    assert done.stdout.index("Cart.java") < done.stdout.index("Part0.java")


def test_a_push_is_judged_by_the_commits_pushed(shop, hook, tmp_path):
    shop.clone(tmp_path / "remote", "--bare")
    shop.git("remote", "add", "origin", str(tmp_path / "remote"))
    hook(shop, "bugcast-gate", "pre-push").git("switch", "-c", "topic")
    shop.git("fetch", "origin")
    shop.commit("Tangle", {CART: worse_cart()})
    shop.git("switch", "trunk")
    shop.commit("A plain method", {MAIN + "Part1.java": java("Part1", method("step1x0", 1))})
    passed, shown = git(shop, "push", "origin", "topic")
    assert not passed
    assert "made worse" in shown
    assert git(shop, "push", "origin", "trunk")[0]


def assert_works(command, shop, tmp_path):
    def run(*arguments):
        return subprocess.run([command, *map(str, arguments)], cwd=shop.path, capture_output=True, encoding="utf-8")

    assert json.loads(run("rank", "--format", "json").stdout)["items"][0]["path"] == CART
    assert "Cart.java" in run("rank", "--model", "cnn-mlp", "--format", "html").stdout
    assert "bugspots" in run("backtest", planted(tmp_path / "planted", 0).path).stdout
    assert "[train]" in run("train").stderr
    client, uri = Client([shop.path], program=command), (shop.path / CART).as_uri()
    client.open(uri, cart(total=4))
    assert "4 fixes" in client.settled(uri)[0]["message"]
    assert client.stop() == 0
    shop.write({CART: worse_cart()})
    assert run("check", "--fail-on", "high").returncode == 1


def test_the_install_from_a_git_url_is_whole(shop, hook, tmp_path):
    hook(shop, "bugcast")
    assert_works(program(next(Path(os.environ["PRE_COMMIT_HOME"]).glob("repo*/py_env*")), "bugcast"), shop, tmp_path)


def test_a_built_wheel_is_whole(source, shop, tmp_path):
    pip = sys.executable, "-m", "pip"
    subprocess.run([*pip, "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, source.path], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    options = "--python", program(tmp_path / "venv", "python"), "install", "--quiet", "--no-compile"
    subprocess.run([*pip, *options, *tmp_path.glob("*.whl")], check=True)
    assert_works(program(tmp_path / "venv", "bugcast"), shop, tmp_path)


@pytest.mark.parametrize("origin", ["a clone", "a git URL"])
def test_uv_tool_install(source, shop, tmp_path, origin):
    folders = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    package = "." if origin == "a clone" else f"git+{source.path.as_uri()}"
    command = [sys.executable, "-m", "uv", "tool", "install", "--quiet", "--python", sys.executable, package]
    subprocess.run(command, cwd=source.path if origin == "a clone" else tmp_path, env=os.environ | folders, check=True)
    assert_works(shutil.which("bugcast", path=tmp_path / "bin"), shop, tmp_path)
