"""The server's child processes."""

import asyncio
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bugcast.support.progress import no_progress
from bugcast.support.workers import Workers
from bugcast_server.child import run_in_child
from lsp_client import PATIENCE, Client
from repos import CART, cart

TEXT = cart(total=4)


@pytest.fixture
def uri(shop):
    return (shop.path / CART).as_uri()


def test_risk_is_shown_before_the_audit_ends(connect, shop, uri):
    client = connect(shop)
    client.open(uri, TEXT)
    client.settled(uri)
    shop.commit("fix: once more", {CART: cart(total=5)})
    client.change(uri, cart(total=5))
    status = client.wait("bugcast/status", lambda status: status["auditing"])
    assert (status["indexing"], status["band"] is None) == (True, False)
    assert "5 fixes" in client.sent("textDocument/publishDiagnostics")[-1]["diagnostics"][0]["message"]


def test_one_death_of_the_indexer_goes_unnoticed(connect, shop, uri):
    client = connect(shop)
    client.open(uri, TEXT)
    client.next_child().kill()
    assert "4 fixes" in client.settled(uri)[0]["message"]
    assert not client.sent("window/showMessage")


def test_an_indexer_that_keeps_dying_leaves_scores_from_shape_and_a_save_tries_again(connect, shop, uri):
    client = connect(shop)
    client.open(uri, TEXT)
    for _ in range(3):
        client.next_child().kill()
    client.settled(uri)
    status = client.sent("bugcast/status")[-1]
    assert status["band"]
    assert "from code shape alone, as indexing failed" in status["text"]
    (message,) = client.sent("window/showMessage")
    assert "Save a file to try again" in message["message"]
    client.save(uri)
    client.wait("textDocument/publishDiagnostics", lambda sent: "4 fixes" in str(sent))


def read_stdin(_):
    return os.read(0, 1)


def start_workers_that_read_stdin(progress):
    with Workers(progress, processes=2) as workers:
        yield from workers.each("Reading", read_stdin, [1, 2])


def sleep_for_long(progress):
    yield os.getpid()
    time.sleep(2 * PATIENCE)


@pytest.fixture
def importable_jobs(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)


def test_a_worker_inherits_no_stdin_on_which_a_read_could_be_waiting(importable_jobs):
    """On Windows such a read hangs each new worker. These workers hang on any system if stdin is still open."""
    results = []
    asyncio.run(asyncio.wait_for(run_in_child(start_workers_that_read_stdin, no_progress, results.append), PATIENCE))
    assert results == [b"", b""]


def test_a_busy_child_ends_when_its_server_is_killed(importable_jobs):
    script = (
        "import asyncio; from bugcast_server.child import run_in_child;"
        "from test_server_indexing import sleep_for_long;"
        "asyncio.run(run_in_child(sleep_for_long, print, lambda pid: print(pid, flush=True)))"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", script], stdout=pipe, stderr=pipe) as server:
        assert int(server.stdout.readline())
        server.kill()
        server.communicate(timeout=PATIENCE)  # The child holds the server's stderr open for as long as it lives.


def test_a_shutdown_in_the_midst_of_indexing_prints_no_traceback(capfd, shop, uri):
    client = Client([shop.path])
    client.open(uri, TEXT)
    client.wait("$/progress")
    client.next_child().suspend()
    # An editor may send both at once, and then the indexing ends only after the stream is closed.
    client.ask("shutdown")
    client.notify("exit")
    assert client.process.wait(PATIENCE) == 0
    assert capfd.readouterr().err.count("Traceback") == 0
