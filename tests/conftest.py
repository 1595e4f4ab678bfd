import json
import os
import shutil
from dataclasses import dataclass

import pytest

from bugcast import cli
from lsp_client import Client
from repos import Repo
from repos import shop as make_shop


@pytest.fixture(autouse=True, scope="session")
def _no_outside_git(tmp_path_factory):
    """Neither the developer's settings nor those of a hook that runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("GIT_", "PRE_COMMIT", "GITHUB_"))]:
            patch.delenv(name)
        settings = tmp_path_factory.mktemp("git") / "config"
        settings.write_bytes(b"[core]\nlongpaths = true\n")  # Git for Windows needs this for deep temporary folders.
        patch.setenv("GIT_CONFIG_GLOBAL", str(settings))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
        yield


@pytest.fixture(autouse=True)
def _output_as_a_user_has_it(monkeypatch):
    """Python's readline sets `COLUMNS` for the workers of pytest-xdist, and containers often turn buffering off."""
    monkeypatch.delenv("COLUMNS", raising=False)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def require(present, what):
    """In CI, where everything is installed, a missing tool must not pass for a green run."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@pytest.fixture
def page():
    """A Chromium page that can reach nothing. Whatever it tries to load, and every error, is in `page.problems`."""
    from playwright.sync_api import sync_playwright

    require(shutil.which("chromium"), "Chromium")
    with sync_playwright() as playwright:
        arguments = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.problems = []
        page.on("request", lambda request: request.url.startswith("file:") or page.problems.append(request.url))
        page.on("pageerror", lambda error: page.problems.append(error))
        page.on("console", lambda message: message.type == "error" and page.problems.append(message.text))
        yield page
        assert not page.problems
        browser.close()


@pytest.fixture
def check(bugcast, monkeypatch):
    """The JSON report, with the exit code under `code`."""

    def run(where, *options):
        monkeypatch.chdir(getattr(where, "path", where))
        result = bugcast("check", "--format", "json", *options)
        assert result.code in (0, 1), result.err
        return json.loads(result.out) | {"code": result.code}

    return run


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def shop(tmp_path):
    return make_shop(tmp_path / "shop")


@pytest.fixture
def connect():
    """Start a language server on some repositories or folders."""
    clients = []

    def start(*folders, **options):
        clients.append(Client([getattr(folder, "path", folder) for folder in folders], **options))
        return clients[-1]

    yield start
    assert [client.stop() for client in clients] == [0] * len(clients)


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
