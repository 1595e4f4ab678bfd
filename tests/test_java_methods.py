import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bugcast.java.class_facts import class_facts
from bugcast.java.class_metrics import class_metrics
from bugcast.java.outline import outline
from bugcast.support.errors import BugcastError
from repos import cart


def parse(source, encoding="utf-8-sig"):
    return outline(source if isinstance(source, bytes) else source.encode(), encoding, with_tokens=True)


def names(source, encoding="utf-8-sig"):
    return [method.name for method in parse(source, encoding).methods]


EVERY_KIND = """package p;
class A<T> {
    static { setUp(); }
    { count = 1; }
    final Runnable task = new Runnable() { public void run() { } };
    A(java.util.Map<String, int[]> map, final @Deprecated long... rest) { }
    void outer(A<T> this, int grid[][]) {
        class Local { void hidden() { } }
        Runnable r = () -> new Object() { public String toString() { return ""; } };
    }
    interface Shape { double area(); }
    enum Sign { PLUS { int of() { return 1; } }; { } int of() { return 0; } }
    record Pair(int left, String right) { Pair { } }
    @interface Note { int value() default 1; }
}
"""


def test_every_kind_of_method_is_found_and_named():
    assert names(EVERY_KIND) == [
        "A.<static initializer>",
        "A.<initializer>",
        "A.task.run()",
        "A.A(java.util.Map, long...)",
        "A.outer(int[][])",
        "A.Shape.area()",
        "A.Sign.PLUS.of()",
        "A.Sign.<initializer>",
        "A.Sign.of()",
        "A.Pair.Pair(int, String)",
        "A.Note.value()",
    ]


def test_a_method_runs_from_its_annotations_to_its_closing_brace():
    (method,) = parse("class A {\n  /** Doc. */\n  @Override\n  void f() {\n\n    g();\n  }\n}\n").methods
    assert (method.start_line, method.end_line, method.metrics.loc) == (3, 7, 4)


def test_a_compact_source_file_has_methods_without_a_class():
    assert names("int seen;\nvoid main() { show(); }\nvoid show() { }") == ["main()", "show()"]


def test_contextual_keywords_and_text_blocks_fool_nothing():
    source = 'class A { int record; void record(int var) { } String yield2() { return """\n void no() { /*\n"""; }\n'
    assert names(source + "void sealed() { } }") == ["A.record(int)", "A.yield2()", "A.sealed()"]


def test_a_tree_32000_deep_is_walked():
    source = "class A { String f() { return " + " + ".join(['"a"'] * 32_000) + "; } }"
    assert parse(source).methods[0].metrics.strings == 32_000
    assert [metrics.wmc for _, metrics in class_metrics({"A": class_facts(source.encode(), "utf-8")})] == [2]


@pytest.mark.parametrize(("source", "loc"), [("", 0), ("// nothing\n", 0), ("import a.B;\nclass A { int n; }", 1)])
def test_files_without_methods(source, loc):
    parsed = parse(source)
    assert (parsed.methods, parsed.loc, parsed.partial) == ([], loc, False)


ACCENTED = 'class A {\n    // größe\n    String f() { return "é"; }\n\n    void g() { }\n}\n'


@pytest.mark.parametrize(
    "data",
    [ACCENTED.encode("utf-8-sig"), ACCENTED.encode("latin-1"), ACCENTED.replace("\n", "\r\n").encode()],
    ids=["bom", "latin-1", "crlf"],
)
def test_files_as_people_save_them_read_like_clean_ones(data):
    assert parse(data) == parse(ACCENTED)


@pytest.mark.parametrize(("encoding", "word"), [("utf-16", "x"), ("shift_jis", "表"), ("gbk", "乗")])
def test_other_encodings_name_the_setting_and_work_with_it(encoding, word):
    source = f'class A {{\n String f() {{ return "{word}"; }}\n void g() {{ }}\n}}\n'
    with pytest.raises(BugcastError, match="`encoding`"):
        parse(source.encode(encoding))
    assert parse(source.encode(encoding), encoding) == parse(source)


def test_cr_only_is_named():
    with pytest.raises(BugcastError, match="CR alone"):
        parse(ACCENTED.replace("\n", "\r"))


def test_a_huge_file_is_refused_unparsed():
    with pytest.raises(BugcastError, match="larger than"):
        parse(b" " * 5_000_000)


@pytest.mark.parametrize(
    "damage",
    [
        "        if (amount > 0) {\n",
        "        report(amount, \n",
        "        int sum = amount + ;\n",
        "        int sum = amount +\n",
        "<<<<<<< HEAD\n        one();\n||||||| base\n=======\n        two();\n>>>>>>> topic\n",
    ],
    ids=["open block", "open call", "missing operand", "dangling operator", "conflict"],
)
def test_half_typed_code_keeps_every_method_and_gives_its_line(damage):
    before, last_statement, after = cart().partition("        return addResult;\n")
    source = before + damage + last_statement + after
    parsed = parse(source)
    assert [method.simple_name for method in parsed.methods] == ["add", "total", "clear"]
    assert parsed.partial
    damaged_line = before.count("\n") + 1
    # A line that only lacks its end is valid so far, and the parser stumbles over the next one.
    is_unfinished = damage.endswith(("+\n", ", \n"))
    assert parsed.error_line in ((damaged_line, damaged_line + 1) if is_unfinished else (damaged_line,))
    assert class_facts(source.encode(), "utf-8").error_line == parsed.error_line


def test_a_class_that_is_never_closed_gives_the_line_that_opens_it():
    assert parse("package p;\n\nclass A {\n    void f() { }\n    void g() { }\n").error_line == 3


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_git_lfs_pointer_is_named(line_end, encoding):
    pointer = line_end.join(["version https://git-lfs.github.com/spec/v1", "oid sha256:" + "7" * 64, "size 12345", ""])
    with pytest.raises(BugcastError, match="Git LFS pointer"):
        parse(pointer.encode(), encoding)


def test_code_that_quotes_a_git_lfs_pointer_is_read():
    source = 'class A { String f() { return """\nversion https://git-lfs.github.com/spec/v1\n"""; } }'
    assert names(source) == ["A.f()"]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.integers(0, len(EVERY_KIND)), st.integers(0, 40), st.text('{}()<>;"/*@.,\n', max_size=3))
def test_any_damage_is_survived(at, length, inserted):
    source = EVERY_KIND[:at] + inserted + EVERY_KIND[at + length :]
    parsed = parse(source)
    assert all(1 <= method.start_line <= method.end_line <= parsed.lines + 1 for method in parsed.methods)
    assert all(metrics.dit >= 1 for _, metrics in class_metrics({"A": class_facts(source.encode(), "utf-8")}))


@pytest.mark.parametrize(
    ("members", "silenced"),
    [
        ("// bugcast: ignore\nvoid a() { }\nvoid b() { }", ["a"]),
        ("/** Doc.\n * bugcast: ignore, it is a table */\n@Override void a() { }\nvoid b() { }", ["a"]),
        ("void a() { // bugcast: ignore\n }\nvoid b() { }", ["a"]),
        ("void a() { } // bugcast: ignore\nvoid b() { }", ["a"]),
        ("void a() { }\n// bugcast: ignore\nvoid b() { }", ["b"]),
        ('void a() { log("// bugcast: ignore"); }', []),
        ("// never write bugcast: ignore here\nvoid a() { }", []),
    ],
)
def test_a_comment_silences_one_method(members, silenced):
    assert [method.simple_name for method in parse(f"class A {{\n{members}\n}}").methods if method.silenced] == silenced
