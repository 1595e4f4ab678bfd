"""The ranking that the "Riskiest methods" view and the quickfix list show."""

import psutil
import pytest

from repos import CART, MAIN, cart, java, method, tangle, worse_cart

CHANGED = "bugcast/rankingChanged"


@pytest.fixture
def assert_as_rank(rank):
    def compare(client, folder, top=100):
        answer = client.ranking(top)
        expected = rank(folder, "--no-trivial", "--top", top)
        items = [{key: value for key, value in item.items() if key != "uri"} for item in answer["items"]]
        assert (items, answer["notes"]) == (expected["items"], expected["notes"])

    return compare


def whole_rankings(client):
    titles = [params["value"].get("title", "") for params in client.sent("$/progress")]
    return sum(title.startswith("bugcast: ranking") for title in titles)


def test_it_follows_the_disk_without_ranking_everything_again(connect, shop, assert_as_rank):
    part1, part2 = MAIN + "Part1.java", MAIN + "Part2.java"
    shop.write({part2: java("Part2", method("uncommitted", 0, tangle()))})
    client = connect(shop)
    assert_as_rank(client, shop)
    with_total = (shop.path / part1).read_text().removesuffix("}\n") + method("total", 4) + "}\n"
    for files in (
        {CART: worse_cart()},
        {CART: java("Cart", method("add"), method("clear")), part1: with_total},
        {MAIN + "New.java": java("New", method("fresh", 0, tangle())), part2: None},
        {MAIN + "New.java": "\0", part1: with_total.replace("return totalResult;", "if (x) {")},
        {MAIN + "New.java": None, "src/test/java/CartTest.java": worse_cart()},
    ):
        shop.write(files)
        assert_as_rank(client, shop)
    shop.git("stash")
    assert_as_rank(client, shop)
    assert whole_rankings(client) == 1


def test_methods_below_those_that_were_kept_move_up(connect, shop, assert_as_rank):
    many = MAIN + "Many.java"
    for version in range(4):
        shop.commit(
            f"fix: all of them, {version}", {many: java("Many", *(method(f"m{n}", version) for n in range(260)))}
        )
    client = connect(shop)
    assert_as_rank(client, shop, top=20)
    shop.write({many: None})
    assert_as_rank(client, shop, top=20)


def test_many_edits_at_once_are_left_to_a_child_process(connect, shop, assert_as_rank):
    client = connect(shop)
    client.ranking()
    shop.write({f"{MAIN}New{n}.java": java(f"New{n}", method(f"fresh{n}")) for n in range(11)})
    assert_as_rank(client, shop)
    assert whole_rankings(client) == 2


def test_only_the_open_part_of_a_repository_is_ranked(connect, shop, assert_as_rank):
    client = connect(shop.path / "src")
    client.ranking()
    shop.write({"other/Outside.java": java("Outside", method("outside", 0, tangle())), CART: worse_cart()})
    assert_as_rank(client, shop.path / "src")


def test_a_plain_folder_follows_the_disk_too(connect, tmp_path, assert_as_rank):
    client = connect(tmp_path)
    assert "no Java files" in client.ranking()["notes"][0]
    for text in (cart(), worse_cart()):
        (tmp_path / "Cart.java").write_text(text)
        assert_as_rank(client, tmp_path)


def test_with_no_file_open_it_tells_of_a_commit_a_rename_and_broken_settings(connect, shop, assert_as_rank):
    client = connect(shop)
    assert "4 fixes" in client.ranking()["items"][0]["reasons"][0]

    shop.write({CART: cart(total=5)})
    client.wait(CHANGED)
    client.ranking()
    shop.commit("fix: once more")
    client.wait(CHANGED)
    assert "5 fixes" in client.ranking()["items"][0]["reasons"][0]

    shop.git("mv", "src/main/java/shop", "src/main/java/till")
    client.wait(CHANGED)
    assert client.ranking()["items"][0]["path"] == "src/main/java/till/Cart.java"
    assert_as_rank(client, shop)

    shop.write({".bugcast.toml": "bands = 1"})
    client.wait(CHANGED)
    answer = client.ranking()
    assert answer["items"] == []
    assert ".bugcast.toml" in answer["notes"][0]
    shop.write({".bugcast.toml": None})
    client.wait(CHANGED)
    assert_as_rank(client, shop)


def test_a_cancelled_request_ends_its_child_process(connect, shop):
    client, uri = connect(shop), (shop.path / CART).as_uri()
    client.open(uri, cart(total=4))
    client.settled(uri)
    request_id = client.ask("bugcast/ranking")
    child = client.next_child()
    child.suspend()  # So it cannot end by itself.
    client.notify("$/cancelRequest", id=request_id)
    assert "error" in client.answer_to(request_id)
    assert not psutil.pid_exists(child.pid)
    assert client.request("bugcast/ranking") == client.ranking()


def test_uris_stay_under_a_folder_that_was_opened_through_a_link(connect, shop, tmp_path):
    (tmp_path / "link").symlink_to(shop.path)
    assert connect(tmp_path / "link").ranking()["items"][0]["uri"] == (tmp_path / "link" / CART).as_uri()
