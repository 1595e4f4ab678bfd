"""Valid Java that the grammar lacks must read as a complete grammar would read it."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bugcast.java.class_facts import class_facts
from bugcast.java.class_metrics import class_metrics
from bugcast.java.grammar_gaps import _Respeller
from bugcast.java.outline import outline


def between_two_methods(member):
    return (
        f"class A extends B {{\n  void before() {{ }}\n  {member} void beside() {{ }}\n  void after() {{ g(); }}\n}}\n"
    )


def parse(source):
    return outline(source.encode(), "utf-8", with_tokens=True)


def read(member):
    parsed = parse(between_two_methods(member))
    assert not parsed.partial
    return parsed.methods[1]


def switch(label):
    return f"int f(Object o) {{ return switch (o) {{ case {label} -> 1; default -> 0; }}; }}"


def statement(code):
    return f"void f(Object o) {{ {code} }}"


def without_halstead(metrics):
    return {name: value for name, value in metrics._asdict().items() if "oper" not in name and "halstead" not in name}


GAPS = {
    "void f(Object @A ... rest) { }": "A.f(Object...)",
    "void f(int @A [] @B ... x) { }": "A.f(int[]...)",
    'void f(final List<@A T> @a.B(v = ")", w = (1)) /* ... */ @C ... x) { }': "A.f(List...)",
    "record R(int @A ... x) { R { } }": "A.R.R(int...)",
    statement("run((String @A ... x) -> 1);"): "A.f(Object)",
    statement("try { } catch (@A X | @B Y e) { }"): "A.f(Object)",
    statement("if (o instanceof Geo.Dot(int x, Geo.Tag(var y))) { }"): "A.f(Object)",
    statement("if (o instanceof @A final String s) { }"): "A.f(Object)",
    statement("switch (o) { case X _, Y _: break; default: }"): "A.f(Object)",
    statement('char c = \'"\'; String s = """\n\\""" /*"""; if (o instanceof a.B()) { }'): "A.f(Object)",
    switch("a.b.Box(final int n, @A List<?>[] items)"): "A.f(Object)",
    switch("final String s when s.isEmpty()"): "A.f(Object)",
    switch("X _,\n Y(int _), a.Z<?>(_) when ready()"): "A.f(Object)",
    "A(int n) { check(n); super(n); }": "A.A(int)",
    "A(int n) { if (n < 0) { throw new E(); } this(n, 1); done(); }": "A.A(int)",
    "A(B b) { check(b); b.<T>super(); }": "A.A(B)",
    "A() { check(); <List<T>>this(1); }": "A.A()",
    "long f() { return 0_7L; }": "A.f()",
    "void in€() { int \\u0061; }": "A.in€()",
}


@pytest.mark.parametrize(("member", "name"), GAPS.items())
def test_names_and_extents_are_right_and_the_parse_is_whole(member, name):
    source = between_two_methods(member)
    parsed = parse(source)
    last_line = 3 + member.count("\n")
    assert [(method.name, method.start_line, method.end_line) for method in parsed.methods] == [
        ("A.before()", 2, 2),
        (name, 3, last_line),
        ("A.beside()", last_line, last_line),
        ("A.after()", last_line + 1, last_line + 1),
    ]
    for method in parsed.methods:
        line_index, start, end = method.name_span
        assert source.split("\n")[line_index][start:end] == method.simple_name
    assert parsed.methods[-1].metrics == parse(between_two_methods("")).methods[-1].metrics
    assert parsed.error_line == class_facts(source.encode(), "utf-8").error_line == 0


