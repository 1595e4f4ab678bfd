import csv
import io
import subprocess
import sys

import pytest

from repos import CART, MAIN, cart, java, method
from systems import IS_WINDOWS

TOTAL = "Cart.total(int)"


def by_name(report):
    return {item["name"]: item for item in report["items"]}


def test_the_method_that_keeps_breaking_comes_first_and_says_why(shop, rank):
    report = rank(shop)
    first = report["items"][0]
    assert (report["schema"], report["skipped"], len(report["items"])) == (1, [], 23)
    assert list(first) == ["path", "name", "start_line", "end_line", "loc", "risk", "risk_per_loc", "band", "reasons"]
    assert [first[key] for key in ("path", "name", "start_line", "end_line", "loc")] == [CART, TOTAL, 14, 20, 7]
    assert (
        f"4 fixes in the last year, latest {shop.git('rev-parse', 'HEAD')[:7]} 'fix: wrong total, case 4'"
        in first["reasons"]
    )
    assert [item["name"] for item in report["items"] if item["band"] == "high"] == [TOTAL]
    rates = [item["risk_per_loc"] for item in report["items"]]
    assert rates == sorted(rates, reverse=True)
    assert all(item["risk"] == pytest.approx(item["risk_per_loc"] * item["loc"]) for item in report["items"])
    assert max(len(item["reasons"]) for item in report["items"]) <= 3


def test_a_file_is_its_methods_and_its_other_code(shop, rank):
    file = rank(shop, by="file")["items"][0]
    methods = [item for item in rank(shop)["items"] if item["path"] == CART]
    assert (file["path"], file["start_line"], file["end_line"], file["loc"]) == (CART, 1, 29, 21 + 3)
    assert sum(item["risk"] for item in methods) < file["risk"] < 1.5 * sum(item["risk"] for item in methods)
    assert any(reason.startswith("4 fixes") for reason in file["reasons"])


def test_a_healthy_repository_is_quiet(repo, rank):
    getters = [f"    int get{n}() {{\n        return {n};\n    }}\n" for n in range(40)]
    repo.commit("Start", {CART: java("Cart", method("add"), *getters)})
    repo.commit("Add a readme", {"README": "x"}, days=900)
    assert {item["band"] for item in rank(repo)["items"]} == {"low"}


def test_bands_follow_the_settings(shop, rank):
    shop.write({".bugcast.toml": "[bands]\nhigh = 0\n"})
    assert rank(shop)["items"][0]["band"] == "medium"
    shop.write({".bugcast.toml": "[bands]\nfloor = 9\n"})
    assert rank(shop)["items"][0]["band"] == "low"


def test_a_score_depends_neither_on_the_paths_asked_for_nor_on_other_edits(shop, rank):
    expected = [item for item in rank(shop)["items"] if item["path"] == CART]
    assert rank(shop.path / CART)["items"] == expected
    shop.write({MAIN + "Part1.java": None, MAIN + "Part2.java": java("Part2", method("total")), "New.java": cart()})
    assert [item for item in rank(shop)["items"] if item["path"] == CART] == expected


def test_a_score_is_the_same_to_the_last_digit_in_any_batch(shop, rank):
    shop.commit("Add", {"Tiny.java": java("Tiny", *(f"    void hook{n}() {{\n{';' * n}    }}\n" for n in range(40)))})
    assert rank(shop.path / "Tiny.java")["items"] == [item for item in rank(shop)["items"] if "Tiny" in item["path"]]


def test_an_uncommitted_edit_is_scored_with_the_past_of_its_lines(shop, rank):
    before = by_name(rank(shop))[TOTAL]
    shop.write({CART: "// one\n// two\n" + cart(total=4)})
    assert by_name(rank(shop))[TOTAL] == before | {"start_line": 16, "end_line": 22}
    shop.write({CART: java("Cart", method("fresh"), method("add"), method("total", 5), method("clear"))})
    after = by_name(rank(shop))
    assert any(reason.startswith("4 fixes") for reason in after[TOTAL]["reasons"])
    assert not any(reason.startswith("4 fixes") for reason in after["Cart.fresh(int)"]["reasons"])


def test_an_uncommitted_move_keeps_the_past(shop, rank):
    shop.write({CART: None, "src/main/java/till/Cart.java": cart(total=4)})
    assert any(reason.startswith("4 fixes") for reason in by_name(rank(shop))[TOTAL]["reasons"])


