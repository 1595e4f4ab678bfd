"""The HTML reports, in Chromium."""

import os

import pytest
from playwright.sync_api import expect

from jacoco import make_report
from repos import CART, MAIN, cart, java, method, planted
from test_findings import COPY, FIXED, READER, TITLE, WRITER, started

STORE_CART = "core/src/main/java/org/shop/cart/Cart.java"
STORE_TAX = "core/src/main/java/org/shop/tax/Tax.java"
STORE_FORM = "web/src/main/java/org/shop/web/Form.java"
PHONE = {"width": 400, "height": 800}


def in_package(package, text):
    return text.replace("package shop;", f"package org.shop.{package};")


def plain_class(package, name, methods):
    return in_package(package, java(name, *(method(f"{name.lower()}{number}") for number in range(methods))))


@pytest.fixture
def store(repo):
    """There are two modules with an owner each. `Cart.total`, in `core`, is fixed again and again after `v1`."""
    files = {
        "core/pom.xml": "<project/>",
        "web/pom.xml": "<project/>",
        "CODEOWNERS": "/core/ @shop/core\n/web/ @shop/web\n",
        STORE_CART: in_package("cart", cart()),
        STORE_TAX: plain_class("tax", "Tax", 6),
        STORE_FORM: plain_class("web", "Form", 8),
        "web/src/main/java/org/shop/web/Menu.java": plain_class("web", "Menu", 5),
    }
    repo.commit("Start the shop", files)
    repo.commit("Describe the shop", {"README": "A shop"}, days=400)
    repo.git("tag", "v1")
    for number in range(1, 5):
        repo.commit(f"fix: wrong total, case {number}", {STORE_CART: in_package("cart", cart(total=number))}, days=20)
    return repo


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
    return page.locator(f'#map a[title^="{name}"]')


def names(page):
    return page.locator("#ranking td.name a")


def column(page, title):
    titles = page.locator("#ranking th").all_inner_texts()
    return page.locator(f"#ranking td:nth-child({titles.index(title) + 1})").all_inner_texts()


def choose(page, switch, title):
    choice = page.locator(f"#{switch}").get_by_role("link", name=title, exact=True)
    choice.click()
    expect(choice).to_have_attribute("aria-current", "true")


def what_is_shown(page):
    """Return all that a state decides, as a reader sees it."""
    return {
        "text": page.inner_text("#explorer"),
        "chosen": page.locator("#explorer [aria-current], #explorer [aria-sort], #explorer .held").all_inner_texts(),
        "search": page.input_value("#search"),
        "trivial": page.is_checked("#trivial"),
    }


def brightness(page, selector, style):
    colour = page.locator(selector).first.evaluate(f"node => getComputedStyle(node).{style}")
    return sum(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) / 3


# The first screen


def test_a_tiny_module_is_not_named_beside_one_that_is_far_hotter(store, show):
    sizes_and_risks = {"server": (70_000, 45), "client": (10_000, 7), "tool": (800, 0.6), "legacy": (60_000, 9)}
    modules = [{"name": name, "loc": loc, "risk": risk} for name, (loc, risk) in sizes_and_risks.items()]
    named = show("rank", store.path).evaluate("modules => hottest(modules, 3).map((item) => item.name)", modules)
    assert named == ["server", "client"]


