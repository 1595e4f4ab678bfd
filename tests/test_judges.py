"""The judges in benchmarks/judges, on histories so small that the right share can be worked out by hand."""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from repos import MAIN, Repo

JUDGES = Path(__file__).parent.parent / "benchmarks/judges"
ROUNDING = 0.0006  # The judges print three decimals.


def run_judge(name, *arguments):
    """Return the figures that the judge prints, by the name of the ranking."""
    # Without site-packages (-S) and PYTHONPATH (-E), the judge cannot reach bugcast or its dependencies.
    command = [sys.executable, "-S", "-E", JUDGES / name, *arguments]
    figures = {}
    for line in subprocess.check_output(command, text=True).splitlines():
        ranking, _, rest = line.partition("  ")
        figures[ranking] = [float(number) for number in re.findall(r"[\d.]+", rest)]
    return figures


def source(name, line_count, fixed_lines=()):
    """Return a class with that many code lines. A fixed line has another operator."""
    statements = [
        f"        total {'-=' if line in fixed_lines else '+='} {name}{line};\n" for line in range(2, line_count)
    ]
    return f"class {name} {{ void run() {{\n" + "".join(statements) + "}}\n"


@pytest.mark.parametrize("name", ["yardstick.py", "review.py"])
def test_a_judge_imports_nothing_from_the_product(name):
    packages = set()
    for node in ast.walk(ast.parse((JUDGES / name).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            packages.update(alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            packages.add(node.module.split(".")[0])
    assert "subprocess" in packages
    assert packages - sys.stdlib_module_names <= {"yardstick"}


def test_the_yardstick_gives_the_share_of_later_fixes(repo, tmp_path):
    small, large = MAIN + "Small.java", MAIN + "Large.java"
    repo.commit("Start", {small: source("Small", 20)})
    repo.commit("Grow", {large: source("Large", 80)})
    # The cutoff, 1 January 2021, comes before the next commit.
    repo.commit("Fix the total", {small: source("Small", 20, {5})}, days=400)
    repo.commit("Fix both totals", {small: source("Small", 20, {5, 9}), large: source("Large", 80, {5})})
    repo.commit("Tidy up", {large: source("Large", 80, {5, 6})})
    repo.commit("Fix it more than two years later", {large: source("Large", 80, {5, 6, 7})}, days=800)
    ranking = tmp_path / "ranking.json"
    ranking.write_text(json.dumps({"items": [{"path": small, "start_line": 1, "end_line": 5}]}))

    shares = run_judge("yardstick.py", repo.path, "2021-01-01", "--ranking", ranking)

    # Of the two fixes that count, Small holds one and a half, in 20 of the 100 lines. Its first five lines hold one.
    assert shares["RANKING"] == [1 / 2, 1 / 2]
    assert shares["smallest first"] == pytest.approx([5 / 20 * 1.5 / 2, 1.5 / 2], abs=ROUNDING)
    assert shares["largest first"] == pytest.approx([5 / 80 * 0.5 / 2, 20 / 80 * 0.5 / 2], abs=ROUNDING)


def test_an_exported_checkout_holds_nothing_from_after_the_cutoff(repo, tmp_path):
    before = repo.commit("Start", {MAIN + "A.java": source("A", 5)})
    after = repo.commit("Fix the total", {MAIN + "A.java": source("A", 5, {2})}, days=400)
    run_judge("yardstick.py", repo.path, "2021-01-01", "--export", tmp_path / "past")
    objects = Repo(tmp_path / "past").git("cat-file", "--batch-all-objects", "--batch-check")
    assert before in objects
    assert after not in objects


def test_the_review_judge_gives_the_share_of_later_fixing(repo):
    # Closing braces are not read, so each change has 100 lines to read, and C has 20 of them.
    line_counts = {"A": 51, "B": 31, "C": 21}
    for package in ("first", "second"):
        files = {f"{MAIN}{package}/{name}.java": source(name, count) for name, count in line_counts.items()}
        repo.commit(f"Add the {package} package", files)
        repo.commit("Fix the total", {f"{MAIN}{package}/C.java": source("C", 21, {5})})

    shares = run_judge("review.py", repo.path, "2020", "2020")

    # The figures are the mean share, its margin of error, and the number of changes.
    assert shares["smallest diff first"] == [1, 0, 2]
    assert shares["files in path order"] == [0, 0, 2]
