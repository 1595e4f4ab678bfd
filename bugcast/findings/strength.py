from typing import NamedTuple
import math
from bugcast.findings.copies import Copy
from bugcast.findings.code import *


class Circumstances(NamedTuple):
    places: int
    repairs: int = 1
    fix_chance: float = 0.5


def features(self, c):
    repair = self.repair
    core = words_of(repair.before or [*repair.above[-1:], *repair.below[:1]]) - KEYWORDS
    gone = words_of(repair.removed) - words_of(repair.added)
    return dict(
            evidence=math.log(1 + self.match.evidence),
            likeness=self.likeness,
            same_name=self.has_same_method_name,
            constants=self.has_other_constants,
            same_file=self.path == self.edit.path,
            same_method=self.path == self.edit.path and self.match.start in self.edit.new.method_around(repair.new_start),
            same_file_name=self.path != self.edit.path and self.path.rpartition("/")[2] == self.edit.path.rpartition("/")[2],
            places=math.log(c.places),
            missing=bool(self.missing_names),
            insertion=not repair.removed,
            one_side=not repair.above or not repair.below,
            deletion=not repair.added,
            size=math.log(1 + len(repair.added) + len(repair.removed)),
            core=math.log(1 + len(core)),
            core_renamed=sum(self.match.names.get(w, w) != w for w in core) / max(len(core), 1),
            unknown=self.calls_unknown_methods, comp=(len(self.companions)+1)/c.repairs if c.fix_chance!=.5 else 1,
            repairs=math.log(c.repairs), chance=c.fix_chance)


def strength_of(copy: Copy, circumstances: Circumstances) -> float:
    return copy.likeness * math.log(1 + copy.match.evidence)

LEAST_FOR_A_CHANGE = LEAST_FOR_A_PASTE = LEAST_FOR_A_PAST_FIX = 0.0