def test_the_first_screen_names_the_modules_and_the_hot_one(store, show, rank):
    page = show("rank", store.path)
    core, web = rank(store, by="module")["items"]
    share_of_lines = core["loc"] / (core["loc"] + web["loc"])
    headline = f"The module core holds {core['share']:.0%} of the risk in {share_of_lines:.0%} of the lines."
    assert page.inner_text("#headline") == headline
    assert page.locator("#map .frame b").all_inner_texts() == ["web", "core"]
    assert page.locator("#map .tile").all_inner_texts() == ["web", "tax", "cart"]
    for part in ("#band-key", "#details"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.locator("#curves polyline").count() == 4


def test_a_tile_has_the_area_of_its_lines_and_the_colour_of_its_risk(shop, show):
    page = show("rank", shop.path)
    page.goto(f"{page.url}#file={CART}")
    expect(page.locator("#map .tile")).to_have_count(3)
    total, add = '#map a[title^="Cart.total"]', '#map a[title^="Cart.add"]'
    assert brightness(page, total, "backgroundColor") < brightness(page, add, "backgroundColor")
    boxes = page.evaluate("layOut([6, 1, 3, 2].map((loc) => ({ loc })), { x: 0, y: 0, width: 40, height: 30 })")
    assert [entry["box"]["width"] * entry["box"]["height"] for entry in boxes] == pytest.approx([600, 300, 200, 100])
    assert boxes[-1]["box"]["x"] + boxes[-1]["box"]["width"] == pytest.approx(40)
    assert boxes[-1]["box"]["y"] + boxes[-1]["box"]["height"] == pytest.approx(30)


def test_the_findings_of_audit_are_on_the_first_screen(repo, show):
    started(repo, **{WRITER: COPY}).commit(TITLE, {READER: FIXED})
    page = show("rank", repo.path)
    finding = page.locator("#details .findings li")
    expect(finding).to_be_in_viewport()
    expect(finding).to_contain_text(TITLE)
    finding.get_by_role("link", name="Writer.size").click()
    expect(page.locator("#details pre .added").last).to_contain_text("sum += part.count();")


def test_code_that_was_not_checked_does_not_read_as_free_of_findings(shop, show, tmp_path):
    assert "None found here, from 4 past fixes" in show("rank", shop.path).inner_text("#details")
    page = show("rank", shop.clone(tmp_path / "shallow", "--depth=1").path)
    assert "Not checked: there is no history" in page.inner_text("#details")
    assert "finding" not in page.inner_text("#summary")


def test_a_page_for_one_folder_says_so(store, show):
    page = show("rank", store.path / "web")
    assert page.inner_text("h1") == "Bug risk in repo/web"
    assert "This page covers only web/." in page.inner_text("#scope")
    expect(show("rank", store.path).locator("#scope")).to_be_hidden()


def test_a_page_with_nothing_to_rank(repo, show):
    repo.commit("Start", {"src/test/java/T.java": cart()})
    text = show("rank", repo.path).inner_text("body")
    assert "There is no Java code to rank here." in text
    assert "test code" in text


def test_users_text_stays_text_and_gaps_are_stated(shop, show):
    name = '<a href="x">$data<img src=x onerror=alert(1)>&#%.java'
    subject = "fix: </script><script>alert(1)</script><!--"
    shop.commit("Move", {CART: None, MAIN + name: cart(total=4), "Wide.java": cart().encode("utf-16")})
    shop.commit(subject, {MAIN + name: cart(total=5), os.fsdecode(b"caf\xe9.java"): cart()})
    page = show("rank", shop.path)
    assert subject in page.inner_text("#ranking")
    assert name.removesuffix(".java") in page.inner_text("#map")
    assert "Skipped Wide.java" in page.inner_text("#warnings")
    names(page).filter(has_text=name).click()
    expect(page.locator("#details h2")).to_contain_text(name)
    assert page.locator('img, a:not([href^="#"])').count() == 0


# The table and the map


def test_the_map_opens_down_to_methods_and_the_table_follows(store, show):
    page = show("rank", store.path, "--by", "module")
    tile(page, "core").click()
    expect(names(page)).to_have_text(["org.shop.cart", "org.shop.tax"])
    tile(page, "org.shop.cart").click()
    expect(names(page)).to_have_text(["Cart.java"])
    tile(page, "Cart.total").click()
    expect(page.locator("#details")).to_contain_text("4 fixes in the last year")
    tile(page, "Cart.add").hover()
    expect(page.locator("#details h2")).to_contain_text("Cart.total(int)")
    expect(page.locator("#ranking tr.held")).to_contain_text("Cart.java")
    page.get_by_role("link", name="Open Cart.java in the map").click()
    expect(page.locator("#trail")).to_have_text("repo \u203a core \u203a org.shop.cart \u203a Cart.java")
    expect(names(page)).to_have_count(3)
    page.locator("#trail a").first.click()
    expect(names(page)).to_have_text(["core", "web"])


def test_a_row_marks_its_tile_and_a_filter_fades_the_others(store, show):
    page = show("rank", store.path, "--by", "method")
    page.locator("#ranking td.number").first.click()
    expect(page.locator("#map .held")).to_have_text("cart")
    choose(page, "bands", "High")
    expect(names(page)).to_have_text(["Cart.total(int)"])
    expect(page.locator("#map .tile.dimmed")).to_have_text(["web", "tax"])


def test_the_table_sorts(store, show):
    page = show("rank", store.path)
    heading = page.locator("#ranking th").get_by_role("link", name="File")
    heading.click()
    expect(names(page)).to_have_text(["Cart.java", "Form.java", "Menu.java", "Tax.java"])
    heading.click()
    expect(names(page)).to_have_text(["Tax.java", "Menu.java", "Form.java", "Cart.java"])


def test_trivial_code_is_listed_on_request_and_has_its_reasons_with_the_option(shop, show):
    for number in range(3):
        shop.commit("fix: wrong limit", {MAIN + "Limit.java": java("Limit", f"int get() {{ return {number}; }}")})
    page = show("rank", shop.path)
    assert "Limit.java" not in names(page).all_inner_texts()
    page.check("#trivial")
    expect(page.locator("#ranking tr", has_text="Limit.java")).to_contain_text("it is trivial")
    page = show("rank", shop.path, "--trivial")
    expect(page.locator("#ranking tr", has_text="Limit.java")).to_contain_text("2 fixes in the last year")


def test_a_name_is_found_as_java_people_type_it(store, show):
    page = show("rank", store.path)
    found_by_query = {
        "org.shop.cart.Cart": ["Cart.java"],
        "  cart ": ["Cart.java"],
        "org.shop.web.*": ["Form.java", "Menu.java"],
        "shop/tax/Tax.java:12": ["Tax.java"],
        "shop\\tax": ["Tax.java"],
        "Cart#total": ["Cart.total(int)"],
        "Cart # total": ["Cart.total(int)"],
        "org.shop.cart.Cart::add": ["Cart.add(int)"],
        "Cart.clear( int )": ["Cart.clear(int)"],
        "\tat org.shop.tax.Tax.tax3(Tax.java:31)": ["Tax.tax3(int)"],
        "Cart#tax3": [],
    }
    for query, expected in found_by_query.items():
        page.fill("#search", query)
        assert sorted(names(page).all_inner_texts()) == expected, query
    page.get_by_role("link", name="List everything").click()
    expect(names(page)).to_have_count(22)


# The address


def test_every_view_survives_a_reload_and_back_returns_to_each(store, show):
    page = show("rank", store.path)
    steps = [
        lambda: choose(page, "map-levels", "Owners"),
        lambda: tile(page, "@shop/core").click(),
        lambda: choose(page, "levels", "Methods"),
        lambda: page.check("#trivial"),
        lambda: page.locator("#search").press_sequentially("Cart "),
        lambda: page.locator("#ranking th").get_by_role("link", name="Method").click(),
        lambda: choose(page, "bands", "High"),
        lambda: names(page).first.click(),
    ]

    def settled():
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50)))")
        return what_is_shown(page)

    views = [settled()]
    for step in steps:
        step()
        view = settled()
        assert view not in views
        views.append(view)
        page.reload()
        assert settled() == view
    for view in reversed(views[:-1]):
        page.go_back()
        assert settled() == view
    page.go_forward()
    assert settled() == views[1]


