"""Wrong and rewritten dates do not change how old a commit is."""

import pytest

from bugcast.history.anchor import anchor_commit
from bugcast.history.dates import DAY
from bugcast.support.packing import pack
from repos import CART, START, cart

IN_1970 = -18_261
IN_2099 = 29_000


def dates(author, committer):
    """Both are given in days from the start."""
    seconds = [int(START.timestamp() + day * DAY) for day in (author, committer)]
    return {"GIT_AUTHOR_DATE": f"@{seconds[0]} +0000", "GIT_COMMITTER_DATE": f"@{seconds[1]} +0000"}


def days_of(table):
    return ((table.time - START.timestamp()) / DAY).round().tolist()


def corrected_days(repo, commits):
    """Each commit is a day, or the days of its author and committer. After each, a checkpoint must change nothing."""
    for number, days in enumerate(commits):
        both = days if isinstance(days, tuple) else (days, days)
        repo.commit(f"edit {number}", {CART: cart(total=number)}, **dates(*both))
        resumed = repo.timeline(cached=True)
        whole = repo.timeline()
        assert pack(resumed.commit_table) == pack(whole.commit_table)
        assert resumed.recent_changes().tolist() == whole.recent_changes().tolist()
        if resumed.needs_checkpoint:
            resumed.save_checkpoint([CART.encode()])
    return days_of(whole.commit_table)


@pytest.mark.parametrize("wrong", [IN_1970, IN_2099])
@pytest.mark.parametrize(
    ("position", "expected"),
    [(0, [100, 100, 200, 300]), (1, [0, 0, 200, 300]), (2, [0, 100, 100, 300]), (3, [0, 100, 200, 200])],
)
def test_one_wrong_date_gives_way_to_its_neighbour(repo, wrong, position, expected):
    days = [0, 100, 200, 300]
    days[position] = wrong
    assert corrected_days(repo, days) == expected


@pytest.mark.parametrize(
    ("commits", "expected"),
    [
        ([0, 100, (200, IN_2099), (300, IN_1970), (IN_2099, 400), (IN_1970, 500)], [0, 100, 200, 300, 400, 500]),
        ([0, 100, 565, 300, 400], [0, 100, 100, 300, 400]),
        ([0, 100, IN_2099, IN_2099 + 1], [0, 100, 100, 100]),
        ([0, 100.1, 100], [0, 100, 100]),
        ([0, 100, (50, 103), (102, 105)], [0, 100, 103, 105]),
        ([0, 100, 2000], [0, 100, 2000]),
        ([0, 100, 5000, 5001], [0, 100, 5000, 5001]),
        ([(0, 900), (100, 900), (200, 900), 950], [0, 100, 200, 950]),
        ([0, 100, (200, 900), (300, 900), (400, 901), (500, 901)], [0, 100, 200, 300, 400, 500]),
        ([(0, 900), (100, 900), 900, (300, 900), (400, 900)], [0, 100, 100, 300, 400]),
        ([900, (100, 900), (200, 900)], [100, 100, 200]),
    ],
    ids=[
        *("one date of two is wrong", "a year ahead", "two in 2099", "a slow clock", "an old patch lands"),
        *("a pause", "a very long pause", "all replayed", "some replayed", "replayed with a squash", "a new root"),
    ],
)
def test_real_ages_are_kept(repo, commits, expected):
    assert corrected_days(repo, commits) == expected


@pytest.mark.parametrize(
    ("on_branch", "of_merge", "expected"),
    [
        (IN_2099, 300, [0, 100, 150, 150, 300]),
        (200, IN_1970, [0, 100, 150, 200, 200]),
        (200, IN_2099, [0, 100, 150, 200, 200]),
    ],
)
def test_a_wrong_date_on_a_branch_or_its_merge(repo, on_branch, of_merge, expected):
    repo.commit("start", {CART: cart()}, **dates(0, 0))
    repo.git("switch", "-c", "topic")
    repo.commit("one", **dates(150, 150))
    repo.commit("two", **dates(on_branch, on_branch))
    repo.git("switch", "trunk")
    repo.commit("on trunk", **dates(100, 100))
    repo.git("merge", "-m", "merge", "topic", **dates(of_merge, of_merge))
    assert days_of(repo.timeline().commit_table) == expected


def test_ordinary_commits_go_on_from_a_checkpoint(repo):
    corrected_days(repo, [0, 100, (199, 200)])
    assert not repo.timeline(cached=True).history.is_whole


@pytest.mark.parametrize("wrong", [IN_1970, IN_2099])
def test_a_wrong_date_does_not_move_the_anchor(repo, wrong):
    repo.commit("long ago", {CART: cart()}, **dates(0, 0))
    first_in_period = repo.commit("first", **dates(100, 100))
    repo.history()
    for day in (100.1, wrong, 100.2):
        head = repo.commit("later", **dates(day, day))
        assert anchor_commit(repo.log, head.encode(), repo.timeline().commit_table) == first_in_period.encode()
