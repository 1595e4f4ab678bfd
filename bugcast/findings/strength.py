from typing import NamedTuple
import math
from bugcast.findings.copies import Copy


class Circumstances(NamedTuple):
    places: int
    repairs: int
    fix_chance: float = 0.5


def features(copy, c):
    return copy.features(c.places) | dict(repairs=math.log(c.repairs), chance=c.fix_chance)


def strength_of(copy: Copy, circumstances: Circumstances) -> float:
    return copy.likeness * math.log(1 + copy.match.evidence)


LEAST_FOR_A_CHANGE = LEAST_FOR_A_PASTE = LEAST_FOR_A_PAST_FIX = 0.0
