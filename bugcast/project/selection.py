"""The rules for which Java files are ranked."""

from collections.abc import Mapping

from pathspec import GitIgnoreSpec

from bugcast.java.header import Header
from bugcast.java.layout import GENERATED, certain_kind, kind_of, not_production
from bugcast.project.root import SETTINGS_FILE
from bugcast.project.settings import Settings
from bugcast.support.errors import BugcastError


class Selection:
    def __init__(self, settings: Settings) -> None:
        # `src/test/**` asks for test code, and `src/**` does not.
        asking_for_more = [pattern for pattern in settings.include if not_production(pattern.strip("/") + "/")]
        try:
            self._exclude = GitIgnoreSpec.from_lines(settings.exclude)
            self._include = GitIgnoreSpec.from_lines(settings.include) if settings.include else None
            self._asked_for = GitIgnoreSpec.from_lines(asking_for_more)
        except ValueError as error:
            raise BugcastError(f"{SETTINGS_FILE}: {error}") from None

    def left_out_by_path(self, path: str, attributes: Mapping[str, bool]) -> str | None:
        """Say what the file is, if it is not to be ranked whatever its text, so that it need not be read."""
        return self._left_out(path, attributes, [certain_kind(path)])

    def left_out(self, path: str, attributes: Mapping[str, bool], header: Header | None) -> str | None:
        """Say what the file is, if it is not to be ranked. One that could not be parsed has no header."""
        if header is None:
            return self._left_out(path, attributes, [not_production(path)])
        return self._left_out(path, attributes, [kind_of(path, header), GENERATED if header.is_generated else None])

    def seems_left_out(self, path: str) -> bool:
        """Guess from the path alone."""
        return self.left_out(path, {}, None) is not None

    def _left_out(self, path: str, attributes: Mapping[str, bool], kinds: list[str | None]) -> str | None:
        is_excluded = self._exclude.check_file(path).include  # It is False for a `!` pattern, and None for no match.
        if is_excluded or (self._include and not self._include.match_file(path)):
            return f"excluded by {SETTINGS_FILE}"
        if is_excluded is False or self._asked_for.match_file(path):
            return None
        # An attribute that is unset, such as `-linguist-vendored`, overrules the other signs of its kind.
        for kind in (*kinds, *(f"{name} code" for name in attributes)):
            if kind and attributes.get(kind.removesuffix(" code"), True):
                return kind
        return None
