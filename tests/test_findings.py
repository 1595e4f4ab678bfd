"""Undone fixes and missed copies, in `check`, `audit` and the editor."""

import json

import pytest

import bugcast as api
from bugcast.findings.code import Code, method_name
from lsp_client import Client
from repos import MAIN, Repo

READER = MAIN + "Reader.java"
WRITER = MAIN + "Writer.java"
TEST = "src/test/java/shop/ReaderTest.java"
TITLE = "fix: overflow when a region is over 2 GB"

BUGGY = """package shop;

import java.util.List;

class Reader {
    private final Meter meter = new Meter();

    long size(Object message, List<Region> regions) {
        long total = meter.overhead(message);
        for (Region region : regions) {
            total += (int) region.count();
        }
        meter.record(message, total);
        return total;
    }

    String label(Item item) {
        Shelf shelf = item.shelf();
        String aisle = shelf.aisle().trim();
        return aisle.concat(item.code());
    }
}
"""
FIXED = BUGGY.replace("(int) region", "region")
GUARD = """        if (shelf == null) {
            return Objects.toString(item.code());
        }
"""
GUARDED = FIXED.replace("        String aisle", GUARD + "        String aisle").replace(
    "List;\n", "List;\nimport java.util.Objects;\n"
)
# This has `size` with other names and in another layout.
COPY = """package shop;

class Writer
{
\tprivate final Meter meter = new Meter();

\tlong size(Object frame, java.util.List<Region> parts)
\t{
\t\tlong sum = meter.overhead( frame );
\t\tfor (Region part : parts)
\t\t{
\t\t\tsum += (int) part.count(); // Each part counts.
\t\t}
\t\tmeter.record(frame,
\t\t\t\tsum);
\t\treturn sum;
\t}
}
"""
MENDED_COPY = COPY.replace("(int) part", "part")
TESTS = "package shop;\n\nclass ReaderTest {\n    @Test\n    void hugeRegion() {\n        check(1L << 32);\n    }\n}\n"


def started(repo, **files):
    repo.commit("Start the shop", {".bugcast.toml": '[fixes]\npattern = "^fix"\n', READER: BUGGY, **files})
    return repo


@pytest.fixture
def fixed(repo):
    """`Reader.size` lost a cast, and `Reader.label` gained a guard."""
    started(repo)
    repo.overflow = repo.commit(TITLE, {READER: FIXED, TEST: TESTS})[:7]
    repo.guard = repo.commit("fix: an item may have no shelf", {READER: GUARDED})[:7]
    repo.commit("Add a note", {"NOTES": "none"})
    return repo


@pytest.fixture
def missed(repo):
    """`Writer.size` is a copy of `Reader.size`, and still has the cast."""
    started(repo, **{WRITER: COPY})
    repo.overflow = repo.commit(TITLE, {READER: FIXED})[:7]
    return repo


def uncast(text):
    return text.replace("+= region", "+= (int) region")


def apply(repo, patch):
    repo.git("apply", "-", stdin=patch.encode())


def text_of(repo, path):
    return (repo.path / path).read_bytes().decode()


def named(report, rule="undone-fix"):
    return [finding["fix"]["commit"] for finding in report["findings"] if finding["rule"] == rule]


# Statements


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("@Override public <T> List<T> all(Class<T> kind) throws IOException, Lost {", b"all"),
        ('@SuppressWarnings("x") Cart(int size) {', b"Cart"),
        ("int[] sizes(@Named(value = 1) int count) {", b"sizes"),
        ("else if (ready(now)) {", b""),
        ("synchronized (lock) {", b""),
        ("return new Task(name) {", b""),
        ("Runnable task = new Task() {", b""),
        ("pool.run(() -> {", b""),
    ],
)
def test_the_head_of_a_method_is_told_from_other_statements(code, name):
    assert method_name(Code(code.encode()).statements[0]) == name


