"""A lead's questions: where is the risk, what is untested, and what has changed since a release."""

import csv
import io

import pytest

import bugcast as api
from jacoco import make_report
from repos import CART, MAIN, Repo, cart, java, method, tangle

TILL = "till/src/main/java/shop/till/Till.java"
STOCK = "stock/src/main/java/shop/stock/Stock.java"
SHELF = "stock/src/main/java/shop/Shelf.java"
OWNERS = "* @all\n/till/ @money @all\n/stock/**/Shelf.java\n"


def in_package(package, name, *methods):
    return java(name, *methods).replace("package shop;", f"package {package};")


def till(version=0, extra=""):
    return in_package("shop.till", "Till", method("pay", version, extra), method("refund"))


def stock(*more):
    return in_package("shop.stock", "Stock", method("count", 0, tangle("count")), *more)


@pytest.fixture
def store(shop):
    """The shop, with two more modules and with owners. Its last commit has the tag `v1`."""
    builds = dict.fromkeys(["pom.xml", "till/pom.xml", "stock/pom.xml"], "<project/>")
    shelf = java("Shelf", "    int size() { return limit; }\n")
    shop.commit("Add modules", {**builds, TILL: till(), STOCK: stock(), SHELF: shelf, ".github/CODEOWNERS": OWNERS})
    shop.git("tag", "v1")
    return shop


@pytest.fixture
def released(store):
    """Since `v1`, one method was made worse, one edited and one added. A file was moved, and another removed."""
    store.commit("Fix the payment", {TILL: till(1, tangle("pay"))}, days=30)
    store.commit("Fix the total again", {CART: cart(total=9), STOCK: stock(method("order"))}, days=30)
    store.git("mv", f"{MAIN}Part1.java", "till/src/main/java/Part1.java")
    store.commit("Tidy", {f"{MAIN}Part0.java": None, SHELF: "// A shelf.\n" + (store.path / SHELF).read_text()})
    return store


def by_name(ranking):
    return {item.name: item for item in ranking.items}


def csv_rows(result):
    return list(csv.DictReader(io.StringIO(result.out)))


@pytest.mark.parametrize(
    ("by", "files_of_groups"),
    [
        ("package", {"shop": 7, "shop.till": 1, "shop.stock": 1}),
        ("module", {"(root module)": 6, "till": 1, "stock": 2}),
        ("owner", {"@all": 7, "@all @money": 1, "(no owner)": 1}),
    ],
)
def test_the_parts_add_up_to_the_whole(store, by, files_of_groups):
    files, methods = api.rank(store.path).items, api.rank(store.path, by="method").items
    ranking = api.rank(store.path, by=by, trivial=False)
    groups = ranking.items
    assert {group.name: group.files for group in groups} == files_of_groups
    assert sum(group.risk for group in groups) == pytest.approx(sum(file.risk for file in files))
    assert sum(group.risk for group in groups) == pytest.approx(ranking.totals.risk)
    assert sum(group.loc for group in groups) == sum(file.loc for file in files) == ranking.totals.loc
    assert sum(group.share for group in groups) == pytest.approx(1)
    assert sum(group.high_methods for group in groups) == sum(method.band == "high" for method in methods) > 0
    assert [group.risk for group in groups] == sorted((group.risk for group in groups), reverse=True)


def test_a_module_has_the_numbers_of_its_folder(store):
    module = by_name(api.rank(store.path, by="module"))["stock"]
    assert module.risk == pytest.approx(api.rank(store.path / "stock").totals.risk)
    assert (module.path, module.riskiest_files) == ("stock/src/main/java/shop", [STOCK, SHELF])


def test_groups_in_every_format(store, bugcast, rank):
    ranking = api.rank(store.path, by="owner")
    assert rank(store, by="owner") == ranking.to_dict()
    rows = csv_rows(bugcast("rank", store.path, "--by", "owner", "--format", "csv"))
    # A spreadsheet would take a cell that begins with @ for a formula.
    assert {row["name"].lstrip("'"): float(row["risk"]) for row in rows} == {g.name: g.risk for g in ranking.items}
    shown = bugcast("rank", store.path, "--by", "owner").out
    assert "@all @money" in shown and ".github/CODEOWNERS, by GitHub's rules" in shown


@pytest.mark.parametrize("by", ["method", "file", "module"])
def test_the_order_is_by_rate_or_by_total(store, by):
    by_rate, by_total = (api.rank(store.path, by=by, order=order).items for order in ("rate", "total"))
    assert [item.risk_per_loc for item in by_rate] == sorted((item.risk_per_loc for item in by_rate), reverse=True)
    assert [item.risk for item in by_total] == sorted((item.risk for item in by_rate), reverse=True)
    assert by_rate != by_total


