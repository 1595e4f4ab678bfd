"""`check --coverage`, with reports made by the real JaCoCo."""

import shutil

import pytest

import bugcast as api
from jacoco import make_report
from repos import MAIN, Repo

PRICE = MAIN + "Price.java"
REPORT = "target/jacoco.xml"
BEFORE = """package shop;

class Price {
    int net(int amount) {
        return amount - 1;
    }

    int gross(int amount) {
        return amount
            + 1;
    }

    int tax(int amount) {
        return amount / 5;
    }
}
"""
GUARD = """        if (amount < 0) {
            throw new IllegalArgumentException();
        }
        return amount - 2;
"""
AFTER = BEFORE.replace("        return amount - 1;\n", GUARD).replace("+ 1", "+ 2")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("changed") / "shop")
    repo.commit("Start", {PRICE: BEFORE, ".gitignore": "target\n"})
    repo.write({PRICE: AFTER})
    make_report(repo.path / REPORT, {"shop": (repo.path, "new Price().net(5);")})
    return repo


@pytest.fixture
def project(built, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built.path, tmp_path / "shop"))
    return Repo(tmp_path / "shop")


def test_the_changed_lines_that_no_test_ran_are_named(project, bugcast):
    # Line 13 changed, and JaCoCo has all of its statement on line 12. Line 17 did not run either, but did not change.
    gap = "no test ran lines 6, 12; tests ran only part of line 5 and missed 1 branch there"
    assert f"Tests ran 2 of 4 changed lines.\n    {PRICE}  {gap}\n" in bugcast("check", "--coverage", REPORT).out
    assert f"- `{PRICE}`: {gap}\n" in bugcast("check", "--coverage", REPORT, "--format", "markdown").out
    report = bugcast("check", "--coverage", REPORT, "--format", "json").json
    assert report == api.check(coverage=REPORT).to_dict()
    assert report["coverage"][PRICE] == {
        "status": "measured",
        "note": "",
        "covered_lines": [8],
        "partly_covered_lines": [5],
        "missed_lines": [6, 12],
        "branches": [{"line": 5, "covered": 1, "missed": 1}],
    }
    assert api.check().coverage is None


def test_a_committed_change_takes_its_reports_from_the_settings(project):
    project.commit("Guard the price", {".bugcast.toml": 'coverage = ["**/jacoco.xml"]'})
    assert api.check(base="HEAD~").coverage[PRICE].missed_lines == [6, 12]
    project.write({REPORT: (project.path / REPORT).read_text()[:300]})
    assert "cut short" in api.check(base="HEAD~").notes[-1]
    project.write({REPORT: None})
    review = api.check(base="HEAD~")
    assert review.coverage[PRICE].status == "missing"
    assert "No file matches `coverage`" in review.notes[-1]


def test_what_the_report_does_not_fit_is_unknown(project, bugcast):
    project.write({PRICE: AFTER.replace("- 2", "- 3"), MAIN + "Tax.java": BEFORE.replace("Price", "Tax")})
    shown = bugcast("check", "--coverage", REPORT).out
    assert "\nCoverage is unknown for 2 changed files.\n" in shown
    assert "Price.java  the coverage report does not fit it: the file was edited after the tests ran" in shown
    assert "Tax.java  no coverage report has it" in shown


def test_a_staged_text_that_the_tests_did_not_see_is_unknown(project):
    project.git("add", PRICE)
    assert api.check(staged=True, coverage=[REPORT]).coverage[PRICE].status == "measured"
    blob = project.git("hash-object", "-w", "--stdin", stdin=AFTER.replace("- 2", "- 3").encode())
    project.git("update-index", "--cacheinfo", f"100644,{blob},{PRICE}")
    assert api.check(staged=True, coverage=[REPORT]).coverage[PRICE].status == "outdated"


def test_a_wrong_report_is_refused(project, bugcast):
    assert "nothing.xml: no such file" in bugcast("check", "--coverage", "nothing.xml").refusal
    assert "Price.java: not XML" in bugcast("check", "--coverage", PRICE).err
    assert "looks like a report" in bugcast("check", "--coverage", REPORT, "web/target/jacoco.xml").refusal
    with pytest.raises(api.BugcastError, match="expected the path"):
        api.check(coverage=3)
