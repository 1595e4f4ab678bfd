"""A repository or plain folder in which the editor has files open."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from bugcast.model.file import find_model
from bugcast.project.disk import DiskTexts, EditorText
from bugcast.project.root import SETTINGS_FILE, Root, find_root
from bugcast.project.settings import Settings, load_settings
from bugcast.project.snapshot import Snapshot
from bugcast.scoring.bands import BandSettings
from bugcast.support.errors import BugcastError
from bugcast.support.workers import Workers
from bugcast_server.assessment import Assessment

# With nothing to compare a file with, a method is high at this many times the usual floor.
_HIGH_WHEN_ALONE = 2


class Folder:
    """Until the folder is indexed, its snapshot has no commit, and each file is judged by its shape alone."""

    def __init__(self, root: Root, should_index: bool) -> None:
        self.root = root
        self.should_index = should_index  # A lone file is not indexed, as its folder could be a whole home directory.
        self.indexing: asyncio.Task[None] | None = None
        self.was_saved_to = False  # A file was saved since git was last asked what differs on disk.
        self.problem = ""  # While the settings or the model are bad, nothing is scored.
        self._settings = Settings()
        self._unindexed: Snapshot | None = None
        self._indexed: Snapshot | None = None
        self._disk: DiskTexts | None = None
        self._stamp: object = None

    @property
    def has_commit_to_compare_with(self) -> bool:
        return bool(self._indexed and self._indexed.has_code_to_compare_with)

    def use_index(self, snapshot: Snapshot | None) -> None:
        self._indexed = snapshot
        self._disk = None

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

    def reload_if_changed(self) -> bool:
        """A few `stat` calls tell of a commit, a branch switch, new settings or a new model."""
        if self._stamp == self._stamp_now():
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
        self._disk = self._disk or DiskTexts(self.root, snapshot.committed)
        path = file.relative_to(self.root.path).as_posix()
        editor_text = EditorText(self._disk, text, snapshot.settings.encoding)
        files, sources = snapshot.read(editor_text, [path])
        if path in sources.skipped:
            raise BugcastError(sources.skipped[path])
        if not files:
            return None
        caveats = [f"parsed in part, from line {line}"] if (line := sources.parsed[path].error_line) else []
        if not self._indexed:
            caveats.append("from code shape alone" + (", while history is indexed" if self.indexing else ""))
        elif snapshot.no_history:
            caveats.append(f"from code shape alone, as {snapshot.no_history}")
        return Assessment(
            text=text,
            editor_text=editor_text,
            snapshot=snapshot,
            is_alone=not self._indexed,
            awaits_index=bool(self.root.repository) and not self._indexed,
            scores=snapshot.score(files),
            caveat="; ".join(caveats),
        )

    def _reload(self) -> None:
        if not self.root.repository and (self.root.path / ".git").exists():
            self.root = find_root(self.root.path)
        self._settings = load_settings(self.root.path)
        self._stamp = self._stamp_now()  # This comes before the model is read, so that a write during it is noticed.
        model = find_model(self._settings.model, self.root.path)
        by_fixed_level = BandSettings(high=1, medium=1, floor=_HIGH_WHEN_ALONE * model.levels.floor)
        settings = structs.replace(self._settings, bands=by_fixed_level)
        self._unindexed = Snapshot.load(self.root, None, Workers(processes=1), model, settings)
        # After a mere commit, the old index is used until the new one is ready.
        old = self._indexed
        self.use_index(old if old and (old.settings, old.model.digest) == (self._settings, model.digest) else None)

    def _stamp_now(self) -> object:
        stamps: list[object] = [bool(self.root.repository) or (self.root.path / ".git").exists()]
        for path in self._watched_files():
            with suppress(OSError, ValueError):
                status = path.stat()
                stamps.append((path, status.st_mtime_ns, status.st_size, status.st_ino))
        return stamps

    def _watched_files(self) -> Iterator[Path]:
        settings = self._settings
        for name in (SETTINGS_FILE, ".gitattributes", settings.model, settings.fixes.issues):
            if name:
                yield self.root.path / name
        if repository := self.root.repository:
            own, common = repository.git_dir, repository.common_dir
            yield from (own / "HEAD", own / "reftable/tables.list")
            yield from (common / name for name in ("packed-refs", "shallow", "reftable/tables.list"))
            with suppress(OSError):
                yield common / (own / "HEAD").read_text(errors="surrogateescape").strip().removeprefix("ref: ")


def folder_around(file: Path, open_folders: list[Path]) -> Folder:
    """A file that is in no repository belongs to the innermost of the editor's folders that holds it."""
    holders = [folder for folder in open_folders if file.is_relative_to(folder)]
    root = find_root(file.parent, otherwise=max(holders, key=lambda folder: len(folder.parts), default=None))
    return Folder(root, should_index=bool(root.repository or holders) or (root.path / SETTINGS_FILE).is_file())
