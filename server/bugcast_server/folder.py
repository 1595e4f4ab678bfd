"""A repository or plain folder in which the editor has files open."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from bugcast.model.file import find_model
from bugcast.project.committed_settings import checked_out_settings
from bugcast.project.disk import DiskTexts, EditorText
from bugcast.project.root import SETTINGS_FILE, Root, find_root
from bugcast.project.selection import Selection
from bugcast.project.settings import Settings, load_settings
from bugcast.project.snapshot import Snapshot
from bugcast.scoring.bands import BandSettings
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Workers
from bugcast_server.assessment import Assessment
from bugcast_server.coverage import FolderCoverage
from bugcast_server.indexer import Index
from bugcast_server.saved_files import stamp_of

# With nothing to compare a file with, a method is high at this many times the usual floor.
_HIGH_WHEN_ALONE = 2


class Folder:
    """Until the folder is indexed, its snapshot has no commit, and each file is judged by its shape alone."""

    def __init__(self, root: Root, should_index: bool) -> None:
        self.root = root
        self.should_index = should_index  # A lone file is not indexed, as its folder could be a whole home directory.
        self.settings = Settings()
        self.problem = ""  # While the settings or the model are bad, nothing is scored.
        self.index: Index | None = None
        self.indexing: asyncio.Task[None] | None = None
        self.version = 0  # It rises each time that the folder has to be indexed again.
        self.history_read = asyncio.Event()  # It is set once no better snapshot of this version is to come.
        self.has_indexing_failed = False
        self.was_saved_to = False  # A file was saved since git was last asked what differs on disk.
        self.coverage = FolderCoverage()
        self._unindexed: Snapshot | None = None
        self._disk: DiskTexts | None = None
        self._stamp: object = None

    @property
    def has_commit_to_compare_with(self) -> bool:
        return bool(self._indexed and self._indexed.has_code_to_compare_with)

    @property
    def _indexed(self) -> Snapshot | None:
        return self.index.snapshot if self.index else None

    def use_index(self, index: Index | None) -> None:
        self.index = index
        self._disk = None

    def disk(self, snapshot: Snapshot) -> DiskTexts:
        self._disk = self._disk or DiskTexts(self.root, snapshot.committed)
        return self._disk

    @property
    def cautions(self) -> list[str]:
        return self._indexed.cautions if self._indexed else []

    def forget_uncommitted_change(self) -> None:
        """The next file that needs it waits for git to say what differs on disk."""
        if self._disk:
            self._disk.known_change = None

    async def renew_uncommitted_change(self, open_files: list[Path]) -> bool:
        """Ask git in the background. Tell whether an open file has a new origin, or trades lines with other files."""
        disk = self._disk
        if not disk or not (old := disk.known_change):
            return False
        try:
            new = disk.known_change = await asyncio.to_thread(disk.read_change)
        except (BugcastError, OSError):
            return False  # The old answer stays in use. Opening a file asks again, and shows any error.
        return any(
            old.origin(path) != new.origin(path) or old.trading_partners(path) or new.trading_partners(path)
            for path in (file.relative_to(self.root.path).as_posix() for file in open_files)
        )

    @property
    def has_changed(self) -> bool:
        """A few `stat` calls tell of a commit, a branch switch, new settings or a new model."""
        return self._stamp != self._stamp_now()

    def reload_if_changed(self) -> bool:
        if not self.has_changed:
            return False
        self.problem = ""
        try:
            self._reload()
        except BugcastError as error:
            self.problem = str(error)
            self._stamp = self._stamp_now()
            self.use_index(None)
        return True

    def assess(self, file: Path, text: str) -> Assessment | None:
        """Return None for a file that is left out. Raise a `BugcastError` for one that cannot be read."""
        snapshot = self._indexed or self._unindexed
        if self.problem or not snapshot:
            return None
        path = file.relative_to(self.root.path).as_posix()
        editor_text = EditorText(self.disk(snapshot), text, snapshot.settings.encoding)
        files, sources = snapshot.read(editor_text, [path])
        if path in sources.skipped:
            raise BugcastError(sources.skipped[path])
        if not files:
            return None
        caveats = [f"parsed in part, from line {line}"] if (line := sources.parsed[path].error_line) else []
        if why := self._why_from_shape_alone():
            caveats.append(why)
        return Assessment(
            text=text,
            editor_text=editor_text,
            snapshot=snapshot,
            inspector=self.index.inspector if self.index else None,
            is_alone=not self._indexed,
            awaits_index=bool(self.root.repository) and not self._indexed,
            scores=snapshot.score(files),
            caveat="; ".join(caveats),
        )

    def _why_from_shape_alone(self) -> str:
        """Return nothing if the scores use history."""
        if self._indexed:
            return f"from code shape alone, as {self._indexed.no_history}" if self._indexed.no_history else ""
        if self.indexing:
            return "from code shape alone, while history is indexed"
        return "from code shape alone, as indexing failed" if self.has_indexing_failed else "from code shape alone"

    def _reload(self) -> None:
        if not self.root.repository and (self.root.path / ".git").exists():
            self.root = find_root(self.root.path)
        with checked_out_settings(self.root) as settings_folder:
            self.settings = load_settings(settings_folder)
            Selection(self.settings)  # This raises an error for a bad pattern.
            self._stamp = self._stamp_now()  # This comes first, so that a write to the model as it is read is noticed.
            model = find_model(self.settings.model, settings_folder)
        by_fixed_level = BandSettings(high=1, medium=1, floor=_HIGH_WHEN_ALONE * model.levels.floor)
        settings = structs.replace(self.settings, bands=by_fixed_level)
        self._unindexed = Snapshot.load(self.root, None, Workers(processes=1), model, settings)
        # After a mere commit, the old index is used until the new one is ready.
        old = self._indexed
        still_fits = old and (old.settings, old.model.digest) == (self.settings, model.digest)
        self.use_index(self.index if still_fits else None)

    def _stamp_now(self) -> object:
        is_repository = bool(self.root.repository) or (self.root.path / ".git").exists()
        return is_repository, [(path, stamp_of(path)) for path in self._watched_files()]

    def _watched_files(self) -> Iterator[Path]:
        settings = self.settings
        for name in (SETTINGS_FILE, ".gitattributes", settings.model, settings.fixes.issues):
            if name:
                yield self.root.path / name
        if repository := self.root.repository:
            own, common = repository.git_dir, repository.common_dir
            yield from (own / "HEAD", own / "reftable/tables.list")
            yield from (common / name for name in ("packed-refs", "shallow", "reftable/tables.list"))
            with suppress(OSError):
                yield common / (own / "HEAD").read_text(errors="surrogateescape").strip().removeprefix("ref: ")


def folder_around(directory: Path, open_folders: list[Path]) -> Folder:
    """A directory that is in no repository belongs to the innermost of the editor's folders that holds it."""
    holders = [folder for folder in open_folders if directory.is_relative_to(folder)]
    root = find_root(directory, otherwise=max(holders, key=lambda folder: len(folder.parts), default=None))
    return Folder(root, should_index=bool(root.repository or holders) or (root.path / SETTINGS_FILE).is_file())
