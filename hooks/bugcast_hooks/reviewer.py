"""From a pending change to its review."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec import structs

from bugcast.history.change_features import NAMES, change_features, changes_code
from bugcast.history.log import Log
from bugcast.history.timeline import Timeline
from bugcast.model.file import Model, change_graph
from bugcast.model.graph import chance_of
from bugcast.project.anchor import scorer_at
from bugcast.project.snapshot import Archive, Snapshot
from bugcast.reports.gaps import Gaps
from bugcast.scoring.features import Facts
from bugcast.scoring.items import explained, file_item, method_items
from bugcast.scoring.reasons import MOST_REASONS
from bugcast.scoring.scorer import Scorer, Scores, calibrated
from bugcast_hooks import gate
from bugcast_hooks.companions import missing_companions
from bugcast_hooks.comparison import Comparison
from bugcast_hooks.pairing import Sides
from bugcast_hooks.pending import Pending
from bugcast_hooks.review import ChangedMethod, File, Odds, Review, Silenced
from bugcast_hooks.rules import Rules
from bugcast_hooks.scope import Scope

_LEAST_COMPARED = 10


def review(pending: Pending, scope: Scope, rules: Rules, log: Log, fail_on: str | None) -> Review:
    archive = Archive(log, rules.settings, rules.fixes)
    base = Snapshot(archive, pending.base) if pending.base else None
    scorer = scorer_at(base, rules.model) if base else None
    timeline = base.timeline if base and scorer else None
    no_history = base.no_history if base and scorer else "no Java is committed yet"
    if not scorer:  # the change is all that there is to compare with, and a gate has no thresholds to hold it to
        everything = Sides.of(pending, replace(scope, folders=("",)), archive, base).pairs.values()
        scorer = calibrated(Facts.of([pair.new for pair in everything], None), rules.model, rules.settings.bands)[0]
        fail_on = None
    sides = Sides.of(pending, scope, archive, base)
    comparison = Comparison(scorer, sides)
    files = _with_reasons(scorer, comparison.after, list(_files(scorer, comparison, pending, fail_on)))
    paths = [pair.new.path for pair in sides.pairs.values()]
    partial = [pair.new.path for pair in sides.pairs.values() if pair.new.outline.partial]
    return Review(
        pending.subject,
        pending.base.decode() if pending.base else None,
        fail_on,
        Gaps(sides.skipped, partial, sides.left_out, no_history),
        sorted(files, key=lambda file: (-file.item.risk_per_loc, file.item.path)),
        _odds(pending, timeline, rules.model) if timeline else None,
        [
            Silenced(pair.new.path, unit.name, unit.start_line)
            for edit, pair in sides.pairs.items()
            for unit in comparison.newly_silenced(edit)
            if pending.is_own_code(pair.new.path, unit.start_line - 1, unit.end_line)
        ],
        missing_companions(timeline, pending.diff.edits, paths) if timeline else [],
    )


def _files(scorer: Scorer, comparison: Comparison, pending: Pending, fail_on: str | None) -> Iterator[File]:
    scores = comparison.after
    for number, (edit, pair) in enumerate(comparison.sides.pairs.items()):
        whole = file_item(scorer, scores, number)
        items = {item.number: item for item in method_items(scorer, scores, number) if item.loc}
        if pair.is_whole:
            methods = [
                ChangedMethod(item, "unchanged", gate.Standing(item.risk, item.loc, item.band), (item.start_line,) * 2)
                for item in items.values()
            ]
            yield File(whole, _riskiest_first(methods), note="no diff, so this is the whole file")
            continue
        methods = []
        for touch in comparison.touches(edit):
            item = items.get(touch.row)
            if item and pending.is_own_code(item.path, item.start_line, item.end_line):
                after = gate.Standing(item.risk, item.loc, item.band)
                rose = gate.is_past_margin(touch.before, after, touch.is_new, scorer.calibration.lines)
                verdict = "new" if touch.is_new else "worse" if rose else "edited"
                unpadded = scorer.band(
                    gate.unpadded_rate(after, sum(pair.is_busy[item.start_line - 1 : item.end_line]))
                )
                fails = bool(fail_on and rose and gate.reaches(touch.before, after, fail_on, unpadded))
                methods.append(ChangedMethod(item, verdict, touch.before, touch.lines, touch.fixes, fails))
        rows, note = [method.item.number for method in methods], ""
        if not rows and comparison.writes_outside_methods(edit):
            rows, note = [int(scores.rows.starts[number + 1]) - 1], "changed outside its methods"
        loc = int(scores.loc[rows].sum())
        rate = float(scores.rate[rows] @ scores.loc[rows]) / max(loc, 1)
        yield File(
            structs.replace(whole, loc=loc, risk_per_loc=rate, band=scorer.band(rate)),
            _riskiest_first(methods),
            comparison.fixes(edit, list(pair.trace.replaced)),
            note if loc else "no changed code to rank",
        )


def _riskiest_first(methods: list[ChangedMethod]) -> list[ChangedMethod]:
    return sorted(methods, key=lambda method: (not method.fails, -method.item.risk_per_loc, method.item.start_line))


def _with_reasons(scorer: Scorer, scores: Scores, files: list[File]) -> list[File]:
    """A changed file's reasons are those of its methods. All are found in one batch."""
    items = iter(explained(scorer, scores, [method.item for file in files for method in file.methods], "method"))
    whole = [file.item for file in files if any(method.verdict == "unchanged" for method in file.methods)]
    of_whole = {item.path: item.reasons for item in explained(scorer, scores, whole, "file")}
    result = []
    for file in files:
        methods = [replace(method, item=next(items)) for method in file.methods]
        reasons = {reason.text: reason for method in methods for reason in method.item.reasons}
        chosen = of_whole.get(file.item.path, tuple(reasons.values())[:MOST_REASONS])
        result.append(replace(file, item=structs.replace(file.item, reasons=chosen), methods=methods))
    return result


def _odds(pending: Pending, timeline: Timeline, model: Model) -> Odds | None:
    """Of the whole change, whichever files were asked about."""
    tree, changes = timeline.history.tree, timeline.commit_table
    edits = [(edit, tree.get(edit.old_path)) for edit in pending.diff.edits if pending.is_own(edit)]
    if not changes_code(edit for edit, _ in edits):
        return None
    graph = change_graph(model)
    rows = np.vstack([change_features(edits, changes, len(changes) - 1), timeline.recent_changes()])
    own, *others = graph.run(rows[:, [NAMES.index(name) for name in graph.info.features]]).tolist()
    below = sum(other < own for other in others)
    percentile = min(100 * below // len(others), 99) if len(others) >= _LEAST_COMPARED else None
    return Odds(float(chance_of(own)), percentile, len(others))
