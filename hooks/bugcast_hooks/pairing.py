"""Reading both sides of each edit."""

import os
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from bugcast.history.commits import Edit, Hunk, line_keys
from bugcast.history.past import NO_PAST
from bugcast.java.outline import Outline
from bugcast.project.parsing import outlines, start_parsing
from bugcast.project.selection import Selection
from bugcast.project.snapshot import Archive, Snapshot
from bugcast.scoring.rows import JavaFile
from bugcast.support.errors import BugcastError
from bugcast_hooks.pending import Pending
from bugcast_hooks.scope import Scope
from bugcast_hooks.tracing import Trace


@dataclass(frozen=True)
class Pair:
    new: JavaFile
    text: bytes
    trace: Trace
    is_whole: bool  # it was named, and has no diff

    @cached_property
    def keys(self) -> list[int]:
        return line_keys(self.text)

    @cached_property
    def is_busy(self) -> list[bool]:
        """For each line, whether it has a call or a condition."""
        return [bool(key) and b"(" in line for key, line in zip(self.keys, self.text.split(b"\n"), strict=False)]


@dataclass(frozen=True)
class Sides:
    """By the number of the edit. An old file may be there only because lines were moved out of it."""

    olds: dict[int, JavaFile]
    pairs: dict[int, Pair]
    skipped: dict[str, str]
    left_out: Counter[str]

    @classmethod
    def of(cls, pending: Pending, scope: Scope, archive: Archive, base: Snapshot | None) -> Self:
        committed, repository = base.blobs if base else {}, archive.log.repository
        edits, hunks, skipped = _with_named_files(pending, scope, committed)
        paths = {
            number: path
            for number, edit in enumerate(edits)
            if edit.new_path and scope.holds(path := os.fsdecode(edit.new_path))
            if number >= len(pending.diff.edits) or pending.is_own(edit)
        }
        skipped |= {path: "a symbolic link" for path in paths.values() if os.fsencode(path) in pending.diff.links}
        linguist = base.linguist(paths.values()) if base else repository.linguist(paths.values(), None)
        selection = Selection(archive.settings)
        kinds = {path: selection.left_out(path, linguist.get(path, {})) for path in paths.values()}
        paths = {number: path for number, path in paths.items() if not kinds[path] and path not in skipped}
        before = {
            source: path
            for number in paths
            for source in (number, *edits[number].sources)
            if (path := os.fsdecode(edits[source].old_path)) in committed
            if source in paths or not selection.left_out(path, {})
        }
        texts = repository.blobs(committed[path] for path in before.values()) | pending.contents
        read = {file.path: file for file in base.read(set(before.values()))} if base else {}
        olds = {number: read[path] for number, path in before.items() if path in read}
        parsed = _parsed({edits[number].blob for number in paths}, texts, archive)
        pairs = {}
        for number, path in paths.items():
            old, text = olds.get(number), texts.get(edits[number].blob, b"")
            if isinstance(outline := parsed.get(edits[number].blob, "not in this clone"), str):
                skipped[path] = outline
                continue
            # A change cannot escape by calling its file generated.
            generated = outline.header.is_generated and (not old or old.outline.header.is_generated)
            if kind := generated and selection.left_out(path, linguist.get(path, {}), generated=True):
                kinds[path] = kind
                continue
            old_text = texts.get(committed[before[number]], b"") if number in before else b""
            past = NO_PAST if not old else old.past if text == old_text else old.past.carried_to(text)
            trace, is_whole = Trace.of(number, hunks[number], line_keys(old_text)), number >= len(pending.diff.edits)
            pairs[number] = Pair(JavaFile(path, outline, past), text, trace, is_whole)
        return cls(olds, pairs, dict(sorted(skipped.items())), Counter(filter(None, kinds.values())))


def _with_named_files(
    pending: Pending, scope: Scope, committed: dict[str, bytes]
) -> tuple[list[Edit], list[list[Hunk]], dict[str, str]]:
    """A named file that has no diff follows the edits, as one with no hunks."""
    edits, hunks, skipped = list(pending.diff.edits), list(pending.diff.hunks), {}
    changed = {os.fsdecode(path) for edit in edits for path in (edit.old_path, edit.new_path)}
    for path in sorted(scope.files - changed):
        if path in committed:
            edits.append(Edit(os.fsencode(path), os.fsencode(path), committed[path], []))
            hunks.append([])
        elif os.path.lexists(scope.root / path):
            skipped[path] = f"neither a committed file nor part of {pending.subject}"
        else:
            raise BugcastError(f"{path}: no such file")
    return edits, hunks, skipped


def _parsed(blobs: set[bytes], texts: dict[bytes, bytes], archive: Archive) -> dict[bytes, Outline | str]:
    log, analysis, encoding = archive.log, outlines(), archive.settings.encoding
    return start_parsing(
        analysis,
        encoding,
        blobs,
        lambda new: {blob: texts[blob] for blob in new if blob in texts},
        log.cache,
        log.workers,
    )()