def test_each_statement_knows_its_lines_whatever_comments_and_literals_hold():
    code = Code(b"import a.B;\r\n/* x; { */ class A { // };\r\n String s = \"};\" +\r\n ';';\r\n}\r\n")
    assert [list(code.lines_of(position, position + 1)) for position in range(len(code.statements))] == [
        [1],
        [2, 3],
        [4],
    ]


# Undone fixes


def test_a_reversed_fix_fails_the_gate_and_its_patch_restores_it(fixed, check):
    fixed.write({READER: uncast(GUARDED)})
    report = check(fixed, "--fail-on", "high")
    (finding,) = report["findings"]
    assert (report["code"], finding["rule"], finding["fails"]) == (1, "undone-fix", True)
    assert (finding["path"], finding["name"]) == (READER, "Reader.size(Object, List)")
    assert (finding["start_line"], finding["end_line"]) == (12, 12)
    assert finding["fix"] == {"commit": fixed.overflow, "day": "2020-01-03", "title": TITLE}
    assert [method["fails"] for method in report["items"][0]["methods"]] == [True]
    assert not check(fixed)["findings"][0]["fails"]
    apply(fixed, finding["patch"])
    assert text_of(fixed, READER) == GUARDED


def test_a_deleted_guard_is_restored_with_its_import(fixed, check):
    fixed.write({READER: FIXED})
    report = check(fixed)
    assert named(report) == [fixed.guard]
    apply(fixed, report["findings"][0]["patch"])
    assert text_of(fixed, READER) == GUARDED


def test_code_that_a_fix_deleted_comes_back(repo, check):
    twice = BUGGY.replace("        return total;", "        meter.close();\n        return total;")
    started(repo).commit("Close the meter", {READER: twice})
    fix = repo.commit("fix: the meter is still needed", {READER: BUGGY})
    repo.write({READER: twice})
    assert named(check(repo)) == [fix[:7]]


def test_new_names_a_new_layout_and_other_edits_do_not_hide_it(fixed, check):
    disguised = uncast(GUARDED).replace("total", "bytes").replace(" {\n", "\n{\n").replace("    ", "\t")
    fixed.write({READER: disguised.replace(".trim()", ".strip()")})
    report = check(fixed)
    assert named(report) == [fixed.overflow]
    apply(fixed, report["findings"][0]["patch"])
    assert "\t\t\tbytes += region.count();\n" in text_of(fixed, READER)


def test_a_fix_of_one_variable_is_told_from_a_rename(repo, check):
    wrong = BUGGY.replace("meter.record(message, total)", "meter.record(regions, total)")
    started(repo).commit("Record the size", {READER: wrong})
    fix = repo.commit("fix: the wrong thing was recorded", {READER: BUGGY})
    repo.write({READER: BUGGY.replace("message", "payload")})
    assert check(repo)["findings"] == []
    repo.write({READER: wrong.replace("total", "sum")})
    assert named(check(repo)) == [fix[:7]]


def test_a_fix_that_reaches_the_end_of_its_file(repo, check):
    with_helper = BUGGY.replace("return aisle.concat", "return Codes.pad(aisle).concat") + "class Codes {\n}\n"
    fix = started(repo).commit("fix: labels were not aligned", {READER: with_helper})
    repo.write({READER: BUGGY})
    assert named(check(repo)) == [fix[:7]]


def test_it_is_found_after_the_file_was_renamed(fixed, check):
    fixed.commit("Rename", {READER: None, WRITER: GUARDED.replace("Reader", "Writer")})
    fixed.write({WRITER: uncast(GUARDED).replace("Reader", "Writer")})
    assert named(check(fixed)) == [fixed.overflow]


LABEL = GUARDED[GUARDED.index("    String label") : -len("}\n")]
HELPER = "    String code(Item item, Shelf shelf) {\n" + GUARD + "        return item.code();\n    }\n"


