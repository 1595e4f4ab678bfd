import os
import random

import pytest

from bugcast.history import lines
from bugcast.history.commits import commit_number, line_keys
from repos import CART, MAIN, Repo, cart, java, method
from systems import NOT_UNICODE, link, needs_bytes_as_file_names, needs_odd_file_names


@pytest.fixture
def started(repo):
    repo.commit("start", {CART: cart()})
    repo.commit("first", {CART: cart(total=1)})
    return repo


def test_each_method_has_its_own_past(started):
    started.commit("second", {CART: cart(add=1, total=2)})
    assert started.past_of("total") == ["start", "first", "second"]
    assert started.past_of("add") == ["start", "second"]
    assert started.past_of("clear") == ["start"]


def test_a_line_that_came_and_went_leaves_both_changes(started):
    with_line = java("Cart", method("add", extra="        audit();\n"), method("total", 1), method("clear"))
    started.commit("insert", {CART: with_line})
    started.commit("delete", {CART: cart(total=1)})
    assert started.past_of("add") == ["start", "insert", "delete"]


def test_deleting_a_method_does_not_touch_its_neighbours(started):
    started.commit("delete", {CART: java("Cart", method("add"), method("clear"))})
    assert started.past_of("add") == started.past_of("clear") == ["start"]


def test_a_package_move_keeps_the_past_and_is_no_change(started):
    moved = "src/main/java/till/Cart.java"
    started.commit("move", {CART: None, moved: cart(total=1).replace("package shop", "package till")})
    assert started.past_of("total", moved) == ["start", "first"]


def test_a_renamed_method_keeps_its_past(started):
    started.commit("rename", {CART: cart(total=1).replace("int total(", "int sum(")})
    assert started.past_of("sum") == ["start", "first", "rename"]


def test_a_method_keeps_its_past_when_it_moves_in_its_file_and_to_another(started):
    started.commit("reorder", {CART: java("Cart", method("add"), method("clear"), method("total", 1))})
    assert started.past_of("total")[:2] == ["start", "first"]
    till = MAIN + "Till.java"
    started.commit(
        "extract", {CART: java("Cart", method("add"), method("clear")), till: java("Till", method("total", 1))}
    )
    assert started.past_of("total", till)[:2] == ["start", "first"]
    assert "extract" not in started.past_of("total", till)
    assert "first" not in started.past_of("add") + started.past_of("clear")


def test_a_large_rename_is_followed_whatever_the_rename_limit(repo):
    repo.git("config", "diff.renameLimit", "1")
    texts = {n: java(f"C{n}", *(method(f"m{n}x{m}") for m in range(3))) for n in range(6)}
    repo.commit("start", {f"a/C{n}.java": text for n, text in texts.items()})
    moved = {f"b/D{n}.java": text.replace("class C", "class D") for n, text in texts.items()}
    repo.commit("move", dict.fromkeys(f"a/C{n}.java" for n in texts) | moved)
    assert all(edit.old_path and edit.new_path for edit in repo.history().commits[-1].edits)


@pytest.mark.parametrize(
    "restyle",
    [
        lambda text: text.replace("    ", "\t"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" {\n", "\n{\n"),
        lambda text: text.replace("amount + ", "amount\n + "),
        lambda text: text.replace("        return", "        // the answer\n\n        return"),
    ],
    ids=["tabs", "crlf", "braces", "wrapping", "comments"],
)
def test_a_reformat_is_no_change(started, restyle):
    started.commit("restyle", {CART: restyle(cart(total=1))})
    assert started.past_of("total") == ["start", "first"]


def test_an_ignored_revision_is_no_change(started):
    sweep = started.commit("sweep", {CART: cart(total=1).replace("        int ", "        final int ")})
    assert started.past_of("total", cached=True) == ["start", "first", "sweep"]
    assert started.past_of("total", cached=True, ignore=sweep) == ["start", "first"]


def diverged(repo):
    repo.git("switch", "-c", "topic")
    repo.commit("on topic", {CART: cart(total=2)})
    repo.git("switch", "trunk")
    repo.commit("on trunk", {CART: cart(add=1, total=1)})


@pytest.mark.parametrize("workflow", ["merge", "squash", "rebase", "back-merge", "cherry-pick then merge"])
def test_a_change_counts_once_in_every_workflow(started, workflow):
    diverged(started)
    if workflow == "squash":
        started.git("merge", "--squash", "topic")
        started.commit("on topic")
    elif workflow == "rebase":
        started.git("rebase", "trunk", "topic")
    else:
        if workflow == "back-merge":
            started.git("switch", "topic")
            started.merge("trunk")
            started.git("switch", "trunk")
        elif workflow != "merge":
            started.git("cherry-pick", "topic")
        started.merge("topic")
    assert started.past_of("total") == ["start", "first", "on topic"]
    assert started.past_of("add") == ["start", "on trunk"]


def test_a_branch_edit_follows_a_rename_on_the_trunk(started):
    diverged(started)
    basket = MAIN + "Basket.java"
    started.commit("rename", {CART: None, basket: cart(add=1, total=1)})
    started.merge("topic")
    assert started.past_of("total", basket) == ["start", "first", "on topic"]


def test_a_deletion_on_a_branch_survives_the_merge(started):
    started.git("switch", "-c", "topic")
    started.commit("on topic", {CART: cart(total=1).replace('            report("clear", clearResult);\n', "")})
    started.git("switch", "trunk")
    started.commit("on trunk", {CART: cart(add=1, total=1)})
    started.merge("topic")
    assert started.past_of("clear") == ["start", "on topic"]