def test_an_address_that_makes_no_sense_still_gives_a_page(store, show):
    page = show("rank", store.path)
    page.goto(f"{page.url}#by=toString&sort=x&rows=-1&band=%&show=Gone.java&map=file&module=web")
    expect(names(page)).to_have_count(2)
    page.goto(page.url.replace("module=web", "module=gone"))
    expect(page.locator("#details")).to_contain_text("This page has no code in such a module.")


# Narrow screens, dark mode and the keyboard


def test_nothing_is_cut_off_at_400_pixels(store, show, page):
    long_name = "AbstractTransactionalShoppingCartRepositoryFactoryBeanPostProcessor"
    store.commit(
        "Add a long name", {f"core/src/main/java/{long_name}.java": java(long_name, method(long_name.lower()))}
    )
    page.set_viewport_size(PHONE)
    show("rank", store.path, "--by", "method", "--since", "v1")
    names(page).filter(has_text=long_name).click()
    expect(page.locator("#details.held h2")).to_be_in_viewport(ratio=1)
    assert parts_beyond_the_screen(page) == []
    page.click("#close")
    expect(page.locator("#details.held")).to_have_count(0)
    page.set_viewport_size({"width": 1000, "height": 800})
    page.wait_for_function("document.querySelector('#map a').offsetWidth > 200")