@pytest.mark.parametrize(
    "files",
    [
        {READER: GUARDED.replace(LABEL, "")},
        {READER: None},
        {READER: GUARDED.replace(LABEL, ""), WRITER: f"class Writer {{\n{LABEL}}}\n"},
        {READER: GUARDED.replace(GUARD, "").replace("    String label", HELPER + "    String label")},
        {READER: GUARDED.replace("shelf == null", "Objects.isNull(shelf)")},
        {READER: GUARDED.replace(GUARD, "").replace("shelf.aisle().trim()", 'shelf == null ? "" : shelf.aisle()')},
        {READER: FIXED.replace("shelf.aisle().trim()", 'Optional.ofNullable(shelf).map(Shelf::aisle).orElse("")')},
    ],
    ids=["method deleted", "file deleted", "method moved", "guard moved", "guard reworded", "folded in", "Optional"],
)
def test_moving_rewriting_or_deleting_the_code_undoes_nothing(fixed, check, files):
    fixed.write(files)
    assert named(check(fixed, "--fail-on", "high")) == []


def test_undoing_a_commit_that_was_no_fix_is_no_finding(repo, check):
    started(repo).commit("Count in longs", {READER: FIXED})
    repo.write({READER: BUGGY})
    assert check(repo)["findings"] == []


def test_landing_again_what_a_revert_took_out_is_no_finding(repo, check):
    started(repo).commit("fix: revert the cast until the next release", {READER: FIXED})
    repo.write({READER: BUGGY})
    assert check(repo)["findings"] == []


def test_pasting_the_code_from_before_a_fix(fixed, check):
    fixed.write({WRITER: COPY})
    report = check(fixed, "--fail-on", "high")
    assert (report["code"], named(report)) == (1, [fixed.overflow])
    apply(fixed, report["findings"][0]["patch"])
    assert text_of(fixed, WRITER) == MENDED_COPY
    assert check(fixed)["findings"] == []


def test_moving_a_copy_that_was_missed_long_ago_is_no_paste(missed, check):
    size = COPY[COPY.index("\tlong size") : -len("}\n")]
    missed.write({WRITER: COPY.replace(size, ""), MAIN + "Sizes.java": f"class Sizes {{\n\tMeter meter;\n{size}}}\n"})
    assert named(check(missed)) == []


@pytest.mark.parametrize("tests", [None, TESTS.replace("@Test", "@Disabled @Test"), "@Ignore\n" + TESTS])
def test_it_tells_of_the_test_that_goes_too(fixed, check, tests):
    fixed.write({READER: uncast(GUARDED)})
    assert "hugeRegion" not in check(fixed)["findings"][0]["message"]
    fixed.write({TEST: tests})
    assert "deleted or disabled too: hugeRegion." in check(fixed)["findings"][0]["message"]


@pytest.mark.parametrize("how", ["revert", "revert -n", "message", "comment", "silence", "another commit's name"])
def test_a_declared_revert_is_reported_and_passes(fixed, check, how):
    options = ["--staged"]
    comments = {"comment": f"{fixed.guard} hid a worse fault.", "silence": "bugcast: ignore, as shelves are gone"}
    if how.startswith("revert"):
        fixed.git(*how.split(), "--no-edit", fixed.guard)
    elif how in comments:
        fixed.write(
            {READER: FIXED.replace("        String aisle", f"        // {comments[how]}\n        String aisle")}
        )
        fixed.git("add", ".")
    else:
        fixed.commit(f"Drop what {fixed.guard if how == 'message' else fixed.overflow} added", {READER: FIXED})
    if not fixed.git("status", "--short"):
        options = ["--base", "HEAD~"]
    report = check(fixed, "--fail-on", "high", *options)
    assert named(report) == [fixed.guard]
    assert report["code"] == (1 if how == "another commit's name" else 0)