def test_a_resolved_conflict_keeps_the_past_of_both_sides(started):
    diverged(started)
    started.commit("clash", {CART: cart(add=1, total=3)})
    started.git("merge", "topic", check=False)
    started.commit("resolve", {CART: cart(add=1, total=4)})
    assert set(started.past_of("total")) == {"start", "first", "on topic", "clash", "resolve"}


def test_octopus_merges_and_second_roots(started):
    for name in ("A", "B"):
        started.git("switch", "-c", name, "trunk")
        started.commit(f"add {name}", {f"{name}.java": java(name, method("f"))})
    started.git("switch", "--orphan", "other")
    started.commit("add C", {"C.java": java("C", method("f"))})
    started.git("switch", "trunk")
    started.git("merge", "--no-ff", "-m", "octopus", "A", "B")
    started.git("merge", "--allow-unrelated-histories", "-m", "graft", "other")
    assert [started.past_of("f", f"{name}.java") for name in "ABC"] == [["add A"], ["add B"], ["add C"]]


def test_szz_links_a_fix_to_the_commit_that_wrote_the_line_through_a_move_and_a_reformat(started):
    inducing = started.git("rev-parse", "HEAD")
    moved = "till/Cart.java"
    started.commit("move", {CART: None, moved: cart(total=1).replace("    ", "\t")})
    fix = started.commit("fix", {moved: cart(total=2).replace("    ", "\t")})
    history = started.history()
    links = history.inducers({version for version in history.versions if version.commit.subject == "fix"})
    assert links == {fix.encode(): {inducing.encode(): 1}}


@pytest.mark.parametrize(
    "path",
    [
        *("a b.java", "-dash.java", "é.java"),
        *(pytest.param(path, marks=needs_odd_file_names) for path in ('q"uo\\te.java', "new\nline.java", ":(x)*.java")),
        pytest.param(NOT_UNICODE, marks=needs_bytes_as_file_names),
    ],
)
def test_any_path_and_message(repo, rank, path):
    repo.commit(b"start \xff\xfe", {path: cart()})
    repo.commit("", {path: cart(total=1)})
    assert len(repo.past_of("total", path)) == 2
    assert {item["path"] for item in rank(repo)["items"]} == {path}


def test_content_that_looks_like_a_patch(repo):
    before = (
        "class A {\n-- a/A.java\n@@ -1 +1 @@\ndiff --git a b\nindex 1..2\n\\ No newline at end of file\nint a;\0\n}"
    )
    after = "class A {\n++ b/A.java\nindex 3..4\nint a;\0\n}\n"
    for text in (before, after, before):
        repo.commit("edit", {"A.java": text})
        assert repo.history().pasts([b"A.java"])[b"A.java"].keys.tolist() == line_keys(text.encode())


def test_a_file_that_becomes_a_link_and_back(started):
    (started.path / CART).unlink()
    link(started.path / CART, "Other.java")
    started.commit("link")
    (started.path / CART).unlink()
    started.commit("back", {CART: cart()})
    assert started.past_of("total") == ["back"]


def test_sha256_repositories(tmp_path, rank):
    repo = Repo(tmp_path / "new", "--object-format=sha256")
    repo.commit("start", {CART: cart()})
    repo.commit("first", {CART: cart(total=1)})
    assert repo.past_of("total") == ["start", "first"]
    assert rank(repo)["history"]


def random_edit(repo, chance):
    files = sorted(repo.path.glob("*.java"))
    path = chance.choice(files)
    text = path.read_text().splitlines(keepends=True)
    at = chance.randrange(len(text) + 1)
    text[at : at + chance.randrange(3)] = [f"call({chance.random()});\n" for _ in range(chance.randrange(4))]
    path.write_text("".join(text))
    if chance.random() < 0.15:
        path.rename(path.with_name(f"F{chance.randrange(10**6)}.java"))
    repo.commit(f"edit {chance.random()}")


def random_start(repo, seed):
    chance = random.Random(seed)
    repo.commit("start", {f"F{n}.java": "".join(f"call({chance.random()});\n" for _ in range(40)) for n in range(3)})
    return chance


@pytest.mark.parametrize("seed", range(3))
def test_line_ownership_agrees_with_git_blame(repo, seed):
    chance = random_start(repo, seed)
    for _ in range(25):
        random_edit(repo, chance)
    history = repo.history()
    for path, past in history.pasts(history.tree).items():
        blamed = [line.split()[0] for line in repo.git("blame", "-ls", "--root", path).splitlines()]
        assert list(map(lines.writer, past.chains())) == [commit_number(name.encode()) for name in blamed]


@pytest.mark.parametrize("seed", range(4))
def test_an_updated_cache_equals_a_fresh_one_on_random_histories(repo, seed):
    chance = random_start(repo, seed)
    branches = ["trunk", "a", "b"]
    for branch in branches[1:]:
        repo.git("branch", branch)
    for _ in range(30):
        step = chance.choice(["edit", "edit", "edit", "switch", "switch", "merge", "rebase"])
        if step == "edit":
            random_edit(repo, chance)
        elif step == "switch":
            repo.git("switch", chance.choice(branches))
        else:
            repo.git(step, "-X", "theirs", chance.choice(branches), check=False)
            repo.git(step, "--abort", check=False)
        updated, fresh = (
            {path: past.pack() for path, past in history.pasts(history.tree).items()}
            for history in (repo.history(cached=True), repo.history())
        )
        assert updated == fresh
        assert sorted(fresh) == sorted(os.fsencode(path.name) for path in repo.path.glob("*.java"))
