"""Edits that take out the statements of a fix and yet bring back no bug, each beside a like edit that does."""

import pytest

from repos import MAIN
from test_findings import BUGGY, FIXED, READER, TITLE, apply, named, started, text_of


def reader(body):
    return f"class Reader {{\nvoid copy(Source source) {{\nmeter.open(source);\n{body}\nmeter.done(source);\n}}\n}}\n"


OPENING = "Stream stream = source.open()"
DRAINING = "sink.start(source);\nsink.drain(stream);\n"
LEAKING = f"{OPENING};\n{DRAINING}sink.flush();"
IN_FINALLY = f"{OPENING};\ntry {{\n{DRAINING}}} finally {{\nstream.close();\n}}\nsink.flush();"
QUIETLY = f"{OPENING};\n{DRAINING}closeQuietly(stream);\nsink.flush();"
WITH_RESOURCE = f"try ({OPENING}) {{\n{DRAINING}sink.flush();\n}}"
OTHER_RESOURCE = LEAKING + "\ntry (Lock lock = source.lock()) {\nlock.await();\n}"


@pytest.mark.parametrize("closing", [IN_FINALLY, QUIETLY], ids=["finally", "quietly"])
@pytest.mark.parametrize(("rewritten", "findings"), [(WITH_RESOURCE, 0), (LEAKING, 1), (OTHER_RESOURCE, 1)])
def test_a_try_with_resources_keeps_a_fix_that_closed_the_resource(repo, check, closing, rewritten, findings):
    started(repo, **{READER: reader(LEAKING)}).commit("fix: a stream leaks", {READER: reader(closing)})
    repo.write({READER: reader(rewritten)})
    assert len(named(check(repo))) == findings


@pytest.mark.parametrize(("rewritten", "findings"), [(LEAKING + "\nstream.close();", 0), (LEAKING, 1)])
def test_a_call_to_close_keeps_a_fix_that_used_try_with_resources(repo, check, rewritten, findings):
    started(repo, **{READER: reader(LEAKING)})
    repo.commit("fix: a stream leaks", {READER: reader(f"try ({OPENING}) {{\n{DRAINING}}}\nsink.flush();")})
    repo.write({READER: reader(rewritten)})
    assert len(named(check(repo))) == findings


@pytest.mark.parametrize(("helper", "findings"), [("buffer.clear();", 0), ("meter.tick();", 1)])
def test_a_call_to_a_helper_that_does_the_same_keeps_a_fix(repo, check, helper, findings):
    def with_helper(body):
        return reader(body).removesuffix("}\n") + f"void tidy() {{\n{helper}\n}}\n}}\n"

    started(repo, **{READER: with_helper(LEAKING)})
    repo.commit(
        "fix: data is left over", {READER: with_helper(f"{OPENING};\nbuffer.clear();\n{DRAINING}sink.flush();")}
    )
    repo.write({READER: with_helper(LEAKING + "\nsink.mark();\ntidy();")})
    assert len(named(check(repo))) == findings


@pytest.mark.parametrize(("modifiers", "findings"), [("private final", 0), ("private", 1)])
def test_a_field_that_becomes_final_needs_its_guard_no_longer(repo, check, modifiers, findings):
    def with_field(field, body):
        return reader(body).replace("class Reader {", f"class Reader {{\n{field}")

    started(repo, **{READER: with_field("private Sink sink;", "sink.flush();")})
    repo.commit("fix: no sink", {READER: with_field("private Sink sink;", "if (sink != null) {\nsink.flush();\n}")})
    repo.write({READER: with_field(f"{modifiers} Sink sink = new Sink();", "sink.flush();")})
    assert len(named(check(repo))) == findings


@pytest.mark.parametrize(("is_deleted", "findings"), [(True, 0), (False, 1)])
def test_deleting_the_feature_that_a_fix_came_to_use(repo, check, is_deleted, findings):
    sink = "class Sink {\nvoid add(Source source) {\nitems.push(source);\n}\n}\n"
    decoding = sink.replace("Sink {", "Sink {\nvoid addDecoded(Source source) {\nitems.push(source.decoded());\n}")
    started(repo, **{READER: reader("sink.add(source);"), MAIN + "Sink.java": decoding})
    repo.commit("fix: decode the source", {READER: reader("sink.addDecoded(source);")})
    repo.write({READER: reader("sink.add(source);"), MAIN + "Sink.java": sink if is_deleted else decoding})
    assert len(named(check(repo))) == findings


def test_a_suppressed_warning_is_no_fix_to_undo(repo, check):
    suppressed = BUGGY.replace("    String label", '    @SuppressWarnings("null")\n    String label')
    started(repo).commit("fix: a wrong warning", {READER: suppressed})
    repo.write({READER: BUGGY})
    assert named(check(repo)) == []


@pytest.mark.parametrize(("later_use", "findings"), [("sink.mark();", 0), ("sink.mark(wasEmpty);", 1)])
def test_a_local_of_a_fix_may_go_once_nothing_reads_it(repo, check, later_use, findings):
    local = "boolean wasEmpty = sink.isEmpty();\n"
    started(repo, **{READER: reader(f"{LEAKING}\nsink.reset();")})
    repo.commit("fix: the sink is marked twice", {READER: reader(f"{local}{LEAKING}\nsink.mark(wasEmpty);")})
    repo.commit("Tidy the marking", {READER: reader(f"{local}{LEAKING}\n{later_use}"), "NOTES": "none"})
    repo.write({READER: reader(f"{LEAKING}\n{later_use}")})
    assert len(named(check(repo))) == findings


@pytest.mark.parametrize(("elsewhere", "findings"), [('"&#160;"', 0), ('"&amp;"', 1)])
def test_a_string_that_a_fix_wrote_may_move(repo, check, elsewhere, findings):
    body = "sink.flush();\nsink.write({});\nsink.reset();"
    started(repo, **{READER: reader(body.format("source"))})
    repo.commit("fix: escape the space", {READER: reader(body.format('"&#160;"'))})
    repo.write({READER: reader(body.format("source") + f"\nif (source.isBlank()) {{\nlater.add({elsewhere});\n}}")})
    assert len(named(check(repo))) == findings


def test_the_aliases_that_a_fix_left_behind_may_be_deleted(repo, check):
    aliases = "    public static final Meter OLD_METER = METER;\n    public static class OldMeter extends Meter {}\n}\n"
    started(repo).commit(TITLE, {READER: FIXED.removesuffix("}\n") + aliases})
    repo.write({READER: FIXED})
    assert named(check(repo)) == []


@pytest.mark.parametrize(("check_of_size", "findings"), [("check(size);\n", 0), ("", 1)], ids=["kept", "lost"])
def test_an_annotation_may_go_while_the_rest_of_a_repair_stays(repo, check, check_of_size, findings):
    local = "long size = source.size();\n"
    started(repo, **{READER: reader(local + LEAKING)})
    repo.commit("fix: a size may be negative", {READER: reader(f"@Unsigned {local}check(size);\n{LEAKING}")})
    repo.write({READER: reader(local + check_of_size + LEAKING)})
    assert len(named(check(repo))) == findings


def test_a_fix_that_moved_a_call_is_undone_by_moving_it_back(repo, check):
    early, late = (reader(body) for body in (f"lock.release();\n{LEAKING}", f"{LEAKING}\nlock.release();"))
    started(repo, **{READER: early}).commit("fix: the lock is released too early", {READER: late})
    repo.write({READER: early})
    (finding,) = (finding for finding in check(repo)["findings"] if finding["rule"] == "undone-fix")
    apply(repo, finding["patch"])
    assert text_of(repo, READER) == late
