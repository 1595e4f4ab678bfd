"""The protocol's methods."""

from importlib.metadata import version
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from bugcast.support.errors import BugcastError
from bugcast_server import findings
from bugcast_server.hover import hover_text
from bugcast_server.project import find_root
from bugcast_server.ranking import ranking
from bugcast_server.session import Session

RANKING = "bugcast.ranking"

_TOP = 100


def create_server() -> LanguageServer:
    # pygls's incremental sync misplaces edits in a buffer that holds a form feed or U+2028.
    server = LanguageServer("bugcast", version("bugcast"), types.TextDocumentSyncKind.Full)
    session = Session(server)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        session.configure(params.initialization_options)

    @server.feature(types.SHUTDOWN)
    def shutdown(_: None) -> None:
        session.stop()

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
    def hover(params: types.HoverParams) -> types.Hover | None:
        assessment, place = session.assessed(params.text_document.uri), types.Range(params.position, params.position)
        if not assessment or not (method := findings.method_named_at(assessment, place)):
            return None
        name = findings.name_range(assessment, method.unit, server.workspace.position_codec)
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, hover_text(assessment, method)), name)

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lens(params: types.CodeLensParams) -> list[types.CodeLens]:
        assessment = session.assessed(params.text_document.uri)
        return findings.lenses(assessment, session.options, server.workspace.position_codec) if assessment else []

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri = params.text_document.uri
        assessment = session.assessed(uri)
        method = assessment and findings.method_named_at(assessment, params.range)
        if not assessment or not method or method.band not in ("high", "medium"):
            return []
        return [findings.silence_action(assessment, method, uri, server.workspace.position_codec)]

    @server.command(RANKING)
    async def workspace_ranking(*arguments: Any) -> dict[str, Any]:
        """Its one optional argument is the number of methods."""
        top = arguments[0] if arguments and isinstance(arguments[0], int) and arguments[0] > 0 else _TOP
        folders = session.folders
        try:
            places = {folder: find_root(folder / "any.java", folders)[0] for folder in folders}
        except BugcastError as error:
            return {"items": [], "notes": [str(error)]}
        for project in (document.project for document in session.documents.values()):
            if project.indexed and project.root not in places.values():
                # A folder of repositories is ranked one repository at a time, each with its history.
                places = {
                    folder: root
                    for folder, root in places.items()
                    if folder not in project.root.parents or (root / ".git").exists()
                }
                places[project.root] = project.root
        return await ranking(places.items(), top)

    return server
