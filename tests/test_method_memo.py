"""A memo must never change an outline."""

from itertools import permutations

from bugcast.java.outline import MethodMemo, outline
from repos import cart

TEXT = cart()
TEXTS = [
    TEXT,
    "\n\n" + TEXT.replace("Cart", "Basket"),
    cart(total=1).replace("return totalResult;", "return total(totalResult);"),
    TEXT.replace("    int total", "    /** Add up.\n     */\n    int total"),
    TEXT.replace("    int total", "    /** Add up. */\n    @Deprecated int total"),
    TEXT.replace("    }\n\n    int total", "    } // bugcast: ignore\n    int total"),
    TEXT.replace("return addResult;", "if (x) {"),
    "record Cart(int a) { Cart { check(a); } static { one(); } static { two(one()); } }",
    "record Cart(int a, int b) { Cart { check(a); } }",
]


def test_an_outline_is_the_same_whatever_was_read_before():
    for earlier, later in permutations(TEXTS, 2):
        memo = MethodMemo()
        outline(earlier.encode(), "utf-8", with_tokens=True, memo=memo)
        with_memo = outline(later.encode(), "utf-8", with_tokens=True, memo=memo)
        assert with_memo == outline(later.encode(), "utf-8", with_tokens=True)


def test_only_an_edited_method_is_measured_again():
    memo = MethodMemo()
    before, after = (outline(text.encode(), "utf-8", memo=memo).methods for text in (TEXT, "\n" + cart(total=1)))
    assert [old.metrics is new.metrics for old, new in zip(before, after, strict=True)] == [True, False, True]
