"""The HTML reports, in Chromium."""

import os

import pytest

from repos import CART, MAIN, cart, planted


@pytest.fixture
def show(page, bugcast, tmp_path):
    def run(*arguments):
        result = bugcast(*arguments, "--format", "html")
        assert result.code == 0, result.err
        (tmp_path / "page.html").write_text(result.out, encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        page.wait_for_selector("body.drawn")
        return page

    return run


def tile(page, name):
    return page.locator("#map g.slice", has=page.locator(f'text[data-unformatted="{name}"]'))


def column(page, table, number):
    return page.locator(f"#{table} tbody td:nth-child({number})").all_inner_texts()


def test_the_treemap_opens_down_to_methods_and_reasons(shop, show):
    page = show("rank", shop.path)
    sizes = [tile(page, name).bounding_box() for name in ("Cart.java", "Part0.java")]
    assert sizes[0]["width"] * sizes[0]["height"] / (sizes[1]["width"] * sizes[1]["height"]) == pytest.approx(
        24 / 31, 0.1
    )
    assert tile(page, "total").count() == 0
    tile(page, "Cart.java").click()
    total, add = (tile(page, name).locator("path") for name in ("total", "add"))
    total.wait_for()
    green = "path => Number(getComputedStyle(path).fill.match(/\\d+/g)[1])"
    assert total.evaluate(green) < add.evaluate(green)
    total.hover()
    page.locator("#detail", has_text="Cart.total(int)").wait_for()
    assert "4 fixes in the last year" in page.inner_text("#detail")
    page.locator("#map g.pathbar").first.click()
    tile(page, "Part0.java").wait_for()
    assert page.locator("#curves .scatterlayer .trace").count() == 4


def test_the_table_sorts_and_filters(shop, show, rank):
    page = show("rank", shop.path, "--by", "method")
    assert column(page, "ranking", 5)[0].split() == ["Cart.total(int)", f"{CART}:14"]
    assert column(page, "ranking", 2) == [f"{item['risk_per_loc'] * 1000:.1f}" for item in rank(shop)["items"]]
    page.get_by_role("button", name="Name").click()
    assert column(page, "ranking", 5)[0].startswith("Cart.add")
    page.get_by_role("button", name="Name").click()
    assert column(page, "ranking", 5)[0].startswith("Part4.step4x3")
    page.select_option("#by", "file")
    page.fill("#filter", "cart")
    assert column(page, "ranking", 4) == ["24"]


def test_users_text_stays_text_and_gaps_are_stated(shop, show):
    name, subject = '<a href="x">$js<img src=x onerror=alert(1)>.java', "fix: </script><script>alert(1)</script><!--"
    shop.commit("Move", {CART: None, MAIN + name: cart(total=4), "Wide.java": cart().encode("utf-16")})
    shop.commit(subject, {MAIN + name: cart(total=5), os.fsdecode(b"caf\xe9.java"): cart()})
    page = show("rank", shop.path)
    assert name in page.inner_text("#ranking")
    assert subject in page.inner_text("#ranking")
    assert name in page.locator("#map").text_content()
    assert page.locator("a, img").count() == 0
    assert "Skipped Wide.java" in page.inner_text(".warning")


def test_a_page_with_nothing_to_rank(repo, show):
    repo.commit("Start", {"src/test/java/T.java": cart()})
    assert "test code" in show("rank", repo.path).inner_text("#lead")


def test_the_backtest(tmp_path, show):
    page = show("backtest", planted(tmp_path / "repo", 0, fixes=110).path)
    assert "beats every simple rule" in page.inner_text("#lead")
    assert column(page, "rules", 1)[0] == "bugcast"
    assert page.locator("#curves .scatterlayer .trace").count() == len(column(page, "rules", 1)) == 8
    page.get_by_role("button", name="Fixes that came").click()
    assert float(column(page, "ranking", 4)[0]) >= 3
    assert tile(page, "Cart.java").count() == 1
