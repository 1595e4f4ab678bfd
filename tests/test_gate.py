import random
import re
import shutil

import pytest

from bugcast.model.file import SHIPPED
from repos import CART, MAIN, cart, java, method, tangle, worse_cart

TOTAL = "Cart.total(int)"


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


def with_new(*methods):
    return {CART: java("Cart", method("add"), method("total", 4), method("clear"), *methods)}


def blocks(number, name="step"):
    """Each block has five lines and a cognitive complexity of 3."""
    return "".join(
        f"        for (int item : {name}Items{n}()) {{\n            if (item > {n}) {{\n"
        f"                {name}{n}(item, amount);\n            }}\n        }}\n"
        for n in range(number)
    )


def methods_of(report):
    return {method["name"]: method for item in report["items"] for method in item["methods"]}


def test_making_a_method_tangled_fails_only_a_gate(gate, shop, check):
    failed, report = gate({CART: worse_cart()})
    found = methods_of(report)[TOTAL]
    assert (failed, found["verdict"], found["band_before"]) == ([TOTAL], "worse", "high")
    assert (found["complexity_before"], found["complexity"]) == (1, 85)
    (finding,) = report["findings"]
    place = ["rule", "path", "name", "start_line", "end_line"]
    assert list(finding) == [*place, "message", "fails", "patch", "fix", "original", "declared"]
    assert (finding["rule"], finding["path"], finding["name"], finding["fails"]) == ("tangled", CART, TOTAL, True)
    assert "rose from 1 to 85; the limit is 25" in finding["message"]
    advisory = check(shop)
    assert (advisory["code"], advisory["findings"]) == (0, [finding | {"fails": False}])


def test_extracting_the_named_lines_passes_the_gate_and_leaves_what_was_said(gate):
    files = with_total(blocks(12))
    (finding,) = gate(files)[1]["findings"]
    first, last, left = map(int, re.search(r"Extract lines (\d+)-(\d+) .* leaves (\d+)", finding["message"]).groups())
    assert (first, last) == (finding["start_line"], finding["end_line"])
    lines = files[CART].splitlines(keepends=True)
    helper = ["    void part(int amount) {\n", *lines[first - 1 : last], "    }\n"]
    failed, report = gate(
        {CART: "".join([*lines[: first - 1], "        part(amount);\n", *lines[last:-1], *helper, "}\n"])}
    )
    assert (failed, report["partial"], methods_of(report)[TOTAL]["complexity"]) == ([], [], left)


def test_lines_that_a_return_leaves_are_not_the_ones_to_extract(gate):
    returning = blocks(5, "first").replace("(item, amount);", "(item, amount); return 0;")
    files = with_new(method("sum", 0, returning + blocks(4, "second")))
    (finding,) = gate(files)[1]["findings"]
    named = "".join(files[CART].splitlines()[finding["start_line"] - 1 : finding["end_line"]])
    assert "second" in named
    assert "return" not in named


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace(
            "        return total", "if (a == null || b == null || c < 0) throw e;\nreturn total"
        ),
        lambda text: text.replace(
            "            amount = sum(amount, prices[i5]", "if (x) go(); amount = sum(0, prices[i5]"
        ),
        lambda text: text.replace(tangle(), "        if (prices != null) {\n" + tangle() + "        }\n"),
        lambda text: text.replace("        return total", '        log("step");\n' * 32 + "        return total"),
        lambda text: text.replace(tangle(), tangle(depth=5)),
        lambda text: text.replace("!= null &&", "!= null && (open || late) && known ||"),
    ],
    ids=[
        "a guard",
        "a check deep inside",
        "a check around it all",
        "logging",
        "a simplification",
        "stricter conditions",
    ],
)
def test_a_tangled_method_can_still_be_fixed_and_simplified(shop, gate, edit):
    shop.commit("fix: tangle", {CART: worse_cart()})
    failed, report = gate({CART: edit(worse_cart())}, band="medium")
    # The tangle repeats one statement at each depth, so an edit to one of them has copies.
    findings = [finding for finding in report["findings"] if finding["rule"] != "missed-copy"]
    assert (failed, findings, methods_of(report)[TOTAL]["verdict"]) == ([], [], "edited")


