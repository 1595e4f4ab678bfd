"""The editor's settings. Whatever changes a score is in `.bugcast.toml` instead, so that all tools agree."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from bugcast.results.items import Band
from bugcast.support.errors import BugcastError

BANDS_SHOWN = {"off": (), "high": (Band.HIGH,), "medium": (Band.HIGH, Band.MEDIUM), "all": tuple(Band)}


class EditorSettings(Struct, frozen=True, rename="camel"):
    diagnostics: Literal["off", "high", "medium"] = "high"
    most_per_file: Annotated[int, Meta(ge=1)] = 3
    while_typing: bool = False
    lenses: Literal["off", "high", "medium", "all"] = "medium"


def read_editor_settings(given: Any) -> EditorSettings:
    try:
        return msgspec.convert(given or {}, EditorSettings)  # Neovim sends an empty table as a list.
    except msgspec.ValidationError as error:
        raise BugcastError(f"a bad editor setting: {str(error).replace('`$.', '`')}") from None