@pytest.mark.parametrize(
    ("checked_out", "merged", "kept"), [("trunk", "work", "--theirs"), ("work", "trunk", "--ours")]
)
def test_a_merge_that_is_resolved_without_the_fix(repo, check, checked_out, merged, kept):
    started(repo).git("branch", "work")
    fix = repo.commit(TITLE, {READER: FIXED})
    repo.git("switch", "work")
    repo.commit("Say why", {READER: BUGGY.replace("count();", "count(); // These are bytes.")})
    repo.git("switch", checked_out)
    repo.git("merge", merged, check=False)
    repo.git("checkout", kept, READER)
    repo.git("add", ".")
    report = check(repo, "--staged", "--fail-on", "high")
    assert (report["code"], named(report)) == (1, [fix[:7]])
    apply(repo, report["findings"][0]["patch"])
    repo.git("add", ".")
    assert check(repo, "--staged", "--fail-on", "high")["findings"] == []


@pytest.mark.parametrize(("kept", "is_lost"), [("--theirs", True), ("--ours", False)])
@pytest.mark.parametrize("later", [{}, {WRITER: "class Writer {}\n"}])
def test_a_committed_merge_that_drops_a_fix_of_its_own_branch(repo, check, kept, is_lost, later):
    started(repo).git("branch", "work")
    repo.commit("Say why", {READER: BUGGY.replace("count();", "count(); // These are bytes.")})
    repo.git("switch", "work")
    fix = repo.commit(TITLE, {READER: FIXED})
    repo.git("merge", "trunk", check=False)
    repo.git("checkout", kept, READER)
    repo.commit("Merge trunk")
    repo.commit("Go on", {"NOTES": "none", **later})
    report = check(repo, "--base", "trunk", "--fail-on", "high")
    assert (report["code"], named(report)) == ((1, [fix[:7]]) if is_lost else (0, []))


@pytest.mark.parametrize("title", [TITLE, TITLE + ", as the total is an int"], ids=["whole", "cut short"])
def test_a_revert_need_not_repeat_the_number_of_the_pull_request(repo, check, title):
    started(repo).commit(f"{title} (#13541)", {READER: FIXED})
    repo.commit(f'Revert "{title}" (#13615)', {READER: BUGGY})
    report = check(repo, "--base", "HEAD~", "--fail-on", "high")
    assert [finding["declared"] for finding in report["findings"]] == [True]
    assert report["code"] == 0


def test_a_merge_does_not_answer_for_a_revert_on_its_branch(fixed, check):
    fixed.git("switch", "--create", "work")
    fixed.git("revert", "--no-edit", fixed.guard)
    fixed.git("switch", "trunk")
    fixed.git("merge", "--no-ff", "--no-commit", "work")
    assert check(fixed, "--staged", "--fail-on", "high")["findings"] == []


@pytest.mark.parametrize("style", ["text", "markdown", "github", "sarif", "gitlab"])
def test_an_undone_fix_leads_every_format(fixed, bugcast, monkeypatch, style):
    fixed.write({READER: uncast(GUARDED)})
    monkeypatch.chdir(fixed.path)
    printed = bugcast("check", "--fail-on", "high", "--format", style).out
    if style in ("sarif", "gitlab"):
        parsed = json.loads(printed)
        printed = json.dumps(parsed["runs"][0]["results"][0] if style == "sarif" else parsed[0])
    first = next(line for line in printed.splitlines() if "Reader" in line)
    assert f"This undoes the fix {fixed.overflow}" in printed
    assert "undone-fix" in first or first.startswith("::error")


# The copies of a change


def test_a_small_edit_names_its_copy_with_a_patch(repo, check):
    started(repo, **{WRITER: COPY}).write({READER: FIXED})
    report = check(repo, "--fail-on", "medium")
    (finding,) = report["findings"]
    assert (report["code"], finding["rule"], finding["fix"]) == (0, "missed-copy", None)
    assert (finding["path"], finding["start_line"], finding["original"]["start_line"]) == (WRITER, 12, 11)
    apply(repo, finding["patch"])
    assert text_of(repo, WRITER) == MENDED_COPY
    assert check(repo)["findings"] == []


