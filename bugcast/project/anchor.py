"""The scorer for a commit, without scoring the whole repository again after each one.

Thresholds and the other facts about a large repository as a whole hardly move from one commit to the next. So they are
taken at an anchor: a recent commit that history alone decides, whatever the cache holds.
"""

import hashlib

from bugcast.history.anchor import anchor_commit
from bugcast.model.file import Model
from bugcast.project.snapshot import Snapshot
from bugcast.scoring.features import Facts
from bugcast.scoring.scorer import Calibration, Scorer, calibrated, risk_graph
from bugcast.support.packing import pack, unpack

LEAST_FILES = 400  # a smaller repository is its own anchor

_KEPT = 8


def scorer_at(snapshot: Snapshot, model: Model) -> Scorer | None:
    """None if the commit has no file to compare with."""
    anchor = anchor_of(snapshot)
    for commit in dict.fromkeys([anchor, snapshot.commit]):
        if (calibration := _with_history(snapshot, commit, model)) and snapshot.changes:
            return Scorer(risk_graph(model, snapshot.changes), snapshot.changes, calibration)
    if not snapshot.files:
        return None
    return calibrated(Facts.of(snapshot.files, None), model, snapshot.archive.settings.bands)[0]


def anchor_of(snapshot: Snapshot) -> bytes:
    """The first mainline commit of each four weeks, and then any by which `MOST_EDITS` more files have changed."""
    log = snapshot.archive.log
    is_large = len(snapshot.blobs) >= LEAST_FILES
    return anchor_commit(log, snapshot.commit) if is_large and not log.repository.shallow else snapshot.commit


def _with_history(snapshot: Snapshot, commit: bytes, model: Model) -> Calibration | None:
    archive, cache = snapshot.archive, snapshot.archive.log.cache
    key = hashlib.sha256(repr((commit, model.digest, archive.rule.digest, archive.settings)).encode()).digest()
    for data in cache.get("calibration", [key]).values():
        return unpack(data, Calibration)
    anchor = snapshot if commit == snapshot.commit else Snapshot(archive, commit)
    if not (anchor.timeline and anchor.files):
        return None
    calibration = calibrated(Facts.of(anchor.files, anchor.changes), model, archive.settings.bands)[0].calibration
    if not anchor.lacks_files:
        cache.put("calibration", {key: pack(calibration)})
        cache.keep_newest("calibration", _KEPT)
    return calibration