def test_a_band_lists_itself_and_those_above(store):
    methods = api.rank(store.path, by="method").items
    for band, bands in (("high", {"high"}), ("medium", {"high", "medium"})):
        assert api.rank(store.path, by="method", band=band).items == [item for item in methods if item.band in bands]
    modules = api.rank(store.path, by="module").items
    with_high = api.rank(store.path, by="module", band="high").items
    assert with_high == [module for module in modules if module.high_methods] != modules


@pytest.mark.parametrize("by", ["method", "file", "module", "owner"])
def test_a_commit_has_the_numbers_of_its_checkout(store, tmp_path, by):
    store.commit("Configure", {".bugcast.toml": 'exclude = ["Part4.java"]'})
    store.git("tag", "v2")
    store.commit("Fix the payment", {TILL: till(1), "till/pom.xml": None, ".bugcast.toml": None}, days=90)
    store.write({CART: cart(add=7), ".github/CODEOWNERS": "* @new"})
    api.rank(store.path)  # The cache now knows of later commits.
    checkout = store.clone(tmp_path / "checkout", "--branch", "v2")
    assert api.rank(store.path, by=by, at="v2").to_dict() == api.rank(checkout.path, by=by).to_dict()


def test_a_commit_needs_no_working_tree_and_its_paths_need_not_exist(released, tmp_path):
    assert [item.name for item in api.rank(released.path / MAIN / "Part0.java", at="v1").items] == ["Part0.java"]
    bare = released.clone(tmp_path / "bare.git", "--bare")
    assert api.rank(bare.path, at="v1").items == api.rank(released.path, at="v1").items
    assert api.rank(bare.path, at="HEAD", since="v1").items == api.rank(released.path, since="v1").items


def test_changed_methods_have_todays_risk_beside_that_of_the_time(released):
    then, now = (by_name(api.rank(released.path, by="method", at=at)) for at in ("v1", None))
    changed = by_name(api.rank(released.path, by="method", since="v1"))
    verdicts = {name: item.since.verdict for name, item in changed.items()}
    assert verdicts == {"Till.pay(int)": "worse", "Cart.total(int)": "edited", "Stock.order(int)": "new"}
    assert all(item.risk == now[name].risk for name, item in changed.items())
    for name in ("Till.pay(int)", "Cart.total(int)"):
        assert changed[name].since.risk_before == pytest.approx(then[name].risk)
        assert changed[name].since.band_before == then[name].band


def test_a_file_that_was_only_moved_or_commented_has_not_changed(released):
    assert {item.path for item in api.rank(released.path, by="file", since="v1").items} == {TILL, CART, STOCK}


def test_the_modules_of_a_release_add_up_then_and_now(released):
    ranking = api.rank(released.path, since="v1")
    since, modules = ranking.since, ranking.items
    assert (ranking.by, since.commits, since.changed_files, since.removed_files) == ("module", 3, 3, 1)
    risk_then = api.rank(released.path, at="v1").totals.risk
    assert sum(module.since.risk_before for module in modules) == pytest.approx(risk_then)
    assert (since.risk_before, since.risk) == pytest.approx((risk_then, api.rank(released.path).totals.risk))
    assert sum(module.since.changed_risk for module in modules) == pytest.approx(since.changed_risk)
    assert since.changed_risk == pytest.approx(sum(method.risk for method in since.riskiest_methods))
    changed_risks = [module.since.changed_risk for module in modules]
    assert changed_risks == sorted(changed_risks, reverse=True)


def test_a_removed_module_and_an_uncommitted_edit_are_changes(store):
    store.commit("Drop the till", {TILL: None, "till/pom.xml": None})
    store.write({CART: cart(total=4, add=1)})
    modules = by_name(api.rank(store.path, since="v1"))
    assert list(modules) == ["(root module)", "till"]
    assert (modules["till"].risk, modules["till"].since.removed_files) == (0, 1)
    assert modules["till"].since.risk_before > 0


def test_a_release_from_another_branch_is_compared_as_it_was_released(store):
    store.git("switch", "-c", "maintenance")
    store.commit("Fix the payment", {TILL: till(1)})
    store.git("switch", "trunk")
    store.commit("Go on", {"README.md": "Hello"})
    ranking = api.rank(store.path, by="method", since="maintenance")
    assert list(by_name(ranking)) == ["Till.pay(int)"]
    assert any("1 commit to Java that HEAD lacks" in note for note in ranking.notes)


def test_a_release_of_many_modules_fits_one_screen(repo, bugcast, monkeypatch):
    def modules(version):
        return {f"m{n}/{MAIN}C{n}.java": java(f"C{n}", method(f"step{n}", version)) for n in range(30)}

    repo.commit("Start", modules(0) | {f"m{n}/pom.xml": "" for n in range(30)})
    repo.commit("Fix every step", modules(1), days=400)
    monkeypatch.setenv("COLUMNS", "100")
    shown = bugcast("rank", repo.path, "--since", "HEAD~").out
    assert len(shown.splitlines()) <= 30
    assert "These are 10 of 30 changed modules." in shown