@pytest.mark.parametrize(
    "edited",
    [
        BUGGY.replace("total", "bytes"),
        BUGGY.replace("        for (", "        boolean isFirst = true;\n        for ("),
        BUGGY.replace("        return total;", '        LOG.debug("size " + total);\n        return total;'),
        BUGGY.replace("        return total;\n    }", "        return total;\n    }\n\n    void reset() {\n    }"),
        BUGGY.replace("total += (int) region.count();", "int count = (int) region.count();\n total += count;"),
        BUGGY.replace("(Region region", "(final Region region"),
    ],
    ids=["rename", "unused local", "logging", "new method", "new local", "final"],
)
def test_an_edit_that_changes_no_behaviour_has_no_copies(repo, check, edited):
    started(repo, **{WRITER: COPY}).write({READER: edited})
    assert check(repo)["findings"] == []


def test_a_field_that_becomes_volatile_names_its_twin(repo, check):
    fields = "    private Meter meter;\n    private {}State state = State.CREATED;\n    private Clock clock;\n"
    text = "class {} {{\n" + fields + "}}\n"
    started(repo, **{READER: text.format("Reader", ""), WRITER: text.format("Writer", "")})
    repo.write({READER: text.format("Reader", "volatile ")})
    (finding,) = check(repo)["findings"]
    apply(repo, finding["patch"])
    assert text_of(repo, WRITER) == text.format("Writer", "volatile ")


@pytest.mark.parametrize(("test", "is_named"), [("item == null", True), ("shelf == null", False)])
def test_only_a_test_of_the_same_variable_counts_as_the_same_guard(repo, check, test, is_named):
    copy = FIXED.replace("Reader", "Writer").replace(
        "        Shelf shelf", f"        if ({test}) return null;\n        Shelf shelf"
    )
    started(repo, **{READER: FIXED, WRITER: copy}).write(
        {READER: FIXED.replace("        String aisle", "        if (shelf == null) return null;\n        String aisle")}
    )
    assert [finding["path"] for finding in check(repo)["findings"]] == ([WRITER] if is_named else [])


def test_a_copy_in_a_test_or_one_that_is_silenced_is_not_named(repo, check):
    started(repo, **{TEST: COPY, WRITER: COPY.replace("Each part counts.", "bugcast: ignore")}).write({READER: FIXED})
    assert check(repo)["findings"] == []


# The audit


def test_the_audit_finds_what_a_fix_missed_and_changes_nothing(missed, bugcast):
    report = bugcast("audit", missed.path, "--format", "json").json
    assert report == api.audit(missed.path).to_dict()
    assert not missed.git("status", "--short")
    (finding,) = report["findings"]
    assert (finding["rule"], finding["path"], finding["start_line"]) == ("missed-copy", WRITER, 12)
    assert (finding["fix"]["commit"], finding["fails"]) == (missed.overflow, False)
    assert "-            total += (int) region.count();\n" in finding["original"]["diff"]
    assert api.audit(missed.path / READER).findings == []
    apply(missed, finding["patch"])
    assert text_of(missed, WRITER) == MENDED_COPY
    assert api.audit(missed.path).findings == []


@pytest.mark.parametrize(
    ("path", "saved"),
    [
        (WRITER, lambda text: "\ufeff" + text.replace("\n", "\r\n")),
        (MAIN + 'a "b"/Wri ter.java', str.rstrip),
        (MAIN + "Größe.java", lambda text: " ".join(text.replace("// Each part counts.", "").split())),
    ],
    ids=["CRLF", "no last line end", "one line"],
)
def test_git_takes_the_patch_however_the_file_is_saved(repo, path, saved):
    started(repo, **{path: saved(COPY)}).commit(TITLE, {READER: FIXED})
    (finding,) = api.audit(repo.path).findings
    apply(repo, finding.patch)
    assert text_of(repo, path) == saved(MENDED_COPY)


