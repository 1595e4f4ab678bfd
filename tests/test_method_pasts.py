"""A method has its own past, and no other's, before and after it is committed."""

import os
import random

import numpy as np
import pytest

from bugcast.history.commits import Edit, commit_number
from bugcast.history.marks import UNCOMMITTED, commit_of, is_below
from bugcast.history.past import NO_PAST, pasts_after
from bugcast.history.text_diff import diff_texts
from bugcast.java.outline import outline
from repos import CART, MAIN, cart, java, method

FRESH = """\
    /**
     * Says it.
     */
    @Override
    public String fresh(List<String> words) {
        String text = join(words);
        if (text.isEmpty()) {
            warn();
        }

        return text;
    }
"""


def marks_on(repo, name, only_name_line=False):
    """The subjects of the commits that left any mark on the lines of a method, even one for the place below it."""
    text = (repo.path / CART).read_bytes()
    (found,) = (method for method in outline(text, "utf-8").methods if method.simple_name == name)
    lines = range(found.start_line - 1, found.end_line)
    if only_name_line:
        lines = [line for line in lines if f" {name}(".encode() in text.split(b"\n")[line]][:1]
    history = repo.history()
    past = history.pasts([CART.encode()])[CART.encode()]
    numbers = commit_of(past.marks[np.isin(past.lines, lines)])
    return [commit.subject for commit in history.commits if commit_number(commit.name) in numbers]


@pytest.mark.parametrize("gap", ["\n", ""], ids=["blank lines", "no blank lines"])
@pytest.mark.parametrize(
    "above",
    [
        lambda text: text,
        lambda text: text.replace("  return", "  // So.\n  return"),
        lambda text: text.replace("rn t", "rn 1 + t"),
    ],
    ids=["alone", "comment above", "edit above"],
)
@pytest.mark.parametrize("is_last", [True, False])
def test_an_inserted_method_takes_nothing_from_a_neighbour_that_ends_alike(repo, gap, above, is_last):
    old = FRESH.replace("fresh", "stale").replace("join", "split")
    below = [] if is_last else [FRESH.replace("fresh", "other")]
    repo.commit("start", {CART: java("Cart", gap.join([old, *below]))})
    repo.commit("insert", {CART: java("Cart", gap.join([above(old), FRESH, *below]))})
    assert marks_on(repo, "fresh") == ["insert"]
    assert repo.past_of("stale") == (["start", "insert"] if "1 + t" in above(old) else ["start"])


@pytest.mark.parametrize(
    "unrelated",
    [
        FRESH,
        "    int fresh(int amount) {\n        if (shut) {\n            open();\n        }\n        return 7;\n    }\n",
    ],
    ids=["another signature", "a common signature"],
)
def test_a_method_takes_nothing_from_an_unrelated_one_at_its_place(repo, unrelated):
    repo.commit("start", {CART: java("Cart", method("add"), "    @Override\n" + method("total"), method("clear"))})
    repo.commit("replace", {CART: java("Cart", method("add"), unrelated, method("clear"))})
    assert marks_on(repo, "fresh") == ["replace"]
    assert repo.past_of("add") == repo.past_of("clear") == ["start"]


TOTAL = method("total")


@pytest.mark.parametrize(
    ("name", "methods"),
    [
        ("total", [method("add"), FRESH, TOTAL.replace("int amount", "long amount, int tax")]),
        ("total", [method("add"), "    @Deprecated\n" + TOTAL.replace("int total(", "final int total(")]),
        ("total", [method("add"), "    int total() {\n        return 1;\n    }\n"]),
        ("total", ["    long total(long a) {\n        return a;\n    }\n", method("add")]),
        ("sum", [method("add"), FRESH, TOTAL.replace("int total(int amount", "long sum(long amount")]),
        ("sum", [method("add"), TOTAL.replace("total(", "sum(").replace("totalResult);", "a, b, c, d, e, f, g, h);")]),
    ],
    ids=["after a new method", "annotated", "rewritten", "moved and rewritten", "body kept", "signature kept"],
)
def test_a_declaration_keeps_the_past_of_the_same_method(repo, name, methods):
    repo.commit("start", {CART: java("Cart", method("add"), TOTAL)})
    repo.commit("redeclare", {CART: java("Cart", *methods)})
    assert marks_on(repo, name, only_name_line=True) == ["start", "redeclare"]
    if FRESH in methods:
        assert marks_on(repo, "fresh") == ["redeclare"]


def test_a_constructor_keeps_its_past_when_its_class_is_renamed(repo):
    repo.commit("start", {CART: java("Cart", "    Cart() {\n    }\n", method("add"))})
    repo.commit("rename", {CART: java("Basket", "    Basket() {\n    }\n", method("add"))})
    assert repo.past_of("Basket") == ["start", "rename"]


def test_a_block_that_is_removed_from_the_end_of_a_method_stays_in_its_past(repo):
    before = "    void log() {\n        a();\n        if (b) {\n            c();\n        }\n    }\n"
    repo.commit("start", {CART: java("Cart", before, method("add"))})
    repo.commit("shorten", {CART: java("Cart", "    void log() {\n        a();\n    }\n", method("add", 1))})
    assert repo.past_of("log") == ["start", "shorten"]


def test_code_that_is_indented_into_a_block_is_not_rewritten(repo):
    repo.commit("start", {CART: cart()})
    head, *body, end = method("add").splitlines(keepends=True)
    guarded = "".join([head, "        try {\n", *("    " + line for line in body), "        } finally { a(); }\n", end])
    repo.commit("guard", {CART: java("Cart", guarded, method("total"), method("clear"))})
    edit = repo.history().commits[-1].edits[0]
    assert (edit.added, edit.removed) == (2, 0)


@pytest.mark.parametrize("seed", range(3))
def test_an_uncommitted_edit_has_the_past_that_its_commit_will_have(repo, seed):
    chance = random.Random(seed)
    files = {CART: [method("a"), method("b"), method("c")], MAIN + "Till.java": [method("d"), FRESH]}
    texts = {}
    old_pasts = {}
    for number in range(15):
        for _ in range(3):
            methods, others = chance.choices(list(files.values()), k=2)
            taken = methods.pop(chance.randrange(len(methods))) if methods else FRESH
            new = method(f"m{chance.randrange(1000)}")
            edited = [taken.replace("+ ", "+ 1"), taken.replace("int ", "long "), taken.replace("  if", "  // a\n  if")]
            others.insert(chance.randint(0, len(others)), chance.choice([taken, new, *edited]))
        new_texts = {path: java(path[-9:-5], *methods).encode() for path, methods in files.items()}
        edits = [Edit(os.fsencode(path), os.fsencode(path), b"", []) for path in files]
        hunks = diff_texts(edits, [(texts.get(path, b""), new_texts[path]) for path in files])
        foreseen = pasts_after([old_pasts.get(edit.old_path, NO_PAST) for edit in edits], hunks)
        name = repo.commit(f"edit {number}", new_texts)
        texts = new_texts
        old_pasts = repo.history().pasts(map(os.fsencode, files))
        for before, after in zip(foreseen, old_pasts.values(), strict=True):
            numbers = np.where(
                commit_of(before.marks) == UNCOMMITTED, commit_number(name.encode()), commit_of(before.marks)
            )
            assert numbers.tolist() == commit_of(after.marks).tolist()
            assert is_below(before.marks).tolist() == is_below(after.marks).tolist()
            assert before.lines.tolist() == after.lines.tolist()
            assert before.keys.tolist() == after.keys.tolist()
