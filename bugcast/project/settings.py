"""`.bugcast.toml`, the one settings file."""

import re
import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct

from bugcast.history.fixes import FixSettings
from bugcast.project.root import SETTINGS_FILE
from bugcast.scoring.bands import BandSettings
from bugcast.support.errors import BugcastError
from bugcast.support.text import read_text


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    encoding: str = "utf-8-sig"
    model: str | None = None
    bands: BandSettings = BandSettings()
    fixes: FixSettings = FixSettings()


def load_settings(root: Path) -> Settings:
    path = root / SETTINGS_FILE
    if not path.exists():
        return Settings()
    try:
        settings = msgspec.convert(tomllib.loads(read_text(path)), Settings)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise BugcastError(f"{path}: {str(error).replace('`$.', '`')}") from None
    if problem := _problem(settings):
        raise BugcastError(f"{path}: {problem}")
    return settings


def _problem(settings: Settings) -> str | None:
    try:
        b"a".decode(settings.encoding, errors="replace")
    except (LookupError, ValueError):
        return f"`encoding` names no text encoding: {settings.encoding!r}"
    pattern = settings.fixes.pattern or ""
    try:
        re.compile(pattern)
    except re.error as error:
        return f"`fixes.pattern` is not a regular expression: {error}"
    if "\b" in pattern:
        return r"`fixes.pattern` holds a backspace: write it in 'single quotes', so that \b is a word boundary"
    if settings.bands.high > settings.bands.medium:
        return "`bands.medium` counts the `high` lines too, so it cannot be less than `bands.high`"
    return None
