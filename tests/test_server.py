import json
import shutil
import sys
import time
from pathlib import Path

import pytest

from bugcast.model.file import SHIPPED
from bugcast_server.settings import EditorSettings
from lsp_client import Client
from repos import CART, MAIN, cart, java, method
from repos import shop as make_shop

TEXT = cart(total=4)
NAME = {"line": 13, "character": 9}
TANGLE = (
    "        for (int i : items()) { if (a(i) && b(i)) { try { c(d(i), e(i)); } catch (E e) { f(g(e)); } } }\n" * 12
)


@pytest.fixture
def uri(shop):
    return (shop.path / CART).as_uri()


@pytest.fixture
def editor(connect, shop, uri):
    client = connect(shop)
    client.open(uri, TEXT)
    client.first = client.settled(uri)
    return client


def names(diagnostics):
    return [each["data"]["name"] for each in diagnostics]


def hover(client, uri, position=NAME):
    found = client.request("textDocument/hover", textDocument={"uri": uri}, position=position)
    return found and found["contents"]["value"]


def test_a_warning_on_the_name_with_the_numbers_of_rank(editor, shop, rank, uri):
    (found,), item = editor.first, rank(shop)["items"][0]
    assert found["range"] == {"start": {"line": 13, "character": 8}, "end": {"line": 13, "character": 13}}
    assert (found["severity"], found["source"]) == (2, "bugcast")
    assert found["message"] == (
        f"High defect risk in Cart.total: {item['reasons'][0]}."
        " Before you change it, check that a test covers each past fix."
    )
    assert found["data"] == pytest.approx({key: item[key] for key in ("name", "risk", "risk_per_loc")})

    edited = java("Cart", method("add"), method("total", 4, TANGLE), method("clear"))
    shop.write({CART: edited})
    editor.change(uri, edited)
    editor.save(uri)
    assert editor.diagnostics(uri)[0]["data"]["risk"] == pytest.approx(rank(shop)["items"][0]["risk"])


def test_it_answers_from_shape_first_says_so_and_shows_progress(connect, shop, uri):
    client = connect(shop, options={"diagnostics": "medium"})
    client.open(uri, java("Cart", method("add", 0, TANGLE), method("total", 4)))
    assert "from code shape alone, while history is indexed" in client.diagnostics(uri)[0]["message"]
    assert not any("shape alone" in each["message"] for each in client.settled(uri))
    kinds = [params["value"]["kind"] for params in client.sent("$/progress")]
    assert (kinds[0], kinds[1], kinds[-1]) == ("begin", "report", "end")
    client.wait("workspace/codeLens/refresh")


@pytest.mark.parametrize(("encoding", "start", "length"), [("utf-16", 17, 6), ("utf-8", 20, 7)])
def test_positions(connect, shop, uri, encoding, start, length):
    client = connect(shop, encoding=encoding)
    assert (client.capabilities["positionEncoding"], client.capabilities["textDocumentSync"]["change"]) == (encoding, 1)
    text = TEXT.replace("    int total(", "    /*é😀*/  int totalé(").replace("int limit;", "int limit; // \f \u2028 x")
    client.open(uri, "\ufeff" + text.replace("\n", "\r\n"))
    (found,) = client.settled(uri)
    assert found["range"] == {
        "start": {"line": 13, "character": start},
        "end": {"line": 13, "character": start + length},
    }


def test_healthy_files_tests_and_other_schemes_get_nothing(editor, shop):
    editor.open("untitled:Cart.java", TEXT)
    for path, text in ((MAIN + "Part1.java", (shop.path / MAIN / "Part1.java").read_text()), ("src/test/T.java", TEXT)):
        editor.open((shop.path / path).as_uri(), text)
        assert editor.diagnostics((shop.path / path).as_uri()) == []
    assert hover(editor, "untitled:Cart.java") is None
    assert not [each for each in editor.sent("textDocument/publishDiagnostics") if each["uri"].startswith("untitled")]


def test_the_clients_own_spelling_of_a_uri_is_kept(connect, shop, tmp_path):
    (tmp_path / "a link+é").symlink_to(shop.path)
    uri, client = f"file://{tmp_path}/a%20link+%c3%a9/{CART}", connect()
    client.open(uri, TEXT)
    assert names(client.settled(uri)) == ["Cart.total(int)"]


