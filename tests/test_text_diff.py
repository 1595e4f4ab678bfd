"""Texts that are compared in this process get the hunks that a commit of them gets."""

import random
import time

import pytest

from bugcast.history.commits import Edit, line_keys
from bugcast.history.text_diff import diff_texts
from repos import CART, MAIN, cart, java, method

TILL = MAIN + "Till.java"


def hunks_between(old, new):
    (hunks,) = diff_texts([Edit(b"A.java", b"A.java", b"", [])], [(old.encode(), new.encode())])
    return hunks


def keys_after(old, hunks):
    keys = line_keys(old.encode())
    for hunk in reversed(hunks):
        keys[hunk.start : hunk.end] = hunk.added
    return keys


@pytest.mark.parametrize(
    "files",
    [
        {CART: cart(total=1)},
        {CART: cart().replace("amount + ", "amount\n + ")},
        {CART: java("Cart", method("add", extra="        if (full()) throw new Full();\n"), method("total"))},
        {CART: java("Cart", method("add"), method("total")), TILL: java("Till", method("clear"))},
    ],
    ids=["rewritten", "wrapped", "guarded", "moved"],
)
def test_an_edit_is_counted_as_its_commit_is(repo, files):
    repo.commit("start", {CART: cart()})
    repo.commit("edit", files)
    committed = repo.history().commits[-1].edits
    edits = [Edit(edit.old_path, edit.new_path, edit.blob, []) for edit in committed]
    diff_texts(edits, [(cart().encode() if path == CART else b"", text.encode()) for path, text in files.items()])
    assert edits == committed


@pytest.mark.parametrize("line", ["import a", "void f() throws E", "void f(", "void f() {", "/* a", '"""', "}", "@A"])
def test_broken_code_that_repeats_itself_takes_little_time(line):
    old = "class A {\n" + f"{line}\n" * 100_000
    new = "class B { }\nint g() {}\n" + f"{line}\nb();\n" * 30 + f"{line}\n" * 90_000
    began = time.process_time()
    hunks = hunks_between(old, new)
    assert time.process_time() - began < 15  # Quadratic work would take minutes.
    assert keys_after(old, hunks) == line_keys(new.encode())


@pytest.mark.parametrize("distinct_lines", [5, 10**9])
@pytest.mark.parametrize("length", [0, 50, 100_000])
def test_the_hunks_lead_from_the_old_lines_to_the_new_in_little_time(length, distinct_lines):
    chance = random.Random(length)
    old = [f"call({chance.randrange(distinct_lines)});\n" for _ in range(length)]
    new = list(old)
    for _ in range(length // 200 + 3):
        start = chance.randrange(len(new) + 1)
        new[start : start + chance.randrange(3)] = [f"other({chance.random()});\n"] * chance.randrange(3)
    began = time.process_time()
    hunks = hunks_between("".join(old), "".join(new))
    assert time.process_time() - began < 3
    assert keys_after("".join(old), hunks) == line_keys("".join(new).encode())
    assert sum(hunk.removed for hunk in hunks) <= 3 * (length // 200 + 3)
