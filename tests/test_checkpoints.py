"""After a merge, history goes on from a checkpoint where it can, and gives what a whole reading would."""

import random

import pytest

from bugcast.support.packing import pack
from repos import CART, MAIN, cart, java, method


def save_checkpoint(repo):
    timeline = repo.timeline(cached=True)
    timeline.whole_history()
    timeline.save_checkpoint(timeline.tree)


def conclusions(timeline):
    table = {name: list(value.items() if name == "titles" else value.tolist()) for name, value in columns(timeline)}
    pasts = {path: pack(past) for path, past in timeline.pasts(list(timeline.tree)).items()}
    files = {path: (version.size, version.recent) for path, version in timeline.tree.items()}
    return table, pasts, files, timeline.recent_changes().tolist()


def columns(timeline):
    table = timeline.commit_table
    return [(name, getattr(table, name)) for name in table.__dataclass_fields__ if name != "threshold"]


def goes_on_from_checkpoint(repo):
    """Either way, the conclusions must be those of a run with no cache."""
    timeline = repo.timeline(cached=True)
    assert conclusions(timeline) == conclusions(repo.timeline())
    return not timeline.history.is_whole


@pytest.mark.parametrize("trunk_moves", [False, True])
def test_a_branch_that_forked_at_the_checkpoint(shop, trunk_moves):
    save_checkpoint(shop)
    shop.git("switch", "-c", "topic")
    picked = shop.commit("Round the total", {CART: cart(total=5)})
    shop.commit("Clear otherwise", {CART: cart(total=5, clear=1)})
    shop.git("switch", "trunk")
    if trunk_moves:
        shop.commit("Add otherwise", {CART: cart(add=1, total=4)})
        shop.git("cherry-pick", "-x", picked)
    shop.merge("topic", "Merge pull request #7 from fork/topic\n\nfix: totals")
    assert goes_on_from_checkpoint(shop)


def test_a_branch_that_forked_earlier_needs_an_earlier_checkpoint(shop):
    shop.git("branch", "topic", "HEAD~")
    save_checkpoint(shop)
    shop.git("switch", "topic")
    shop.commit("Another part", {MAIN + "Part1.java": java("Part1", method("other"))})
    shop.git("switch", "trunk")
    shop.merge("topic")
    assert not goes_on_from_checkpoint(shop)
    shop.git("switch", "--detach", "topic~")
    save_checkpoint(shop)
    shop.git("switch", "trunk")
    assert goes_on_from_checkpoint(shop)


def test_a_merge_across_a_rename_reads_the_whole_history(shop):
    save_checkpoint(shop)
    shop.git("switch", "-c", "topic")
    shop.commit("fix: round the total", {CART: cart(total=5)})
    shop.git("switch", "trunk")
    shop.commit("Rename", {CART: None, MAIN + "Basket.java": cart(total=4)})
    shop.merge("topic")
    assert not goes_on_from_checkpoint(shop)


@pytest.mark.parametrize("seed", range(3))
def test_branches_that_merge_each_other(shop, seed):
    chance, branches = random.Random(seed), ["trunk", "a", "b"]
    save_checkpoint(shop)
    for branch in branches[1:]:
        shop.git("branch", branch)
    outcomes = []
    for number in range(24):
        shop.git("switch", chance.choice(branches))
        name = f"Part{chance.randrange(3)}"
        methods = (method(f"step{index}", chance.randrange(2)) for index in range(4))
        shop.commit(chance.choice(["fix: a case", "A case"]), {f"{MAIN}{name}.java": java(name, *methods)})
        if number % 3 == 2:
            message = chance.choice(["Merge", "Merge pull request #7 from fork/topic\n\nfix: a case"])
            shop.git("merge", "--no-ff", "-X", "theirs", "-m", message, chance.choice(branches))
            outcomes.append(goes_on_from_checkpoint(shop))
    assert any(outcomes)