def test_a_release_as_csv_and_text(released, bugcast):
    rows = csv_rows(bugcast("rank", released.path, "--since", "v1", "--by", "method", "--format", "csv"))
    assert {row["since_verdict"] for row in rows} == {"worse", "edited", "new"}
    shown = bugcast("rank", released.path, "--since", "v1", "--by", "method").out
    assert "made worse; it was" in shown
    assert "There are no changed modules" in bugcast("rank", released.path, "--since", "HEAD").out


def test_check_does_not_compare_a_release_with_single_commits(tmp_path, check, bugcast):
    commits = [(1, f"Fix case {n}", {CART: cart(total=n)}) for n in range(80)]
    repo = Repo(tmp_path / "long").commit_many(commits)
    assert check(repo, "--base", "HEAD~50")["change"]
    assert check(repo, "--base", "HEAD~51")["change"] is None
    shown = bugcast("check", "--base", "HEAD~51").out
    assert f"rank --since {repo.git('rev-parse', 'HEAD~51')[:7]}" in shown
    assert "Cart.total(int), line" not in shown


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--at", "v9"], "v9 is not a commit here"),
        (["--since", "v9"], "v9 is not a commit here"),
        (["--since", ""], "`since` must name a commit"),
        (["--since", "v1", "--at", "v1~"], "v1 comes after v1~"),
        (["--at", "v1~", "till"], "has no Java files in"),
        (["--at", "v1~", "--by", "owner"], "needs a CODEOWNERS file"),
        (["--order", "untested"], "give --coverage FILE"),
        (["--coverage", "none.xml"], "none.xml: no such file"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(store, bugcast, monkeypatch, options, cause):
    monkeypatch.chdir(store.path)
    assert cause in bugcast("rank", *options).refusal


PRICE = """package shop;

class Price {
    int net(int amount) {
        if (amount < 0) {
            throw new IllegalArgumentException();
        }
        return amount - 1;
    }

    int gross(int amount) {
        int tax = amount / 5;
        return amount + tax;
    }

    int half(int amount) {
        return amount / 2;
    }
}
"""


def test_the_risk_that_no_test_runs(repo, tmp_path, bugcast):
    repo.commit("Start", {f"price/{MAIN}Price.java": PRICE, "price/pom.xml": "", TILL: till(), "till/pom.xml": ""})
    tests = "new Price().net(1); new Price().half(2);"
    report = make_report(tmp_path / "jacoco.xml", {"price": (repo.path / "price", tests)})
    methods = by_name(api.rank(repo.path, by="method", order="untested", coverage=report))
    net, gross, half = (methods[f"Price.{name}(int)"] for name in ("net", "gross", "half"))
    assert (net.coverage.missed_lines, net.coverage.missed_branch_lines) == ([6], [5])
    assert net.coverage.untested_risk == pytest.approx(net.risk * 2 / 5)  # It has three lines and two branches.
    assert (gross.coverage.untested_risk, half.coverage.untested_risk) == (gross.risk, 0)
    pay = methods["Till.pay(int)"]
    assert (pay.coverage.status, pay.coverage.untested_risk) == ("missing", pay.risk)
    untested = [method.coverage.untested_risk for method in methods.values()]
    assert untested == sorted(untested, reverse=True)

    ranking = api.rank(repo.path, by="module", coverage=[report])
    files = api.rank(repo.path, coverage=[report]).items
    for parts in (ranking.items, files):
        assert sum(part.coverage.untested_risk for part in parts) == pytest.approx(ranking.coverage.untested_risk)
    assert ranking.coverage.unmeasured_risk == pytest.approx(by_name(ranking)["till"].risk)

    options = ("rank", repo.path, "--by", "method", "--coverage", report, "--trivial")
    shown = bugcast(*options).out
    for words in ("no test ran line 6", "never taken at line 5", "lines 12-13", "No coverage report has 1 file"):
        assert words in shown
    rows = {row["name"]: row for row in csv_rows(bugcast(*options, "--format", "csv"))}
    assert rows["Price.gross(int)"]["coverage_missed_lines"] == "12; 13"

    make_report(report, {"price": (repo.path / "price", "new Price().gross(1);")})
    gross = by_name(api.rank(repo.path, by="method", coverage=report))["Price.gross(int)"]
    assert gross.coverage.untested_risk == 0

    repo.write({f"price/{MAIN}Price.java": "\n\n" + PRICE})
    half = by_name(api.rank(repo.path, by="method", coverage=report))["Price.half(int)"]
    assert (half.coverage.status, half.coverage.untested_risk) == ("outdated", half.risk)


def test_a_setting_that_matches_no_report_only_adds_a_note(shop):
    shop.write({".bugcast.toml": 'coverage = ["**/jacoco.xml"]'})
    ranking = api.rank(shop.path)
    assert ranking.coverage is None
    assert any("No file matches `coverage`" in note for note in ranking.notes)
