"""Making a repair at another place, and writing that as a patch which `git apply` takes."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bugcast.findings.code import Code, is_variable
from bugcast.findings.matching import Match
from bugcast.findings.repairs import Repair
from bugcast.history.alignment import Span, differences
from bugcast.java import lexer

_CONTEXT_LINES = 3
_TOKEN = re.compile(
    rb"""//[^\n]*|/\*.*?\*/|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
    rb"|(?P<member>(?:(?<!\.)\.|::)\s*)?(?P<word>[\w$\x80-\xff]+)(?P<call>\s*\()?",
    re.DOTALL,
)
_IMPORT = re.compile(rb"^import (?:static )?[\w$.]+\.([\w$]+);[^\n]*\n", re.MULTILINE)
_LAST_HEADER_LINE = re.compile(rb"^(?:import|package) [^\n]*\n", re.MULTILINE)
_NO_LINE_END = "\\ No newline at end of file\n"
_HUNK = re.compile(r"^@@ -(?P<start>\d+),(?P<length>\d+) .*\n(?P<lines>(?:[-+ \\].*\n)+)", re.MULTILINE)
_LINE_OF_HUNK = re.compile(r".*\n(?:\\.*\n)?")


class Replacement(NamedTuple):
    """The text between two offsets gives way to another."""

    start: int
    end: int
    text: bytes


class LineEdit(NamedTuple):
    """The lines from `start` up to `end`, which count from 0, give way to a new text."""

    start: int
    end: int
    old_text: str
    new_text: str

    def fits(self, text: str) -> bool:
        lines = text.replace("\r", "").split("\n")[self.start : self.end]
        return lines == self.old_text.replace("\r", "").split("\n")[: self.end - self.start]


def replacement(repair: Repair, repaired: Code, target: Code, match: Match) -> Replacement:
    """Take the repair's new text from the file that has it, with the names and the indentation of the target."""
    if repair.before and repair.after:
        start, end = target.start_of(match.start), target.end_of(match.end - 1)
        text = repaired.text[repaired.start_of(repair.new_start) : repaired.end_of(repair.new_end - 1)]
        indents = _indent(repaired, repair.new_start), _indent(target, match.start)
    else:  # Whole lines come or go, with their comments.
        start, end = _after(target, match.start - 1), _after(target, match.end - 1)
        text = repaired.text[_after(repaired, repair.new_start - 1) : _after(repaired, repair.new_end - 1)]
        indents = _indent(repaired, repair.new_start - 1), _indent(target, match.start - 1)
    return Replacement(start, end, _indented(_renamed(text, match.names), *indents))


def patch(path: str, target: Code, replacements: list[Replacement], repaired: Code) -> str | None:
    """Make those replacements that do not overlap an earlier one, and import what they need as `repaired` does.

    Return None if the patch would not be UTF-8 text.
    """
    kept: list[Replacement] = []
    for candidate in replacements:
        if all(candidate.end < other.start or other.end < candidate.start for other in kept):
            kept.append(candidate)
    text = target.text
    for start, end, new_text in sorted([*kept, _missing_imports(kept, repaired, target)], reverse=True):
        text = text[:start] + new_text + text[end:]
    old_lines = _lines(target.content)
    line_end = b"\r\n" if old_lines[0].endswith(b"\r\n") else b"\n"
    new_lines = [line.replace(b"\n", line_end) for line in _lines(text)]
    spans = differences(_lines(target.text), _lines(text))
    name = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    try:
        hunks = b"".join(_hunks(old_lines, new_lines, spans)).decode()
    except UnicodeDecodeError:
        return None
    return f"--- {name[0]}\n+++ {name[1]}\n{hunks}" if hunks and "\0" not in hunks else None


def excerpt(repairs: list[Repair], old: Code, new: Code) -> str:
    """Show these repairs as they were made, as the hunks of a diff."""
    old_lines, new_lines = _lines(old.text), _lines(new.text)
    shown = [old.lines_of(repair.old_start - 1, repair.old_end + 1) for repair in repairs]
    spans = [
        span
        for span in differences(old_lines, new_lines)
        if any(span.old_start < lines.stop and lines.start <= span.old_end for lines in shown)
    ]
    return b"".join(_hunks(old_lines, new_lines, spans)).decode(errors="replace")