def test_a_silenced_method_leaves_the_ranking_and_is_reported(shop, rank, bugcast):
    shop.write({CART: cart(total=4).replace("    int total", "    // bugcast: ignore\n    int total")})
    report = rank(shop)
    assert TOTAL not in by_name(report)
    assert report["silenced"] == [{"path": CART, "name": TOTAL}]
    assert by_name(rank(shop, by="file"))["Cart.java"]["loc"] == 17
    assert "silences" in bugcast("explain", f"{shop.path / CART}:16").out


LEFT_OUT = {
    "src/test/java/shop/CartTest.java": cart(),
    "app/src/integrationTest/java/It.java": cart(),
    "build/generated/sources/Made.java": cart(),
    "third_party/lib/Lib.java": cart(),
    MAIN + "Marked.java": cart().replace("class", '@Generated("x") class'),
    MAIN + "ByAttribute.java": cart(),
    MAIN + "package-info.java": "package shop;",
}
KEPT = {MAIN + "test/Runner.java": cart(), MAIN + "Contest.java": cart(), "vendor/ours/Own.java": cart()}


def test_tests_generated_and_vendored_code_are_left_out(repo, rank):
    attributes = "ByAttribute.java linguist-generated=true\nvendor/ours/* -linguist-vendored\n"
    repo.commit("Start", LEFT_OUT | KEPT | {".gitattributes": attributes, ".gitignore": "out/", "out/A.java": cart()})
    report = rank(repo, by="file")
    assert {item["path"] for item in report["items"]} == set(KEPT)
    assert sum(report["left_out"].values()) == len(LEFT_OUT)
    test = next(iter(LEFT_OUT))
    assert rank(repo.path / test)["skipped"] == [{"path": test, "reason": "left out: test code"}]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('exclude = ["Part*.java"]', {"Cart.java"}),
        ('include = ["src/**"]\nexclude = ["Part*"]', {"Cart.java"}),
        ('include = ["src/test/**"]', {"CartTest.java"}),
        ('exclude = ["Part*", "!CartTest.java"]', {"Cart.java", "CartTest.java"}),
        ('\ufeffinclude = ["Part1.java"]\r\n', {"Part1.java"}),
    ],
)
def test_include_and_exclude(shop, rank, settings, expected):
    shop.commit("Add a test", {"src/test/java/CartTest.java": cart(), ".bugcast.toml": settings})
    assert set(by_name(rank(shop, by="file"))) == expected


def test_the_encoding_setting_keeps_history(repo, rank):
    repo.commit("Start", {CART: cart().encode("utf-16"), ".bugcast.toml": 'encoding = "utf-16"'})
    repo.commit("fix: wrong total", {CART: cart(total=1).encode("utf-16")}, days=300)
    assert rank(repo)["items"][0]["name"] == TOTAL


@pytest.mark.parametrize("style", ["text", "json", "csv"])
def test_every_format_states_what_is_unknown(repo, bugcast, style):
    repo.write({CART: cart(), "Wide.java": cart().encode("utf-16"), "Half.java": cart()[:-30]})
    result = bugcast("rank", repo.path, "--format", style)
    assert result.code == 0
    for words in ("Cart.java", "Wide.java", "`encoding`", "parsed in part", "no commits yet"):
        assert words in result.out


def test_csv_holds_what_json_does(shop, rank, bugcast):
    rows = list(csv.DictReader(io.StringIO(bugcast("rank", shop.path, "--format", "csv", "--top", 3).out)))
    expected = rank(shop, "--top", 3, by="file")["items"]
    assert len(rows) == 3
    assert [(row["path"], float(row["risk"]), row["reasons"]) for row in rows] == [
        (item["path"], item["risk"], "; ".join(item["reasons"])) for item in expected
    ]


def test_users_text_stays_text(repo, bugcast):
    path = "=cmd()[red].java" if IS_WINDOWS else "=cmd()[red]\x1b[2J.java"  # Windows forbids control characters.
    repo.commit("Start", {path: cart()})
    repo.commit("fix: [/bold] \x1b]0;x\x07 :smile: total (dev-a via dev-b)", {path: cart(total=1)}, days=300)
    for arguments in (["rank", repo.path, "--by", "method"], ["explain", repo.path / path]):
        shown = bugcast(*arguments).out
        assert path.replace("\x1b", r"\x1b") in shown
        assert r"[/bold] \x1b]0;x\x07 :smile: total" in shown
        assert "\x1b" not in shown
        assert "dev-a" not in shown
    for command in ("rank", "metrics"):
        assert bugcast(command, repo.path, "--format", "csv").out.splitlines()[1].startswith("'=cmd")


