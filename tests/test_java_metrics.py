import math

import pytest

from bugcast.java.class_facts import class_facts
from bugcast.java.class_metrics import class_metrics
from bugcast.java.grammar import Syntax
from bugcast.java.outline import outline
from bugcast.java.tokens import categorised_tokens


def measure(body):
    return outline(f"class A {{ void f(int a) {{ {body} }} }}".encode(), "utf-8").methods[0].metrics


@pytest.mark.parametrize(
    ("body", "mccabe", "cognitive", "nesting"),
    [
        ("g();", 1, 0, 0),
        ("if (a) g(); else if (b) h(); else i();", 3, 3, 1),
        ("if (a) { } else { if (b) { } }", 3, 4, 2),
        ("for (;;) { while (a) { if (b) g(); } }", 4, 6, 3),
        ("if (a && b && c || d) g();", 5, 3, 1),
        ("x = a || (b && c) || d;", 4, 3, 0),
        ("x = a && !(b && c);", 3, 2, 0),
        ("switch (a) { case 1: case 2: g(); break; default: h(); }", 3, 1, 1),
        ("try { if (a) g(); } catch (E e) { if (b) h(); } finally { }", 4, 4, 2),
        ("run(() -> { if (a) g(); });", 2, 2, 2),
        ("out: for (;;) { continue out; }", 2, 2, 1),
        ("x = a ? 1 : 2;", 2, 1, 1),
        ("f(a - 1);", 1, 1, 0),
        ("other.f(a); f(a, a);", 1, 0, 0),
    ],
)
def test_complexity(body, mccabe, cognitive, nesting):
    metrics = measure(body)
    assert (metrics.mccabe, metrics.cognitive, metrics.nesting) == (mccabe, cognitive, nesting)


def test_halstead():
    metrics = measure("a = a + 1;")
    # Operators: void ( int { = + ;   Operands: f a a a 1
    assert (metrics.distinct_operators, metrics.operators, metrics.distinct_operands, metrics.operands) == (7, 7, 3, 5)
    assert metrics.halstead_volume == pytest.approx(12 * math.log2(10), abs=0.01)
    assert metrics.halstead_difficulty == pytest.approx(7 / 2 * 5 / 3, abs=0.01)


def test_size_calls_and_comments():
    source = b"""class A {
        /** One.
         * Two. */
        int f(int a, int b) {
            // why
            g(); g(); /* and */

            return h("// not a comment");
        }
    }"""
    metrics = outline(source, "utf-8").methods[0].metrics
    assert (metrics.loc, metrics.lines, metrics.statements, metrics.parameters) == (4, 6, 3, 2)
    assert (metrics.calls, metrics.distinct_calls, metrics.comment_lines, metrics.doc_lines) == (3, 2, 2, 2)


def test_tokens_come_in_source_order_in_four_categories():
    syntax = Syntax(b"class A { int f(long n) { if (n > s.max) throw new a.Bad<T>(); return g(B::of); } }")
    assert [(category, text) for _, category, text in categorised_tokens(syntax)] == [
        *(("other", "A"), ("method", "f"), ("other", "int"), ("other", "n"), ("other", "long"), ("control", "if")),
        *(("other", "max"), ("control", "throw"), ("creation", "Bad"), ("control", "return"), ("method", "g")),
        ("other", "of"),
    ]


PROJECT = {
    "a/Base.java": """package a;
        public abstract class Base {
            public void run() { step(); }
            protected void step() { }
            protected void log() { }
        }""",
    "a/Store.java": "package a; public class Store { public Item first() { return null; } }",
    "a/Item.java": "package a; public class Item { public int price() { return 1; } }",
    "b/Item.java": "package b; public class Item { }",
    "b/Oops.java": "package b; class Oops extends java.io.IOException { }",
    "b/Job.java": """package b;
        import a.*;
        import java.util.List;
        public class Job extends Base {
            private Store store;
            public int count;
            protected void step() { log(); if (count > 0) count = store.first().price(); }
            public void reset(List<String> names, int count) { this.count = count; }
            public int shadow(int count) { return count; }
        }""",
}


def measure_classes(files):
    facts = {path: class_facts(text.encode(), "utf-8") for path, text in files.items()}
    return {measured.name: metrics for measured, metrics in class_metrics(facts)}


def test_all_twenty_class_metrics():
    assert measure_classes(PROJECT)["b.Job"]._asdict() == {
        "wmc": 4,  # with the default constructor
        "dit": 2,
        "noc": 0,
        "cbo": 3,  # Base, Store, and a.Item, which is only reached through a call
        "rfc": 8,  # its own, and super(), log, first, price
        "lcom": 4,  # six pairs, of which one shares `count`
        "ca": 0,
        "ce": 3,
        "npm": 3,
        "lcom3": 0.8333,  # (4 - 3/2) / 3
        "loc": 7,
        "dam": 0.5,
        "moa": 1,
        "mfa": 0.5,
        "cam": 0.5833,  # (1 + 1 + 3 + 2) / (4 * 3)
        "ic": 1,
        "cbm": 2,  # run calls our step, and our step calls log
        "amc": 0.75,
        "max_cc": 2,
        "avg_cc": 1.0,
    }


def test_names_resolve_across_files():
    classes = measure_classes(PROJECT)
    assert (classes["a.Item"].ca, classes["b.Item"].ca, classes["a.Base"].noc, classes["b.Oops"].dit) == (2, 0, 1, 4)


def test_member_classes_stand_alone_and_cycles_end():
    classes = measure_classes({"A.java": "class A extends B { static class In extends A { } } class B extends A { }"})
    assert {name: metrics.noc for name, metrics in classes.items()} == {"A": 2, "A.In": 0, "B": 1}
