import pytest

from bugcast.history.commit_table import CommitTable
from bugcast.model.file import load_model
from bugcast.model.fix_finder import fix_rule
from bugcast.project.settings import load_settings
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from repos import CART, cart, java, method


def rule_of(repo):
    return fix_rule(load_settings(repo.path).fixes, repo.path, load_model().graphs["fix"])


def commit_all(repo, messages):
    """Make a one-line change with each message, and return the hash of each."""
    repo.commit("Start", {CART: cart()})
    for number, message in enumerate(messages, 1):
        repo.commit(message, {CART: cart(total=number)})
    return {commit.message: commit.name.decode() for commit in repo.history().commits}


def fixes(repo):
    commits = repo.history().commits
    rule = rule_of(repo)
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
    "fix(import): crash on empty CSV files",
    "Merged PR 7: fix(cart): totals",
    "Merged in topic (pull request #7)\n\nfix(cart): totals",
    "Pull request #7: fix(cart): totals",
    "[Bug][cart] Totals",
    "Fix the cart's rounding (#15)",
    "修复购物车金额错误",
    "Fehler im Warenkorb behoben",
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
    "Use a fixed rate for the total",
    "Merged PR 8: feat: avoid a null total",
    "修复错别字",
]


def test_the_finder_reads_trackers_and_forges_and_ignores_chores(repo):
    commit_all(repo, FIXES + OTHERS)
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
        "Pull request #7: Fix NPE in total\n\nMerge in SHOP/shop from topic to trunk",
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


def test_a_dependency_bot_fixes_nothing(repo):
    commit_all(repo, ["fix: totals"])
    repo.write({CART: cart(total=2)})
    repo.git("commit", "-am", "fix: move to money 2", "--author", "renovate[bot] <bot@example.com>")
    assert fixes(repo) == ["fix: totals"]


def test_a_squash_is_titled_without_its_prefix(repo, bugcast):
    commit_all(repo, ["Merged in topic (pull request #7)\n\nfix: wrong total"])
    explanation = bugcast("explain", f"{repo.path / CART}:15").out
    assert "fix: wrong total" in explanation
    assert "Merged in" not in explanation


def test_a_teams_pattern_sees_the_prefix_of_a_squash(repo):
    squash = "Merged in bugfix/total (pull request #7)\n\nTotals"
    commit_all(repo, [squash, "fix: totals"])
    repo.write({".bugcast.toml": "[fixes]\npattern = '^Merged in bugfix/'"})
    assert fixes(repo) == [squash]


AMENDED = ["fix: totals", "fix: totals [wip]", "oops: totals", "oops: totals [wip]", "Rename a variable"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", [0, 1]),
        ("also_pattern = '^oops'", [0, 1, 2, 3]),
        ("never_pattern = 'wip'", [0]),
        ("also_pattern = '^oops'\nnever_pattern = 'wip'", [0, 2]),
        ("also_commits = ['{4:.7}']\nnever_commits = ['{0}']", [1, 4]),
        ("also_commits = ['{3}']\nnever_pattern = 'wip'", [0, 3]),
        ("also_pattern = '^oops'\nnever_commits = ['{2:.9}']", [0, 1, 3]),
        ("pattern = '^oops'\nnever_pattern = 'wip'\nalso_commits = ['{4}']", [2, 4]),
    ],
)
def test_a_team_adds_to_a_rule_or_vetoes_its_choices(repo, settings, expected):
    hashes = commit_all(repo, AMENDED)
    settings = settings.format(*(hashes[message].upper() for message in AMENDED))
    repo.write({".bugcast.toml": f"[fixes]\n{settings}"})
    assert fixes(repo) == [AMENDED[index] for index in expected]


def test_a_new_veto_is_not_hidden_by_the_cache(repo, bugcast):
    commit_all(repo, ["fix: wrong total"])
    assert "fix: wrong total" in bugcast("explain", f"{repo.path / CART}:15").out
    for pattern, is_fix in [("wrong", False), ("right", True)]:
        repo.write({".bugcast.toml": f"[fixes]\nnever_pattern = '{pattern}'"})
        assert ("None found" not in bugcast("explain", f"{repo.path / CART}:15").out) == is_fix


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("also_pattern = '('", "`fixes.also_pattern` is not a regular expression"),
        (r'never_pattern = "\bwip"', "`fixes.never_pattern` holds a backspace"),
        ("never_pattern = 'wip|'", "matches every message"),
        ("also_commits = ['HEAD~1']", "`fixes.also_commits` holds 'HEAD~1'"),
        ("never_commits = ['abc']", "7 or more"),
        ("also_commits = ['abcdef12']\nnever_commits = ['ABCDEF1']", "in both"),
    ],
)
def test_a_bad_amendment_names_the_cause(tmp_path, settings, cause):
    (tmp_path / ".bugcast.toml").write_text(f"[fixes]\n{settings}")
    with pytest.raises(BugcastError, match=cause):
        load_settings(tmp_path)


@pytest.mark.parametrize(
    ("settings", "fix_count", "commit_count", "cause"),
    [
        ("", 0, 50, "None of the 50 commits"),
        ("", 0, 49, None),
        ("", 1, 5000, None),
        ("pattern = 'oops'", 0, 3, "matches the pattern oops"),
        ("pattern = 'oops'", 0, 0, None),
        ("pattern = 'oops'", 1, 3, None),
        ("pattern = 'oops'\nnever_pattern = 'o'", 0, 3, "amended by never_pattern"),
        ("also_pattern = 'oops'", 0, 3, "made a fix by also_pattern"),
    ],
)
def test_a_rule_that_finds_no_fix_says_so(repo, settings, fix_count, commit_count, cause):
    repo.write({".bugcast.toml": f"[fixes]\n{settings}"})
    warning = rule_of(repo).warning(fix_count, commit_count)
    if cause:
        assert cause in warning
        assert "[fixes] in .bugcast.toml" in warning
    else:
        assert warning == ""


@pytest.mark.parametrize(
    ("settings", "warns"),
    [("also_pattern = 'oops'", False), ("also_pattern = 'ouch'", True), ("also_commits = ['0123456789']", True)],
)
def test_an_addition_that_matches_nothing_is_told_of(repo, settings, warns):
    commit_all(repo, AMENDED)
    repo.write({".bugcast.toml": f"[fixes]\n{settings}"})
    rule = rule_of(repo)
    chances = rule.chances(repo.history().commits, Cache(None))
    assert ("made a fix by also_" in rule.warning(len(fixes(repo)), len(chances), chances)) == warns