def test_the_table(shop, bugcast, monkeypatch):
    monkeypatch.chdir(shop.path / MAIN)
    shown = bugcast("rank", "--by", "method", "--top", 2).out.splitlines()
    assert shown[0].startswith("Riskiest methods in shop, from 5 commits")
    assert shown[4].split()[:2] == ["1", "high"]
    assert shown[4].endswith(TOTAL)
    assert shown[5].strip() == f"{CART}:14"
    assert any(line.startswith("These 2 of 23 methods") for line in shown)


def test_explain_names_the_fixes_and_what_they_corrected(shop, bugcast):
    shown = bugcast("explain", f"{shop.path / CART}:16").out
    latest, before = (shop.git("rev-parse", name)[:7] for name in ("HEAD", "HEAD~"))
    assert shown.startswith(TOTAL)
    lines = [line.strip() for line in shown.splitlines()]
    at = next(number for number, line in enumerate(lines) if line.startswith(latest))
    assert lines[at + 1] == f"corrected lines from {before}"


def test_status(shop, bugcast):
    shown = bugcast("status", shop.path).out
    for words in (
        "6 files, 23 methods",
        "5 commits",
        "5 newly read",
        "4, of which 4 in the last year",
        "safe to delete",
    ):
        assert words in shown
    assert "0 newly read" in bugcast("status", shop.path).out


def test_metrics_of_one_file_see_the_whole_repository(shop, bugcast):
    shop.write({MAIN + "Big.java": "package shop; class Big extends Cart { }"})
    (found,) = bugcast("metrics", shop.path / CART, "--format", "json").json["items"]
    assert (found["name"], found["noc"], found["wmc"], len(found)) == ("shop.Cart", 1, 4, 4 + 20)
    rows = list(csv.DictReader(io.StringIO(bugcast("metrics", shop.path / CART, "--by", "method", "--tokens").out)))
    assert [(row["name"], row["mccabe"]) for row in rows][1] == (TOTAL, "2")
    assert rows[1]["tokens"] == "total int amount int int totalResult if report return"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rank", "nowhere"], "no such file"),
        (["rank", "notes.txt"], "not a .java file"),
        (["rank", "docs"], "no Java files"),
        (["rank", ".", ".."], "is outside"),
        (["rank", "--by", "class"], "--by"),
        (["rank", "--top", "0"], "--top"),
        (["rank", "--model", "nowhere"], "No such file"),
        (["rank", "--model", "notes.txt"], "not a bugcast model"),
        (["explain", f"{CART}:1"], "in no method"),
        (["explain", "src"], "is a folder"),
        (["explain", "Wide.java"], "`encoding`"),
        (["frobnicate"], "No such command"),
    ],
)
def test_bad_input_gets_one_line(shop, bugcast, monkeypatch, arguments, cause):
    shop.write({"notes.txt": "x", "docs/a.md": "x", "Wide.java": cart().encode("utf-16")})
    monkeypatch.chdir(shop.path)
    assert cause in bugcast(*arguments).refusal


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("exclude = [", ".bugcast.toml"),
        ("exlude = []", "unknown field `exlude`"),
        ('exclude = "a"', "`exclude`"),
        ('exclude = ["!"]', ".bugcast.toml"),
        ('encoding = "hex"', "`encoding`"),
        ('encoding = "idna"', "`encoding`"),
        ("[bands]\nhigh = 5", "`bands.high`"),
        ("[bands]\nhigh = 0.5", "`bands.medium`"),
        ("[fixes]\npattern = '('", "regular expression"),
        ('[fixes]\npattern = "\\bfix"', "single quotes"),
        ("[fixes]\nissues = 'gone.csv'", "gone.csv"),
        ("model = 'gone'", "gone"),
        ('model = "\\u0000"', "model"),
        ("exclude = []".encode("utf-16"), "UTF-8"),
    ],
)
def test_bad_settings_get_one_line(shop, bugcast, settings, cause):
    shop.write({".bugcast.toml": settings})
    assert cause in bugcast("rank", shop.path).refusal


@pytest.mark.parametrize("style", ["text", "json"])
def test_a_closed_pipe_is_not_an_error_to_report(shop, style):
    command = [sys.executable, "-m", "bugcast", "rank", "--format", style]
    with subprocess.Popen(command, cwd=shop.path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 141


def test_a_class_that_is_renamed_and_edited_keeps_its_past_before_that_is_committed(shop, rank, bugcast):
    basket = MAIN + "Basket.java"
    shop.git("mv", CART, basket)
    shop.write({basket: cart(total=5).replace("Cart", "Basket")})
    assert any(reason.startswith("4 fixes") for reason in by_name(rank(shop))["Basket.total(int)"]["reasons"])
    assert "corrected lines from" in bugcast("explain", f"{shop.path / basket}:15").out