def parts_beyond_the_screen(page):
    return page.evaluate(
        """[...document.body.querySelectorAll("*")]
            .filter((node) => node.getBoundingClientRect().right > innerWidth && !node.closest("#map"))
            .map((node) => node.outerHTML)"""
    )


def test_dark_mode_follows_the_system(shop, show):
    page = show("rank", shop.path)
    assert brightness(page, ".card", "backgroundColor") > 200 > 50 > brightness(page, "h1", "color")
    page.emulate_media(color_scheme="dark")
    assert brightness(page, ".card", "backgroundColor") < 50 < 200 < brightness(page, "h1", "color")


def test_the_keyboard_alone_reaches_a_method_by_the_map_and_by_the_table(store, show):
    page = show("rank", store.path)
    press = page.keyboard.press

    def tab_to(target):
        for _ in range(30):
            press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return
        pytest.fail("Tab never got there")

    tab_to(tile(page, "web"))
    press("ArrowRight")
    expect(tile(page, "core")).to_be_focused()
    press("Enter")
    expect(tile(page, "org.shop.tax")).to_be_focused()
    press("ArrowRight")
    press("ArrowDown")
    expect(tile(page, "Cart.java")).to_be_focused()
    press("Enter")
    expect(page.locator("#details h2")).to_contain_text("Cart.java")
    press("Tab")
    expect(page.locator("#close")).to_be_focused()
    press("Enter")
    expect(tile(page, "Cart.java")).to_be_focused()
    press("Escape")
    expect(page.locator("#trail")).to_have_text("repo")

    press("/")
    page.keyboard.type("Cart#total")
    tab_to(names(page))
    press("Enter")
    expect(page.locator("#details h2")).to_contain_text("Cart.total(int)")
    expect(names(page)).to_be_focused()
    press("Escape")
    expect(page.locator("#close")).to_have_count(0)


# The options of `rank`


@pytest.mark.parametrize(
    "options",
    [
        "--by file",
        "--by file --order total",
        "--by method --band high",
        "--by method --top 1",
        "--by package",
        "--by module --order rate",
        "--by owner --band high",
        "--by file --at v1 --order total",
        "--by method --since v1",
    ],
)
def test_the_page_opens_with_the_list_that_the_options_ask_for(store, show, bugcast, options):
    items = bugcast("rank", store.path, *options.split(), "--format", "json").json["items"]
    page = show("rank", store.path, *options.split())
    assert names(page).all_inner_texts() == [item["name"] for item in items]
    risks = column(page, "Risk now" if "--since" in options else "Risk")
    assert list(map(float, risks)) == pytest.approx([item["risk"] for item in items], abs=0.0051)


def test_a_page_about_a_past_commit_says_so(store, show):
    page = show("rank", store.path, "--at", "v1")
    assert page.inner_text("h1") == "Bug risk in repo at v1"
    assert "Not checked" in page.inner_text("#details")


def test_the_risk_of_a_release_counts_the_files_that_are_gone(store, show, bugcast):
    store.commit("Drop the form", {STORE_FORM: None})
    modules = bugcast("rank", store.path, "--since", "v1", "--format", "json").json["items"]
    page = show("rank", store.path, "--since", "v1")
    assert page.inner_text("#headline") == "The module core holds 100% of the risk in changed code."
    assert names(page).all_inner_texts() == ["core", "web"]
    for title, field in {"Risk then": "risk_before", "In changed code": "changed_risk"}.items():
        expected = [module["since"][field] for module in modules]
        assert list(map(float, column(page, title))) == pytest.approx(expected, abs=0.0051)
    choose(page, "levels", "Files")
    expect(names(page)).to_have_text(["Cart.java"])
    page.check("#unchanged")
    expect(names(page)).to_have_count(3)


