"""An assessment as the protocol's diagnostics, code lenses and code actions."""

from lsprotocol import types
from pygls.workspace import PositionCodec

from bugcast.java.outline import Method
from bugcast.results.items import Band
from bugcast.scoring.advice import advice_on
from bugcast.support.text import count, never_zero, printable
from bugcast_server.assessment import Assessment, ScoredMethod
from bugcast_server.settings import BANDS_SHOWN, EditorSettings

SOURCE = "bugcast"

_SEVERITY = {Band.HIGH: types.DiagnosticSeverity.Warning, Band.MEDIUM: types.DiagnosticSeverity.Information}
_START_OF_FILE = types.Range(types.Position(0, 0), types.Position(0, 0))


def name_range(assessment: Assessment, method: Method, codec: PositionCodec) -> types.Range:
    line, start, end = method.name_span
    text = assessment.lines[line]
    if line == 0 and text.startswith("\ufeff"):  # The parser did not see the byte order mark.
        start, end = start + 1, end + 1
    first, last = (types.Position(line, codec.client_num_units(text[:column])) for column in (start, end))
    return types.Range(first, last)


def without_parameters(name: str) -> str:
    """A row in a list of problems is narrow, and the parameters would push the reason out of it."""
    return name.partition("(")[0]


def method_named_at(assessment: Assessment, place: types.Range) -> ScoredMethod | None:
    """We answer only on the line of a method's name, which leaves the rest of it to the Java server."""
    for method in assessment.methods:
        line_of_name, _, _ = method.declared.name_span
        if place.start.line <= line_of_name <= place.end.line:
            return method
    return None


def diagnostics(assessment: Assessment, settings: EditorSettings, codec: PositionCodec) -> list[types.Diagnostic]:
    """A method has one diagnostic at most. A finding says more than a band, and comes first."""
    if settings.diagnostics == "off":
        return []
    tangles = assessment.tangles(settings.diagnostics)
    tangled = [method for method in assessment.methods if method.row in tangles][: settings.most_per_file]
    # A helper that was just extracted has its lines' past, but tidying up must not be answered with a new warning.
    risky = [
        method
        for method in assessment.methods
        if method.band in BANDS_SHOWN[settings.diagnostics]
        and method.row not in tangles
        and not assessment.is_extracted(method)
    ][: settings.most_per_file - len(tangled)]

    def on_name(method: ScoredMethod, heading: str, text: str, band: Band, code: str) -> types.Diagnostic:
        message = f"{heading} in {without_parameters(method.declared.name)}: {text}"
        place = name_range(assessment, method.declared, codec)
        data = {"name": method.declared.name, "risk": method.risk, "risk_per_loc": method.rate}
        return types.Diagnostic(place, printable(message), _SEVERITY[band], code=code, source=SOURCE, data=data)

    caveat = f" ({assessment.caveat})" if assessment.caveat else ""
    diagnostics = [
        on_name(method, "Tangled code", tangles[method.row].message + caveat, Band.HIGH, "tangled")
        for method in tangled
    ]
    for method, reasons in zip(risky, assessment.reasons(risky), strict=True):
        assert method.band
        why = reasons[0] if reasons else f"{never_zero(method.risk)} fixes expected in a year"
        text = f"{why}{caveat}. {advice_on(assessment.scores, method.row)}"
        diagnostics.append(
            on_name(method, f"{method.band.title()} defect risk", text, method.band, f"{method.band}-risk")
        )
    return diagnostics


def not_scored(why: str) -> types.Diagnostic:
    return types.Diagnostic(_START_OF_FILE, f"Not scored: {why}", types.DiagnosticSeverity.Information, source=SOURCE)


def figures(risk: float, rate: float) -> str:
    return f"{never_zero(risk)} fixes expected in a year, {never_zero(rate * 1000, 1)} per 1,000 lines"


def file_summary(assessment: Assessment) -> tuple[Band, str]:
    """Return the file's band, and a line about it."""
    scores = assessment.scores
    band = scores.band_of_file(0)
    parts = [f"{band} risk: {figures(scores.risk.sum(), scores.file_rate[0])}"]
    if high := sum(method.band == Band.HIGH for method in assessment.methods):
        parts.append(count(high, "high-risk method"))
    if assessment.caveat:
        parts.append(assessment.caveat)
    return band, "; ".join(parts)


def lenses(assessment: Assessment, settings: EditorSettings, codec: PositionCodec) -> list[types.CodeLens]:
    if settings.lenses == "off":
        return []
    _, summary = file_summary(assessment)
    titles = [(_START_OF_FILE, f"File at {summary}")]
    for method in assessment.methods:
        if method.band and method.band in BANDS_SHOWN[settings.lenses]:
            title = f"{method.band.title()} risk: {figures(method.risk, method.rate)}"
            titles.append((name_range(assessment, method.declared, codec), title))
    return [types.CodeLens(place, types.Command(title, "")) for place, title in titles]


def silence_action(assessment: Assessment, method: Method, uri: str, codec: PositionCodec) -> types.CodeAction:
    """The comment goes on a line above the method, or after its name if a comment above would belong to other code."""
    first_line = method.start_line - 1
    text = assessment.lines[first_line]
    line_of_name, start_of_name, _ = method.name_span
    before_name = text[:start_of_name] if line_of_name == first_line else text
    methods_ending_here = sum(other.end_line == method.start_line for other in assessment.file.methods)
    if any(mark in before_name for mark in ("{", "}", ";", "*/")) or methods_ending_here > 1:
        place, comment = name_range(assessment, method, codec).end, " /* bugcast: ignore */"
    else:
        indent = text[: len(text) - len(text.lstrip(" \t"))]
        line_end = "\r\n" if text.endswith("\r") else "\n"
        place, comment = types.Position(first_line, 0), f"{indent}// bugcast: ignore{line_end}"
    edit = types.WorkspaceEdit(changes={uri: [types.TextEdit(types.Range(place, place), comment)]})
    return types.CodeAction(f"Silence bugcast for {method.simple_name}", types.CodeActionKind.QuickFix, edit=edit)
