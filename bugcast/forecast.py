"""The forecast for a workspace: its files as they are on disk, scored against the snapshot of HEAD."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bugcast.cache import Cache
from bugcast.history.fixes import fix_rule
from bugcast.history.past import NO_PAST
from bugcast.model.file import load_model, model_of
from bugcast.model.manifest import FIX
from bugcast.parsing import outlines
from bugcast.scoring.reasons import MOST_REASONS, Explainer, Reason
from bugcast.scoring.rows import JavaFile
from bugcast.scoring.scorer import Scores, calibrated
from bugcast.snapshot import Snapshot, take_snapshot
from bugcast.work import Work
from bugcast.workspace import Workspace


class Place(NamedTuple):
    scores: Scores
    number: int  # of the row for a method, of the file for a file


@dataclass(frozen=True)
class Item:
    path: str
    name: str
    start_line: int
    end_line: int
    loc: int
    risk_per_loc: float
    band: str
    place: Place
    reasons: tuple[Reason, ...] = ()

    @property
    def risk(self) -> float:
        return self.risk_per_loc * self.loc


class Forecast:
    def __init__(self, workspace: Workspace, model_path: Path | None, cache: Cache, work: Work) -> None:
        self.workspace, settings, repository = workspace, workspace.settings, workspace.repository
        self.model = load_model(model_path) if model_path else model_of(workspace.root, settings)
        self.rule = fix_rule(settings.fixes, workspace.root, self.model.graphs[FIX])
        with_tokens = self.model.needs_tokens
        if repository and (head := repository.commit()):
            snapshot = take_snapshot(repository, head, settings, self.rule, with_tokens, cache, work)
        else:
            snapshot = Snapshot([], no_history=workspace.no_repository or "there are no commits yet")
        self.sources = workspace.sources(outlines(with_tokens), cache, work, snapshot.blobs, not snapshot.files)
        if not snapshot.files:  # the files on disk are all that there is to compare with
            files = [JavaFile(path, outline) for path, outline in self.sources.parsed.items()]
            no_history = snapshot.no_history or "none of these files is committed yet"
            snapshot = Snapshot(files, snapshot.commit, self.sources.blobs, no_history=no_history)
        self.snapshot = snapshot
        self.scorer, self.base = calibrated(snapshot, self.model, settings.bands)

    def ranking(self, by: str) -> list[Item]:
        """Best first, without reasons."""
        items = [item for place in self.files.values() for item in self.items_in(place, by) if item.loc]
        return sorted(items, key=lambda item: (-item.risk_per_loc, item.path, item.start_line))

    def silenced(self) -> list[tuple[str, str]]:
        """Path and name of each method that a comment silences."""
        return [(path, unit.name) for path in self.files for unit in self.sources.parsed[path].units if unit.silenced]

    def items_in(self, place: Place, by: str) -> Iterator[Item]:
        """A silenced method has no lines to read, and so no risk."""
        scores, number = place
        file, band = scores.rows.files[number], self.scorer.thresholds[by].band
        if by == "file":
            rate, loc = (float(column[number]) for column in scores.of_files)
            yield Item(
                file.path, file.path.rpartition("/")[2], 1, file.outline.lines, int(loc), rate, band(rate), place
            )
            return
        for row, unit in enumerate(file.outline.units, int(scores.rows.starts[number])):
            rate, where = float(scores.rate[row]), Place(scores, row)
            yield Item(
                file.path, unit.name, unit.start_line, unit.end_line, int(scores.loc[row]), rate, band(rate), where
            )

    def explained(self, items: list[Item], by: str, most: int = MOST_REASONS) -> list[Item]:
        explain = self.explainer.of_files if by == "file" else self.explainer.of_units
        result = list(items)
        for scores in {id(item.place.scores): item.place.scores for item in items}.values():
            mine = [position for position, item in enumerate(items) if item.place.scores is scores]
            for position, reasons in zip(
                mine, explain(scores, [items[at].place.number for at in mine], most), strict=True
            ):
                result[position] = replace(items[position], reasons=tuple(reasons))
        return result

    @cached_property
    def files(self) -> dict[str, Place]:
        """Each scored file in scope. One that is as it was committed has been scored with the snapshot."""
        committed = {file.path: number for number, file in enumerate(self.snapshot.files)}
        places, edited = {}, []
        for path, outline in self.sources.parsed.items():
            blob = self.sources.blobs[path]
            if not self.workspace.in_scope(path):
                continue
            if path in committed and blob == self.snapshot.blobs[path]:
                places[path] = Place(self.base, committed[path])
                continue
            before = committed[path] if path in committed else self._moved_from(path)
            past = NO_PAST if before is None else self.snapshot.files[before].past
            edited.append(JavaFile(path, outline, past.carried_to(self.sources.contents[blob])))
        scores = self.scorer.score(edited)
        return places | {file.path: Place(scores, number) for number, file in enumerate(edited)}

    def _moved_from(self, path: str) -> int | None:
        """The committed file that this one is, if it was moved to another folder and that is not committed yet."""
        namesakes = self._by_name.get(path.rpartition("/")[2], ())
        gone = [number for number in namesakes if not (self.workspace.root / self.snapshot.files[number].path).exists()]
        return gone[0] if len(gone) == 1 else None

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, file in enumerate(self.snapshot.files):
            numbers.setdefault(file.class_name + ".java", []).append(number)
        return numbers

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer(self.scorer, self.base)

    @property
    def mean_rate(self) -> float:
        base = self.base
        return float(np.average(base.rate, weights=base.loc)) if base.loc.any() else 0.0