def test_hover(editor, shop, uri):
    text = hover(editor, uri)
    assert text.startswith("**bugcast: high defect risk.**")
    assert f"`{shop.git('rev-parse', 'HEAD')[:7]}` fix\\: wrong total, case 4" in text
    assert "Riskiest lines:\n- line 15, 4 fixes: `int totalResult = amount + 4;`" in text
    assert "last commit" not in text
    assert hover(editor, uri, {"line": 15, "character": 9}) is None
    editor.change(uri, java("Cart", method("add", 0, TANGLE), method("fresh")))
    assert "Edits since the last commit raised it by" in hover(editor, uri, {"line": 5, "character": 9})
    assert "new since the last commit" in hover(editor, uri, {"line": 25, "character": 9})


def test_a_subject_stays_text_in_a_hover(editor, shop, uri):
    shop.commit("fix: ![x](http://localhost/x) <b>", {CART: cart(total=5)})
    editor.settled(uri)
    assert r"\!\[x\](http\://localhost/x) \<b\>" in hover(editor, uri)


def test_lenses(editor, uri):
    file, first, *_ = editor.request("textDocument/codeLens", textDocument={"uri": uri})
    assert (file["range"]["start"]["line"], first["range"]["start"]["line"]) == (0, 13)
    assert "1 high-risk method" in file["command"]["title"]
    assert first["command"]["title"].startswith("High risk: ")


@pytest.mark.parametrize(
    "text", [TEXT, TEXT.replace("\n", "\r\n"), TEXT.replace("    int total", "    int n; int total")]
)
def test_the_code_action_silences_that_method(editor, uri, text):
    editor.change(uri, text)
    place = {"start": NAME, "end": NAME}
    (action,) = editor.request(
        "textDocument/codeAction", textDocument={"uri": uri}, range=place, context={"diagnostics": []}
    )
    (edit,) = action["edit"]["changes"][uri]
    lines, at = text.split("\n"), edit["range"]["start"]
    lines[at["line"]] = lines[at["line"]][: at["character"]] + edit["newText"] + lines[at["line"]][at["character"] :]
    assert ("\r" in edit["newText"]) == ("\r" in text)
    editor.change(uri, "\n".join(lines))
    editor.save(uri)
    assert "Cart.total(int)" not in names(editor.diagnostics(uri))


def test_typing_updates_only_if_asked_and_once_for_a_burst(editor, uri):
    before = len(editor.sent("textDocument/publishDiagnostics"))
    editor.change(uri, "\n" + TEXT)
    hover(editor, uri)
    assert len(editor.sent("textDocument/publishDiagnostics")) == before
    editor.notify("workspace/didChangeConfiguration", settings={"bugcast": {"whileTyping": True}})
    editor.diagnostics(uri)
    for blank in range(2, 6):
        editor.change(uri, "\n" * blank + TEXT)
    assert editor.diagnostics(uri)[0]["range"]["start"]["line"] == 18


def test_the_number_and_the_level_of_diagnostics_are_settings(connect, shop, uri):
    shop.write({".bugcast.toml": "[bands]\nmedium = 1\nfloor = 0"})
    client = connect(shop, options={"diagnostics": "medium", "mostPerFile": 2})
    client.open(uri, TEXT)
    assert [each["severity"] for each in client.settled(uri)] == [2, 3]


def test_broken_buffers(editor, uri):
    for text, expected in ((TEXT.replace("return addResult;", "if (x) {"), "parsed in part"), ("\0", "Not scored")):
        editor.change(uri, text)
        editor.save(uri)
        assert expected in editor.diagnostics(uri)[0]["message"]
    editor.change(uri, "")
    editor.save(uri)
    assert editor.diagnostics(uri) == []


def test_closing_and_deleting_clear(editor, shop, uri):
    shop.write({CART: None})
    assert editor.diagnostics(uri) == []
    shop.write({CART: TEXT})
    assert editor.diagnostics(uri)
    editor.notify("textDocument/didClose", textDocument={"uri": uri})
    assert editor.diagnostics(uri) == []


def test_commits_and_branch_switches_are_noticed_unprompted(editor, shop, uri):
    shop.commit("fix: once more", {CART: cart(total=5)})
    editor.settled(uri)
    assert "5 fixes" in hover(editor, uri)
    shop.git("switch", "-c", "old", "HEAD~3")
    editor.settled(uri)
    assert "2 fixes" in hover(editor, uri)


