"""History follows a subtree merge, and a change that reaches the trunk twice counts once."""

import pytest

from bugcast.support.packing import pack
from repos import CART, MAIN, Repo, cart, java, method

TILL = MAIN + "Till.java"


@pytest.mark.parametrize("version", [1, 2], ids=["as it was", "edited in the merge"])
def test_history_follows_a_subtree_and_its_later_merges(repo, tmp_path, version):
    library = Repo(tmp_path / "library")
    library.commit("start", {CART: cart()})
    library.commit("first", {CART: cart(total=1)})
    repo.commit("own", {"Own.java": java("Own", method("own"))})
    repo.git("fetch", str(library.path), "trunk")
    repo.git("merge", "-s", "ours", "--no-commit", "--allow-unrelated-histories", "FETCH_HEAD")
    repo.git("read-tree", "--prefix=lib/shop/", "-u", "FETCH_HEAD")
    inside = "lib/shop/" + CART
    repo.commit("add", {inside: cart(total=version)})
    assert repo.past_of("total", inside) == ["start", "first", "add"][: version + 1]

    library.commit("later", {CART: cart(total=1, clear=1), TILL: java("Till", method("open"))})
    repo.git("fetch", str(library.path), "trunk")
    repo.git("merge", "-X", "subtree=lib/shop", "-m", "pull", "FETCH_HEAD")
    assert repo.past_of("clear", inside) == ["start", "later"]
    assert repo.past_of("open", "lib/shop/" + TILL) == ["later"]


@pytest.mark.parametrize("way", ["plain", "-x", "by hand", "with a conflict", "-x, reworded, with a conflict"])
def test_a_cherry_pick_that_is_merged_back_is_one_fix(repo, way):
    repo.commit("start", {CART: cart()})
    repo.git("branch", "release")
    if "conflict" in way:
        repo.commit("prepare", {CART: cart(total=1)})
    fix = repo.commit("fix: total", {CART: cart(total=2)})
    repo.timeline(cached=True).save_checkpoint([CART.encode()])
    repo.git("switch", "release")
    repo.day += 3
    if way == "by hand":
        repo.commit("fix: backport", {CART: cart(total=2)}, author="dev-b")
    elif "reworded" in way:
        repo.commit(f"fix: backport\n\n(cherry picked from commit {fix})", {CART: cart(total=2)})
    else:
        repo.git("cherry-pick", "-X", "theirs", *(["-x"] if way == "-x" else []), fix)
    repo.git("switch", "trunk")
    repo.merge("release")
    repo.timeline(cached=True).save_checkpoint([CART.encode()])
    repo.commit("later", {CART: cart(add=1, total=2)})

    resumed = repo.timeline(cached=True)
    table = repo.timeline().commit_table
    assert table.names[table.is_fix].tolist() == [fix.encode()]
    assert len(set(table.change.tolist())) == len(table) - 1
    assert not resumed.history.is_whole
    assert pack(resumed.commit_table) == pack(table)


def test_a_fix_that_is_made_again_after_a_revert_is_another_fix(repo):
    repo.commit("start", {CART: cart()})
    repo.git("switch", "-c", "topic")
    fix = repo.commit("fix: total", {CART: cart(total=1)})
    repo.git("switch", "trunk")
    repo.merge("topic")
    repo.commit("undo", {CART: cart()})
    repo.git("cherry-pick", "-x", fix)
    assert repo.timeline().commit_table.is_fix.sum() == 2
