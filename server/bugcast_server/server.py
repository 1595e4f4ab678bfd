"""The handlers of the protocol's methods."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from bugcast.project.root import find_root
from bugcast.support.errors import BugcastError
from bugcast_server import features
from bugcast_server.hover import hover_text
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
        assessment = session.assessed(params.text_document.uri)
        place = types.Range(params.position, params.position)
        if not assessment or not (method := features.method_named_at(assessment, place)):
            return None
        name = features.name_range(assessment, method.declared, server.workspace.position_codec)
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, hover_text(assessment, method)), name)

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lens(params: types.CodeLensParams) -> list[types.CodeLens]:
        assessment = session.assessed(params.text_document.uri)
        return features.lenses(assessment, session.settings, server.workspace.position_codec) if assessment else []

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri = params.text_document.uri
        assessment = session.assessed(uri)
        method = assessment and features.method_named_at(assessment, params.range)
        if not assessment or not method:
            return []
        if method.band not in ("high", "medium") and method.row not in assessment.tangles(session.settings.diagnostics):
            return []
        return [features.silence_action(assessment, method.declared, uri, server.workspace.position_codec)]

    @server.command(RANKING)
    async def workspace_ranking(*arguments: Any) -> dict[str, Any]:
        """Its one optional argument is the number of methods."""
        top = arguments[0] if arguments and isinstance(arguments[0], int) and arguments[0] > 0 else _TOP
        try:
            places = _places_to_rank(session)
        except BugcastError as error:
            return {"items": [], "notes": [str(error)]}
        return await ranking(places.items(), top, session.uri_of)

    return server


def _places_to_rank(session: Session) -> dict[Path, Path]:
    """Return each folder to rank, with the root of its project."""
    places = {folder: find_root(folder).path for folder in session.open_folders}
    for document in session.documents.values():
        root = document.folder.root
        if document.folder.should_index and root.path not in places.values():
            # A plain folder of repositories is ranked one repository at a time, each with its history.
            for parent in root.path.parents:
                if parent in places and not (places[parent] / ".git").exists():
                    del places[parent]
            places[root.path] = root.path
    return places
