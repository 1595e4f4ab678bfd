"""Which Java files are ranked."""

from collections.abc import Mapping

from pathspec import GitIgnoreSpec

from bugcast.java.layout import not_production
from bugcast.project.settings import FILE_NAME, Settings
from bugcast.support.errors import BugcastError


class Selection:
    def __init__(self, settings: Settings) -> None:
        try:
            self._exclude = GitIgnoreSpec.from_lines(settings.exclude)
            self._include = GitIgnoreSpec.from_lines(settings.include) if settings.include else None
            # `src/test/**` asks for test code; `src/**` does not.
            self._asked_for = GitIgnoreSpec.from_lines(
                pattern for pattern in settings.include if not_production(pattern.strip("/") + "/")
            )
        except ValueError as error:
            raise BugcastError(f"{FILE_NAME}: {error}") from None

    def left_out(self, path: str, linguist: Mapping[str, bool], generated: bool = False) -> str | None:
        """What the file is, if it is not to be ranked. `generated` is what its text says."""
        excluded = self._exclude.check_file(path).include
        if excluded or (self._include and not self._include.match_file(path)):
            return f"excluded by {FILE_NAME}"
        if excluded is False or self._asked_for.match_file(path):
            return None
        kinds = [not_production(path), "generated code" if generated else None]
        kinds += [f"{name} code" for name in linguist]
        return next((kind for kind in kinds if kind and linguist.get(kind.removesuffix(" code"), True)), None)
