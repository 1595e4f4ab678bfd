"""An assessment as diagnostics, lenses and code actions."""

from lsprotocol import types
from pygls.workspace import PositionCodec

from bugcast.java.outline import Method
from bugcast.support.text import count, printable
from bugcast_server.assessment import Assessment, ScoredMethod
from bugcast_server.options import BANDS, Options

SOURCE = "bugcast"

_SEVERITY = {"high": types.DiagnosticSeverity.Warning, "medium": types.DiagnosticSeverity.Information}
_START = types.Range(types.Position(0, 0), types.Position(0, 0))


def name_range(assessment: Assessment, unit: Method, codec: PositionCodec) -> types.Range:
    row, start, end = unit.name_span
    line = assessment.lines[row]
    shift = not row and line.startswith("\ufeff")
    first, last = (types.Position(row, codec.client_num_units(line[: at + shift])) for at in (start, end))
    return types.Range(first, last)


def diagnostics(assessment: Assessment, options: Options, codec: PositionCodec) -> list[types.Diagnostic]:
    flagged = [method for method in assessment.methods if method.band in BANDS[options.diagnostics]]
    flagged = flagged[: options.most_per_file]
    caveat = f" ({assessment.caveat})" if assessment.caveat else ""
    return [
        types.Diagnostic(
            name_range(assessment, method.unit, codec),
            printable(": ".join([f"{method.band.title()} defect risk", *reasons[:1]]) + caveat),
            _SEVERITY[method.band],
            code=f"{method.band}-risk",
            source=SOURCE,
            data={"name": method.unit.name, "risk": method.risk, "risk_per_loc": method.rate},
        )
        for method, reasons in zip(flagged, assessment.reasons(flagged), strict=True)
    ]


def not_scored(why: str) -> types.Diagnostic:
    return types.Diagnostic(_START, f"Not scored: {why}", types.DiagnosticSeverity.Information, source=SOURCE)


def figures(risk: float, rate: float) -> str:
    return f"{risk:.2f} fixes expected in a year, {rate * 1000:.1f} per 1,000 lines"


def file_summary(assessment: Assessment) -> tuple[str, str]:
    """The file's band, and a line about it."""
    rate, loc = (float(column[0]) for column in assessment.scores.of_files)
    band, high = (
        assessment.scorer.calibration.thresholds["file"].band(rate),
        sum(m.band == "high" for m in assessment.methods),
    )
    parts = [f"{band} risk: {figures(rate * loc, rate)}", high and count(high, "high-risk method"), assessment.caveat]
    return band, "; ".join(part for part in parts if isinstance(part, str) and part)


def lenses(assessment: Assessment, options: Options, codec: PositionCodec) -> list[types.CodeLens]:
    if options.lenses == "off":
        return []
    titles = [(_START, f"File at {file_summary(assessment)[1]}")] + [
        (name_range(assessment, method.unit, codec), f"{method.band.title()} risk: {figures(method.risk, method.rate)}")
        for method in assessment.methods
        if method.band in BANDS[options.lenses]
    ]
    return [types.CodeLens(place, types.Command(title, "")) for place, title in titles]


def method_named_at(assessment: Assessment, place: types.Range) -> ScoredMethod | None:
    """Only on the line of its name, which leaves the rest of the method to the Java server."""
    return next(
        (each for each in assessment.methods if place.start.line <= each.unit.name_span[0] <= place.end.line), None
    )


def silence_action(assessment: Assessment, method: ScoredMethod, uri: str, codec: PositionCodec) -> types.CodeAction:
    unit, methods = method.unit, assessment.file.outline.methods
    row = unit.start_line - 1
    line = assessment.lines[row]
    indent = line[: len(line) - len(line.lstrip(" \t"))]
    before = line[: unit.name_span[1]] if unit.name_span[0] == row else line
    shares_its_line = (
        any(mark in before for mark in ("{", "}", ";", "*/")) or sum(u.end_line == row + 1 for u in methods) > 1
    )
    if shares_its_line:
        at, text = name_range(assessment, unit, codec).end, " /* bugcast: ignore */"
    else:
        at, text = types.Position(row, 0), indent + "// bugcast: ignore" + ("\r\n" if line.endswith("\r") else "\n")
    edit = types.WorkspaceEdit(changes={uri: [types.TextEdit(types.Range(at, at), text)]})
    return types.CodeAction(f"Silence bugcast for {unit.simple_name}", types.CodeActionKind.QuickFix, edit=edit)
