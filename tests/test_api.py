"""The Python API, as a script or a notebook uses it."""

import gc
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import bugcast as api
from repos import CART, Repo, cart, worse_cart
from systems import IS_WINDOWS


@pytest.fixture
def long_history(tmp_path):
    """It is long enough to be read by worker processes."""
    commits = ((0.1, f"Fix case {n}", {f"C{n % 40}.java": cart(n, n // 2)}) for n in range(800))
    return Repo(tmp_path / "long").commit_many(commits)


def test_a_ranking_has_the_fields_of_the_json(shop, rank):
    ranking, report = api.rank(shop.path, by="method"), rank(shop)
    assert ranking.to_dict() == report
    for name in ("skipped", "partial", "left_out", "notes", "silenced", "commit", "history"):
        assert getattr(ranking, name) == report[name]
    assert {name: getattr(ranking.items[0], name) for name in report["items"][0]} == report["items"][0]
    assert api.rank(str(shop.path), by="method", top=2).items == ranking.items[:2]


def test_a_review_has_the_fields_of_the_json_and_a_failed_gate_is_no_error(shop, check):
    shop.write({CART: worse_cart()})
    review = api.check(shop.path, fail_on="high")
    assert review.to_dict() | {"code": 1} == check(shop, "--fail-on", "high")
    assert (review.gate.failed, [method.name for method in review.failures]) == (True, ["Cart.total(int)"])
    shop.commit("Tangle")
    shop.commit("Undo", {CART: cart(total=4)})
    assert api.check(shop.path, base="HEAD~2", head="HEAD~", fail_on="high").gate.failed
    assert api.check(shop.path, base="HEAD~2").items == []


def test_an_explanation_has_every_fix_and_reason(shop):
    explanation = api.explain(shop.path / CART, 16)
    assert (explanation.item.name, explanation.metrics["mccabe"]) == ("Cart.total(int)", 2)
    assert [fix.title[-1] for fix in explanation.fixes] == ["4", "3", "2", "1"]
    assert explanation.fixes[0].corrected == [explanation.fixes[1].commit]
    assert explanation.reasons[0].factor > 1
    assert len(api.explain(shop.path / CART).methods) == 3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: api.rank("nowhere"), "no such file"),
        (lambda: api.rank("x" * 5000), "no such file" if IS_WINDOWS else "too long"),
        (lambda: api.rank(["src"]), "expected the path"),
        (lambda: api.rank(by="class"), "`by`"),
        (lambda: api.rank(top=0), "`top`"),
        (lambda: api.rank(model="nowhere"), "model nowhere"),
        (lambda: api.check(fail_on="low"), "`fail_on`"),
        (lambda: api.check(base="nowhere"), "not a commit"),
        (lambda: api.check(head="trunk"), "`base`"),
        (lambda: api.explain(CART, 1), "in no method"),
        (lambda: api.explain(CART, "16"), "`line`"),
    ],
)
def test_there_is_one_error_type(shop, monkeypatch, call, cause):
    monkeypatch.chdir(shop.path)
    with pytest.raises(api.BugcastError, match=cause):
        call()


def test_a_script_with_no_main_guard_runs_once_and_nothing_else_is_printed(long_history, tmp_path):
    long_history.write({"C1.java": worse_cart()})
    script = tmp_path / "script.py"
    script.write_text(
        "import bugcast\nprint('start')\n"
        "print(len(bugcast.check().items), len(bugcast.rank().items), bugcast.explain('C1.java').item.name)\n"
    )
    done = subprocess.run([sys.executable, script], cwd=long_history.path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("start\n1 40 C1.java\n", "")


def test_the_callers_process_is_left_as_it_was(long_history):
    def state():
        return dict(os.environ), gc.get_threshold(), sys.modules["__main__"], Path.cwd()

    before, steps = state(), []
    api.rank(long_history.path, progress=lambda *step: steps.append(step))
    assert state() == before
    assert ("Reading history", 800, 800) in steps


def test_it_works_in_a_notebook(long_history):
    from nbclient import NotebookClient
    from nbformat import v4

    cell = v4.new_code_cell(f"import bugcast\nlen(bugcast.rank({json.dumps(str(long_history.path))}).items)")
    NotebookClient(v4.new_notebook(cells=[cell]), timeout=120).execute()
    assert [output["data"]["text/plain"] for output in cell.outputs] == ["40"]


def test_importing_it_loads_nothing_else():
    code = "import sys; before = set(sys.modules); import bugcast; print(*set(sys.modules) - before)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if name.partition(".")[0] not in sys.stdlib_module_names] == ["bugcast"]
    assert all(getattr(api, name).__name__ == name for name in api.__all__)


def test_the_examples_of_the_manual_run(shop, monkeypatch, capsys):
    page = (Path(__file__).parent.parent / "docs/python-api.md").read_text()
    shop.write({CART: worse_cart()})
    monkeypatch.chdir(shop.path)
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example.replace("path/to/repo", ".").replace('"src/Cart.java", 120', f'"{CART}", 16'), {"bugcast": api})
        assert capsys.readouterr().out
