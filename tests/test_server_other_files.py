"""What the server reads beside the open file: coverage reports, and the copies of its edits."""

from jacoco import make_report
from repos import MAIN
from test_findings import BUGGY, COPY, FIXED, MENDED_COPY, READER, WRITER, about_fixes, actions_at

PRICE = MAIN + "Price.java"
PRICE_TEXT = """package shop;

class Price {
    int net(int amount) {
        if (amount < 0) {
            throw new IllegalArgumentException();
        }
        return amount - 1;
    }
}
"""
REPORT = "target/site/jacoco/jacoco.xml"


def test_the_hover_shows_coverage_only_from_a_report_that_fits_the_buffer(connect, repo):
    def hover():
        position = {"line": 3, "character": 9}
        return client.request("textDocument/hover", textDocument={"uri": uri}, position=position)["contents"]["value"]

    def hover_once_read():
        while "still being read" in (text := hover()):
            pass
        return text

    repo.commit("Start", {PRICE: PRICE_TEXT, ".gitignore": "target\n"})
    client, uri = connect(repo), (repo.path / PRICE).as_uri()
    client.open(uri, PRICE_TEXT)
    client.settled(uri)
    assert "overage" not in hover()

    repo.write({".bugcast.toml": 'coverage = ["**/jacoco.xml"]'})
    client.settled(uri)
    assert "No file matches" in hover_once_read()

    make_report(repo.path / REPORT, {"shop": (repo.path, "new Price().net(5);")})
    covered = "Coverage: the tests ran 2 of 3 lines and 1 of 2 branches. Not run: line 6. Run in part: line 5."
    assert covered in hover_once_read()

    client.change(uri, PRICE_TEXT.replace("amount - 1", "amount - 2"))
    assert "Coverage is unknown: the coverage report does not fit it" in hover()
    client.change(uri, PRICE_TEXT)
    assert covered in hover()

    repo.write({REPORT: (repo.path / REPORT).read_bytes()[:-20]})
    text = hover_once_read()
    assert "Coverage is unknown" in text
    assert "cut short" in text


def open_with_copy(connect, repo, folder, copy, encoding):
    repo.commit("Start", {".bugcast.toml": f'encoding = "{encoding}"', READER: BUGGY, WRITER: copy.encode(encoding)})
    client, uri = connect(folder), (folder / READER).as_uri()
    client.open(uri, FIXED)
    (diagnostic,) = about_fixes(client.settled(uri))
    return client, uri, diagnostic


def test_a_copy_that_is_not_utf_8_is_dropped_once_it_is_mended(connect, repo):
    client, uri, _ = open_with_copy(connect, repo, repo.path, COPY.replace("Each", "Café"), "latin-1")
    repo.write({WRITER: MENDED_COPY.replace("Each", "Café").encode("latin-1")})
    client.save(uri)
    assert about_fixes(client.diagnostics(uri)) == []


def test_a_copy_in_latin_1_gets_its_quick_fix_under_the_link_that_was_opened(connect, repo, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(repo.path)
    client, uri, diagnostic = open_with_copy(connect, repo, link, "// Café\n" + COPY, "latin-1")
    (action,) = actions_at(client, uri, diagnostic)
    assert list(action["edit"]["changes"]) == [(link / WRITER).as_uri()]
    assert diagnostic["relatedInformation"][0]["location"]["uri"] == (link / WRITER).as_uri()
