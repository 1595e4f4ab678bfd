import json
import re
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
from markdown_it import MarkdownIt

from conftest import require
from repos import CART, MAIN, cart, java, method, tangle, worse_cart
from systems import IS_WINDOWS

ROOT = Path(__file__).parent.parent
SCHEMA = ROOT / "build/sarif-schema.json"
# Windows forbids control characters, colons, angle brackets and bars in a file's name.
ODD = "a,b%0A`[x](y)@team x.java" if IS_WINDOWS else "a,b:c%0A`<img src=x>|[x](y)@team\x1b[2J\n::error::x.java"
SUBJECT = "fix: <b>`x`</b> [a](b) @team #1 {0} 100%"


@pytest.fixture
def report(shop, bugcast, monkeypatch):
    monkeypatch.chdir(shop.path)

    def run(style, *options):
        result = bugcast("check", "--format", style, *options)
        assert result.code in (0, 1), result.err
        return result.out

    return run


@pytest.fixture
def hostile(shop):
    shop.commit("Move", {CART: None, ODD: cart(total=4)})
    shop.commit(SUBJECT, {ODD: cart(total=3)})
    shop.write({ODD: worse_cart(), ODD.replace("x.java", "Wide.java"): cart().encode("utf-16")})


def test_the_text_is_brief_and_keeps_old_risk_apart_from_new(shop, report):
    shop.write({CART: cart(total=5), MAIN + "Part0.java": java("Part0", *(method(f"step0x{m}", m) for m in range(4)))})
    lines = report("text").splitlines()
    assert len(lines) < 20
    assert lines[2].split()[:3] == ["1", "high", CART]
    assert "Cart.total(int), line 14: was already risky" in lines[3]
    assert "20% of the reading effort ends here" in lines[[line[:2] for line in lines].index(" 2") - 1]
    shop.write({CART: worse_cart()})
    shown = report("text", "--fail-on", "high")
    assert re.match(r"tangled .*Cart.total\(int\)  FAILS\n.*Extract lines 25-31 into a method", shown)
    assert "made worse: cognitive complexity 1 to 85" in shown


@pytest.mark.parametrize("style", ["text", "json", "markdown", "github", "sarif", "gitlab"])
def test_every_format_states_what_is_unknown_and_what_is_silenced(shop, bugcast, tmp_path, style):
    clone = shop.clone(tmp_path / "shallow", "--depth=1")
    silenced = cart().replace("    int clear", "// bugcast: ignore\nint clear")
    clone.write({CART: silenced, "Wide.java": cart().encode("utf-16"), "Half.java": cart()[:-30]})
    shown = bugcast("check", clone.path, "--format", style).out
    for words in ("Wide.java", "`encoding`", "parsed in part", "shallow clone", "Cart.clear(int)", "silenced"):
        assert words in shown


def test_users_text_stays_text_in_a_terminal_and_in_markdown(hostile, report):
    shown = report("text")
    assert "\x1b" not in shown
    assert not re.search(r"^\s*::", shown, re.MULTILINE)
    blocks = MarkdownIt().enable("table").parse(report("markdown"))
    inline = [token for block in blocks for token in block.children or ()]
    assert not {token.type for token in blocks + inline} & {"html_inline", "html_block", "link_open", "table_open"}
    spans = [token.content for token in inline if token.type == "code_inline"]
    assert SUBJECT in spans
    assert ascii(ODD)[1:-1] in spans
    assert not [token for token in inline if token.type == "text" and re.search("@|#1", token.content)]


def test_workflow_commands_are_escaped_and_point_at_changed_lines(hostile, report, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    undone, error, warning = report("github", "--fail-on", "high").splitlines()
    assert re.fullmatch(r"::error [^:]*::Cart.total\(int\): This undoes the fix .*", undone)
    assert SUBJECT in unquote(undone)
    level, properties, message = re.fullmatch(r"::(\w+) ([^:]*)::(.*)", error).groups()
    found = {name: unquote(value) for name, value in (pair.split("=", 1) for pair in properties.split(","))}
    assert (level, found["file"], found["line"]) == ("error", ODD.replace("\x1b", r"\x1b"), "15")
    assert SUBJECT in unquote(message)
    assert warning.startswith("::warning title=bugcast::Skipped")
    assert "fails the gate" in (tmp_path / "summary").read_text()


def test_sarif_follows_the_schema(hostile, report):
    require(SCHEMA.exists(), "the SARIF schema (make build/sarif-schema.json)")
    log, schema = json.loads(report("sarif", "--fail-on", "high")), json.loads(SCHEMA.read_bytes())
    jsonschema.validate(log, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(log | {"runs": [{"results": []}]}, schema)
    undone, result = log["runs"][0]["results"]
    assert (undone["ruleId"], undone["level"], result["ruleId"]) == ("undone-fix", "error", "tangled")
    location = result["locations"][0]["physicalLocation"]
    assert (unquote(location["artifactLocation"]["uri"]), result["level"]) == (ODD, "error")
    assert location["region"] == {"startLine": 15, "endLine": 15}
    assert r"\[a\](b) @team #1 {{0}}" in result["message"]["text"]
    assert result["ruleId"] in [rule["id"] for rule in log["runs"][0]["tool"]["driver"]["rules"]]
    assert '""' not in json.dumps(log)


def test_a_gitlab_fingerprint_outlives_lines_and_scores(shop, report):
    shop.write({CART: worse_cart()})
    (before,) = json.loads(report("gitlab"))
    shop.write({CART: "\n\n" + java("Cart", method("add"), method("total", 4, tangle(depth=9)), method("clear"))})
    (after,) = json.loads(report("gitlab"))
    assert before["fingerprint"] == after["fingerprint"]
    assert before["description"] != after["description"]
    assert after["location"]["lines"]["begin"] == before["location"]["lines"]["begin"] + 2
    assert (after["check_name"], after["severity"], after["location"]["path"]) == ("bugcast/tangled", "major", CART)


def test_the_fingerprint_that_github_reads_outlives_lines_and_scores(shop, report):
    def fingerprints():
        results = json.loads(report("sarif"))["runs"][0]["results"]
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in results]

    shop.write({CART: worse_cart()})
    (before,) = fingerprints()
    methods = method("add", 0, tangle()), method("total", 4, tangle(depth=9)), method("clear")
    shop.write({CART: "\n\n" + java("Cart", *methods)})
    of_add, of_total = fingerprints()
    assert of_add != of_total == before


def test_a_report_over_a_limit_is_cut_with_a_note(shop, report):
    shop.commit("Call everything medium", {".bugcast.toml": "[bands]\nmedium = 1\nfloor = 0\n"})
    shop.write({f"{MAIN}{'Long' * 40}{n}.java": java(f"N{n}", method(f"m{n}", n, tangle())) for n in range(300)})
    text = report("markdown")
    assert 60_000 < len(text) < 65_536
    assert text.endswith("has the rest.*\n")
    lines = report("github").splitlines()
    assert [line.split()[0] for line in lines] == ["::warning"] * 10 + ["::notice"]
    assert "290 more annotations did not fit" in lines[-1]
    assert "And 292 more files" in report("text")
