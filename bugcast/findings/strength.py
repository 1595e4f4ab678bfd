"""How surely a copy needs an edit that it lacks: a weighted sum of signs."""

import math
from typing import NamedTuple

from bugcast.findings.code import KEYWORDS, words_of
from bugcast.findings.copies import Copy
from bugcast.support.text import file_name

# A finding needs this much strength.
LEAST_FOR_A_CHANGE = 0.0
LEAST_FOR_A_PAST_FIX = 8.2

_NOT_VALUES = KEYWORDS - {b"true", b"false"}


class Circumstances(NamedTuple):
    places: int  # This many places are about as alike. Many mean an idiom, and not a copy.
    fix_repairs: int = 1
    fix_chance: float = 0


class Signs(NamedTuple):
    """Each is a share, a logarithm of a count, or 1 for yes and 0 for no."""

    always: float = 0
    evidence: float = 0
    likeness: float = 0
    same_method_name: float = 0
    same_file: float = 0
    same_file_name: float = 0
    places: float = 0
    other_constants: float = 0
    renamed: float = 0
    missing_names: float = 0
    unknown_calls: float = 0
    only_inserts: float = 0
    only_deletes: float = 0
    swaps_a_word: float = 0
    one_side: float = 0
    size: float = 0
    share_of_method: float = 0
    share_of_fix: float = 0
    fix_repairs: float = 0
    fix_chance: float = 0


# These are a logistic regression on which copies got the same edit in the same commit: see benchmarks/findings.py.
FOR_A_CHANGE = Signs(
    always=-1.35,
    evidence=0.89,
    likeness=0.96,
    same_method_name=0.81,
    same_file=1.46,
    same_file_name=0.93,
    places=-0.76,
    other_constants=-0.93,
    renamed=-2.34,
    missing_names=-1.12,
    only_inserts=-0.97,
    only_deletes=-0.6,
    one_side=-0.69,
    size=-0.74,
)
# Too few copies get the same edit years later to learn from, so these were set by reading findings. The author of a
# fix had its own file open, so a copy there gains nothing.
FOR_A_PAST_FIX = Signs(
    evidence=1.2,
    likeness=2,
    same_method_name=0.8,
    places=-0.8,
    other_constants=-0.9,
    renamed=-1,
    unknown_calls=-2,
    only_deletes=-1,
    swaps_a_word=-1.5,
    share_of_method=1.5,
    share_of_fix=1.5,
    fix_repairs=-0.5,
    fix_chance=2,
)


def strength_of(copy: Copy, circumstances: Circumstances, weights: Signs) -> float:
    return sum(weight * sign for weight, sign in zip(weights, signs_of(copy, circumstances), strict=True))


def signs_of(copy: Copy, circumstances: Circumstances) -> Signs:
    repair = copy.repair
    core = words_of(repair.before or [*repair.above[-1:], *repair.below[:1]]) - KEYWORDS
    removed, added = words_of(repair.removed), words_of(repair.added)
    is_same_file = copy.path == copy.edit.path
    return Signs(
        always=1,
        evidence=math.log1p(copy.match.evidence),
        likeness=copy.likeness,
        same_method_name=copy.has_same_method_name,
        same_file=is_same_file,
        same_file_name=not is_same_file and file_name(copy.path) == file_name(copy.edit.path),
        places=math.log(circumstances.places),
        other_constants=copy.has_other_constants,
        renamed=sum(copy.match.names.get(word, word) != word for word in core) / max(len(core), 1),
        missing_names=bool(copy.missing_names),
        unknown_calls=copy.calls_unknown_methods,
        only_inserts=not repair.removed,
        only_deletes=not repair.added,
        swaps_a_word=len(removed - added - _NOT_VALUES) == len(added - removed - _NOT_VALUES) == 1,
        one_side=not repair.above or not repair.below,
        size=math.log1p(len(repair.added) + len(repair.removed)),
        share_of_method=copy.share_of_method,
        share_of_fix=len(copy.placed_repairs) / circumstances.fix_repairs,
        fix_repairs=math.log(circumstances.fix_repairs),
        fix_chance=circumstances.fix_chance,
    )