@pytest.mark.parametrize("settings", ["bands = 1", "model = 'm'", "[fixes]\nissues = 'm'", "exclude = ['!']"])
def test_a_bad_setting_or_model_gives_one_message_and_is_recovered_from(editor, shop, uri, settings):
    shop.write({"m": "junk", ".bugcast.toml": settings})
    editor.wait("window/showMessage")
    assert editor.settled(uri) == []
    for _ in range(3):
        editor.save(uri)
        assert editor.settled(uri) == []
    if "model" in settings:
        shutil.copy(SHIPPED, shop.path / "m")
    else:
        shop.write({".bugcast.toml": None})
    assert editor.settled(uri) == editor.first
    assert len(editor.sent("window/showMessage")) == 1


def test_a_model_that_a_sparse_checkout_leaves_out_comes_from_the_commit(connect, shop, uri):
    shop.commit("Add a model", {".bugcast.toml": "model = 'models/m'", "models/m": SHIPPED.read_bytes()})
    shop.git("sparse-checkout", "init", "--cone")
    shop.git("sparse-checkout", "set", "src")
    assert not (shop.path / "models").exists()
    client = connect(shop)
    client.open(uri, TEXT)
    assert names(client.settled(uri)) == ["Cart.total(int)"]


def test_a_bad_editor_setting_gives_one_message(connect, shop, uri):
    client = connect(shop, options={"diagnostics": "loud"})
    client.open(uri, TEXT)
    assert client.settled(uri)
    (message,) = client.sent("window/showMessage")
    assert "diagnostics" in message["message"]


def test_several_folders_and_the_ranking(connect, shop, rank, tmp_path):
    other, plain = make_shop(tmp_path / "other"), tmp_path / "plain"
    plain.mkdir()
    (plain / "A.java").write_text(java("A", method("tangled", 0, TANGLE), *(method(f"m{n}") for n in range(9))))
    (plain / ".bugcast.toml").write_text("[bands]\nfloor = 0")
    client = connect(shop, other, plain)
    for path in (shop.path / CART, other.path / CART, plain / "A.java"):
        client.open(path.as_uri(), path.read_text())
        (found,) = client.settled(path.as_uri())
    assert "not a git repository" in found["message"]
    assert found["data"]["risk"] == pytest.approx(rank(plain)["items"][0]["risk"])
    report = client.request("workspace/executeCommand", command="bugcast.ranking", arguments=[2])
    assert report["items"] == [rank(shop)["items"][0] | {"uri": (each.path / CART).as_uri()} for each in (shop, other)]
    assert "not a git repository" in report["notes"][0]


def test_a_lone_file_is_judged_by_its_shape(connect, tmp_path):
    uri, client = (tmp_path / "new/A.java").as_uri(), connect(options={"diagnostics": "medium"})
    client.open(uri, java("A", method("tangled", 0, TANGLE), "    int size() { return 0; }\n"))
    assert names(client.settled(uri)) == ["A.tangled(int)"]


def test_a_file_that_is_moved_while_the_server_runs_keeps_its_past(editor, shop):
    moved, text = (
        "src/main/java/till/Basket.java",
        TEXT.replace("Cart", "Basket").replace("package shop", "package till"),
    )
    shop.write({CART: None, moved: text})
    uri = (shop.path / moved).as_uri()
    editor.open(uri, text)
    assert "4 fixes" in editor.diagnostics(uri)[0]["message"]
    assert "new since" not in hover(editor, uri)


def test_the_hover_knows_a_method_that_was_renamed_or_gained_a_parameter(editor, uri):
    for signature in ("int total(int amount, int tax)", "int sum(int amount)"):
        editor.change(uri, TEXT.replace("int total(int amount)", signature))
        text = hover(editor, uri)
        assert "new since" not in text
        assert "Recent fixes" in text


def test_the_hover_invents_no_edit_where_initializers_share_a_name(editor, shop, uri):
    text = java("Cart", "    static {\n        one();\n    }\n", "    static {\n" + TANGLE + "    }\n")
    shop.commit("Set up", {CART: text})
    editor.change(uri, text)
    editor.settled(uri)
    for line in (5, 9):
        assert "last commit" not in hover(editor, uri, {"line": line, "character": 5})


