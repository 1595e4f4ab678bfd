"""The findings about fixes as the protocol's diagnostics, hovers and quick fixes."""

from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec

from bugcast.findings.patching import line_edits
from bugcast.reports.findings import code_blocks, message_as_markdown
from bugcast.results.findings import Finding
from bugcast.support.text import file_name, printable
from bugcast_server.assessment import Assessment
from bugcast_server.editor import Editor
from bugcast_server.features import SOURCE, without_parameters
from bugcast_server.saved_files import saved_text
from bugcast_server.settings import EditorSettings

_SEVERITY = {"undone-fix": types.DiagnosticSeverity.Error, "missed-copy": types.DiagnosticSeverity.Warning}
_HEADINGS = {"undone-fix": "Undone fix", "missed-copy": "Missed copy"}


class ShownFinding(NamedTuple):
    """A copy in another file is shown on the edit that it lacks. Any other finding is shown on its own lines."""

    finding: Finding
    is_elsewhere: bool
    place: types.Range


def shown_findings(assessment: Assessment, codec: PositionCodec) -> list[ShownFinding]:
    shown = []
    for finding in assessment.fix_findings:
        is_elsewhere = finding.path != assessment.file.path
        if is_elsewhere and _is_mended_on_disk(assessment, finding):
            continue
        lines = finding.original if is_elsewhere and finding.original else finding
        first, last = assessment.lines[lines.start_line - 1], assessment.lines[lines.end_line - 1]
        start = types.Position(lines.start_line - 1, len(first) - len(first.lstrip(" \t")))
        end = types.Position(lines.end_line - 1, codec.client_num_units(last.rstrip()))
        shown.append(ShownFinding(finding, is_elsewhere, types.Range(start, end)))
    return shown


def findings_at(assessment: Assessment, place: types.Range, codec: PositionCodec) -> list[ShownFinding]:
    return [
        shown
        for shown in shown_findings(assessment, codec)
        if place.start.line <= shown.place.end.line and shown.place.start.line <= place.end.line
    ]


def diagnostics(assessment: Assessment, settings: EditorSettings, editor: Editor) -> list[types.Diagnostic]:
    if settings.diagnostics == "off":
        return []
    return [_diagnostic(assessment, shown, editor) for shown in shown_findings(assessment, editor.codec)]


def _diagnostic(assessment: Assessment, shown: ShownFinding, editor: Editor) -> types.Diagnostic:
    finding = shown.finding
    message = _message(shown)
    related = None
    if shown.is_elsewhere:
        line = types.Position(finding.start_line - 1, 0)
        location = types.Location(editor.uri_of(_file_of(assessment, finding)), types.Range(line, line))
        related = [types.DiagnosticRelatedInformation(location, "The copy")]
    else:
        message = f"{_HEADINGS[finding.rule]} in {without_parameters(finding.name)}: {message}"
    return types.Diagnostic(
        shown.place,
        printable(message),
        _SEVERITY[finding.rule],
        code=finding.rule,
        source=SOURCE,
        related_information=related,
        data={"name": finding.name},
    )


def hover_text(shown: ShownFinding) -> str:
    message = message_as_markdown(_message(shown), shown.finding.fix)
    return "\n\n".join([f"**bugcast: {shown.finding.rule}.** {message}", *code_blocks(shown.finding)])


def quick_fixes(assessment: Assessment, shown: ShownFinding, uri: str, editor: Editor) -> list[types.CodeAction]:
    """An edit to another file is offered only while its lines are as expected."""
    finding = shown.finding
    actions = []
    target = uri
    edits = line_edits(finding.patch or "")
    if shown.is_elsewhere:
        file = _file_of(assessment, finding)
        target = editor.uri_of(file)
        text_of_copy = editor.text_of_file(file, assessment.snapshot.settings.encoding)
        if not all(edit.fits(text_of_copy) for edit in edits):
            edits = []
    if edits:
        text_edits = [_replacing_lines(edit.start, edit.end, edit.new_text) for edit in edits]
        actions.append(_action(_title(finding), target, text_edits))
    if finding.fix:
        line = shown.place.start.line
        text = assessment.lines[line]
        line_end = "\r\n" if text.endswith("\r") else "\n"
        comment = f"{text[: shown.place.start.character]}// Without the fix {finding.fix.commit} on purpose.{line_end}"
        actions.append(_action("Say that this is on purpose", uri, [_replacing_lines(line, line, comment)]))
    return actions


def _is_mended_on_disk(assessment: Assessment, finding: Finding) -> bool:
    """The copy was found in a text that may be older than the file's last save.

    The lines are compared, and not the patch, as lines that are not UTF-8 have no patch.
    """
    encoding = assessment.snapshot.settings.encoding
    searched = assessment.searched_content(finding.path).decode(encoding, errors="replace")
    saved = saved_text(_file_of(assessment, finding), encoding)
    return _lines_of(finding, saved) != _lines_of(finding, searched)


def _lines_of(finding: Finding, text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n")[finding.start_line - 1 : finding.end_line]]


def _message(shown: ShownFinding) -> str:
    finding = shown.finding
    if not shown.is_elsewhere:
        return finding.message
    place = f"{file_name(finding.path)}:{finding.start_line}"
    return f"{finding.name} at {place} has the same code, without this edit. See whether it needs it too."


def _title(finding: Finding) -> str:
    if not finding.fix:
        return printable(f"Make the same edit in {finding.name}")
    return f"{'Restore' if finding.rule == 'undone-fix' else 'Apply'} the fix {finding.fix.commit}"


def _file_of(assessment: Assessment, finding: Finding) -> Path:
    return assessment.snapshot.root.path / finding.path


def _replacing_lines(start: int, end: int, text: str) -> types.TextEdit:
    return types.TextEdit(types.Range(types.Position(start, 0), types.Position(end, 0)), text)


def _action(title: str, uri: str, edits: list[types.TextEdit]) -> types.CodeAction:
    return types.CodeAction(title, types.CodeActionKind.QuickFix, edit=types.WorkspaceEdit(changes={uri: edits}))
