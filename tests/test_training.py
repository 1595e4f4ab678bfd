"""These tests cover features and labels, and models that are trained from scratch."""

from dataclasses import replace

import numpy as np
import pytest

from bugcast.model.feature_names import ALL
from bugcast.model.file import load_model
from bugcast.project.change import uncommitted_change
from bugcast.project.texts import ChangedTexts
from bugcast.scoring.features import matrix
from bugcast.support.curves import effort_curve
from bugcast.support.workers import Workers
from bugcast_training.corpus import local_repository
from bugcast_training.mining import feature_table, mine
from bugcast_training.replay import open_replay
from repos import CART, MAIN, cart, java, method, planted

FIX_FINDER = load_model().graphs["fix"]


def features_at(repo, commit):
    repository = replace(local_repository(repo.path), commit=commit.encode())
    with Workers() as workers, open_replay(repository, FIX_FINDER, workers) as replay:
        return feature_table(replay.snapshot.measure_itself())


def test_no_feature_sees_the_future(shop):
    shop.git("switch", "-c", "slow")
    shop.commit("fix: begun before the date, merged after it", {CART: cart(add=1, total=4)})
    shop.git("switch", "trunk")
    date = shop.commit("fix: wrong clearing", {CART: cart(total=4, clear=1)}, days=5, author="dev-b")
    before = features_at(shop, date)

    shop.merge("slow")
    shop.commit("fix: a clock that was wrong", {CART: cart(add=2, total=5, clear=1)}, days=-300)
    shop.commit(
        "Move, and call", {CART: None, "Cart.java": cart(), "User.java": "class U { Cart c; int n = c.add(1); }"}
    )
    files = {
        ".mailmap": "dev-a <dev-a@example.invalid> <dev-b@example.invalid>\n",
        ".git-blame-ignore-revs": date,
        ".gitattributes": "Part1.java linguist-generated\n",
    }
    today = shop.commit("Tell git more", files, days=700)
    assert not np.array_equal(features_at(shop, today), before)
    np.testing.assert_array_equal(features_at(shop, date), before)
    np.testing.assert_array_equal(features_at(shop.clone(shop.path.with_name("uncached")), date), before)


def test_labels_are_the_fixes_of_the_next_year_traced_back(repo):
    repo.commit("Start", {CART: cart()})
    repo.commit("fix: already known", {CART: cart(clear=1)}, days=200)
    moved = MAIN + "Basket.java"
    repo.commit("refactor: move", {CART: None, moved: "// moved\n" + cart(clear=1)}, days=10)
    repo.commit("feat: rewrite a line", {moved: cart(total=7, clear=1)})
    repo.commit("fix: one method", {moved: cart(total=8, clear=1)})
    repo.commit("fix: two methods", {moved: cart(add=1, total=9, clear=1)})
    guarded = java("Cart", method("add", 1, "        check();\n"), method("total", 9), method("clear", 1))
    repo.commit("fix: only inserts", {moved: guarded})
    repo.commit("fix: too late", {moved: guarded.replace("amount + 1", "amount + 2")}, days=355)
    (table,) = mine(local_repository(repo.path), FIX_FINDER, dates=5).tables
    assert table.date == "2020-07-20"
    # The rows are add, total, clear, and the code that is in no method.
    assert table.fixes_per_row.tolist() == [1.5, 1.5, 0, 0]
    assert table.column("fixes").tolist() == [0, 0, 1, 0]


def features_of_uncommitted_cart(repo):
    with Workers() as workers, open_replay(local_repository(repo.path), FIX_FINDER, workers) as replay:
        snapshot = replay.snapshot
        change = uncommitted_change(snapshot.root.repository, snapshot.commit)
        files, _ = snapshot.read(ChangedTexts(snapshot.committed, change), [CART])
        return matrix(snapshot.score(files).prediction.columns, ALL)


def test_the_rows_after_a_change_are_what_the_hook_saw_and_are_labelled_by_the_next_year(repo):
    def fix(old, new, days=1):
        repo.commit("fix: a wrong amount", {CART: (repo.path / CART).read_text().replace(old, new)}, days=days)

    repo.commit("Start", {CART: cart()})
    repo.commit("fix: wrong clearing", {CART: cart(clear=1)}, days=200)
    repo.write({CART: java("Cart", method("add"), method("total", 1), method("clear", 1), method("count"))})
    seen_by_the_hook = features_of_uncommitted_cart(repo)
    repo.commit("fix: no feature may see this message, author or date", days=20, author="dev-b")
    fix("totalResult = amount + 1", "totalResult = amount + 2", days=200)
    fix("totalResult > limit", "totalResult > 0")
    fix("addResult > limit", "addResult > 0")
    repo.commit("Reach the second date", days=147)
    fix("countResult > limit", "countResult > 0", days=30)  # This is more than a year after the change.
    repo.commit("Give the second date its year", days=340)

    first_date, _ = mine(local_repository(repo.path), FIX_FINDER, dates=2).tables
    (edit,) = first_date.edits
    # The change touched total and count, which are the second and the fourth row of the file.
    np.testing.assert_array_equal(edit.features, seen_by_the_hook[[1, 3]])
    assert edit.soft_labels.round().tolist() == [2, 0]
    assert edit.soft_labels_of_written_lines.round().tolist() == [1, 0]


