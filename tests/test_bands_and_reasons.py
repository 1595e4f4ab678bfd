"""Which code gets a warning, and what is said about it."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bugcast.scoring.bands import FILES, BandSettings, Thresholds
from bugcast.support.text import never_zero
from repos import CART, MAIN, Repo, cart, java, method, tangle, worse_cart


def by_name(report):
    return {item["name"]: item for item in report["items"]}


@pytest.fixture
def fussy(shop):
    """A one-line helper and a small enum have been fixed more often than anything else."""
    for n in range(8):
        files = {
            MAIN + "Mode.java": f"package shop;\nenum Mode {{\n    CASH,\n    CARD{n},\n    GIFT\n}}\n",
            MAIN + "Tiny.java": java("Tiny", f"    int half(int a) {{\n        return a > 0 ? a / 2 : {n};\n    }}\n"),
        }
        shop.commit(f"fix: wrong mode and half, case {n}", files)
    return shop


def test_trivial_code_has_no_band_and_does_not_lead_the_table(fussy, rank, bugcast):
    assert by_name(rank(fussy))["Tiny.half(int)"]["band"] == "low"
    assert {by_name(rank(fussy, by="file"))[name]["band"] for name in ("Mode.java", "Tiny.java")} == {"low"}
    assert "Mode.java" in bugcast("rank", fussy.path, "--format", "csv").out
    shown = bugcast("rank", fussy.path).out
    assert "Mode.java" not in shown
    assert "Not listed: 2 trivial files" in shown
    assert "Mode.java" in bugcast("rank", fussy.path, "--trivial").out
    assert "Tiny.half(int)" not in by_name(rank(fussy, "--no-trivial"))


def test_a_file_with_four_fixes_a_year_is_high_even_among_worse_ones():
    thresholds = Thresholds.of(np.array([9.0] * 30 + [4.0]), np.full(31, 500.0), FILES, BandSettings(), 0.002)
    assert thresholds.band(4.0, is_trivial=False) == "high"


def test_a_short_file_with_a_high_method_is_not_low(tmp_path, bugcast):
    subprocess.run(
        [sys.executable, Path(__file__).parent.parent / "examples/make_example.py", tmp_path / "example"], check=True
    )
    files = bugcast("rank", tmp_path / "example", "--format", "json").json["items"]
    assert files[0]["path"].endswith("Fines.java")
    assert files[0]["risk"] < files[1]["risk"]
    assert files[0]["band"] == "high"


def test_more_tangle_never_lowers_a_band(shop, rank):
    levels = []
    for copies in (0, 1, 3, 9):
        shop.write({MAIN + "Part0.java": java("Part0", method("step0x0", 0, tangle() * copies))})
        levels.append(["low", "medium", "high"].index(by_name(rank(shop))["Part0.step0x0(int)"]["band"]))
    assert levels == sorted(levels)
    assert levels[0] < levels[-1]


def test_evidence_comes_before_shape(shop, rank):
    shop.commit("feat: tax", {CART: worse_cart()}, author="dev-b")
    reasons = by_name(rank(shop))["Cart.total(int)"]["reasons"]
    assert reasons[0].startswith("4 fixes in the last year")
    assert reasons[1] == "5 changes in the last year, by 2 authors"
    assert reasons[2].endswith("of this repository's methods")


def test_plain_old_code_gets_no_feeble_reason(shop, rank):
    assert {reason for item in rank(shop)["items"] if item["path"] != CART for reason in item["reasons"]} == set()


def test_no_risk_is_shown_as_zero(tmp_path, bugcast):
    assert [never_zero(risk) for risk in (0.5, 0.004, 0.0002, 1e-9)] == ["0.50", "0.004", "0.0002", "<0.0001"]
    history = [(1, "Start", {CART: cart()})] + [(1, "feat: more", {CART: cart(add=n)}) for n in range(1, 40)]
    quiet = Repo(tmp_path / "quiet").commit_many(history)
    shown = bugcast("rank", quiet.path, "--by", "method").out
    assert re.search(r" 0\.00\d", shown)
    assert not re.search(r" 0\.00? ", shown)


def test_only_the_lines_added_to_an_enum_are_charged(shop, check):
    def enum(constants):
        return {MAIN + "Code.java": "enum Code {\n" + "".join(f"    C{n},\n" for n in range(constants)) + "}\n"}

    shop.commit("Add codes", enum(440))
    shop.write(enum(454))
    (item,) = check(shop)["items"]
    assert (item["loc"], item["band"]) == (14, "low")


def test_a_change_with_no_ranked_code_has_no_chance(shop, check):
    shop.write({"src/test/java/CartTest.java": cart()})
    assert check(shop)["change"] is None


def test_a_change_to_trivial_code_does_not_lead_a_review(fussy, check):
    mode = (fussy.path / MAIN / "Mode.java").read_text().replace("GIFT", "VOUCHER")
    fussy.write({MAIN + "Mode.java": mode, MAIN + "Part0.java": java("Part0", method("step0x0", 1))})
    first, last = check(fussy)["items"]
    assert (first["name"], last["name"]) == ("Part0.java", "Mode.java")
    assert last["risk_per_loc"] > first["risk_per_loc"]