@pytest.mark.parametrize(
    ("gap", "known"),
    [
        ('void f(String @A(n = 1, s = "x") ... rest) { }', 'void f(@A(n = 1, s = "x") String ... rest) { }'),
        ("void f(int @A [] @B ... x) { }", "void f(@A @B int [] ... x) { }"),
        ("A(int n) { check(n); super(n); }", "A(int n) { super(n); check(n); }"),
        ("A(int n) { n++; this(n, g()); }", "A(int n) { this(n, g()); n++; }"),
        ("A(B b) { g(); b.super(); }", "A(B b) { b.super(); g(); }"),
        (statement("try { } catch (X | @A Y e) { }"), statement("try { } catch (@A X | Y e) { }")),
        (switch("final String s"), "final " + switch("String s")),
    ],
)
def test_the_same_tokens_in_an_order_that_the_grammar_knows_give_the_same_metrics(gap, known):
    assert read(gap).metrics == read(known).metrics
    assert sorted(read(gap).tokens.split()) == sorted(read(known).tokens.split())
    sources = [between_two_methods(member) for member in (gap, known)]
    assert parse(sources[0]).called_names == parse(sources[1]).called_names
    of_gap, of_known = (next(class_metrics({"A": class_facts(text.encode(), "utf-8")}))[1] for text in sources)
    assert of_gap == of_known


@pytest.mark.parametrize(
    ("gap", "known", "more_operators", "more_operands"),
    [
        ("Geo.Dot(int x, int y)", "Dot(int x, int y)", 1, 1),
        ("Box(a.b.In(var n))", "Box(In(var n))", 2, 2),
        ("Geo.Empty()", "Empty()", 1, 1),
        ("X(), Y()", "X()", 2, 1),
        ("X _, Y _, Z _", "X _", 2, 4),
        ("X _, Y(int _, boolean _)", "X _", 5, 3),
        ("Box(final int n)", "Box(int n)", 1, 0),
    ],
)
def test_a_pattern_is_no_call_and_each_of_its_tokens_counts(gap, known, more_operators, more_operands):
    of_gap, of_known = read(switch(gap)).metrics, read(switch(known)).metrics
    assert of_gap.calls == 0
    assert without_halstead(of_gap) == without_halstead(of_known)
    assert of_gap.operators - of_known.operators == more_operators
    assert of_gap.operands - of_known.operands == more_operands


def test_every_pattern_of_a_label_names_its_type():
    assert parse(between_two_methods(switch("X _, @a.Note Y _"))).type_names == ["B", "Object", "X", "Y"]


def test_a_line_with_only_a_later_pattern_is_code():
    assert read(switch("X _,\n Y _\n")).metrics.loc == 3


def test_a_module_import_is_an_import():
    parsed = parse("import module java.sql;\nimport module.Part;\nclass A { void f() { } }")
    assert (parsed.error_line, parsed.imports, parsed.loc, parsed.methods[0].name) == (0, 2, 1, "A.f()")


def test_a_file_may_end_in_control_z():
    assert not parse("class A { }\n\x1a").partial


@pytest.mark.parametrize("broken", ["int x = ;", switch("X _, Y(1 +)"), switch("X _, "), "void f(int @ ... x) { }"])
def test_a_real_error_is_still_found_beside_a_gap(broken):
    assert parse(f"class A {{\n void f(int @A ... x) {{ }}\n\n {broken}\n}}").error_line == 4


def test_a_gap_does_not_make_a_stray_byte_in_a_comment_look_like_the_wrong_encoding():
    data = "// größe\nclass A { void f(int @A ... x) { } }".encode("latin-1")
    assert outline(data, "utf-8").methods[0].name == "A.f(int...)"


@pytest.mark.parametrize("piece", ["case a, ", "case a(", "instanceof a.", "@a(", "> super() "])
def test_a_long_run_of_near_misses_takes_linear_time(piece):
    started = time.process_time()
    _Respeller(piece.encode() * 20_000).respell()
    assert time.process_time() - started < 5  # It needs a tenth of a second, and quadratic time is minutes.


ALL_GAPS = between_two_methods("\n".join(GAPS))


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.integers(0, len(ALL_GAPS)), st.integers(0, 40), st.text('{}()<>;"/*@.,|\n', max_size=3))
def test_any_damage_to_the_gaps_is_survived(at, length, inserted):
    source = ALL_GAPS[:at] + inserted + ALL_GAPS[at + length :]
    parsed = parse(source)
    assert parsed.error_line <= parsed.lines + 1
    assert all(1 <= method.start_line <= method.end_line <= parsed.lines + 1 for method in parsed.methods)
    assert all(metrics.dit >= 1 for _, metrics in class_metrics({"A": class_facts(source.encode(), "utf-8")}))
