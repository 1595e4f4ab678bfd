"""Seeded property tests: on mangled Java, and on random histories."""

import random
import re
import shutil
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bugcast.history.commits import commit_number
from bugcast.history.lines import writer
from bugcast.java.class_facts import class_facts
from bugcast.java.class_metrics import class_metrics
from bugcast.java.grammar import COMMENTS, Syntax
from bugcast.java.outline import outline
from bugcast.model.file import load_model
from bugcast.scoring.bands import BandSettings
from bugcast.scoring.calibration import calibrate
from bugcast.scoring.features import Measurements
from bugcast.scoring.items import method_items
from bugcast.scoring.rows import JavaFile
from bugcast.scoring.scores import Scores
from bugcast.support.errors import BugcastError

MODERN = b'''package p;
import java.util.*;
@Deprecated sealed interface Shape permits Round { default <T extends Number> T area(T... sizes) { return null; } }
record Round(int r) implements Shape { Round { if (r < 0 || r > 9 && r != 12) throw new Error("no } here"); } }
enum Kind { A { @Override int f() { return 1; } }; static { int[] a = {1}; } int f() { return '{'; } }
class Use { Runnable r = new Runnable() { public void run() { synchronized (this) { do { } while (true); } } };
  String name(Object o) { outer: for (var x : List.of(1)) { try (var y = open()) { continue outer; } catch (A | B e) { } }
    return switch (o) { case Round(int r) when r > 1 -> """
      a text block"""; default -> o instanceof String s ? s : list.stream().map(v -> v + 1).map(Use::name); }; } }
'''  # noqa: E501
SOURCES = [MODERN, *(path.read_bytes() for path in sorted(Path(__file__).parent.parent.glob("examples/**/*.java")))]
SCRAPS = [
    b"{",
    b"}",
    b"(",
    b'"',
    b'"""',
    b"/*",
    b"<",
    b"@",
    b"->",
    b"\n=======\n",
    b"\xff",
    b"\0",
    b"\r",
    b"class ",
    b"\xe2\x80\xa8",
]
MODEL = load_model()
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=250)


def survives(data):
    """Only the reading of the text may be refused. Whatever was read must be scored."""
    try:
        found = outline(data, "utf-8-sig", with_tokens=True)
        classes = class_facts(data, "utf-8-sig")
    except BugcastError:
        return
    assert all(1 <= method.start_line <= method.end_line <= found.lines + 1 for method in found.methods)
    scores = Scores(*calibrate(Measurements.of([JavaFile("A.java", found)], None), MODEL, BandSettings()))
    items = method_items(scores, scores.ranked_method_rows())
    assert len(items) == len(found.methods)
    assert all(item.risk > 0 for item in items)
    list(class_metrics({"A.java": classes}))


def test_a_name_that_the_parser_had_to_invent_is_survived():
    survives(b"class A { int f() { return 1 + ; } }")


def test_every_truncation_is_survived():
    for end in range(len(MODERN)):
        survives(MODERN[:end])


@seeded
@given(
    st.sampled_from(SOURCES),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), st.sampled_from([b"", *SCRAPS])), max_size=6),
)
def test_any_mutation_is_survived(data, mutations):
    for where, length, scrap in mutations:
        at = int(where * len(data))
        data = data[:at] + scrap + data[at + length :]
    survives(data)


@seeded
@given(st.sampled_from(SOURCES), st.integers(0, 10**6))
def test_layout_and_comments_leave_structure_alone(data, seed):
    def structure(text):
        layout = dict.fromkeys(("loc", "lines", "comment_lines", "doc_lines"), 0)
        methods = [
            (u.name, u.metrics._replace(**layout), u.traits, u.tokens) for u in outline(text, "utf-8", True).methods
        ]
        return methods, [
            metrics._replace(loc=0, amc=0) for _, metrics in class_metrics({"A": class_facts(text, "utf-8")})
        ]

    syntax, chance, pieces, at = Syntax(data), random.Random(seed), [], 0
    for node in syntax.nodes:
        if node.start_byte >= at and (not node.child_count or node.type == "string_literal"):
            at = node.end_byte
            gap = chance.choice([b" ", b" ", b"\n", b"\r\n\t", b" /* if (a) { */ ", b" // } else\n"])
            pieces += [] if node.type in COMMENTS else [data[node.start_byte : at], gap]
    assert structure(b"".join(pieces)) == structure(data)


