import json
import os
from dataclasses import dataclass

import pytest

from bugcast import cli
from repos import Repo
from repos import shop as make_shop


@pytest.fixture(autouse=True, scope="session")
def _no_outside_git(tmp_path_factory):
    """Neither the developer's settings nor those of a hook that runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GIT_")]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
        yield


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def shop(tmp_path):
    return make_shop(tmp_path / "shop")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line of an exit with code 2."""
        assert (self.code, self.out) == (2, ""), self.err
        (line,) = self.err.splitlines()
        return line


@pytest.fixture
def bugcast(capfd):
    def run(*arguments):
        capfd.readouterr()
        code = cli.run([str(argument) for argument in arguments])
        return Result(code, *capfd.readouterr())

    return run


@pytest.fixture
def rank(bugcast):
    def run(where, *options, by="method"):
        return bugcast("rank", getattr(where, "path", where), "--by", by, "--format", "json", *options).json

    return run