def test_a_change_is_labelled_by_later_fixes_and_its_features_know_none_of_them(repo):
    def change_table():
        return mine(local_repository(repo.path), FIX_FINDER, dates=1).changes

    repo.commit("Start", {CART: cart()})
    wrong = repo.commit("feat: a new total", {CART: cart(total=1)})
    right = repo.commit("feat: a new way to add", {CART: cart(add=1, total=1)})
    before = change_table()
    repo.commit("fix: wrong total", {CART: cart(add=1, total=2)}, days=100)
    repo.commit("fix: wrong sum, found too late", {CART: cart(add=2, total=2)}, days=700)
    after = change_table()
    assert after.names[2:].tolist() == before.names.tolist() == [right.encode(), wrong.encode()]
    assert after.soft_labels.round().tolist() == [0, 0, 0, 1]
    assert after.is_settled.tolist() == [False, False, True, True]
    np.testing.assert_array_equal(after.features[2:], before.features)


def test_an_effort_curve_reads_ties_at_an_even_pace():
    lines_read, fixes_met = effort_curve(np.array([1, 2, 1]), np.array([4, 2, 4]), np.array([0, 1, 3]))
    assert lines_read.tolist() == [0, 0.2, 1]
    assert fixes_met.tolist() == [0, 0.25, 1]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Make a folder with the repositories r0 and r1, and a corpus file that lists them."""
    folder = tmp_path_factory.mktemp("corpus")
    entries = []
    for seed in range(2):
        repo = planted(folder / f"r{seed}", seed)
        head = repo.git("rev-parse", "HEAD")
        entries.append(f'[[repository]]\nname = "us/r{seed}"\nurl = "{repo.path}"\ncommit = "{head}"\n')
    (folder / "corpus.toml").write_text("".join(entries))
    return folder


def test_a_trained_model_learns_a_planted_signal_is_repeatable_and_ranks(corpus, bugcast, rank, tmp_path):
    arguments = "train", "--corpus", corpus / "corpus.toml", "--clones", tmp_path / "clones", "--from-scratch", "--out"
    result = bugcast(*arguments, tmp_path / "a")
    assert result.code == 0, result.err
    scores = load_model(tmp_path / "a").manifest.scores["risk"]
    assert scores["risk_without_history"]["in_20%"] > 0.9
    assert scores["longest first"]["in_20%"] < 0.3
    bugcast(*arguments, tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    (tmp_path / "new").mkdir()
    (tmp_path / "new/A.java").write_text(java("A", method("a"), "synchronized" + method("b"), method("c")))
    assert rank(tmp_path / "new", "--model", tmp_path / "a")["items"][0]["name"] == "A.b(int)"


def test_too_little_history_is_refused_and_the_old_file_stays(shop, bugcast, tmp_path):
    (tmp_path / "old").write_text("old")
    assert "no fix to learn from" in bugcast("train", shop.path, "--out", tmp_path / "old").refusal
    assert (tmp_path / "old").read_text() == "old"


def test_the_fix_finder_learns_its_list_and_is_at_chance_on_a_shuffled_one(repo):
    from bugcast_training.fix_finder import LabelledCommits, cross_validate_fix_finder

    repo.commit("Start", {CART: cart()})
    repo.commit("Edit", {CART: cart(total=1)})
    template = repo.history().commits[-1]
    random = np.random.default_rng(0)
    repositories = []
    for name in "abcd":
        is_fix = random.random(200) < 0.4
        messages = [f"AB-{n} {'mend' if fix else 'extend'} the cart" for n, fix in enumerate(is_fix)]
        commits = [template.__replace__(message=message) for message in messages]
        repositories.append(LabelledCommits(name, commits, is_fix, is_covered=np.ones(200, bool)))
    assert {scores["f1"] for scores in cross_validate_fix_finder(repositories).values()} == {1}

    shuffled = [replace(labelled, is_fix=random.permutation(labelled.is_fix)) for labelled in repositories]
    aucs = [scores["auc"] for scores in cross_validate_fix_finder(shuffled).values()]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("network", ["cnn-mlp", "dnn-17"])
def test_a_network_trained_as_a_rate_serves_in_rank(corpus, bugcast, rank, tmp_path, network):
    # The trainer itself refuses an export that differs from Keras by more than 1e-4.
    options = "--network", network, "--epochs", 8, "--folds", 0, "--out", tmp_path / "m"
    result = bugcast("train", corpus / "r0", corpus / "r1", *options)
    assert "Device: " in result.out, result.err
    assert bool(load_model(tmp_path / "m").graphs["risk"].info.vocabulary) == (network == "cnn-mlp")
    items = rank(corpus / "r0", "--model", tmp_path / "m")["items"]
    assert {item["name"] for item in items[:10]} == {f"Cart.m{n}(int)" for n in range(0, 60, 6)}
    assert sum(item["risk"] for item in items) == pytest.approx(365 / 16, rel=0.3)
    assert items[0]["reasons"]


def test_an_export_that_differs_is_refused():
    from bugcast_training.export import check_parity

    with pytest.raises(AssertionError, match="differs"):
        check_parity(np.array([1.0, 2.0]), np.array([1.0, 2.0002]))
