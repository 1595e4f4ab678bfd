"""Paths as people give them on Windows and macOS: in another letter case, through a mapped drive, or very long."""

import os
import subprocess
from pathlib import Path

import pytest

from bugcast.git.repository import Repository
from bugcast.project.root import find_root
from bugcast.support.paths import extended_windows_path, ignores_case, real_path
from repos import CART, MAIN, cart, java, method, worse_cart
from systems import IS_WINDOWS, link


@pytest.fixture
def case_is_ignored(tmp_path, monkeypatch):
    """Where the file system heeds case, make this process find files in any case, as it would on macOS."""
    if ignores_case(tmp_path):
        return
    real_lstat, real_listdir = os.lstat, os.listdir

    def on_disk(path):
        if isinstance(path, int) or not Path(path).absolute().is_relative_to(tmp_path):
            return path
        place = tmp_path
        for part in Path(path).absolute().relative_to(tmp_path).parts:
            try:
                place /= next((name for name in real_listdir(place) if name.lower() == part.lower()), part)
            except OSError:
                place /= part
        return place

    def in_any_case(function):
        return lambda path, **options: function(path if options.get("dir_fd") else on_disk(path), **options)

    monkeypatch.setattr(os, "stat", in_any_case(os.stat))
    monkeypatch.setattr(os, "lstat", in_any_case(real_lstat))
    monkeypatch.setattr(os, "listdir", in_any_case(real_listdir))


@pytest.mark.parametrize("path", ["", MAIN.upper(), MAIN + "cART.java"])
def test_a_path_in_another_case_ranks_the_same(shop, rank, case_is_ignored, path):
    as_on_disk = shop.path / CART[: len(path)]
    assert rank(shop.path.with_name("SHOP") / path) == rank(as_on_disk)


def test_the_gate_finds_an_edited_and_a_new_file_in_another_case(shop, check, case_is_ignored):
    shop.write({CART: worse_cart(), MAIN + "Till.java": java("Till", method("open"))})
    report = check(shop, "--fail-on", "high", MAIN.upper() + "cart.java", MAIN + "TILL.java")
    assert (report["code"], [item["path"] for item in report["items"]]) == (1, [CART, MAIN + "Till.java"])


@pytest.mark.parametrize("path", [CART, MAIN])
def test_the_gate_finds_a_file_that_git_spells_in_another_case_than_the_disk(shop, check, case_is_ignored, path):
    shop.write({CART: worse_cart()})
    shop.git("add", CART)
    (shop.path / MAIN).rename(shop.path / "src/main/java/SHOP")
    report = check(shop, "--staged", "--fail-on", "high", path)
    assert (report["code"], [item["path"] for item in report["items"]]) == (1, [CART])


def test_where_case_counts_two_spellings_are_two_files(shop, rank, bugcast):
    if ignores_case(shop.path):
        pytest.skip("this file system ignores case")
    shop.commit("Add a twin", {MAIN + "cart.java": cart()})
    assert {item["path"] for item in rank(shop.path / MAIN / "cart.java")["items"]} == {MAIN + "cart.java"}
    assert "no such file" in bugcast("rank", shop.path / MAIN / "CART.java").refusal


def test_a_path_that_does_not_exist_keeps_its_spelling(shop, case_is_ignored):
    assert real_path(shop.path / "SRC/Gone/Gone.java") == shop.path / "src/Gone/Gone.java"


@pytest.fixture
def inside_by_another_way(shop, tmp_path):
    """This leads to a folder inside the repository: a mapped drive on Windows, and a link elsewhere."""
    if not IS_WINDOWS:
        link(tmp_path / "drive", shop.path / MAIN)
        yield tmp_path / "drive"
        return
    drive = next(f"{letter}:" for letter in "WVUTS" if not Path(f"{letter}:/").exists())
    subprocess.run(["subst", drive, shop.path / MAIN], check=True)
    yield Path(f"{drive}/")
    subprocess.run(["subst", drive, "/D"], check=True)


def test_a_working_directory_on_a_mapped_drive(shop, inside_by_another_way, bugcast, rank, monkeypatch):
    assert Repository.find(inside_by_another_way) == Repository.find(shop.path)
    assert find_root(inside_by_another_way).path == shop.path
    with monkeypatch.context() as patch:
        patch.chdir(inside_by_another_way)
        assert bugcast("rank", "--by", "method", "--format", "json").json == rank(shop)


def test_a_path_of_over_260_characters_is_not_taken_for_deleted(shop, rank, check, monkeypatch):
    folder = MAIN + "/".join(["averylongpackagename"] * 13)
    path = f"{folder}/Deep.java"
    shop.commit("Go deep", {path: cart()})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(shop.path / "no settings"))  # This takes `core.longpaths` away.
    shop.write({path: worse_cart()})
    for place in (shop.path, shop.path / folder, shop.path / path):
        assert path in {item["path"] for item in rank(place)["items"]}
    assert [item["path"] for item in check(shop)["items"]] == [path]


@pytest.mark.parametrize(
    ("path", "extended"),
    [
        (r"C:\shop\Cart.java", r"\\?\C:\shop\Cart.java"),
        (r"\\server\share\Cart.java", r"\\?\UNC\server\share\Cart.java"),
        (r"\\?\C:\shop", r"\\?\C:\shop"),
    ],
)
def test_the_spelling_that_lifts_the_limit_of_windows(path, extended):
    assert extended_windows_path(path) == extended
