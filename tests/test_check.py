"""`bugcast check`: what it takes for the change, and what it says of it."""

import shutil
import subprocess
import sys

import pytest

from repos import CART, MAIN, Repo, cart, java, method, tangle, worse_cart
from systems import delete, link

TOTAL, PART = "Cart.total(int)", MAIN + "Part0.java"


def part(version=1, number=0):
    return java(f"Part{number}", *(method(f"step{number}x{m}", version * (m == 1)) for m in range(4)))


def touched(report):
    return {method["name"]: method["verdict"] for item in report["items"] for method in item["methods"]}


def test_files_are_ranked_over_the_methods_that_the_change_touches(shop, check, rank):
    shop.write({CART: cart(total=5), PART: part()})
    report, ranked = check(shop), {item["name"]: item for item in rank(shop)["items"]}
    first, second = report["items"]
    assert (first["path"], first["loc"], first["band"], second["path"]) == (CART, 7, "high", PART)
    assert (first["read_first"], second["read_first"], report["code"]) == (True, False, 0)
    assert touched(report) == {TOTAL: "edited", "Part0.step0x1(int)": "edited"}
    for item in report["items"]:
        (found,) = item["methods"]
        assert ranked[found["name"]].items() <= found.items()
        assert item["risk"] == found["risk"]
    assert [fix["title"][-1] for fix in first["methods"][0]["past_fixes"]] == ["4", "3", "2", "1"]


def test_past_fixes_are_those_of_the_very_lines(shop, check):
    shop.write({CART: cart(total=4).replace("return totalResult", "return -totalResult")})
    (item,) = check(shop)["items"]
    assert (item["band"], item["past_fixes"]) == ("high", [])


def test_a_named_file_with_no_diff_is_scored_whole(shop, check, rank):
    (item,) = check(shop, CART, "pom.xml")["items"]
    assert rank(shop.path / CART, by="file")["items"][0].items() <= item.items()
    assert set(touched({"items": [item]}).values()) == {"unchanged"}


def test_a_verdict_does_not_depend_on_its_batch(shop, check):
    shop.write({CART: worse_cart(), PART: part(), MAIN + "New.java": java("New", method("total"))})
    together = check(shop, "--fail-on", "high")
    for item in together["items"]:
        alone = check(shop, "--fail-on", "high", item["path"])
        assert alone["items"] == [item | {"read_first": True}]
        assert alone["change"] == together["change"]


def test_staged_on_disk_and_committed_are_told_apart(shop, check):
    shop.git("switch", "-c", "topic")
    shop.commit("fix: not this change's own past", {PART: part()})
    shop.git("switch", "trunk")
    shop.commit("Meanwhile", {MAIN + "Part1.java": part(number=1)})
    shop.git("switch", "topic")
    shop.write({CART: cart(add=1, total=4)})
    shop.git("add", CART)
    shop.write({CART: cart(total=4, clear=1), MAIN + "New.java": java("New", method("fresh"))})
    assert list(touched(check(shop, "--staged"))) == ["Cart.add(int)"]
    assert touched(check(shop)) == {"Cart.clear(int)": "edited", "New.fresh(int)": "new"}
    report = check(shop, "--base", "trunk")
    assert list(touched(report)) == ["Part0.step0x1(int)"]
    assert "own past" not in str(report)


def test_a_given_index_is_used_unless_it_is_another_repositorys(shop, repo, check, monkeypatch, tmp_path):
    repo.commit("Start", {"Other.java": cart()})
    shutil.copy(shop.path / ".git/index", tmp_path / "index")
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "index"))
    shop.write({CART: cart(total=5)})
    shop.git("add", CART)
    assert list(touched(check(shop, "--staged"))) == [TOTAL]
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo.path / ".git/index"))
    assert check(shop, "--staged")["items"] == []


def test_nothing_in_the_repository_is_written_and_no_filter_runs(shop, check, tmp_path):
    def everything():
        files = (path for path in shop.path.rglob("*") if path.is_file() and path.parent.name != "bugcast")
        return {path: path.read_bytes() for path in files}

    for key in ("filter.odd.clean", "filter.odd.process", "core.fsmonitor"):
        shop.git("config", key, f"touch {tmp_path.as_posix()}/ran")
    shop.git("config", "filter.odd.required", "true")
    shop.write({".git/info/attributes": "*.java filter=odd\n", CART: cart(total=5), "New.java": cart()})
    before = everything()
    assert len(check(shop)["items"]) == 2
    assert everything() == before
    assert not (tmp_path / "ran").exists()


def test_a_checkout_with_crlf_has_the_same_change(shop, check, tmp_path):
    clone = shop.clone(tmp_path / "windows", "--config=core.autocrlf=true")
    shop.write({CART: worse_cart()})
    clone.write({CART: worse_cart().replace("\n", "\r\n")})
    assert check(clone) == check(shop)


@pytest.mark.parametrize(
    "text",
    [
        cart(total=4).replace("    ", "\t").replace(" + ", "\n + "),
        cart(total=4).replace("        if", "        // why\n        if"),
        java("Cart", method("total", 4), method("clear"), method("add")),
    ],
)
def test_layout_comments_and_moves_touch_no_method(shop, check, text):
    shop.write({CART: text})
    (item,) = check(shop)["items"]
    assert (item["loc"], item["methods"]) == (0, [])


def test_a_renamed_file_keeps_its_past(shop, check):
    shop.write({CART: None, "src/main/java/till/Basket.java": cart(total=5).replace("Cart", "Basket")})
    report = check(shop, "--fail-on", "medium")
    assert (touched(report), report["code"]) == ({"Basket.total(int)": "edited"}, 0)
    assert len(report["items"][0]["past_fixes"]) == 4