def test_a_missing_guard_is_written_with_the_names_and_imports_of_the_copy(repo):
    def copy_of(text):
        return text.replace("Reader", "Writer").replace("Shelf shelf", "Shelf rack").replace("shelf.", "rack.")

    started(repo).commit("Add a writer", {READER: FIXED, WRITER: copy_of(FIXED)})
    repo.commit("fix: an item may have no shelf", {READER: GUARDED})
    (finding,) = api.audit(repo.path).findings
    apply(repo, finding.patch)
    assert text_of(repo, WRITER) == copy_of(GUARDED).replace("(shelf ==", "(rack ==")


@pytest.mark.parametrize("comment", ["Unlike {commit}, parts are small.", "bugcast: ignore"])
def test_a_comment_dismisses_a_finding_for_good(missed, comment):
    missed.commit("Explain", {WRITER: COPY.replace("Each part counts.", comment.format(commit=missed.overflow))})
    assert api.audit(missed.path).findings == []


@pytest.mark.parametrize(("modifier", "findings"), [("", 1), ("final ", 0)])
def test_a_field_that_is_final_in_the_copy_needs_no_guard(repo, modifier, findings):
    unguarded = FIXED.replace("private final Meter meter = new Meter();", "private Meter meter;")
    copy = unguarded.replace("Reader", "Writer").replace("private Meter", f"private {modifier}Meter")
    started(repo, **{READER: unguarded, WRITER: copy})
    guarded = unguarded.replace("        long total", "        if (meter == null) return 0;\n        long total")
    repo.commit("fix: a closed reader has no meter", {READER: guarded})
    assert len(api.audit(repo.path).findings) == findings


WALK = """class {name} {{
    {head}(Item item, Shelf shelf) {{
        {opening}
            String aisle = item.aisle().trim();
            meter.record(item.code(), aisle);{guard}
            shelf.put(aisle.concat(item.code()));
            meter.close(item);
        }}
    }}
}}
"""


@pytest.mark.parametrize(
    ("jump", "head", "opening", "findings"),
    [
        ("return", "void store", "while (item.next()) {", 1),
        ("return", "int store", "while (item.next()) {", 0),
        ("break", "void store", "for (;;) {", 1),
        ("break", "void store", "if (item.next()) {", 0),
        ("return", "void store", "while (shelf.hasRoom()) {", 0),
    ],
)
def test_a_guard_is_offered_only_where_it_suits_the_flow(repo, jump, head, opening, findings):
    original = {"name": "Reader", "head": "void store", "opening": "while (item.next()) {"}
    copy = WALK.format(name="Writer", head=head, opening=opening, guard="")
    started(repo, **{READER: WALK.format(**original, guard=""), WRITER: copy})
    guarded = WALK.format(**original, guard=f"\n            if (shelf == null) {jump};")
    repo.commit("fix: NPE when there is no shelf", {READER: guarded})
    assert len(api.audit(repo.path).findings) == findings


def test_a_fix_that_was_taken_back_is_no_evidence(missed):
    missed.git("revert", "--no-edit", "HEAD")
    assert api.audit(missed.path).findings == []


def test_a_fix_does_not_find_its_own_place(repo):
    record = "        meter.record(message, total);\n"
    started(repo).commit("fix: lock", {READER: BUGGY.replace(record, f"synchronized (meter) {{\n{record}}}\n")})
    assert api.audit(repo.path).findings == []


def test_a_slip_in_pasting_says_nothing_about_the_code_that_was_pasted(repo):
    def source(name, called):
        return BUGGY.replace("Reader", name).replace("meter.record(", f"meter.record{called}(")

    started(repo).commit("Paste", {READER: source("Reader", "Writer"), WRITER: source("Writer", "Writer")})
    repo.commit("fix: reads were counted as writes", {READER: source("Reader", "Reader")})
    assert api.audit(repo.path).findings == []


