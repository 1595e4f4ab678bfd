"""Past a limit, a quick and clear skip. Each runs under a cap on memory and CPU time, which is no measure of speed."""

import json
import subprocess
import sys

import pytest

from bugcast.support.limits import MAX_CLASS_DEPTH, MAX_FILE_BYTES
from repos import CART, MAIN, cart, java, method
from systems import IS_LINUX, limit


def capped(repo, *arguments):
    def cap():
        limit("RLIMIT_DATA", 1 << 30)
        limit("RLIMIT_CPU", 30)

    command = [sys.executable, "-m", "bugcast", *arguments, "--format", "json"]
    caps = {"preexec_fn": cap} if IS_LINUX else {"timeout": 120}  # Only Linux can cap a process's memory this way.
    return json.loads(subprocess.run(command, cwd=repo.path, check=True, stdout=subprocess.PIPE, **caps).stdout)


def nested(depth):
    return "".join(f"class A{n} {{ void f() {{ }}\n" for n in range(depth)) + "}" * depth


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lambda: "class A { }\n" + "int a;\n" * 20_000_000, "larger than 4 MiB"),
        (lambda: nested(30_000), "nested more than 100 deep"),
        (lambda: "class A { void f() { x = " + "a<" * 500_000, "too tangled"),
        (lambda: "class A {" + "/* a " * 100_000, "too tangled"),
    ],
    ids=["size", "classes", "angles", "comments"],
)
def test_a_file_past_a_limit_is_skipped_and_the_rest_is_ranked(shop, text, cause):
    shop.commit("Add", {"A.java": text()})
    for arguments in (["rank"], ["metrics"], ["check", "--base", "HEAD~"]):
        report = capped(shop, *arguments)
        assert cause in report["skipped"][0]["reason"]
        assert report["items"] or arguments[0] == "check"
        assert report.get("history", True)


def test_deep_code_below_the_limits_is_read(shop):
    deep = "class B { void f() {" + "if (a) {" * 30_000 + "}" * 30_000 + "} }"
    shop.write(
        {"A.java": nested(MAX_CLASS_DEPTH) + 'class C { String order = "' + "<a" * 9000 + '"; }', "B.java": deep}
    )
    items = capped(shop, "metrics", "--by", "method", "A.java", "B.java")["items"]
    assert (len(items), items[-1]["nesting"]) == (MAX_CLASS_DEPTH + 1, 30_000)


def test_a_file_that_was_once_too_large_starts_afresh_and_harms_no_other(shop):
    other = MAIN + "Part0.java"
    shop.commit("Inflate", {CART: cart(total=4) + "//\n" * MAX_FILE_BYTES, other: java("Part0", method("step0x0", 1))})
    shop.commit("Deflate", {CART: cart(total=4)})
    shop.commit("fix: adding", {CART: cart(add=1, total=4)})
    assert (shop.past_of("add"), shop.past_of("total")) == (["Deflate", "fix: adding"], ["Deflate"])
    assert shop.past_of("step0x0", other) == ["Start the shop", "Inflate"]


def test_a_commit_past_the_limit_costs_the_history_and_says_so(shop, rank, bugcast, monkeypatch):
    monkeypatch.setattr("bugcast.history.patches.MAX_COMMIT_BYTES", 100_000)
    large = shop.commit("Import", {f"In{n}.java": java(f"In{n}", *map(method, "abcdefgh")) for n in range(300)})
    shop.commit("fix: later", {CART: cart(total=5)})
    for _ in range(2):
        assert f"commit {large[:7]} changes more than" in rank(shop)["notes"][0]
    assert "changes more than" in bugcast("check", shop.path, "--base", "HEAD~2").refusal
