import pytest

from bugcast.history.commit_table import CommitTable
from bugcast.history.tracker import read_bug_keys
from bugcast.model.file import load_model
from bugcast.model.fix_finder import fix_rule
from bugcast.project.settings import load_settings
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from repos import CART, cart, java, method


def fixes(repo):
    commits = repo.history().commits
    rule = fix_rule(load_settings(repo.path).fixes, repo.path, load_model().graphs["fix"])
    changes = CommitTable.of(
        commits, rule.chances(commits, Cache(None)), rule.threshold, {c.author: "" for c in commits}
    )
    return [commit.message for commit, is_fix in zip(commits, changes.is_fix, strict=True) if is_fix]


FIXES = [
    "Fix NPE when the cart is empty",
    "fix: total is off by one",
    "fix(cart)!: total is off by one",
    "Handle an empty cart\n\nFixes #12",
    "Guard the total, fixes gh-12",
    "SHOP-31: Deadlock when two tills close at once",
    "SHOP-32 NullPointerException in total",
    "Fix build() returning null for an empty cart",
    "fix: comment parsing fails for nested blocks",
]
OTHERS = [
    "Fix typo",
    "Fix typos in the error message (#14)",
    "Fix flaky CartTest",
    "Fix the build on JDK 17",
    "Fix failing tests",
    "fix: typo in a name",
    "fix(docs): wrong link",
    "SHOP-33 Fix checkstyle",
    "Fix compiler warnings",
    "feat: avoid a null total\n\nFixes #13",
    "refactor: fix up the names",
    "Add a discount to the total",
    "Rename a variable",
    "Clean up",
    "SHOP-34 Add support for coupons",
]


def test_the_finder_reads_trackers_and_forges_and_ignores_chores(repo):
    repo.commit("Start", {CART: cart()})
    for number, message in enumerate(FIXES + OTHERS, 1):
        repo.commit(message, {CART: cart(total=number)})
    assert fixes(repo) == FIXES


def test_a_fix_must_change_production_code(repo):
    test = "src/test/java/shop/CartTest.java"
    repo.commit("Start", {CART: cart(), test: cart()})
    repo.commit("fix: wrong total", {test: cart(total=1)})
    repo.commit("fix: wrong total", {"pom.xml": "<project/>"})
    repo.commit("fix: wrong total", {CART: cart().replace("class", "/** A cart. */\nclass")})
    assert fixes(repo) == []


def test_the_shape_of_the_diff_counts(repo):
    repo.commit("Start", {CART: cart()})
    repo.commit("SHOP-1 Totals", {CART: cart().replace("totalResult > limit", "limit != null && totalResult > limit")})
    grown = {f"New{n}.java": java(f"New{n}", *("public" + method(f"m{m}") for m in range(20))) for n in range(9)}
    repo.commit("SHOP-2 Totals", {CART: cart(), **grown})
    assert fixes(repo) == ["SHOP-1 Totals"]


@pytest.mark.parametrize(
    "merge",
    [
        "Merge pull request #7 from fork/topic\n\nFix NPE in total",
        "Merge branch 'topic' into 'trunk'\n\nFix NPE in total\n\nSee merge request shop/shop!7",
        "Merged in topic (pull request #7)\n\nFix NPE in total",
        "Merged PR 7: Fix NPE in total",
    ],
)
def test_a_pull_request_title_makes_one_fix_of_its_commits(repo, bugcast, merge):
    repo.commit("Start", {CART: cart()})
    repo.git("switch", "-c", "topic")
    repo.commit("wip", {CART: cart(total=1)})
    repo.commit("Fix NPE for real", {CART: cart(total=2)})
    repo.git("switch", "trunk")
    repo.merge("topic", merge)
    assert fixes(repo) == [merge]
    assert "Fix NPE in total" in bugcast("explain", f"{repo.path / CART}:15").out
    assert "None found" in bugcast("explain", f"{repo.path / CART}:7").out


def test_a_plain_merge_keeps_the_messages_of_its_branch(repo):
    repo.commit("Start", {CART: cart()})
    repo.git("switch", "-c", "fix-totals")
    repo.commit("Fix NPE in total", {CART: cart(total=1)})
    repo.commit("Rename a variable", {CART: cart(add=1, total=1)})
    repo.git("switch", "trunk")
    repo.merge("fix-totals", "Merge branch 'fix-totals'")
    assert fixes(repo) == ["Fix NPE in total"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (r"pattern = '^\[oops\]'", ["[oops] total"]),
        ('issues = "bugs.csv"', ["shop-1 total", "Total, see #7"]),
        ("issues = 'bugs.csv'\npattern = 'oops'", ["[oops] total", "shop-1 total", "Total, see #7"]),
    ],
)
def test_a_team_overrides_the_finder(repo, rule, expected):
    repo.commit("Start", {CART: cart()})
    messages = ["[oops] total", "shop-1 total", "SHOP-12 total", "WORKSHOP-1 total", "Total, see #7", "fix: 7 totals"]
    for number, message in enumerate(messages, 1):
        repo.commit(message, {CART: cart(total=number)})
    repo.write({".bugcast.toml": f"[fixes]\n{rule}\n", "bugs.csv": "SHOP-1\n#7\n"})
    assert fixes(repo) == expected


@pytest.mark.parametrize(
    "export",
    [
        'Summary,Issue key,Issue id,Issue Type\n"A, on\nsave",AA-1,100,Bug\nWish,AA-2,101,Story\nLeak,AA-3,102,Bug\n',
        "\ufeffsep=;\r\nKEY;Type\r\naa-1;bug\r\n\r\n;\r\nAA-2;Task\r\nAA-3;Defect\r\n",
        "Our bugs\n\nSummary\tIssue Key \nx\t AA-1\ny\tAA-3\n",
        "AA-1\n\nAA-3",
        "Key,Type\nAA-1,\uff22\uff55\uff47\nAA-3,Bug\n",
    ],
)
def test_tracker_exports_as_people_save_them(tmp_path, export):
    (tmp_path / "bugs.csv").write_bytes(export.encode())
    assert read_bug_keys(tmp_path / "bugs.csv") == {"AA-1", "AA-3"}


@pytest.mark.parametrize(
    ("export", "cause"),
    [
        (b"Summary,Status\nx,Done\n", "no column"),
        (b"", "no column"),
        (b"Key,Type\nAA-1,Story\n", "type Bug"),
        (b"Key\nAA-1\nwhat\n", "line 3"),
        ("Key\nAA-1\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_export_names_the_cause(tmp_path, export, cause):
    (tmp_path / "bugs.csv").write_bytes(export)
    with pytest.raises(BugcastError, match=cause):
        read_bug_keys(tmp_path / "bugs.csv")
