"""The tests that came with a fix, and that a change deletes or disables."""

import re
from collections.abc import Iterator

from bugcast.findings.code import Code, method_name
from bugcast.findings.edits import Blobs, FileEdit
from bugcast.git.repository import Repository
from bugcast.history.patches import read_edited_blobs
from bugcast.java.layout import not_production

_TEST = re.compile(rb"@(?:\w+\.)*\w*Test\b|\bvoid test")
_DISABLED = re.compile(rb"@(?:\w+\.)*(?:Ignore|Disabled)\b|@Test\([^()]*enabled=false")
_CLASS_HEAD = re.compile(rb"(?<![.\w])class \w")


def lost_tests(repository: Repository, blobs: Blobs, fix: bytes, test_edits: list[FileEdit]) -> list[str]:
    """Return the names of the tests that the fix added, which ran before these edits and run no longer."""
    ran = {name for edit in test_edits for name in _running_tests(edit.old)}
    lost = ran - {name for edit in test_edits for name in _running_tests(edit.new)}
    if not lost:
        return []
    added: set[bytes] = set()
    for path, old_blob, new_blob in read_edited_blobs(repository, [fix])[0]:
        if not_production(path):
            old, new = map(Code, blobs.read([old_blob, new_blob]))
            added |= set(_running_tests(new)).difference(_running_tests(old))
    return sorted(name.decode(errors="replace") for name in lost & added)


def _running_tests(code: Code) -> Iterator[bytes]:
    class_head = next(filter(_CLASS_HEAD.search, code.statements), b"")
    if _DISABLED.search(class_head):
        return
    for statement in code.statements:
        if (name := method_name(statement)) and _TEST.search(statement) and not _DISABLED.search(statement):
            yield name
