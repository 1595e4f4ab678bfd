"""The forecast for a workspace: its files as they are on disk, scored with the history of HEAD."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from bugcast.history.log import Log
from bugcast.history.past import NO_PAST
from bugcast.model.file import model_of
from bugcast.model.fix_finder import fix_rule
from bugcast.model.manifest import FIX
from bugcast.project.anchor import scorer_at
from bugcast.project.parsing import outlines
from bugcast.project.snapshot import Archive, Snapshot
from bugcast.project.workspace import Workspace
from bugcast.scoring.features import Facts
from bugcast.scoring.items import Item, file_item, method_items
from bugcast.scoring.rows import JavaFile
from bugcast.scoring.scorer import Scores, calibrated
from bugcast.support.cache import Cache
from bugcast.support.text import count
from bugcast.support.workers import Workers


class Forecast:
    def __init__(self, workspace: Workspace, model_path: Path | None, cache: Cache, workers: Workers) -> None:
        self.workspace, settings, repository = workspace, workspace.settings, workspace.repository
        self.model = model_of(workspace.root, settings, model_path)
        self.rule = fix_rule(settings.fixes, workspace.root, self.model.graphs[FIX])
        self.snapshot, self.commit, scorer = None, None, None
        self.no_history = workspace.no_repository or "there are no commits yet"
        if repository and (head := repository.commit()):
            snapshot = Snapshot(Archive(Log(repository, cache, workers), settings, self.rule), head)
            scorer = scorer_at(snapshot, self.model)
            self.snapshot, self.commit = snapshot if scorer else None, head.decode()
            self.no_history = snapshot.no_history or ("" if scorer else "none of these files is committed yet")
        committed = self.snapshot.blobs if self.snapshot else {}
        self.sources = workspace.sources(outlines(), cache, workers, committed, everywhere=not scorer)
        if not scorer:  # the files on disk are all that there is to compare with
            files = [JavaFile(path, outline) for path, outline in self.sources.parsed.items()]
            scorer, _ = calibrated(Facts.of(files, None), self.model, settings.bands)
        self.scorer = scorer
        self.scores: Scores = scorer.score(list(self._files(committed)))

    @cached_property
    def files(self) -> dict[str, int]:
        """The number of each scored file."""
        return {file.path: number for number, file in enumerate(self.scores.rows.files)}

    @property
    def basis(self) -> str:
        if not (changes := self.scorer.changes):
            return "from code shape alone"
        return f"from {count(len(changes), 'commit')} up to {changes.short_name(-1)}"

    def ranking(self, by: str) -> list[Item]:
        """Best first, without reasons."""
        items = [item for number in self.files.values() for item in self.items_in(number, by) if item.loc]
        return sorted(items, key=lambda item: (-item.risk_per_loc, item.path, item.start_line))

    def items_in(self, file: int, by: str) -> list[Item]:
        scorer, scores = self.scorer, self.scores
        return [file_item(scorer, scores, file)] if by == "file" else method_items(scorer, scores, file)

    def silenced(self) -> list[tuple[str, str]]:
        """Path and name of each method that a comment silences."""
        return [
            (path, method.name)
            for path in self.files
            for method in self.sources.parsed[path].methods
            if method.silenced
        ]

    def _files(self, committed: dict[str, bytes]) -> Iterator[JavaFile]:
        sources = self.sources
        origins = {
            path: path if path in committed else self._moved_from(path)
            for path in sources.parsed
            if self.workspace.in_scope(path)
        }
        pasts = self.snapshot.pasts(set(filter(None, origins.values()))) if self.snapshot else {}
        for path, origin in origins.items():
            past, blob = pasts.get(origin, NO_PAST), sources.blobs[path]
            if origin and blob != committed[origin]:
                past = past.carried_to(sources.contents[blob])
            yield JavaFile(path, sources.parsed[path], past)

    def _moved_from(self, path: str) -> str:
        """The committed file that this one is, if it was moved to another folder and that is not committed yet."""
        namesakes = self._by_name.get(path.rpartition("/")[2], ())
        gone = [other for other in namesakes if not (self.workspace.root / other).exists()]
        return gone[0] if len(gone) == 1 else ""

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self.snapshot.blobs if self.snapshot else ():
            paths.setdefault(path.rpartition("/")[2], []).append(path)
        return paths