def test_a_new_tangle_is_warned_of_with_what_to_extract_and_a_tidy_method_is_not(editor, shop):
    path = shop.path / MAIN / "Part1.java"
    tidy = "    int twice(int amount) {\n        int sum = amount + amount;\n        return sum;\n    }\n"
    editor.open(path.as_uri(), path.read_text().removesuffix("}\n") + tidy + method("sum", 0, TANGLE) + "}\n")
    (found,) = editor.diagnostics(path.as_uri())
    assert (found["code"], found["severity"], names([found])) == ("tangled", 2, ["Part1.sum(int)"])
    assert "the limit is 25" in found["message"]
    assert "extracting lines" in found["message"]


def test_simplifying_is_credited_and_its_helper_brings_no_warning(editor, shop, uri):
    tangled = java("Cart", method("add"), method("total", 4, TANGLE), method("clear"))
    shop.commit("fix: tangle", {CART: tangled})
    editor.change(uri, tangled)
    assert [each["code"] for each in editor.settled(uri)] == ["high-risk"]
    helper = "    void part() {\n" + TANGLE + "    }\n"
    editor.change(uri, java("Cart", method("add"), method("total", 4, "        part();\n"), method("clear"), helper))
    editor.save(uri)
    assert "Cart.part()" not in names(editor.diagnostics(uri))
    assert "simplified: cognitive complexity 85 to 1" in hover(editor, uri)


def test_a_method_that_is_cut_from_one_open_file_and_pasted_into_another_keeps_its_past(editor, shop, uri):
    path = shop.path / MAIN / "Part1.java"
    editor.open(path.as_uri(), path.read_text())
    editor.change(uri, TEXT + "\n")
    editor.save(uri)
    texts = {CART: java("Cart", method("add"), method("clear"))}
    texts[MAIN + "Part1.java"] = path.read_text().removesuffix("}\n") + method("total", 4) + "}\n"
    hover(editor, uri)
    shop.write(texts)
    for name, text in texts.items():
        editor.change((shop.path / name).as_uri(), text)
        editor.save((shop.path / name).as_uri())
    editor.wait("textDocument/publishDiagnostics", lambda sent: sent["uri"] != uri and "4 fixes" in str(sent))


def test_a_file_that_the_editor_reloads_without_a_save_gets_its_warnings_moved(editor, shop, uri):
    def reload(text):
        editor.change(uri, text)
        return editor.diagnostics(uri)[0]["range"]["start"]["line"]

    shop.write({CART: "\ufeff" + ("\n\n" + TEXT).replace("\n", "\r\n")})  # An outside formatter does this.
    assert reload("\n\n" + TEXT) == 15
    shop.git("stash")
    assert reload(TEXT) == 13


def test_an_edit_that_reaches_the_disk_with_no_report_of_a_save_counts_as_saved(editor, shop, uri):
    editor.change(uri, "\n" + TEXT)
    before = len(editor.sent("textDocument/publishDiagnostics"))
    time.sleep(1.5)  # The pause in typing passes, and so does a look at the disk.
    hover(editor, uri)
    assert len(editor.sent("textDocument/publishDiagnostics")) == before
    shop.write({CART: "\n" + TEXT})
    assert editor.diagnostics(uri)[0]["range"]["start"]["line"] == 14


def test_a_committed_method_that_grows_tangled_is_warned_of(editor, uri):
    editor.change(uri, java("Cart", method("add", 0, TANGLE), method("total", 4), method("clear")))
    editor.save(uri)
    message = editor.diagnostics(uri)[0]["message"]
    assert message.startswith("Tangled code in Cart.add: Cognitive complexity rose from 1 to 85")


def test_the_template_for_intellij(shop, uri):
    """LSP4IJ starts the template's command, and then sends all of settings.json as a change of configuration."""
    folder = Path(__file__).parent.parent / "editors/intellij"
    template = json.loads((folder / "template.json").read_text())
    settings = json.loads((folder / "settings.json").read_text())
    (mapping,) = template["fileTypeMappings"]
    assert (mapping["fileType"]["patterns"], mapping["languageId"]) == (["*.java"], "java")
    assert settings["bugcast"].keys() == set(EditorSettings.__struct_encode_fields__)
    program, argument = template["programArgs"]["default"].split()
    assert argument == "server"

    client = Client([shop.path], program=shutil.which(program, path=Path(sys.executable).parent))
    client.notify("workspace/didChangeConfiguration", settings=settings)
    client.open(uri, TEXT)
    client.settled(uri)
    client.change(uri, "\n" + TEXT)
    assert client.diagnostics(uri)[0]["range"]["start"]["line"] == 14
    assert client.stop() == 0