class Wanderer:
    """Edits files at random. No two lines are alike and none is moved, so there is one right answer to who wrote it."""

    def __init__(self, repo, seed):
        self.repo, self.chance, self.numbers = repo, random.Random(seed), count()

    def line(self):
        return f"  int m{next(self.numbers)}() {{ return f({self.chance.randrange(10**9)}); }}\n"

    def commit(self):
        chance, files = self.chance, sorted(self.repo.path.glob("*.java"))
        if len(files) < 3 or chance.random() < 0.1:
            name = f"F{next(self.numbers)}"
            self.repo.write(
                {f"{name}.java": f"class {name} {{\n{''.join(self.line() for _ in range(20))}}} // {name}\n"}
            )
        for path in chance.sample(files, min(len(files), chance.randint(1, 2))):
            lines = path.read_text().splitlines(keepends=True)
            at = chance.randrange(1, len(lines))
            lines[at : min(at + chance.randrange(3), len(lines) - 1)] = [
                self.line() for _ in range(chance.randrange(4))
            ]
            path.write_text("".join(lines))
            if (luck := chance.random()) < 0.15:
                path.rename(path.with_name(f"R{next(self.numbers)}.java"))
            elif luck < 0.18:
                path.unlink()
        message = chance.choice(["fix: a case", "Add a case"])
        self.repo.commit(message, days=chance.choice([0, 3, 40]), author=chance.choice(["dev-a", "dev-b"]))

    def branch(self):
        """Forks from a little way back, and comes home by a merge or a rebase."""
        git, name = self.repo.git, f"b{next(self.numbers)}"
        git("switch", "-c", name, f"HEAD~{self.chance.randrange(3)}")
        for _ in range(self.chance.randint(1, 3)):
            self.commit()
        yield
        if self.chance.random() < 0.4:
            git("rebase", "-X", "theirs", "trunk", check=False)
            git("rebase", "--abort", check=False)
            yield
        git("switch", "trunk")
        git("merge", "--no-commit", "-X", "theirs", name, check=False)
        self.repo.commit(self.chance.choice(["Merge a branch", "Merge pull request #1 from x\n\nfix: a case"]))


@pytest.mark.parametrize("seed", range(6))
def test_an_updated_cache_equals_a_fresh_one(repo, rank, check, seed, monkeypatch, tmp_path):
    monkeypatch.setattr("bugcast.project.snapshot.LEAST_FILES_FOR_AN_ANCHOR", 1 if seed % 2 else 400)
    wanderer, cache = Wanderer(repo, seed), repo.path / ".git/bugcast"

    def assert_same():
        def results():
            return check(repo, "--base", "HEAD~"), rank(repo)

        updated = results()
        cache.rename(tmp_path / "kept")
        assert results() == updated
        shutil.rmtree(cache)
        (tmp_path / "kept").rename(cache)

    for _ in range(4):
        wanderer.commit()
    for _ in range(6):
        for _ in wanderer.branch() if wanderer.chance.random() < 0.5 else [wanderer.commit()]:
            rank(repo)
        wanderer.commit()
        assert_same()


@pytest.mark.parametrize("seed", range(6))
def test_line_ownership_agrees_with_git_blame(repo, seed):
    wanderer = Wanderer(repo, seed)
    for _ in range(40):
        wanderer.commit()
    history = repo.history()
    for path, past in history.pasts(history.tree).items():
        blamed = re.findall(r"^([0-9a-f]{40}) \d+ \d+", repo.git("blame", "--porcelain", "--", path.decode()), re.M)
        assert list(map(writer, past.chains())) == [commit_number(name.encode()) for name in blamed]
    assert len(history.tree) >= 2
