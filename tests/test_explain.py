"""`explain` in full, and what it reads to answer."""

import sqlite3

import pytest

import bugcast as api
from bugcast.history.timeline import Timeline
from repos import CART, MAIN, cart, java, method

LONG_SUBJECT = "fix: wrong total of a cart that holds more than one kind of article and a voucher, in the last week"


def test_all_lists_every_fix_with_its_whole_subject(shop, bugcast):
    shop.commit(f"{LONG_SUBJECT}\n\nThe body.", {CART: cart(total=5)})
    for number in range(6, 12):
        shop.commit(f"fix: wrong total, case {number}", {CART: cart(total=number)})
    brief, whole = (bugcast("explain", f"{shop.path / CART}:16", *options).out for options in ([], ["--all"]))
    assert "and 3 earlier; --all lists them" in brief
    assert LONG_SUBJECT not in brief
    assert LONG_SUBJECT in whole
    assert whole.count("corrected lines from") == 11


def test_the_json_is_the_apis_result_and_has_the_item_of_rank(shop, bugcast, rank):
    report = bugcast("explain", f"{shop.path / CART}:16", "--format", "json").json
    assert report == api.explain(shop.path / CART, 16).to_dict()
    assert report["item"] == rank(shop)["items"][0]
    assert [fix["subject"] for fix in report["fixes"]] == [f"fix: wrong total, case {n}" for n in (4, 3, 2, 1)]
    assert len(bugcast("explain", shop.path / CART, "--format", "json").json["methods"]) == 3


def forbid_the_whole_history(monkeypatch):
    monkeypatch.setattr(Timeline, "_read_whole", lambda _: pytest.fail("the whole history was read"))


def test_with_a_warm_cache_only_the_files_own_commits_are_read(shop, tmp_path, monkeypatch):
    shop.git("switch", "-c", "side")
    on_a_branch = shop.commit("fix: wrong sum", {CART: cart(add=1, total=4)})
    shop.git("switch", "trunk")
    shop.commit("fix: wrong clearing", {CART: cart(total=4, clear=1)})
    shop.merge("side")
    api.rank(shop.path)
    # After the checkpoint, the file is renamed and takes a method from another file.
    basket, part = f"{MAIN}Basket.java", java("Part0", *(method(f"step0x{m}") for m in range(1, 4)))

    def basket_text(add, step):
        return java("Basket", method("add", add), method("total", 4), method("clear", 1), method("step0x0", step))

    shop.commit("Rename", {CART: None, basket: basket_text(1, 0), f"{MAIN}Part0.java": part})
    shop.commit("fix: wrong sum and wrong step", {basket: basket_text(2, 1)})
    from_whole_history = api.explain(shop.clone(tmp_path / "cold").path / basket)
    api.rank(shop.path)
    forbid_the_whole_history(monkeypatch)
    explanation = api.explain(shop.path / basket)
    assert explanation.fixes == from_whole_history.fixes
    first_commit = shop.git("rev-list", "--max-parents=0", "HEAD")
    assert set(explanation.fixes[0].corrected) == {on_a_branch[:7], first_commit[:7]}


def test_a_cache_that_lacks_the_lineage_gets_it(shop, monkeypatch):
    expected = api.explain(shop.path / CART).fixes
    (cache,) = (shop.path / ".git/bugcast").glob("*.sqlite")
    with sqlite3.connect(cache) as database:
        assert database.execute("DELETE FROM facts WHERE kind = 'lineage'").rowcount
    assert api.explain(shop.path / CART).fixes == expected
    forbid_the_whole_history(monkeypatch)
    assert api.explain(shop.path / CART).fixes == expected