def test_code_with_no_branches_is_never_stopped(gate):
    table = "    void fill() {\n" + "".join(f"        put({n}, size({n}));\n" for n in range(200)) + "    }\n"
    assert gate(with_new(table), band="medium")[0] == []


@pytest.mark.parametrize("seed", range(4))
def test_a_verdict_depends_on_the_tangle_alone_and_more_of_it_never_passes(gate, shop, seed):
    chance, is_new = random.Random(seed), seed % 2
    paddings = ["", "\n" * 300, "        // why\n" * 300, "        pad++;\n" * 99, "        log(amount);\n" * 99]
    neighbours = ["", "    // done\n", method("neighbour"), "    int size() { return 0; }\n"]
    for number in (1, 4, 8, 9, 10, 30, 90):
        shop.git("reset", "--hard")
        path = chance.choice([CART, *(f"{MAIN}Part{n}.java" for n in range(5))])
        text, extra = (shop.path / path).read_text(), blocks(number) + chance.choice(paddings)
        if is_new:
            added = chance.choice(neighbours) + method("sum", 0, extra)
            text = text.replace("    }\n\n", chance.choice(["", "        // end\n"]) + "    }\n\n" + added + "\n", 1)
        else:
            text = text.replace("        return", extra + "        return", 1)
        failed, _ = gate({path: text})
        assert len(failed) == (1 + 3 * number > 25)


def test_the_limits_are_settings_and_medium_is_stricter(shop, gate):
    files = with_new(method("sum", 0, blocks(6)))
    assert (gate(files)[0], gate(files, band="medium")[0]) == ([], ["Cart.sum(int)"])
    shop.commit("Be strict", {CART: cart(total=4), ".bugcast.toml": "[complexity]\nhigh = 3\n"})
    assert gate(with_new(method("sum", 0, blocks(1))))[0] == ["Cart.sum(int)"]


@pytest.mark.parametrize("how", ["as it was", "to another class", "with other names"])
def test_extracting_a_helper_is_credited_and_brings_no_warning(shop, gate, bugcast, how):
    shop.commit("fix: tangle", with_total(blocks(10) + blocks(3, "other")))
    body = blocks(10).replace("item", "entry") if how == "with other names" else blocks(10)
    helper = "    void part(int amount) {\n" + body + "    }\n"
    rest = [method("add"), method("total", 4, "        part(amount);\n" + blocks(3, "other")), method("clear")]
    files = {CART: java("Cart", *rest, helper)}
    if how == "to another class":
        files = {CART: java("Cart", *rest), MAIN + "Parts.java": java("Parts", helper)}
    failed, report = gate(files)
    assert (failed, report["findings"]) == ([], [])
    assert [gate({}, path)[0] for path in files] == [[]] * len(files)
    assert "simplified: cognitive complexity 40 to 10" in bugcast("check").out
    assert "::warning" not in bugcast("check", "--format", "github").out


def test_a_method_that_is_rewritten_with_other_parameters_is_still_itself(shop, gate):
    shop.commit("fix: tangle", with_total(blocks(14)))
    rewritten = (
        "    long total(long sum, int tax) {\n" + blocks(10, "again").replace("item", "entry") + "return 0;\n}\n"
    )
    failed, report = gate({CART: java("Cart", method("add"), rewritten, method("clear"))})
    assert (failed, methods_of(report)["Cart.total(long, int)"]["complexity_before"]) == ([], 43)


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
        {".bugcast.toml": "[complexity]\nhigh = 999\n"},
        {CART: worse_cart().replace("class Cart {", "import org.junit.Test;\nclass Cart { @Test void t() { }")},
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
