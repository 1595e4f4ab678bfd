"""Enough of a GitHub runner to run action.yml, and a stand-in for the API's comments."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import yaml

from systems import RUNNER_OS, bash

BOT = {"login": "github-actions[bot]", "type": "Bot"}


class Api(HTTPServer):
    """The token `writer` may write, and `reader` may not."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.comments, self.requests = [], []
        self.refusal = None  # If this is set, it is the status, the headers and the message of every answer.

    def answer(self, method, path, token, body):
        self.requests.append((method, path))
        url = urlsplit(path)
        if url.path == "/user" or token not in ("writer", "reader") or (method != "GET" and token == "reader"):
            return 403, {"message": "Resource not accessible by integration"}
        if (method, url.path) == ("GET", "/repos/shop/shop/issues/7/comments"):
            size, page = (int(parse_qs(url.query)[name][0]) for name in ("per_page", "page"))
            return 200, [{"id": n + 1} | each for n, each in enumerate(self.comments)][size * (page - 1) : size * page]
        if (method, url.path) == ("POST", "/repos/shop/shop/issues/7/comments"):
            self.comments.append(body | {"user": BOT})
            return 201, {}
        if method == "PATCH" and (found := re.fullmatch(r"/repos/shop/shop/issues/comments/(\d+)", url.path)):
            self.comments[int(found[1]) - 1].update(body)
            return 200, {}
        return 404, {}


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
        token = (self.headers["Authorization"] or "").removeprefix("Bearer ")
        status, answer = self.server.answer(self.command, self.path, token, body)
        headers = {"x-ratelimit-remaining": "999"}
        if self.server.refusal:
            status, headers, message = self.server.refusal
            answer = {"message": message}
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


@dataclass
class Job:
    passed: bool
    log: str
    summary: str
    outputs: dict


class Runner:
    """The action's `run` steps are run as they are written. The three actions that it uses are stood in for."""

    def __init__(self, action, folder, python=sys.executable, system=RUNNER_OS):
        """`python` is what actions/setup-python gives."""
        self.action, self.folder, self.python, self.system = action, folder, python, system
        self.outputs_of_install = None  # The install is slow, so it is made only once.
        (folder / "temp").mkdir()

    def run(self, checkout, event, api, caches, token="writer", **inputs):
        action = yaml.safe_load((self.action / "action.yml").read_bytes())
        context = {"github.token": token}

        def expand(text):
            return re.sub(r"\$\{\{ (\S+) }}", lambda found: context.get(found[1], ""), text)

        for name, about in action["inputs"].items():
            context[f"inputs.{name}"] = inputs.pop(name.replace("-", "_"), expand(about["default"]))
        assert not inputs
        files = {name: self.folder / name for name in ("GITHUB_EVENT_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        files["GITHUB_EVENT_PATH"].write_text(json.dumps(event))
        files["GITHUB_STEP_SUMMARY"].write_text("")
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | files
        env |= {"RUNNER_TEMP": self.folder / "temp", "GITHUB_ACTION_PATH": self.action, "no_proxy": "127.0.0.1"}
        env |= {"GITHUB_API_URL": f"http://127.0.0.1:{api.server_port}", "GITHUB_REPOSITORY": "shop/shop"}
        env |= {"RUNNER_OS": self.system}
        log, passed = "", True
        for step in action["runs"]["steps"]:
            tests = [re.fullmatch(r"(\S+) ([=!])= '(.*)'", test) for test in step.get("if", "").split(" && ") if test]
            if not passed or not all((context.get(test[1], "") == test[3]) == (test[2] == "=") for test in tests):
                continue
            if "uses" in step:
                given = {name: expand(str(value)) for name, value in step["with"].items()}
                outputs = _use(step["uses"], given, caches, self.python)
            elif step.get("id") == "install" and self.outputs_of_install:
                outputs = self.outputs_of_install
            else:
                assert "${{" not in step["run"]
                files["GITHUB_OUTPUT"].write_text("")
                (self.folder / "step.sh").write_bytes(step["run"].encode())
                done = subprocess.run(
                    [bash(), "--noprofile", "--norc", "-eo", "pipefail", self.folder / "step.sh"],
                    cwd=checkout / expand(step.get("working-directory", ".")),
                    env=_as_texts(env | {name: expand(value) for name, value in step.get("env", {}).items()}),
                    encoding="utf-8",
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                )
                log += done.stdout
                passed = not done.returncode
                outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text("utf-8").splitlines())
                if step.get("id") == "install":
                    self.outputs_of_install = outputs
            context |= {f"steps.{step.get('id')}.outputs.{name}": value for name, value in outputs.items()}
        outputs = {name: expand(about["value"]) for name, about in action["outputs"].items()}
        return Job(passed, log, files["GITHUB_STEP_SUMMARY"].read_text("utf-8"), outputs)


def _as_texts(variables):
    return {name: str(value) for name, value in variables.items()}


def _use(action, given, caches, python):
    if action.startswith("actions/setup-python@"):
        return {"python-path": str(python)}
    if action.startswith("actions/cache/save@"):
        shutil.copytree(given["path"], caches / given["key"])
        return {}
    assert action.startswith("actions/cache/restore@")
    for found in [*caches.glob(given["key"]), *caches.glob(given["restore-keys"] + "*")][:1]:
        shutil.copytree(found, given["path"], dirs_exist_ok=True)
        return {"cache-hit": str(found.name == given["key"]).lower()}
    return {}
