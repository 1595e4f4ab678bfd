"""The workspace's riskiest methods, and telling the editor when its list of them is out of date."""

import asyncio
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import to_builtins

from bugcast.results.items import Item
from bugcast.support.errors import BugcastError, os_errors_explained
from bugcast_server.child import run_in_child
from bugcast_server.editor import Editor
from bugcast_server.folder import Folder
from bugcast_server.kept_ranking import KeptRanking, rank_folder
from bugcast_server.saved_files import stamp_of
from bugcast_server.session import SECONDS_BETWEEN_LOOKS, Session

RANKING_CHANGED = "bugcast/rankingChanged"


class _Kept(NamedTuple):
    ranking: KeptRanking
    version: int  # It holds for this version of its folder.


class _Listed(NamedTuple):
    file: Path
    item: Item


class WorkspaceRanking:
    """A *place* is a directory to rank: the root of a `Folder`, or a part of it that the editor has opened."""

    def __init__(self, session: Session, editor: Editor) -> None:
        self._session = session
        self._editor = editor
        self._folder_of_place: dict[Path, Folder] = {}
        self._kept: dict[Path, _Kept] = {}
        self._one_at_a_time = asyncio.Lock()
        self._watching: asyncio.Task[None] | None = None

    async def answer(self, top: int) -> dict[str, Any]:
        """Return the items as they are in the JSON report, each with a `uri`, and the notes."""
        async with self._one_at_a_time:
            try:
                places = self._places()
            except BugcastError as error:
                return {"items": [], "notes": [str(error)]}
            self.stop_watching()
            for folder in places.values():
                self._session.catch_up(folder)
            versions = _versions(places)

            methods: dict[tuple[Path, int, str], _Listed] = {}  # Places may overlap, and each method is listed once.
            notes = []
            for place, folder in places.items():
                try:
                    ranking = await self._ranking_of(place, folder, top)
                except BugcastError as error:
                    notes.append(str(error))
                    continue
                notes += ranking.report.notes
                for item in ranking.items[:top]:
                    file = folder.root.path / item.path
                    methods[file, item.start_line, item.name] = _Listed(file, item)

            listed = sorted(methods.values(), key=lambda method: -method.item.risk_per_loc)[:top]
            files = {method.file for method in listed}
            self._watching = asyncio.create_task(self._watch(versions, list(files)))
            uris = {file: self._editor.uri_of(file) for file in files}
            items = [to_builtins(method.item) | {"uri": uris[method.file]} for method in listed]
            return {"items": items, "notes": notes}

    def stop_watching(self) -> None:
        if self._watching:
            self._watching.cancel()

    async def _ranking_of(self, place: Path, folder: Folder, top: int) -> KeptRanking:
        await folder.history_read.wait()
        if folder.problem:
            raise BugcastError(folder.problem)
        if not await self._bring_up_to_date(place, folder, top):
            version = folder.version

            def keep(ranking: KeptRanking) -> None:
                self._kept[place] = _Kept(ranking, version)

            async with self._editor.progress_bar(f"bugcast: ranking {place.name}") as progress:
                await run_in_child(partial(rank_folder, place, top), progress, keep)
        return self._kept[place].ranking

    async def _bring_up_to_date(self, place: Path, folder: Folder, top: int) -> bool:
        """Return False if the whole place must be ranked. With no commit to compare with, any edit moves all scores."""
        kept = self._kept.get(place)
        index = folder.index
        if not kept or kept.version != folder.version or not index or not folder.has_commit_to_compare_with:
            return False
        with os_errors_explained():
            change = await asyncio.to_thread(folder.disk(index.snapshot).read_change)
            return kept.ranking.follow(index.snapshot, change) and kept.ranking.has_top(top)

    async def _watch(self, versions: dict[Path, int], listed_files: list[Path]) -> None:
        """Tell the editor once, and then stop. So a view that is closed, and does not ask again, costs nothing."""
        stamps = list(map(stamp_of, listed_files))
        with suppress(BugcastError):
            while stamps == list(map(stamp_of, listed_files)):
                places = self._places()
                if _versions(places) != versions or any(folder.has_changed for folder in places.values()):
                    break
                await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
        self._editor.notify(RANKING_CHANGED, {})

    def _places(self) -> dict[Path, Folder]:
        """Return the editor's folders, and the repositories of its other open files."""
        places = {}
        for place in self._editor.open_folders:
            if place not in self._folder_of_place:
                self._folder_of_place[place] = self._session.folder_around(place)
            places[place] = self._folder_of_place[place]
        for document in self._session.documents.values():
            folder = document.folder
            if folder.should_index and folder not in places.values():
                # A plain folder of repositories is ranked one repository at a time, each with its history.
                for parent in folder.root.path.parents:
                    if parent in places and not (places[parent].root.path / ".git").exists():
                        del places[parent]
                places[folder.root.path] = folder
        return places


def _versions(places: dict[Path, Folder]) -> dict[Path, int]:
    return {place: folder.version for place, folder in places.items()}
