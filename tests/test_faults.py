"""A full disk, a read-only git directory, and a hook beside two editors. test_cache.py has kills and damage."""

import ctypes
import json
import os
import shutil
import subprocess
import sys

import pytest

from bugcast.model.file import SHIPPED
from lsp_client import Client
from repos import CART, cart, planted, worse_cart
from systems import IS_WINDOWS, limit, needs_resource_limits

BUGCAST = sys.executable, "-m", "bugcast"


def with_room(size):
    """Past this, a write to any file fails as on a full disk."""
    return lambda: limit("RLIMIT_FSIZE", size)


def run(repo, *arguments, setup=None, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([*BUGCAST, *arguments], cwd=repo.path, preexec_fn=setup, text=True, **streams)


@needs_resource_limits
@pytest.mark.parametrize("room", [5_000, 20_000, 70_000])
def test_a_full_disk_costs_only_the_cache(shop, rank, room):
    done = run(shop, "rank", "--by", "method", "--format", "json", setup=with_room(room))
    assert done.returncode == 0, done.stderr
    after = rank(shop)
    shutil.rmtree(shop.path / ".git/bugcast")
    assert json.loads(done.stdout) == after == rank(shop)


@needs_resource_limits
def test_with_no_room_even_for_a_temporary_file_it_says_so(shop, rank):
    done = run(shop, "rank", setup=with_room(0))
    assert (done.returncode, "temporary directory" in done.stderr) == (2, True)
    assert rank(shop)["history"]


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="there is no /dev/full")
def test_a_report_that_cannot_be_written_is_an_error(shop):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = run(shop, "rank", "--format", "json", stdout=full)
    assert (done.returncode, done.stderr) == (2, "bugcast: No space left on device\n")


@needs_resource_limits
def test_a_full_disk_leaves_the_old_model(tmp_path):
    repo = planted(tmp_path / "repo", 0)
    (tmp_path / "m").write_text("old")
    done = run(repo, "train", "--out", tmp_path / "m", setup=with_room(SHIPPED.stat().st_size // 2))
    assert (done.returncode, "File too large" in done.stderr) == (2, True)
    assert ((tmp_path / "m").read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


def heed_permissions():
    """Even root, once it gives up the capability to override them."""
    if not os.geteuid():
        drop_capability, override = 24, 1
        assert not ctypes.CDLL(None).prctl(drop_capability, override, 0, 0, 0)


@pytest.mark.skipif(IS_WINDOWS, reason="a folder has no mode on Windows")
@pytest.mark.parametrize("is_cached", [False, True])
def test_a_read_only_git_directory(shop, rank, check, is_cached):
    shop.write({CART: worse_cart()})
    expected = check(shop)
    if not is_cached:
        shutil.rmtree(shop.path / ".git/bugcast")
    subprocess.run(["chmod", "-R", "a-w", shop.path / ".git"], check=True)
    try:
        done, status = (run(shop, *words, setup=heed_permissions) for words in (["check", "--format=json"], ["status"]))
    finally:
        subprocess.run(["chmod", "-R", "u+w", shop.path / ".git"], check=True)
    assert json.loads(done.stdout) | {"code": done.returncode} == expected
    assert "not kept" in status.stdout


def test_a_hook_and_two_editors_start_at_once_with_no_cache(tmp_path, check):
    repo = planted(tmp_path / "repo", 0, fixes=600)
    text, uri = (repo.path / CART).read_text(), (repo.path / CART).as_uri()
    repo.write({"New.java": cart()})
    editors = [Client([repo.path], options={"diagnostics": "medium"}) for _ in range(2)]
    for editor in editors:
        editor.open(uri, text)
    done = run(repo, "check", "--format", "json")
    first, second = (editor.settled(uri) for editor in editors)
    assert first == second != []
    assert [editor.stop() for editor in editors] == [0, 0]
    shutil.rmtree(repo.path / ".git/bugcast")
    assert json.loads(done.stdout) | {"code": 0} == check(repo)