@pytest.mark.parametrize("style", ["text", "markdown", "sarif", "gitlab"])
def test_every_format_of_the_audit_has_the_finding_or_says_that_nothing_was_checked(missed, bugcast, tmp_path, style):
    result = bugcast("audit", missed.path, "--format", style)
    assert result.code == 0
    assert all(part in result.out for part in ("missed-copy", WRITER, missed.overflow))
    shallow = missed.clone(tmp_path / "shallow", "--depth=1")
    assert "nothing was checked: this is a shallow clone" in bugcast("audit", shallow.path, "--format", style).out


def test_an_audit_with_no_repository_or_no_commit_says_so(tmp_path):
    for folder in (tmp_path / "plain", Repo(tmp_path / "new").path):
        folder.mkdir(exist_ok=True)
        (folder / "Reader.java").write_text(BUGGY)
        assert api.audit(folder).notes[0].startswith("No history, so nothing was checked")


# The editor


@pytest.fixture
def opened():
    clients = []

    def open_in_editor(repo, path, text):
        clients.append(client := Client([repo.path]))
        uri = (repo.path / path).as_uri()
        client.open(uri, text)
        return client, uri, about_fixes(client.settled(uri))

    yield open_in_editor
    assert [client.stop() for client in clients] == [0] * len(clients)


def about_fixes(diagnostics):
    return [diagnostic for diagnostic in diagnostics if diagnostic["code"] in ("undone-fix", "missed-copy")]


def actions_at(client, uri, diagnostic):
    document, context = {"uri": uri}, {"diagnostics": []}
    return client.request("textDocument/codeAction", textDocument=document, range=diagnostic["range"], context=context)


def edited_by(action, uri, text):
    lines = text.splitlines(keepends=True)
    for edit in reversed(action["edit"]["changes"][uri]):
        lines[edit["range"]["start"]["line"] : edit["range"]["end"]["line"]] = [edit["newText"]]
    return "".join(lines)


def test_the_editor_shows_an_undone_fix_and_restores_it(fixed, opened):
    text = uncast(GUARDED)
    client, uri, (diagnostic,) = opened(fixed, READER, text)
    assert (diagnostic["code"], diagnostic["severity"]) == ("undone-fix", 1)
    assert diagnostic["range"] == {"start": {"line": 11, "character": 12}, "end": {"line": 11, "character": 42}}
    hover = client.request("textDocument/hover", textDocument={"uri": uri}, position=diagnostic["range"]["start"])
    assert all(part in hover["contents"]["value"] for part in (fixed.overflow, TITLE, "```diff"))
    restore, declare = actions_at(client, uri, diagnostic)
    assert edited_by(restore, uri, text) == GUARDED
    client.change(uri, edited_by(declare, uri, text))
    client.save(uri)
    assert about_fixes(client.diagnostics(uri)) == []


def test_the_editor_shows_what_a_past_fix_missed_as_the_lines_move(missed, opened):
    client, uri, (diagnostic,) = opened(missed, WRITER, "// One more line.\n" + COPY)
    assert (diagnostic["code"], diagnostic["range"]["start"]["line"]) == ("missed-copy", 12)
    mended = edited_by(actions_at(client, uri, diagnostic)[0], uri, "// One more line.\n" + COPY)
    assert mended == "// One more line.\n" + MENDED_COPY
    client.change(uri, mended)
    client.save(uri)
    assert about_fixes(client.diagnostics(uri)) == []


def test_the_editor_offers_an_edit_to_its_copy_in_another_file(repo, opened):
    client, uri, (diagnostic,) = opened(started(repo, **{WRITER: COPY}), READER, FIXED)
    other_uri = (repo.path / WRITER).as_uri()
    assert diagnostic["range"]["start"]["line"] == 10
    assert diagnostic["relatedInformation"][0]["location"]["uri"] == other_uri
    (action,) = actions_at(client, uri, diagnostic)
    assert edited_by(action, other_uri, COPY) == MENDED_COPY
    repo.write({WRITER: MENDED_COPY})
    client.save(uri)
    assert about_fixes(client.diagnostics(uri)) == []