def test_a_removed_line_and_a_changed_field_count(shop, check):
    shop.write({CART: cart(total=4).replace('            report("total", totalResult);\n', "")})
    shop.write({PART: part(0).replace("int limit;", "int limit = 3;")})
    report = check(shop)
    assert touched(report) == {TOTAL: "edited"}
    assert report["items"][1]["note"] == "changed outside its methods"


def test_a_merge_is_judged_by_what_it_adds_to_both_sides(shop, check):
    shop.git("switch", "-c", "topic")
    shop.commit("Tangle", {CART: worse_cart().replace("amount + 0", "amount + 7", 1), PART: part()})
    shop.git("switch", "trunk")
    shop.commit("Add otherwise", {CART: cart(add=8, total=4)})
    shop.git("merge", "topic", check=False)
    shop.write({CART: worse_cart().replace("amount + 0", "amount + 9", 1)})
    on_disk = check(shop, "--fail-on", "high")
    shop.git("add", CART)
    for report in (on_disk, check(shop, "--staged", "--fail-on", "high")):
        assert (touched(report), report["code"]) == ({"Cart.add(int)": "edited"}, 0)


def test_a_file_that_nearly_always_comes_along_is_missed(repo, check):
    test = "src/test/java/CartTest.java"
    for version in range(7):
        repo.commit("Edit", {CART: cart(total=version), test: cart(version), PART: part(version // 2)})
    repo.write({CART: cart(total=9)})
    assert check(repo)["missing"] == [{"path": test, "of": CART, "together": 7, "changes": 7}]
    repo.write({test: cart(9)})
    assert check(repo)["missing"] == []


def test_the_chance_of_a_fix_is_more_than_size(tmp_path, check):
    history = [(1, "Start", {CART: cart(), PART: cart().replace("Cart", "Part0")})]
    history += [(9, f"fix: case {n}", {CART: cart(total=n)}) for n in range(1, 30)]
    repo = Repo(tmp_path / "repo").commit_many(history)

    def odds(path, depth):
        repo.git("reset", "--hard")
        repo.write(
            {path: (repo.path / path).read_text().replace("        return add", tangle(depth=depth) + "return add")}
        )
        return check(repo)["change"]

    calm, troubled, larger = odds(PART, 3), odds(CART, 3), odds(CART, 30)
    assert 0 < calm["chance"] < troubled["chance"] < larger["chance"] < 1
    assert (larger["percentile"], larger["compared"]) == (99, 29)


def test_a_pending_change_has_the_chance_that_training_gives_its_commit(shop, check):
    from bugcast.model.file import load_model
    from bugcast_training.change_model import predict_chances
    from bugcast_training.corpus import local_repository
    from bugcast_training.mining import mine

    shop.write({CART: worse_cart(), PART: None, "src/test/java/T.java": java("T", method("test"))})
    said, graphs = check(shop)["change"]["chance"], load_model().graphs
    shop.commit("Anything", days=50)
    assert predict_chances(graphs["change"], mine(local_repository(shop.path), graphs["fix"], 1).changes)[
        0
    ] == pytest.approx(said, abs=1e-4)


def test_the_first_run_says_that_it_builds_the_cache(shop, bugcast, monkeypatch):
    monkeypatch.chdir(shop.path)
    shop.write({CART: cart(total=5)})
    cold, warm = bugcast("check"), bugcast("check")
    assert "building the history cache" in cold.err
    assert (warm.err, warm.out) == ("", cold.out)


def test_a_change_with_no_java_loads_no_model_and_builds_no_cache(shop):
    shop.write({"README": "x"})
    shop.git("add", "README")
    command = [sys.executable, "-X", "importtime", "-m", "bugcast", "check", "--staged"]
    done = subprocess.run(command, cwd=shop.path, capture_output=True, text=True, check=True)
    assert "No Java code" in done.stdout
    assert "click" in done.stderr
    assert not [name for name in ("numpy", "onnxruntime", "tree_sitter") if name in done.stderr]
    assert not (shop.path / ".git/bugcast").exists()


def test_without_history_it_says_so_and_gives_no_chance(shop, check, tmp_path):
    clone = shop.clone(tmp_path / "shallow", "--depth=1")
    clone.write({CART: worse_cart()})
    report = check(clone)
    assert (report["history"], report["change"], touched(report)) == (False, None, {TOTAL: "worse"})
    assert "--unshallow" in report["notes"][0]


def test_what_cannot_be_scored_is_stated(shop, check):
    shop.write({"Wide.java": cart().encode("utf-16"), "Half.java": cart()[:-30], "src/test/java/T.java": cart()})
    link(shop.path / "Link.java", CART)
    report = check(shop)
    assert [entry["path"] for entry in report["skipped"]] == ["Link.java", "Wide.java"]
    assert (report["partial"], report["left_out"]) == (["Half.java"], {"test code": 1})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--base", "nowhere"], "nowhere is not a commit"),
        (["--base=--output=x"], "is not a commit"),
        (["--base", "trunk", "--staged"], "not both"),
        (["Gone.java"], "no such file"),
        (["trunk"], "use --base"),
        ([".", ".."], "is outside"),
        (["--fail-on", "low"], "--fail-on"),
    ],
)
def test_bad_input_gets_one_line(shop, bugcast, monkeypatch, arguments, cause):
    monkeypatch.chdir(shop.path)
    bugcast("status")
    assert cause in bugcast("check", *arguments).refusal


def test_outside_a_repository_it_points_to_rank(shop, bugcast):
    delete(shop.path / ".git")
    assert "bugcast rank" in bugcast("check", shop.path / CART).refusal
