"""Reading JaCoCo's reports, and holding them against the source."""

import os
import shutil
import time

import pytest

from bugcast import BugcastError
from bugcast.java.outline import outline
from bugcast.project.coverage import CoverageReports, of_method
from bugcast.project.root import find_root
from bugcast.project.settings import load_settings
from bugcast.results.coverage import LineBranches
from jacoco import make_report
from repos import MAIN, Repo

PRICE = MAIN + "Price.java"
PRICE_TEXT = """package shop;

class Price {
    int net(int amount) {
        if (amount < 0) {
            throw new IllegalArgumentException();
        }
        return amount - 1;
    }

    // Nothing calls this.
    int gross(int amount) {
        return amount + 1;
    }
}
"""
ODD = MAIN + "Odd.java"
ODD_TEXT = '''package shop;

import java.util.function.Supplier;

abstract class Odd<T> implements Comparable<Odd<T>> {
    @interface Generated {}
    interface Named { String name(); default int size() { return 1; } }
    enum Kind { A { int weight() { return 2; } }, B; int weight() { return 1; } }
    record Pair(int left, int right) { Pair { assert left < right; } }
    static final Supplier<String> TEXT = () -> """
        one

        two""";
    static { System.out.print(""); }

    private Odd() {}

    abstract void later();

    @Generated
    int made() { return 1; }

    public int compareTo(Odd<T> other) {
        class Local { int one() { return 1; } }
        try (var reader = new java.io.StringReader("")) {
            return new Object() { int two() { return 2; } }.two() + new Local().one();
        } finally {
            later();
        }
    }
}

class Second { void nothing() {} }
'''
REPORT = "target/site/jacoco/jacoco.xml"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("coverage") / "shop")
    repo.commit("Start", {PRICE: PRICE_TEXT, ODD: ODD_TEXT, ".gitignore": "target\n"})
    make_report(repo.path / REPORT, {"shop": (repo.path, "new Price().net(5);")})
    return repo


@pytest.fixture
def project(built, tmp_path):
    return Repo(shutil.copytree(built.path, tmp_path / "shop"))


def load(repo, *given):
    root = find_root(repo.path)
    paths = root.repository.listed_files()
    return CoverageReports.load(
        root, load_settings(repo.path), [repo.path / name for name in given], paths, root.head()
    )


def coverage_of(repo, path, *given):
    text = (repo.path / path).read_bytes()
    return load(repo, *given).of_file(path, outline(text, "utf-8"), text)


def write_long_ago(repo, files):
    repo.write(files)
    for name in files:
        os.utime(repo.path / name, (0, 0))


def test_lines_and_branches(project):
    coverage = coverage_of(project, PRICE, REPORT)
    assert (coverage.covered_lines, coverage.partly_covered_lines, coverage.missed_lines) == ([3, 8], [5], [6, 13])
    assert coverage.branches == [LineBranches(line=5, covered=1, missed=1)]
    net, gross = outline(PRICE_TEXT.encode(), "utf-8").methods
    assert (of_method(coverage, net).untested_share, of_method(coverage, gross).untested_share) == (2 / 5, 1)


def test_a_report_fits_every_kind_of_declaration(project):
    coverage = coverage_of(project, ODD, REPORT)
    assert coverage.status == "measured", coverage.note
    methods = {
        method.simple_name: of_method(coverage, method) for method in outline(ODD_TEXT.encode(), "utf-8").methods
    }
    assert (methods["made"].status, methods["made"].untested_share) == ("missing", 1)
    assert (methods["later"].status, methods["later"].untested_share) == ("measured", 0)


def test_a_file_that_no_report_has_is_not_covered(project):
    write_long_ago(project, {MAIN + "Tax.java": PRICE_TEXT.replace("Price", "Tax")})
    coverage = coverage_of(project, MAIN + "Tax.java", REPORT)
    assert (coverage.status, coverage.untested_share) == ("missing", 1)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("class Price", "\nclass Price", "it has code at line 3, where the file has none"),
        ("gross", "total", "it does not have Price.total(int) at line 12"),
        ("    }\n}", "    }\n    int more() { return 1; }\n}", "it does not have Price.more() at line 15"),
    ],
)
def test_a_report_of_another_text_does_not_fit(project, old, new, reason):
    write_long_ago(project, {PRICE: PRICE_TEXT.replace(old, new)})
    coverage = coverage_of(project, PRICE, REPORT)
    assert (coverage.status, coverage.covered_lines, coverage.untested_share) == ("outdated", [], 1)
    assert coverage.note.endswith(reason)


def test_an_edit_that_moves_no_line_outdates_the_report(project):
    project.write({PRICE: PRICE_TEXT.replace("- 1", "- 2")})
    assert coverage_of(project, PRICE, REPORT).note.endswith("the file was edited after the tests ran")
    project.commit("Lower the price", GIT_COMMITTER_DATE=f"{int(time.time()) + 5} +0000")
    assert coverage_of(project, PRICE, REPORT).status == "outdated"


