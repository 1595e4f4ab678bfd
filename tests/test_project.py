"""What holds for the project as a whole."""

import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from systems import IS_LINUX

ROOT = Path(__file__).parent.parent
HEAVY = {"tensorflow", "keras", "torch", "jax", "scikit-learn", "sklearn", "scipy", "lightgbm", "gensim", "onnx"}


def test_the_default_install_is_light():
    names = ["bugcast"]
    for name in names:
        for requirement in map(Requirement, metadata.requires(name) or []):
            if requirement.name not in names and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
                names.append(requirement.name)
    assert "onnxruntime" in names
    assert not HEAVY & set(names)


@pytest.mark.skipif(not IS_LINUX, reason="only Linux has strace")
@pytest.mark.skipif(not shutil.which("strace") and not os.environ.get("CI"), reason="strace is not installed")
def test_ranking_opens_no_connection_and_leaves_nothing_at_home(shop, tmp_path):
    home, trace = tmp_path / "home", tmp_path / "trace"
    home.mkdir()
    env = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    strace = ["strace", "-f", "-e", "trace=socket,execve", "-o", trace]
    subprocess.run(
        [*strace, sys.executable, "-m", "bugcast", "rank"], cwd=shop.path, env=env | {"HOME": str(home)}, check=True
    )
    assert "diff-tree" in trace.read_text()
    assert "AF_INET" not in trace.read_text()
    assert not list(home.iterdir())


def test_the_example_ranks_its_fines_first(tmp_path, rank):
    for _ in range(2):
        subprocess.run([sys.executable, ROOT / "examples/make_example.py", tmp_path / "example"], check=True)
    first = rank(tmp_path / "example")["items"][0]
    assert (first["name"], first["band"]) == ("Fines.centsFor(Loan, LocalDate)", "high")


def test_the_example_has_a_missed_copy(tmp_path, bugcast):
    subprocess.run([sys.executable, ROOT / "examples/make_example.py", tmp_path / "example"], check=True)
    (finding,) = bugcast("audit", tmp_path / "example", "--format", "json").json["findings"]
    assert finding["name"] == "Locker.lend(Book)"
    assert "+        if (!wanted.isLendable() || copiesOut(wanted) >= wanted.copies()) {\n" in finding["patch"]
