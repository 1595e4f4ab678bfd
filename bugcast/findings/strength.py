"""How surely a copy needs an edit that it lacks: a weighted sum of signs."""

import math
import re
from typing import NamedTuple

from bugcast.findings.code import KEYWORDS, is_string, is_variable, method_name, words_of
from bugcast.findings.copies import Copy
from bugcast.support.text import file_name

# A finding needs this much strength. With the first, 3% of the real commits in the training projects get one.
LEAST_FOR_A_CHANGE = -0.77
LEAST_FOR_A_PAST_FIX = 8.4

_NOT_VALUES = KEYWORDS - {b"true", b"false"}
_FAULT = re.compile(
    r"npe\b|exception\b|leak|overflow|deadlock|crash|corrupt|infinite|endless|wrong|incorrect"
    r"|\b(?:race\b|hang|null|avoid|prevent)",
    re.IGNORECASE,
)
_OTHER_WORK = re.compile(
    r"\b(?:simplif|optimi[sz]|perform|refactor|clean|add\b|support|improv|expos|remov|mak|allow|use\b|enhanc)",
    re.IGNORECASE,
)


class Circumstances(NamedTuple):
    places: int  # This many places are about as alike. Many mean an idiom, and not a copy.
    fix_repairs: int = 1
    fix_chance: float = 0
    fix_title: str = ""


class Signs(NamedTuple):
    """Each is a share, a logarithm of a count, or 1 for yes and 0 for no."""

    always: float = 0

    # How alike the two places are
    evidence: float = 0
    likeness: float = 0
    places: float = 0
    one_liner: float = 0  # Methods of one statement are often alike, and yet no copies.
    other_constants: float = 0
    renamed: float = 0  # This is the share of the words in the edited statements that differ.
    context_renamed: float = 0

    # Where the copy is
    same_method: float = 0
    same_method_name: float = 0
    same_file: float = 0
    same_file_name: float = 0
    same_folder: float = 0

    # What the edit does
    size: float = 0
    only_inserts: float = 0
    only_deletes: float = 0
    uses_neighbour: float = 0  # It inserts code that uses a variable of the statement beside it.
    guards_against_null: float = 0
    swaps_a_word: float = 0
    only_changes_strings: float = 0
    changes_a_head: float = 0

    # How well it fits the copy
    missing_names: float = 0
    new_words: float = 0
    unknown_calls: float = 0
    share_of_method: float = 0
    share_of_fix: float = 0

    # The fix that made it
    fix_repairs: float = 0
    fix_chance: float = 0
    title_names_a_fault: float = 0
    title_names_other_work: float = 0


# These are a logistic regression on which copies got the same edit in the same commit. benchmarks/findings_weights.py
# fits them.
FOR_A_CHANGE = Signs(
    always=-1.37,
    evidence=0.8,
    likeness=1.46,
    places=-0.62,
    other_constants=-0.56,
    renamed=-1.75,
    context_renamed=-2.27,
    same_method=-0.73,
    same_method_name=0.43,
    same_file=1.41,
    same_file_name=1.63,
    same_folder=0.66,
    size=-1.49,
    only_inserts=-1.25,
    uses_neighbour=0.25,
    guards_against_null=0.52,
    missing_names=-1.03,
    new_words=-0.41,
)
# These were set by reading findings, because which copies get the same edit years later is close to chance. The author
# of a fix had its own file open, so a copy there gains nothing.
FOR_A_PAST_FIX = Signs(
    evidence=1.2,
    likeness=2,
    places=-1.1,
    one_liner=-1.5,
    other_constants=-0.9,
    renamed=-1,
    context_renamed=-1.5,
    same_method_name=0.8,
    only_deletes=-1,
    guards_against_null=0.8,
    swaps_a_word=-1.5,
    only_changes_strings=-1.5,
    changes_a_head=-1.5,
    new_words=-0.7,
    unknown_calls=-2,
    share_of_method=1.5,
    share_of_fix=1.5,
    fix_repairs=-0.5,
    fix_chance=2,
    title_names_a_fault=0.7,
    title_names_other_work=-1.2,
)


def strength_of(copy: Copy, circumstances: Circumstances, weights: Signs) -> float:
    return sum(weight * sign for weight, sign in zip(weights, signs_of(copy, circumstances), strict=True))


def signs_of(copy: Copy, circumstances: Circumstances) -> Signs:
    repair, match = copy.repair, copy.match
    core = words_of(repair.before or [*repair.above[-1:], *repair.below[:1]]) - KEYWORDS
    removed, added = words_of(repair.removed), words_of(repair.added)
    is_same_file = copy.path == copy.edit.path
    renamed = {name for name, other in match.names.items() if name != other}
    if copy.is_the_whole_method:
        renamed = {name for name in renamed if not is_variable(name)}  # In a clone, other variables are no sign.
    names_a_fault = bool(_FAULT.search(circumstances.fix_title))
    return Signs(
        always=1,
        evidence=math.log1p(match.evidence),
        likeness=copy.likeness,
        places=math.log(circumstances.places),
        one_liner=sum(statement != b"}" for statement in copy.method[1:]) <= 1,
        other_constants=copy.has_other_constants,
        renamed=len(core & renamed) / max(len(core), 1),
        context_renamed=len(renamed) / max(len(match.names), 1),
        same_method=copy.is_in_the_edited_method,
        same_method_name=copy.has_same_method_name,
        same_file=is_same_file,
        same_file_name=not is_same_file and file_name(copy.path) == file_name(copy.edit.path),
        same_folder=not is_same_file and _folder(copy.path) == _folder(copy.edit.path),
        size=math.log1p(len(repair.added) + len(repair.removed)),
        only_inserts=not repair.removed,
        only_deletes=not repair.added,
        uses_neighbour=not repair.removed and any(map(is_variable, added & core & set(match.names))),
        guards_against_null=bool(repair.guarded),
        swaps_a_word=len(removed - added - _NOT_VALUES) == len(added - removed - _NOT_VALUES) == 1,
        only_changes_strings=removed != added and all(map(is_string, removed ^ added)),
        changes_a_head=any(map(method_name, repair.removed)) and b"synchronized" not in removed ^ added,
        missing_names=bool(copy.missing_names),
        new_words=math.log1p(len(added - KEYWORDS - copy.code.words - set(match.names))),
        unknown_calls=copy.calls_unknown_methods,
        share_of_method=copy.share_of_method,
        share_of_fix=len(copy.placed_repairs) / circumstances.fix_repairs,
        fix_repairs=math.log(circumstances.fix_repairs),
        fix_chance=circumstances.fix_chance,
        title_names_a_fault=names_a_fault,
        title_names_other_work=not names_a_fault and bool(_OTHER_WORK.search(circumstances.fix_title)),
    )


def _folder(path: str) -> str:
    return path.rpartition("/")[0]
