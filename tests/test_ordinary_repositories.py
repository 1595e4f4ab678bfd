"""Layouts, histories and habits that many teams have, seen through the commands."""

import pytest

from bugcast.project.snapshot import LEAST_FILES_FOR_AN_ANCHOR
from repos import CART, MAIN, START, Repo, cart, java, method, tangle

TOTAL = "Cart.total(int)"


def by_name(report):
    return {item["name"]: item for item in report["items"]}


def total_risk(report):
    return sum(item["risk"] for item in report["items"])


EDITS = {
    "a changed line": {CART: cart(total=9)},
    "a new method": {
        CART: java("Cart", method("add"), method("fresh", 0, tangle()), method("total", 4), method("clear"))
    },
    "a new file": {MAIN + "Till.java": java("Till", method("open"), method("close"))},
    "a moved method": {
        CART: java("Cart", method("add"), method("clear")),
        MAIN + "Till.java": java("Till", method("total", 4)),
    },
}


@pytest.mark.parametrize("edit", EDITS)
def test_uncommitted_code_scores_as_it_will_once_committed(tmp_path, rank, edit):
    """The history is long, so that one more commit hardly moves what the methods are compared with."""

    def part(number, version):
        return {
            f"{MAIN}Part{number}.java": java(f"Part{number}", *(method(f"s{number}x{m}", version) for m in range(5)))
        }

    history = [(1, "Start", {CART: cart()} | {path: text for n in range(60) for path, text in part(n, 0).items()})]
    history += [(3, "fix: a case" if n % 3 else "feat: more", part(n % 60, n)) for n in range(1, 120)]
    history += [(3, f"fix: wrong total {n}", {CART: cart(total=n)}) for n in range(1, 5)]
    repo = Repo(tmp_path / "repo").commit_many(history)
    repo.write(EDITS[edit])
    before = by_name(rank(repo))
    repo.commit("Rework the cart", days=0)
    for name, item in by_name(rank(repo)).items():
        if item["path"] in EDITS[edit]:
            assert before[name]["risk"] == pytest.approx(item["risk"], rel=0.2)
            assert ("4 fixes" in str(before[name]["reasons"][:1])) == ("4 fixes" in str(item["reasons"][:1]))


def test_the_commit_that_created_a_method_is_no_fix_of_it(shop, bugcast, check):
    with_guard = java("Cart", method("add"), method("total", 5), method("clear"), method("guard"))
    shop.commit("fix: guard the total", {CART: with_guard})
    assert "guard the total" in bugcast("explain", f"{shop.path / CART}:15").out
    assert "None found" in bugcast("explain", f"{shop.path / CART}:31").out
    shop.write({CART: with_guard.replace("guardResult = amount + 0", "guardResult = amount + 1")})
    assert check(shop)["items"][0]["past_fixes"] == []


def test_a_history_imported_in_one_commit_leans_on_shape_and_says_so(repo, rank, tmp_path):
    parts = {f"{MAIN}Part{n}.java": java(f"Part{n}", *(method(f"s{n}x{m}") for m in range(4))) for n in range(20)}
    repo.commit("Import", parts | {CART: java("Cart", method("total", 0, tangle() * 4))})
    repo.commit("Add a readme", {"README": "x"})
    report, shallow = rank(repo), rank(repo.clone(tmp_path / "shallow", "--depth=1"))
    assert "little recent history" in report["notes"][0]
    assert by_name(report)[TOTAL]["band"] == by_name(shallow)[TOTAL]["band"] == "high"
    assert total_risk(report) == pytest.approx(total_risk(shallow), rel=0.1)
    for n in range(40):
        repo.commit("feat: more", {CART: java("Cart", method("total", n + 1))})
    assert rank(repo)["notes"] == []


def test_an_empty_commit_across_the_anchors_boundary_hardly_moves_the_total(tmp_path, rank):
    def part(number, version):
        return {f"{MAIN}Part{number}.java": java(f"Part{number}", method(f"step{number}", version))}

    to_boundary = 28 - START.timestamp() / 86400 % 28
    everything = {path: text for n in range(LEAST_FILES_FOR_AN_ANCHOR) for path, text in part(n, 0).items()}
    history = [(to_boundary + 0.5, "Start", everything), (28 * 20, "fix: one", part(0, 1))]
    history += [(1, f"fix: case {n}", part(n, 1)) for n in range(1, 26)]
    repo = Repo(tmp_path / "repo").commit_many(history)
    repo.commit("Docs", days=2.49)
    before = total_risk(rank(repo))
    repo.commit("Docs", days=0.02)
    assert total_risk(rank(repo)) == pytest.approx(before, rel=0.05)


@pytest.mark.parametrize(
    "command",
    [
        *(["rank", "--format", style] for style in ("text", "json", "csv", "html")),
        *(["check", "--format", style] for style in ("text", "json", "markdown", "github", "sarif", "gitlab")),
        ["explain", CART],
        ["status"],
        ["backtest"],
    ],
    ids=" ".join,
)
def test_a_rule_that_matches_no_commit_is_said_in_every_output(shop, bugcast, monkeypatch, command):
    shop.write({".bugcast.toml": "[fixes]\npattern = 'OTHER-'\n", CART: cart(total=9)})
    monkeypatch.chdir(shop.path)
    assert "No commit that changed Java matches" in bugcast(*command).out


def test_the_text_of_a_file_decides_what_its_path_cannot(repo, rank, check):
    test = "package shop;\nimport org.junit.Test;\nclass Checks {\n@Test\n" + method("sum", 0, tangle()) + "}\n"
    kept = {"src/shop/gen/Ids.java": cart().replace("package shop", "package shop.gen"), "java/" + CART: cart()}
    repo.commit("Start", kept | {"java/src/test/java/shop/CartTest.java": cart()})
    repo.write({"src/shop/Checks.java": test})
    report = rank(repo, by="file")
    assert ({item["path"] for item in report["items"]}, report["left_out"]) == (set(kept), {"test code": 2})
    assert check(repo, "--fail-on", "high")["code"] == 0


def test_a_partial_parse_gives_its_line(shop, rank):
    shop.write({CART: cart().replace("int clearResult = amount + 0;", "int clearResult = = 0;")})
    assert rank(shop)["notes"] == [f"{CART} was parsed in part: the syntax at line 23 was not understood."]


def test_a_submodule_is_named_with_the_command_that_ranks_it(shop, repo, rank, bugcast, monkeypatch):
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(shop.path), "the core")
    repo.commit("Add the core")
    assert "run `bugcast rank 'the core'`" in bugcast("rank", repo.path).refusal
    repo.commit("Add the app", {"App.java": cart()})
    (skipped,) = rank(repo)["skipped"]
    assert (skipped["path"], "bugcast rank 'the core'" in skipped["reason"]) == ("the core", True)
    monkeypatch.chdir(repo.path)
    assert rank("the core")["items"][0]["name"] == TOTAL