def test_a_broken_codeowners_stops_only_the_page_by_owner(store, show, bugcast):
    store.commit("Save it wrongly", {"CODEOWNERS": "* @shop/core\n".encode("utf-16")})
    assert "There are no owners on this page" in show("rank", store.path).inner_text("#notes")
    assert "not UTF-8" in bugcast("rank", store.path, "--by", "owner", "--format", "html").refusal


def test_untested_risk_and_the_lines_that_no_test_ran(repo, show, bugcast, tmp_path):
    runnable = cart().replace("int limit;", "int limit; void report(String name, int amount) { }")
    repo.commit("Start", {CART: runnable})
    report = make_report(tmp_path / "jacoco.xml", {"shop": (repo.path, "new Cart().add(1); new Cart().clear(0);")})
    repo.commit("Add a part", {MAIN + "Part.java": java("Part", method("step"))})
    arguments = ["rank", repo.path, "--by", "method", "--order", "untested", "--coverage", report]
    items = bugcast(*arguments, "--no-trivial", "--format", "json").json["items"]
    page = show(*arguments)
    assert names(page).all_inner_texts() == [item["name"] for item in items]
    assert "was not measured" in page.inner_text("#summary")
    never_run, mostly_run = '#map a[title^="Cart.total"]', '#map a[title^="Cart.add"]'
    assert "heat-4" <= page.get_attribute(never_run, "class").split()[1] <= "heat-7"
    assert page.get_attribute(mostly_run, "class") == "tile heat-0"
    for name, fact in {"Cart.total": "no test ran lines 15-17, 19", "Part.step": "not measured"}.items():
        names(page).filter(has_text=name).click()
        expect(page.locator("#details")).to_contain_text(fact)


# The backtest


def test_the_backtest(tmp_path, show, bugcast):
    repo = planted(tmp_path / "repo", 0, fixes=110)
    report = bugcast("backtest", repo.path, "--format", "json").json
    page = show("backtest", repo.path)
    assert page.inner_text("#verdict h2") == "bugcast beats every simple rule here"
    assert page.locator("#rules .name b").all_inner_texts() == list(report["rankings"])
    assert page.locator("#curves polyline").count() == 8
    assert "most past fixes" in page.locator("#rules tr", has_text="bugspots").inner_text()
    low, high = report["rankings"]["bugcast"]["interval_5%"]
    assert f"{low:.0%} to {high:.0%}" in page.locator("#rules .ours").first.inner_text()
    assert [row.split()[0] for row in page.locator("#dates tbody tr").all_inner_texts()] == [
        date["date"] for date in report["dates"]
    ]
    page.get_by_role("link", name="Fixes that came").click()
    expect(page.locator("#ranking [aria-sort]")).to_have_text("Fixes that came")
    assert float(column(page, "Fixes that came")[0]) >= 3
    page.set_viewport_size(PHONE)
    page.reload()
    assert parts_beyond_the_screen(page) == []


def test_a_backtest_with_no_date_or_no_fix_draws_no_empty_chart(repo, show):
    repo.commit("Start", {CART: cart()})
    page = show("backtest", repo.path)
    assert page.locator("main > :visible").count() == 1
    assert "six months of history before it" in page.inner_text("#verdict")

    repo.commit("Describe", {"README": "x"}, days=300)
    repo.commit("Describe more", {"README": "y"}, days=400)
    page = show("backtest", repo.path)
    assert page.inner_text("#verdict h2") == "Too few fixes to tell"
    expect(page.locator("#dates tbody tr")).to_have_count(1)
    for part in ("#rivals", "#effort", "#explorer"):
        expect(page.locator(part)).to_be_hidden()


def test_a_backtest_with_too_few_fixes_shows_them_and_gives_no_verdict(shop, show):
    shop.commit("fix: late", {CART: cart(total=9)}, days=300)
    shop.commit("Readme", {"README": "x"}, days=100)
    page = show("backtest", shop.path)
    assert page.inner_text("#verdict h2") == "Too few fixes to tell"
    assert "1 followed these dates, and it takes 20" in page.inner_text("#verdict")
    expect(page.locator("#rules tbody tr")).to_have_count(8)