def test_a_report_fits_a_later_checkout_even_with_crlf(project):
    project.write({PRICE: PRICE_TEXT.replace("\n", "\r\n")})
    assert coverage_of(project, PRICE, REPORT).missed_lines == [6, 13]


def test_reports_of_two_test_runs_add_up(project):
    make_report(project.path / "target/it.xml", {"shop": (project.path, "new Price().gross(5);")})
    assert coverage_of(project, PRICE, REPORT, "target/it.xml").missed_lines == [6]
    assert coverage_of(project, PRICE, "target/**/*.xml").missed_lines == [6]


def test_classes_without_line_numbers_are_not_covered(project):
    make_report(project.path / REPORT, {"shop": (project.path, "new Price().net(5);")}, ["-g:none"])
    assert coverage_of(project, PRICE, REPORT).note == "the coverage report has no lines of it"


def test_the_same_file_in_two_modules(repo):
    repo.commit("Start", {f"eu/{PRICE}": PRICE_TEXT, f"us/{PRICE}": PRICE_TEXT, "eu/pom.xml": "", "us/pom.xml": ""})
    eu = {"shop-eu": (repo.path / "eu", "new Price().net(5);")}
    us = {"shop-us": (repo.path / "us", "new Price().gross(5);")}
    make_report(repo.path / "eu" / REPORT, eu)
    make_report(repo.path / "all" / REPORT, eu | us)

    assert coverage_of(repo, f"eu/{PRICE}", f"eu/{REPORT}").missed_lines == [6, 13]
    assert coverage_of(repo, f"us/{PRICE}", f"eu/{REPORT}").status == "missing"
    assert coverage_of(repo, f"eu/{PRICE}", f"all/{REPORT}").missed_lines == [6, 13]
    assert coverage_of(repo, f"us/{PRICE}", f"all/{REPORT}").missed_lines == [5, 6, 8]

    report = (repo.path / "eu" / REPORT).read_text()
    repo.write({"moved.xml": report, "nameless.xml": report.replace('"shop-eu"', '"Our shop"')})
    assert coverage_of(repo, f"eu/{PRICE}", "moved.xml").status == "measured"
    assert coverage_of(repo, f"us/{PRICE}", "moved.xml").status == "missing"
    assert coverage_of(repo, f"eu/{PRICE}", "nameless.xml").status == "ambiguous"


def test_a_report_that_lies_anywhere_in_the_root_module_is_not_taken_for_its_own(project):
    write_long_ago(project, {"pom.xml": "", "us/pom.xml": "", f"us/{PRICE}": PRICE_TEXT})
    project.write({"reports/one.xml": (project.path / REPORT).read_text()})
    assert coverage_of(project, PRICE, REPORT).status == "measured"
    assert coverage_of(project, PRICE, "reports/one.xml").status == "ambiguous"


def test_the_setting_finds_reports_and_notes_what_is_no_use(project):
    assert load(project) is None
    project.write({".bugcast.toml": 'coverage = ["**/jacoco.xml"]'})
    assert coverage_of(project, PRICE).missed_lines == [6, 13]
    project.write({REPORT: (project.path / REPORT).read_text()[:-40]})
    assert "cut short" in load(project).notes[0]
    assert coverage_of(project, PRICE).status == "missing"
    project.write({REPORT: None})
    assert "No file matches `coverage`" in load(project).notes[0]


def test_the_dtd_is_not_read(project):
    assert '"report.dtd"' in (project.path / REPORT).read_text()
    project.write({"target/site/jacoco/report.dtd": "<!This is no DTD"})
    assert coverage_of(project, PRICE, REPORT).status == "measured"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not XML"),
        (b"\x01\xc0\xc0\x10\x07", "not XML"),
        ("<coverage/>", "it begins with <coverage>, not <report>"),
        ('<!DOCTYPE report [<!ENTITY a "b">]><report name="&a;"/>', "declares the entity `a`"),
        ('<!DOCTYPE report [<!ENTITY a SYSTEM "other.xml">]><report>&a;</report>', "declares the entity `a`"),
        ('<report><sourcefile name="A.java"><line nr="1" mi="-1" ci="0"/>', "expected a whole number, got '-1'"),
        ('<report><sourcefile name="A.java"><line nr="1"/>', "<line> lacks the attribute 'mi'"),
        ('<?xml version="1.0" encoding="no-such"?><report/>', "encoding"),
    ],
)
def test_a_bad_report_is_refused_with_its_cause(project, content, message):
    project.write({"bad.xml": content})
    with pytest.raises(BugcastError, match=f"bad.xml.*{message}"):
        load(project, "bad.xml")
