"""Java's own tokens decide what is a change."""

import random

import pytest

from bugcast.history.commits import Edit, line_keys
from bugcast.history.patches import read_diff
from bugcast.history.text_diff import diff_texts

BLOCK = 'q = """\n    SELECT a\n      FROM t\n    """;\n'

CHANGES = {
    "an operator that begins a line": ("x = x\n  * 100;\n", "x = x\n  * 1000;\n"),
    "a space in a string": ('q = "WHERE a";\n', 'q = " WHERE a";\n'),
    "import in a string": ('q = "import a;";\n', 'q = "import b;";\n'),
    "slashes in a string": ('q = "http://a";\n', 'q = "http://b";\n'),
    "slashes after an escaped quote": ('q = "\\"//a";\n', 'q = "\\"//b";\n'),
    "code after a quote in a character": ("c = '\"'; f(1); // \"\n", "c = '\"'; f(2); // \"\n"),
    "code after a comment": ("/* a */ f(1);\n", "/* a */ f(2);\n"),
    "code after a string like a comment": ('q = "/*";\n\nf(1);\n\ng("*/");\n', 'q = "/*";\n\nf(2);\n\ng("*/");\n'),
    "words that are joined": ("c = new Cart();\n", "c = newCart();\n"),
    "operators that are regrouped": ("c = a++ + b;\n", "c = a + ++b;\n"),
    "a name that ends in import": ("Reimport reimport = a;\nreimport a;\n", "Reimport reimport = a;\nreimport b;\n"),
    "indentation within a text block": (BLOCK, BLOCK.replace("      FROM", "    FROM")),
    "a line break in a text block": (BLOCK, BLOCK.replace("a\n  ", "a")),
    "a blank line in a text block": (BLOCK, BLOCK.replace("a\n", "a\n\n")),
    "a comment in a text block": (BLOCK.replace("SELECT", "// a\n\n//"), BLOCK.replace("SELECT", "// b\n\n//")),
    "code that is commented out": ("a();\n\nb();\n\nc();\n", "a(); /*\n\nb();\n\n*/ c();\n"),
}
NO_CHANGES = {
    "a trailing comment": ("f(1);\n", "f(1); // NOSONAR\n"),
    "a comment between tokens": ("int a = f(1);\n", "int/* b */a = f(/* size */ 1);\n"),
    "a comment without stars": ("/*\n\nf(1);\n\n*/\ng();\n", "/*\n\nf(2);\n\n*/\ng();\n"),
    "an apostrophe in a comment": ("f(); // it's\ng(); // a\n", "f(); // it's\ng(); // b\n"),
    "a comment that moves past code": ("// a\n\n// b\n\nf();\n\ng();\n", "f();\n\n// a\n\n// b\n\ng();\n"),
    "a text block that is indented whole": (BLOCK, BLOCK.replace("\n ", "\n     ")),
    "blanks that end a line of a text block": (BLOCK, BLOCK.replace("a\n", "a  \n")),
    "imports": ("package a;\nimport b.C;\nf();\n", "package b;\nimport\tstatic b.C\n    .d;\nimport e.*;\nf();\n"),
    "wrapping between words": ("void f() throws E {}\n", "void f()\n  throws\n  E {}\n"),
    "braces that move": ("if (a) {\nb(); }\nif (c) { d();\n}\n", "if (a) { b();\n}\nif (c) {\nd(); }\n"),
    "a byte order mark": ("/* a */\nf();", "\ufeff/* a */\r\nf();\r\n"),
}


def changed_hunks(old, new):
    edit = Edit(b"A.java", b"A.java", b"", [])
    diff_texts([edit], [(old.encode(), new.encode())])
    return edit.hunks


@pytest.mark.parametrize("name", CHANGES)
def test_other_tokens_are_a_change(name):
    old, new = CHANGES[name]
    assert changed_hunks(old, new) and changed_hunks(new, old)


@pytest.mark.parametrize("name", NO_CHANGES)
def test_the_same_tokens_are_no_change(name):
    old, new = NO_CHANGES[name]
    assert not changed_hunks(old, new) and not changed_hunks(new, old)


def test_history_and_a_pending_change_list_every_file_and_judge_it_by_its_tokens(repo):
    cases = [*CHANGES.values(), *NO_CHANGES.values(), ("f(a, b);\n", "\tf(a,b);\n")]
    repo.commit("old", {f"F{number:02}.java": old for number, (old, _) in enumerate(cases)})
    repo.commit("new", {f"F{number:02}.java": new for number, (_, new) in enumerate(cases)})
    edits = repo.history().commits[-1].edits
    assert [bool(edit.hunks) for edit in edits] == [True] * len(CHANGES) + [False] * (len(NO_CHANGES) + 1)
    assert read_diff(repo.log.repository, "diff-tree", "HEAD~", "HEAD").edits == edits


PIECES = [
    *("", "", "", "", "}", "}", "if (a) {", "void f() {", "int g(int a) {", "@Override", "import a.B;", "  * 100;"),
    *("/*", "*/", "/** a */", "/*/", "call(); /* b", "b */ call();", "call(); // c", "// /*", "// */", "it's"),
    *('q = "/*";', 'q = "*/";', 'q = "a b";', "c = '\"';", '"open', "call();\r"),
]
TEXT_BLOCK_PIECES = ['q = """', '  """;', '\\"""', '// """']


@pytest.mark.parametrize("seed", range(6))
def test_the_keys_that_history_replays_are_those_of_the_text(repo, seed):
    chance = random.Random(seed)
    pieces = PIECES + TEXT_BLOCK_PIECES if seed % 2 else PIECES

    def some_lines(count):
        return [chance.choice([*pieces, *[f"call({chance.random()});"] * 8]) for _ in range(count)]

    files = {f"F{number}.java": some_lines(60) for number in range(4)}
    commits = []
    for number in range(60):
        for lines in [*files.values(), *files.values()]:
            start = chance.randrange(len(lines) + 1)
            borrowed = chance.choice(list(files.values()))[start : start + 4]
            lines[start : start + chance.randrange(5)] = chance.choice([some_lines(chance.randrange(4)), borrowed])
        commits.append((1, f"edit {number}", {path: "\n".join(lines) for path, lines in files.items()}))
    history = repo.commit_many(commits).history()
    texts = {commit.name: texts for commit, (_, _, texts) in zip(history.commits, commits, strict=True)}
    replayed = list(history.replay(set(history.versions)))
    assert len(replayed) > 200
    for version, _, lines in replayed:
        text = texts[version.commit.name][version.edit.new_path.decode()]
        assert [key for key, _, _ in lines] == line_keys(text.encode())
