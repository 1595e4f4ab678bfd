"""Where an edit's lines came from, and which of them it wrote. Lines count from 0."""

from dataclasses import dataclass, field
from typing import Self

from bugcast.history.commits import Hunk


@dataclass
class Trace:
    origins: dict[int, tuple[int, int]] = field(default_factory=dict)  # of each kept line: its edit and old line
    written: list[int] = field(default_factory=list)
    cut_below: list[int] = field(default_factory=list)  # lines under which code was only removed
    replaced: dict[int, int] = field(default_factory=dict)  # for each old line that is gone, the new one at its place

    @classmethod
    def of(cls, edit: int, hunks: list[Hunk], old_keys: list[int]) -> Self:
        trace, old, new = cls(), 0, 0
        for hunk in [*hunks, Hunk(len(old_keys), 0, [], True, {}, [])]:
            trace.origins.update((new + step, (edit, old + step)) for step in range(hunk.start - old))
            new, old = new + hunk.start - old, hunk.start + hunk.removed
            code = [line for line in range(hunk.start, min(old, len(old_keys))) if old_keys[line]]
            added = [at for at, key in enumerate(hunk.added) if key]
            if hunk.cosmetic:
                for step, at in enumerate(added if code else ()):
                    trace.origins[new + at] = edit, code[step * len(code) // len(added)]
            else:
                trace.origins.update((new + at, source) for at, source in hunk.moved_in.items())
                written = [new + at for at in added if at not in hunk.moved_in]
                gone = sorted(set(code).difference(hunk.moved_out))
                trace.written += written
                trace.cut_below += [new - 1] if gone and new and not written else []
                places = written or [max(new - 1, 0)]
                trace.replaced.update((line, places[min(step, len(places) - 1)]) for step, line in enumerate(gone))
            new += len(hunk.added)
        return trace


def overlaps(hunks: list[Hunk], first: int, last: int) -> bool:
    """Whether a hunk writes or removes anything among these new lines, which count from 1."""
    shift = 0
    for hunk in hunks:
        start = hunk.start + shift
        if start < last and start + len(hunk.added) >= first:
            return True
        shift += len(hunk.added) - hunk.removed
    return False