def line_edits(unified_diff: str) -> list[LineEdit]:
    """Read a result of `patch` back, for an editor."""
    edits = []
    for hunk in _HUNK.finditer(unified_diff):
        start = int(hunk["start"]) - 1
        lines = [line.removesuffix(f"\n{_NO_LINE_END}") for line in _LINE_OF_HUNK.findall(hunk["lines"])]
        old_text = "".join(line[1:] for line in lines if not line.startswith("+"))
        new_text = "".join(line[1:] for line in lines if not line.startswith("-"))
        edits.append(LineEdit(start, start + int(hunk["length"]), old_text, new_text))
    return edits


def _after(code: Code, position: int) -> int:
    """Return the offset after a statement, or the end of its line if no more code follows there."""
    if position < 0:
        return 0
    end = code.end_of(position)
    line_end = code.blanked.find(b"\n", end)
    is_last_on_line = line_end >= 0 and not code.blanked[end:line_end].strip()
    return line_end if is_last_on_line and b"/*" not in code.text[end:line_end] else end


def _indent(code: Code, position: int) -> bytes:
    line_start = code.text.rfind(b"\n", 0, code.start_of(max(position, 0))) + 1
    return _leading_blanks(code.text[line_start : code.end_of(max(position, 0))])


def _leading_blanks(line: bytes) -> bytes:
    return line[: len(line) - len(line.lstrip(b" \t"))]


def _indented(text: bytes, old_indent: bytes, new_indent: bytes) -> bytes:
    first, *rest = text.split(b"\n")
    lines = [first]
    for line in rest:
        if not line.strip():
            lines.append(b"")
        elif line.startswith(old_indent):
            lines.append(new_indent + line.removeprefix(old_indent))
        else:
            outdent = max(len(old_indent) - len(_leading_blanks(line)), 0)
            lines.append(new_indent[: max(len(new_indent) - outdent, 0)] + line.lstrip())
    return b"\n".join(lines)


def _renamed(text: bytes, names: Mapping[bytes, bytes]) -> bytes:
    def rename(token: re.Match[bytes]) -> bytes:
        word = token["word"]
        if not word:
            return lexer.undisguised(names.get(lexer.disguised(token[0]), token[0]))
        if token["member"] or (token["call"] and is_variable(word)):
            return token[0]
        return names.get(word, word) + (token["call"] or b"")

    return _TOKEN.sub(rename, text)


def _missing_imports(replacements: list[Replacement], repaired: Code, target: Code) -> Replacement:
    used = set(re.findall(rb"[\w$]+", b" ".join(replaced.text for replaced in replacements))) - target.words
    used -= {line[1] for line in _IMPORT.finditer(target.text)}
    lines = [line[0] for line in _IMPORT.finditer(repaired.text) if line[1] in used]
    header = target.text[: target.start_of(0)]
    offset = max((line.end() for line in _LAST_HEADER_LINE.finditer(header)), default=0)
    return Replacement(offset, offset, b"".join(lines))


def _lines(text: bytes) -> list[bytes]:
    """Only LF ends a line, as for git."""
    return re.findall(rb"[^\n]*\n|[^\n]+", text)


def _quoted(name: str) -> str:
    if re.search(r'["\\\n\t]', name):
        return json.dumps(name, ensure_ascii=False)
    return f"{name}\t" if " " in name else name


def _hunks(old: list[bytes], new: list[bytes], spans: list[Span]) -> Iterator[bytes]:
    groups: list[list[Span]] = []
    for span in spans:
        if groups and span.old_start - groups[-1][-1].old_end <= 2 * _CONTEXT_LINES:
            groups[-1].append(span)
        else:
            groups.append([span])
    for group in groups:
        first, last = group[0], group[-1]
        start = max(first.old_start - _CONTEXT_LINES, 0)
        end = min(last.old_end + _CONTEXT_LINES, len(old))
        growth = sum(span.new_end - span.new_start - (span.old_end - span.old_start) for span in group)
        new_start = max(start + first.new_start - first.old_start, 0)
        yield b"@@ -%d,%d +%d,%d @@\n" % (start + 1, end - start, new_start + 1, end - start + growth)
        for span in group:
            yield from _marked(b" ", old[start : span.old_start])
            yield from _marked(b"-", old[span.old_start : span.old_end])
            yield from _marked(b"+", new[span.new_start : span.new_end])
            start = span.old_end
        yield from _marked(b" ", old[start:end])


def _marked(mark: bytes, lines: list[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield mark + (line if line.endswith(b"\n") else line + b"\n" + _NO_LINE_END.encode())
