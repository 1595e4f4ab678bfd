"""What a change did to each production class, in the terms by which tests are matched to it."""

import math
import os
from collections.abc import Mapping
from typing import NamedTuple

from bugcast.findings.code import KEYWORDS
from bugcast.history.commits import Hunk
from bugcast.java.mentions import names_in
from bugcast.java.outline import Outline
from bugcast.project.change import Change
from bugcast.project.texts import CommittedTexts
from bugcast.project.trace import ChangedPlaces

_MOST_CLASSES = 30  # Of a larger change, the classes with the most changed lines stand for the rest.


class EditedClass(NamedTuple):
    path: str  # Existing tests know it by this path, which is its old one if it has any.
    package: str
    methods: set[bytes]  # These are the simple names of the changed methods.
    names: set[bytes]  # These identifiers stand in the removed and the added lines.
    weight: float  # The class with the most changed lines has 1.


def edited_classes(change: Change, outlines: Mapping[int, Outline], base: CommittedTexts) -> list[EditedClass]:
    """`outlines` has the new side of the edits to look at, by edit index."""
    sizes = {index: change.edits[index].added + change.edits[index].removed + 1 for index in outlines}
    with_changed_code = [index for index in outlines if change.edits[index].hunks or change.edits[index].is_rename]
    largest = sorted(with_changed_code, key=lambda index: -sizes[index])[:_MOST_CLASSES]
    old_texts = base.texts([change.old_paths[index] for index in largest if change.old_paths[index] in base.blobs])
    classes = []
    for index in largest:
        edit, outline = change.edits[index], outlines[index]
        hunks = change.hunks[index]
        old_text = old_texts.get(change.old_paths[index], b"")
        places = ChangedPlaces(hunks)
        methods = [method for method in outline.methods if places.overlap(method.start_line, method.end_line)]
        edited = EditedClass(
            path=os.fsdecode(edit.old_path or edit.new_path),
            package=outline.header.package,
            methods={method.simple_name.encode() for method in methods},
            names=names_in(_changed_text(hunks, old_text, change.contents.get(edit.blob, b""))) - KEYWORDS,
            weight=math.sqrt(sizes[index] / sizes[largest[0]]),
        )
        classes.append(edited)
    return classes


def _changed_text(hunks: list[Hunk], old_text: bytes, new_text: bytes) -> bytes:
    old_lines, new_lines = old_text.split(b"\n"), new_text.split(b"\n")
    changed = []
    shift = 0
    for hunk in hunks:
        if not hunk.cosmetic:
            new_start = hunk.start + shift
            changed += old_lines[hunk.start : hunk.end] + new_lines[new_start : new_start + len(hunk.added)]
        shift += len(hunk.added) - hunk.removed
    return b"\n".join(changed)
