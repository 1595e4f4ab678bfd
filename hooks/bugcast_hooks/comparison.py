"""The methods of a change, each beside what it was before. Both sides are scored with the history of the base."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from bugcast.java.outline import Method
from bugcast.scoring.rows import JavaFile
from bugcast.scoring.scorer import Scorer
from bugcast.support.arrays import Ints, distinct
from bugcast_hooks.gate import Standing
from bugcast_hooks.pairing import Pair, Sides
from bugcast_hooks.review import Fix


@dataclass(frozen=True)
class Touch:
    row: int  # in the scores after the change
    before: Standing
    is_new: bool
    lines: tuple[int, int]
    fixes: list[Fix]


class Comparison:
    def __init__(self, scorer: Scorer, sides: Sides) -> None:
        self._scorer, self.sides = scorer, sides
        self._before = scorer.score(list(sides.olds.values()))
        self.after = scorer.score([pair.new for pair in sides.pairs.values()])
        self._old_start = dict(zip(sides.olds, self._before.rows.starts.tolist(), strict=False))
        self._new_start = dict(zip(sides.pairs, self.after.rows.starts.tolist(), strict=False))
        self._old_rows = {edit: self._old_start[edit] + _owners(file) for edit, file in sides.olds.items()}

    def touches(self, edit: int) -> Iterator[Touch]:
        """Each method that the edit touches."""
        pair = self.sides.pairs[edit]
        changed, replaced, owners = self._changed(pair), defaultdict(list), _owners(pair.new).tolist()
        for old, new in pair.trace.replaced.items():
            replaced[owners[min(new, len(owners) - 1)]].append(old)
        for position, (unit, namesake) in enumerate(zip(pair.new.outline.methods, self._namesakes(edit), strict=True)):
            before, is_new, differs = self._earlier(pair, unit, namesake)
            if position in changed or differs:
                lines = _first_run(changed.get(position, [unit.start_line - 1]))
                yield Touch(
                    self._new_start[edit] + position, before, is_new, lines, self.fixes(edit, replaced[position])
                )

    def writes_outside_methods(self, edit: int) -> bool:
        pair = self.sides.pairs[edit]
        return not set(pair.trace.written).isdisjoint(self._changed(pair).get(len(pair.new.outline.methods), ()))

    def newly_silenced(self, edit: int) -> Iterator[Method]:
        pair, old_units = self.sides.pairs[edit], self._before.rows.methods
        for unit, namesake in zip(pair.new.outline.methods, self._namesakes(edit), strict=True):
            if unit.silenced:
                rows = self._inherited(pair, unit) if namesake is None else [namesake]
                if not any(old and old.silenced for old in map(old_units.__getitem__, rows)):
                    yield unit

    def fixes(self, edit: int, old_lines: list[int]) -> list[Fix]:
        changes, old = self._scorer.changes, self.sides.olds.get(edit)
        if not (changes and old and old_lines):
            return []
        near = slice(*old.past.lines.searchsorted(np.array([min(old_lines), max(old_lines) + 1], np.int32)))
        marks = old.past.marks[near][np.isin(old.past.lines[near], old_lines)]
        rows = changes.likely_fixes(distinct(changes.changes_of(marks[marks & 1 == 0]))).tolist()
        return [Fix(changes.short_name(row), changes.day(row), changes.titles[row]) for row in rows]

    def _changed(self, pair: Pair) -> dict[int, list[int]]:
        written, cut = pair.trace.written, pair.trace.cut_below
        owners = pair.new.owners(np.array(written + cut, np.int64), np.repeat([0, 1], [len(written), len(cut)]))
        changed = defaultdict(list)
        for owner, line in zip(owners.tolist(), written + cut, strict=True):
            changed[owner].append(line)
        return changed

    def _namesakes(self, edit: int) -> list[int | None]:
        """For each new unit, the row of the old one with its name."""
        old = self.sides.olds.get(edit)
        rows = {name: row for row, name in enumerate(_names(old), self._old_start[edit])} if old else {}
        return list(map(rows.get, _names(self.sides.pairs[edit].new)))

    def _earlier(self, pair: Pair, unit: Method, namesake: int | None) -> tuple[Standing, bool, bool]:
        """What it was, whether it is new, and whether it differs though the diff may take its lines for comments."""
        rates, methods = self._before.rate, self._before.rows.methods
        rows = self._inherited(pair, unit) if namesake is None else []
        for row, kept in Counter(rows).most_common(1):
            if (source := methods[row]) and 2 * kept >= source.metrics.loc:  # renamed or moved
                namesake = row
        if namesake is not None and (old := methods[namesake]):
            rate, loc = float(rates[namesake]), old.metrics.loc
            differs = (old.metrics.operators, old.metrics.operands) != (unit.metrics.operators, unit.metrics.operands)
            return Standing(rate * loc, loc, self._scorer.band(rate)), False, differs
        # Extracted from others, it brings along the risk of the lines that it kept.
        risk, is_new = float(rates[rows].sum()), 2 * len(rows) < unit.metrics.loc
        band = "low" if is_new else self._scorer.band(risk / len(rows))
        return Standing(risk, len(rows), band), is_new, len(rows) < unit.metrics.loc

    def _inherited(self, pair: Pair, unit: Method) -> list[int]:
        """The old row of each code line that the unit kept."""
        lines = (line for line in range(unit.start_line - 1, min(unit.end_line, len(pair.keys))) if pair.keys[line])
        origins = filter(None, map(pair.trace.origins.get, lines))
        return [int(self._old_rows[edit][line]) for edit, line in origins if line < len(self._old_rows.get(edit, ()))]


def _owners(file: JavaFile) -> Ints:
    lines = np.arange(file.outline.lines)
    return file.owners(lines, np.zeros_like(lines))


def _names(file: JavaFile) -> Iterator[tuple[str, int]]:
    """Initializers share a name, so each name is counted."""
    seen: Counter[str] = Counter()
    for unit in file.outline.methods:
        seen[unit.name] += 1
        yield unit.name, seen[unit.name]


def _first_run(lines: list[int]) -> tuple[int, int]:
    ordered = sorted(set(lines))
    length = sum(1 for _ in takewhile(lambda step: step[1] == ordered[0] + step[0], enumerate(ordered)))
    return ordered[0] + 1, ordered[0] + length
