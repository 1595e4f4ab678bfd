"""The handlers of the protocol's methods."""

from importlib.metadata import version
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from bugcast_server import features, fix_findings
from bugcast_server.editor import Editor
from bugcast_server.hover import hover_text
from bugcast_server.ranking import WorkspaceRanking
from bugcast_server.session import Session

RANKING_COMMAND = "bugcast.ranking"
RANKING_REQUEST = "bugcast/ranking"

_TOP = 100


def create_server() -> LanguageServer:
    # pygls's incremental sync misplaces edits in a buffer that holds a form feed or U+2028.
    server = LanguageServer("bugcast", version("bugcast"), types.TextDocumentSyncKind.Full)
    editor = Editor(server)
    session = Session(editor)
    ranking = WorkspaceRanking(session, editor)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        session.configure(params.initialization_options)

    @server.feature(types.SHUTDOWN)
    def shutdown(_: None) -> None:
        session.stop()
        ranking.stop_watching()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and "bugcast" in params.settings:
            session.configure(params.settings["bugcast"])

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        session.open(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        session.edited(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        session.saved(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        session.close(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        uri = params.text_document.uri
        assessment = session.assessed(uri)
        place = types.Range(params.position, params.position)
        if not assessment:
            return None
        codec = editor.codec
        findings = fix_findings.findings_at(assessment, place, codec)
        texts = [fix_findings.hover_text(shown) for shown in findings]
        places = [shown.place for shown in findings]
        if method := features.method_named_at(assessment, place):
            coverage = await session.documents[uri].folder.coverage.describe(assessment, method.declared)
            texts.append(hover_text(assessment, method, coverage))
            places.append(features.name_range(assessment, method.declared, codec))
        if not texts:
            return None
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(texts)), places[0])

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lens(params: types.CodeLensParams) -> list[types.CodeLens]:
        assessment = session.assessed(params.text_document.uri)
        return features.lenses(assessment, session.settings, editor.codec) if assessment else []

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri = params.text_document.uri
        assessment = session.assessed(uri)
        if not assessment:
            return []
        codec = editor.codec
        actions = [
            action
            for shown in fix_findings.findings_at(assessment, params.range, codec)
            for action in fix_findings.quick_fixes(assessment, shown, uri, editor)
        ]
        method = features.method_named_at(assessment, params.range)
        if method and (
            method.band in ("high", "medium") or method.row in assessment.tangles(session.settings.diagnostics)
        ):
            actions.append(features.silence_action(assessment, method.declared, uri, codec))
        return actions

    @server.command(RANKING_COMMAND)
    async def ranking_command(*arguments: Any) -> dict[str, Any]:
        """Its one optional argument is the number of methods."""
        top = arguments[0] if arguments and isinstance(arguments[0], int) and arguments[0] > 0 else _TOP
        return await ranking.answer(top)

    @server.feature(RANKING_REQUEST)
    async def ranking_request(_params: Any) -> dict[str, Any]:
        """An editor can cancel this. pygls does not pass a cancellation on to a command."""
        return await ranking.answer(_TOP)

    return server
