"""One repository or folder: its settings, its model, and its index once there is one."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bugcast.git.repository import NoRepositoryError, Repository
from bugcast.history.past import NO_PAST
from bugcast.java.outline import outline
from bugcast.model.file import Model, model_of
from bugcast.project.selection import Selection
from bugcast.project.settings import FILE_NAME, Bands, Settings, load_settings
from bugcast.scoring.features import Facts
from bugcast.scoring.rows import JavaFile
from bugcast.scoring.scorer import calibrated
from bugcast.support.errors import BugcastError
from bugcast_server.assessment import Assessment
from bugcast_server.index import Index

# With nothing to compare a file with, a method is high at this many times the model's floor: about the top 5% of lines.
_HIGH_ALONE = 2


class Project:
    def __init__(self, root: Path, repository: Repository | None, indexed: bool) -> None:
        self.root, self.repository = root, repository
        self.indexed = indexed  # not for a lone file, whose folder could be a whole home directory
        self.settings = Settings()
        self.index: Index | None = None
        self.indexing: asyncio.Task[None] | None = None
        self.problem = ""
        self._loaded: tuple[Model, Selection] | None = None
        self._stamp: object = None

    def reload_if_changed(self) -> bool:
        """A few `stat` calls tell of a commit, a branch switch, new settings or a new model."""
        if self._stamp == self._stamp_now():
            return False
        before = self.settings, self._loaded and self._loaded[0].manifest
        self.problem, self._loaded = "", None
        try:
            if not self.repository and (self.root / ".git").exists():
                with suppress(NoRepositoryError):
                    self.repository = Repository.find(self.root)
            self.settings = load_settings(self.root)
            self._stamp = self._stamp_now()  # before the model is read, so that a write during the read is not missed
            self._loaded = model_of(self.root, self.settings), Selection(self.settings)
        except BugcastError as error:
            self._stamp, self.problem = self._stamp_now(), str(error)
        if before != (self.settings, self._loaded and self._loaded[0].manifest):
            self.index = None
        return True

    def assess(self, file: Path, text: str) -> Assessment | None:
        """None for a file that is left out, and while the settings or the model are bad."""
        if self.problem or not self._loaded:
            return None
        (model, selection), index, path = self._loaded, self.index, file.relative_to(self.root).as_posix()
        # The index knows of `linguist-` attributes, which work both ways.
        known = bool(index and path in index.pasts)
        if not known and (selection.left_out(path, {}) or (index and path in index.left_out)):
            return None
        data = text.encode(errors="replace")
        parsed = outline(data, "utf-8-sig", with_tokens=True)
        if not known and parsed.header.is_generated and selection.left_out(path, {}, generated=True):
            return None
        caveats = ["parsed in part"] if parsed.partial else []
        if index:
            scorer = index.scorer
            scores = scorer.score([JavaFile(path, parsed, index.pasts.get(path, NO_PAST).carried_to(data))])
            caveats += [f"from code shape alone, as {index.no_history}"] if index.no_history else []
        else:
            alone = Bands(1, 1, _HIGH_ALONE * model.manifest.levels.floor)
            scorer, scores = calibrated(Facts.of([JavaFile(path, parsed)], None), model, alone)
            caveats.append("from code shape alone" + (", while history is indexed" if self.indexing else ""))
        return Assessment(text, scorer, scores, index, "; ".join(caveats))

    def _stamp_now(self) -> object:
        stamps: list[object] = [self.repository or (self.root / ".git").exists()]
        for path in self._watched():
            with suppress(OSError, ValueError):
                about = path.stat()
                stamps.append((path, about.st_mtime_ns, about.st_size, about.st_ino))
        return stamps

    def _watched(self) -> Iterator[Path]:
        names = FILE_NAME, ".gitattributes", self.settings.model, self.settings.fixes.issues
        yield from (self.root / name for name in names if name)
        if self.repository:
            own, common = self.repository.git_dir, self.repository.common_dir
            yield from (own / "HEAD", own / "reftable/tables.list")
            yield from (common / name for name in ("packed-refs", "shallow", "reftable/tables.list"))
            with suppress(OSError):
                yield common / (own / "HEAD").read_text(errors="surrogateescape").strip().removeprefix("ref: ")


def find_root(file: Path, folders: list[Path]) -> tuple[Path, Repository | None, bool]:
    """The file's repository, or else the editor's folder that holds it; and whether that is to be indexed."""
    folder = next(parent for parent in file.parents if parent.is_dir())
    with suppress(NoRepositoryError):
        repository = Repository.find(folder)
        if repository.work_tree:
            return repository.work_tree, repository, True
    for parent in file.parents:
        if (parent / FILE_NAME).is_file():
            return parent, None, True
    holders = [each for each in folders if file.is_relative_to(each)]
    return (max(holders, key=lambda each: len(each.parts)), None, True) if holders else (folder, None, False)
