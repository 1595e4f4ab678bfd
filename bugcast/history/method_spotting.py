"""Spots methods among lexed lines, and says which old one became which new one.

Parsing every version of every file would take far too long, so this goes by the look of a declaration. It only steers
the alignment of lines: a method that it misses is aligned like any other code.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass

# These match the lexer's output, in which a space stands only between two words, and literals hold no brackets.
_DECLARATION = re.compile(
    rb"""
    \n(?!(?:return|throw|else|assert|case|yield|do|if|for|while|switch|catch|try)\b|synchronized\()
    (?:@[\w.]++(?:\([^()\n]*+\))?[ ]?)*+
    (?:
        (?=[\w<][\w$\x80-\xff.<>,?\[\]&@ ]*+\()
        (?:(?P<type>[^(]*[ >\]])|(?=[A-Z]|\w++\((?:\)[{t\n]|[\w.<>,?\[\]@]+[ >\]]\w|\n)))
        (?P<name>[\w$\x80-\xff]++)(?=\()
      | (?P<initializer>static)(?=\n?\{)
    )
    """,
    re.VERBOSE,
)
_NOT_A_TYPE = re.compile(rb"\b(?:new|record) |\.<|&&")
_PARAMETERS_AND_OPENING = re.compile(
    rb"(?P<parameters>\((?:[^();]++|\((?:[^();]++|\([^();]*+\))*+\))*+\))?"
    rb"[\n\[\]]*+(?:(?:throws|default)\b[^{;]{0,400}+)?(?P<opening>[{;])"
)
_DECLARES_PARAMETERS = re.compile(rb"\(\n?\)|\((?!\n?new )[^\"]*[\w>\[.][ >\].\n][\w$]+[\[\]\n]*\)")
_MODIFIERS = re.compile(rb"\b(?:public|protected|private|static|final|abstract|synchronized|default)\b ?|\n")
_PARAMETER_NAME = re.compile(rb"[\w$]++(?=[,)])")
_BRACE = re.compile(rb"[{}]")
_WORD = re.compile(rb"[\w$]+")

# A method with another name is still the same if this share of the words in its body is kept.
_KEPT_BODY = 0.7
_KEPT_BODY_WITH_SIGNATURE = 0.5
_LEAST_TELLING_WORDS = 5  # A shorter body, such as `return null;`, is too common to identify a method.
_MOST_CANDIDATES = 30


@dataclass(eq=False, slots=True)
class SpottedMethod:
    """Positions count the lines of code that it was spotted in."""

    name: bytes
    return_type: bytes  # It is empty for a constructor.
    parameters: bytes
    body: bytes
    start: int  # Its annotations begin here.
    name_line: int
    end: int
    is_cut_off: bool  # The lines ended before the method did.


def declared_names(code: list[bytes]) -> list[tuple[int, bytes]]:
    """Return the position and the name of each line that may declare a method. This is far cheaper than spotting."""
    declarations = map(_DECLARATION.match, [b"\n%s\n" % line for line in code])
    return [(position, match["name"]) for position, match in enumerate(declarations) if match]


def may_declare_a_method(code: list[bytes]) -> bool:
    return bool(code) and _DECLARATION.search(b"\n%s\n" % b"\n".join(code)) is not None


def spot_methods(code: list[bytes]) -> list[SpottedMethod]:
    """Return the methods in these lines of code, in order, without those inside other methods."""
    text = b"\n%s\n" % b"\n".join(code)
    methods: list[SpottedMethod] = []
    line = 0
    counted = 0
    offset = 0
    while declaration := _DECLARATION.search(text, offset):
        offset = declaration.end()
        rest = _PARAMETERS_AND_OPENING.match(text, offset)
        if not rest or not _is_declaration(declaration, rest):
            continue
        line += text.count(b"\n", counted, declaration.start())
        counted = declaration.start()
        start = _start_of_annotations(code, line, methods[-1].end if methods else 0)
        if start and _opens_anonymous_class(code[start - 1]):
            continue
        body_end = _end_of_block(text, rest.start("opening")) if rest["opening"] == b"{" else rest.end()
        offset = body_end or len(text) - 1
        methods.append(
            SpottedMethod(
                name=declaration["name"] or declaration["initializer"],
                return_type=_MODIFIERS.sub(b"", declaration["type"] or b""),
                parameters=_MODIFIERS.sub(b"", rest["parameters"] or b""),
                body=text[rest.end() : offset],
                start=start,
                name_line=line,
                end=line + text.count(b"\n", counted, offset),
                is_cut_off=body_end is None,
            )
        )
    return methods


def pair_by_name(old: list[SpottedMethod], new: list[SpottedMethod]) -> dict[SpottedMethod, SpottedMethod]:
    """Return the earlier self of each new method that kept its name. Among overloads, the most alike go first."""
    likenesses: list[Callable[[SpottedMethod], Hashable]] = [
        lambda method: (method.name, method.parameters, method.body),
        lambda method: (method.name, _PARAMETER_NAME.sub(b"", method.parameters)),
        lambda method: (method.name, method.body),
        lambda method: method.name,
    ]
    earlier: dict[SpottedMethod, SpottedMethod] = {}
    for likeness in likenesses:
        if not old or not new:
            break
        candidates = defaultdict(list)
        for method in reversed(old):
            candidates[likeness(method)].append(method)
        for method in new:
            if alike := candidates.get(likeness(method)):
                earlier[method] = alike.pop()
        taken = set(earlier.values())
        old = [method for method in old if method not in taken]
        new = [method for method in new if method not in earlier]
    return earlier


def pair_renamed(old: list[SpottedMethod], new: list[SpottedMethod]) -> dict[SpottedMethod, SpottedMethod]:
    """Return the earlier self of each new method that is an old one under another name."""
    from rapidfuzz.distance import Indel

    earlier = {}
    words_of = {method: _WORD.findall(method.body) for method in (*old, *new)}
    unpaired = list(old)
    for method in new:
        words = words_of[method]
        kept_share = {
            candidate: Indel.normalized_similarity(words_of[candidate], words)
            for candidate in unpaired[:_MOST_CANDIDATES]
        }
        renamed = [other for other, share in kept_share.items() if _is_renamed(other, method, share, len(words))]
        if renamed:
            earlier[method] = max(renamed, key=kept_share.__getitem__)
            unpaired.remove(earlier[method])
    return earlier


def _is_renamed(old: SpottedMethod, new: SpottedMethod, kept_share: float, word_count: int) -> bool:
    if old.return_type != new.return_type or old.parameters != new.parameters:
        return kept_share >= _KEPT_BODY and word_count >= _LEAST_TELLING_WORDS
    # Many unrelated methods share a short signature, so that needs some of the body too.
    if not new.return_type or b"," in new.parameters:
        return True
    if new.parameters == b"()":
        return kept_share >= _KEPT_BODY and word_count > 0
    return kept_share > _KEPT_BODY_WITH_SIGNATURE


def _is_declaration(declaration: re.Match[bytes], rest: re.Match[bytes]) -> bool:
    """Tell a declaration from a call, and from an enum constant with a body."""
    if declaration["type"]:
        return not _NOT_A_TYPE.search(declaration["type"])
    if declaration["initializer"]:
        return True
    return rest["opening"] == b"{" and bool(_DECLARES_PARAMETERS.fullmatch(rest["parameters"] or b""))


def _start_of_annotations(code: list[bytes], name_line: int, earliest: int) -> int:
    start = name_line
    while start > earliest and not code[start - 1].endswith((b";", b"{", b"}")):
        start -= 1
    return start


def _opens_anonymous_class(line: bytes) -> bool:
    return line.endswith(b"){") and b"new " in line


def _end_of_block(text: bytes, opening: int) -> int | None:
    """Return the offset after the brace that closes the one at `opening`."""
    depth = 0
    for brace in _BRACE.finditer(text, opening):
        depth += 1 if brace[0] == b"{" else -1
        if depth == 0:
            return brace.end()
    return None
