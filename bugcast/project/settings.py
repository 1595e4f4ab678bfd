"""`.bugcast.toml`, the one settings file."""

import tomllib
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from bugcast.history.fixes import FixSettings, fix_settings_problem
from bugcast.project.root import SETTINGS_FILE
from bugcast.results.items import Band
from bugcast.scoring.bands import BandSettings
from bugcast.support.errors import BugcastError
from bugcast.support.text import read_text

_Limit = Annotated[int, Meta(ge=1)]


class ComplexitySettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The table `[complexity]`: the most cognitive complexity that a new or worsened method may have."""

    high: _Limit = 25
    medium: _Limit = 15  # This stricter limit is for `--fail-on medium`, and for an editor that shows `medium` too.

    def limit(self, band: str | None) -> int:
        return min(self.medium, self.high) if band == Band.MEDIUM else self.high


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    encoding: str = "utf-8-sig"
    model: str | None = None
    coverage: tuple[str, ...] = ()  # These patterns find JaCoCo's XML reports, from the root.
    bands: BandSettings = BandSettings()
    complexity: ComplexitySettings = ComplexitySettings()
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
    if problem := fix_settings_problem(settings.fixes):
        return problem
    if settings.bands.high > settings.bands.medium:
        return "`bands.medium` counts the `high` lines too, so it cannot be less than `bands.high`"
    return None
