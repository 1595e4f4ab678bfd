import shutil

import pytest

from bugcast.model.file import SHIPPED
from bugcast.project.comparison import EarlierSelf
from bugcast.review.gate import is_past_margin
from repos import CART, MAIN, cart, java, method, tangle, worse_cart


@pytest.fixture
def gate(shop, check):
    """The methods that fail, and the report."""

    def run(files, *options, band="high"):
        shop.write(files)
        report = check(shop, "--fail-on", band, *options)
        failed = [method["name"] for item in report["items"] for method in item["methods"] if method["fails"]]
        assert report["code"] == bool(failed) == bool(report["gate"] and report["gate"]["failed"])
        return failed, report

    return run


def with_total(extra):
    return {CART: java("Cart", method("add"), method("total", 4, extra), method("clear"))}


def test_making_a_risky_method_worse_fails_only_a_gate(gate, shop, check):
    failed, report = gate({CART: worse_cart()})
    (found,) = report["items"][0]["methods"]
    assert (failed, found["verdict"], found["band_before"]) == (["Cart.total(int)"], "worse", "high")
    assert found["risk"] > 1.25 * found["risk_before"] > 0
    assert check(shop)["code"] == 0


def test_a_small_fix_in_a_risky_method_passes(gate):
    failed, report = gate(with_total("        if (totalResult < 0) {\n            throw new Negative();\n        }\n"))
    assert (failed, report["items"][0]["band"]) == ([], "high")


@pytest.mark.parametrize(
    "padding", ["\n" * 300, "        // a comment\n" * 300, "        ;\n" * 300, "        pad++;\n" * 99]
)
def test_padding_does_not_help(gate, padding):
    assert gate(with_total(tangle() + padding))[0] == ["Cart.total(int)"]
    added = java("Cart", method("add"), method("total", 4), method("clear"), method("sum", 0, tangle() + padding))
    assert gate({CART: added})[0] == ["Cart.sum(int)"]


def test_a_long_table_is_not_taken_for_padding(gate):
    table = method("table", 0, "".join(f"        sizes[{n}] = {n};\n" for n in range(200)))
    assert gate({MAIN + "Table.java": java("Table", table)})[0] == []


def test_the_margin_is_wider_in_a_large_repository():
    def is_past(lines, is_new, repository_lines):
        size, band = (0, "low") if is_new else (20, "high")
        return is_past_margin(
            EarlierSelf(size, size, band, is_new, False), size + lines, size + lines, repository_lines
        )

    assert [is_past(lines, False, 100) for lines in (6, 7)] == [False, True]
    assert [is_past(lines, False, 100_000) for lines in (10, 11)] == [False, True]
    assert [is_past(lines, True, 100_000) for lines in (30, 31)] == [False, True]


def test_comments_do_not_move_a_score(shop, gate):
    plain, noted = (gate(with_total(tangle() + notes))[1]["items"][0]["risk"] for notes in ("", "  // why\n" * 9))
    assert plain == noted


def test_code_behind_a_comment_is_still_code(gate):
    hidden = "".join(f"/**/{line}\n" for line in tangle().splitlines())
    assert gate(with_total(hidden))[0] == ["Cart.total(int)"]


def test_a_new_tangled_method_fails_and_a_new_plain_one_passes(gate):
    getter = "    int limit() {\n        return limit;\n    }\n"
    text = java("Cart", method("add"), method("total", 4), method("clear"), method("sum", 0, tangle()), getter)
    failed, report = gate({CART: text}, band="medium")
    assert failed == ["Cart.sum(int)"]
    assert [method["verdict"] for method in report["items"][0]["methods"]] == ["new", "new"]


def test_renaming_a_method_neither_hides_it_nor_makes_it_new(shop, gate):
    shop.commit("fix: tangle", {CART: worse_cart()})
    failed, report = gate({CART: worse_cart().replace("int total(int amount", "int grandTotal(long amount")})
    assert (failed, report["items"][0]["methods"][0]["verdict"]) == ([], "edited")
    worse = with_total(tangle() + tangle("again", 12))[CART].replace("int total(", "int grandTotal(")
    assert gate({CART: worse})[0] == ["Cart.grandTotal(int)"]


def test_a_newly_silenced_method_passes_and_is_reported_once(shop, gate):
    silenced = worse_cart().replace("    int total", "    // bugcast: ignore\n    int total")
    failed, report = gate({CART: silenced})
    assert (failed, report["newly_silenced"]) == ([], [{"path": CART, "name": "Cart.total(int)", "line": 15}])
    shop.commit("Silence")
    assert gate({CART: silenced.replace("+ 4", "+ 5")})[1]["newly_silenced"] == []


@pytest.mark.parametrize(
    "dodge",
    [
        {".bugcast.toml": 'exclude = ["Cart.java"]'},
        {".bugcast.toml": "[bands]\nfloor = 9\n"},
        {".bugcast.toml": "not TOML"},
        {".gitattributes": "Cart.java linguist-generated\n"},
        {CART: worse_cart().replace("class", '@Generated("x") class')},
    ],
)
def test_a_change_cannot_choose_its_judge(shop, gate, dodge):
    shop.git("switch", "-c", "topic")
    shop.commit("Dodge", {CART: worse_cart()} | dodge)
    assert gate({}, "--base", "trunk")[0] == ["Cart.total(int)"]


def test_the_model_and_settings_of_the_base_apply(shop, gate, bugcast):
    shutil.copy(SHIPPED, shop.path / "team.bugcast")
    shop.commit("Use our model", {".bugcast.toml": 'model = "team.bugcast"\nexclude = ["Part1.java"]'})
    failed, report = gate({"team.bugcast": "broken", CART: worse_cart(), MAIN + "Part1.java": cart()})
    assert (failed, sum(report["left_out"].values())) == (["Cart.total(int)"], 1)
    shop.commit("Break it")
    shop.write({CART: cart()})
    assert f"{shop.git('rev-parse', 'HEAD')[:7]}:team.bugcast" in bugcast("check", "--fail-on", "high").refusal


def test_a_first_commit_has_nothing_to_be_held_to(repo, check):
    repo.write({CART: worse_cart()})
    report = check(repo, "--fail-on", "medium")
    assert (report["code"], len(report["items"]), report["gate"]) == (0, 1, None)
    assert "no commits yet" in report["notes"][0]
