"""A small LSP client for the real server process. It shares nothing with pygls, so that it can catch pygls out."""

import json
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

PATIENCE = 90


class Client:
    def __init__(self, folders: list[Path], encoding: str = "utf-16", options: Any = None, program: str = "") -> None:
        command = [program, "server"] if program else [sys.executable, "-m", "bugcast", "server"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.seen: list[dict[str, Any]] = []
        self._inbox: queue.Queue[dict[str, Any]] = queue.Queue()
        self._number = 0
        self._children: set[int] = set()
        threading.Thread(target=self._read, daemon=True).start()
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "window": {"workDoneProgress": True},
            "workspace": {"codeLens": {"refreshSupport": True}},
        }
        listed = [{"uri": folder.as_uri(), "name": folder.name} for folder in folders]
        self.capabilities = self.request(
            "initialize", capabilities=capabilities, workspaceFolders=listed, initializationOptions=options
        )["capabilities"]
        self.notify("initialized")

    def notify(self, method: str, **params: Any) -> None:
        self._send({"method": method, "params": params})

    def ask(self, method: str, **params: Any) -> int:
        """Send a request without waiting for its answer, and return its id."""
        self._number += 1
        self._send({"id": self._number, "method": method, "params": params or None})
        return self._number

    def answer_to(self, request_id: int) -> dict[str, Any]:
        return self._until(lambda message: message.get("id") == request_id and "method" not in message)

    def request(self, method: str, **params: Any) -> Any:
        answer = self.answer_to(self.ask(method, **params))
        assert "error" not in answer, answer
        return answer["result"]

    def wait(self, method: str, accept: Callable[[Any], object] = lambda _: True) -> Any:
        return self._until(lambda message: message.get("method") == method and accept(message.get("params"))).get(
            "params"
        )

    def sent(self, method: str) -> list[Any]:
        return [message.get("params") for message in self.seen if message.get("method") == method]

    def open(self, uri: str, text: str) -> None:
        self.notify("textDocument/didOpen", textDocument={"uri": uri, "languageId": "java", "version": 0, "text": text})

    def change(self, uri: str, text: str) -> None:
        self._number += 1
        document = {"uri": uri, "version": self._number}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def save(self, uri: str) -> None:
        self.notify("textDocument/didSave", textDocument={"uri": uri})

    def ranking(self, top: int = 100) -> Any:
        return self.request("workspace/executeCommand", command="bugcast.ranking", arguments=[top])

    def diagnostics(self, uri: str) -> Any:
        """The next ones that are published."""
        return self.wait("textDocument/publishDiagnostics", lambda params: params["uri"] == uri)["diagnostics"]

    def settled(self, uri: str) -> Any:
        """The next diagnostics that are not a stopgap during indexing."""
        self.wait("bugcast/status", lambda params: params["uri"] == uri and not params["indexing"])
        return [each for each in self.sent("textDocument/publishDiagnostics") if each["uri"] == uri][-1]["diagnostics"]

    def next_child(self) -> Any:
        """Wait for the server to start another Python process, and return it."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            for child in psutil.Process(self.process.pid).children():
                with suppress(psutil.Error):
                    if child.pid not in self._children and "bugcast_server.child" in child.cmdline():
                        self._children.add(child.pid)
                        return child
            time.sleep(0.01)
        raise TimeoutError("the server started no child")

    def stop(self) -> int:
        try:
            self.request("shutdown")
            self._send({"method": "exit"})
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def _until(self, accept: Callable[[dict[str, Any]], object]) -> dict[str, Any]:
        deadline = time.monotonic() + PATIENCE
        while True:
            message = self._inbox.get(timeout=max(deadline - time.monotonic(), 0))
            self.seen.append(message)
            if "id" in message and "method" in message:
                self._send({"id": message["id"], "result": None})
            if accept(message):
                return message

    def _send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _read(self) -> None:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self._inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
