"""Reduces Java text to its tokens, line by line, so that two texts can be compared by what the compiler sees.

History reads every version of every file, so this works on bytes with a few regular expressions, and builds no tree.
It never fails: a literal that is not closed ends with its line, and a comment or a text block with the text.
"""

import re
from codecs import BOM_UTF8

_COMMENT_OR_LITERAL = re.compile(
    rb"""
      //[^\n]*+
    | /\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?
    | \"\"\"(?:[^"\\]++|\\[\s\S]|"(?!""))*+(?:\"\"\")?
    | "(?:[^"\\\n]++|\\.)*+"?
    | '(?:[^'\\\n]++|\\.)*+'?
    """,
    re.VERBOSE,
)
_TEXT_BLOCK_QUOTES = b'"""'
_TEXT_BLOCK_START = re.compile(_TEXT_BLOCK_QUOTES)  # It searches faster than `bytes.find`.

_WORD = rb"[\w$\x80-\xff]"
# A name may be wrapped at a dot. The keyword comes first in each pattern, because that makes the search fast.
_NAME = rb"(?:[ ]|\n[ ]*+(?=[\w.]))(?:[\w$\x80-\xff.* ]{1,500}+|(?<=[.\w])\n[ ]*+(?=[\w.])){1,9}+;"
_IMPORT = re.compile(rb"import(?<!%simport)%s" % (_WORD, _NAME))
_PACKAGE = re.compile(rb"package(?<!%spackage)%s" % (_WORD, _NAME))

# Blanks matter only where the tokens on both sides would otherwise become one, as in `new Cart` and `a + +b`.
_NEEDED_BLANKS = re.compile(
    rb"[ ](?<![ ][ ])(?:(?<=%s[ ])[ ]*+(?=%s)|(?<=\+[ ])[ ]*+(?=\+)|(?<=-[ ])[ ]*+(?=-))" % (_WORD, _WORD)
)
_OTHER_BLANKS_TO_SPACE = bytes.maketrans(b"\t\f\v", b"   ")
_TAB_TO_SPACE = bytes.maketrans(b"\t", b" ")

# Inside a literal, control characters stand in for blanks and punctuation, which are thus never taken for code.
_DISGUISE = bytes.maketrans(b" \t\f\v(){};", b"\1\2\3\4\5\6\7\16\17")
_TEXT_BLOCK_LINE_END = b"\20\n"


def cleaned(text: bytes) -> bytes:
    """Take out what depends on how a file was saved: a byte order mark, CRs, and the NULs of UTF-16."""
    return text.removeprefix(BOM_UTF8).replace(b"\r", b"").replace(b"\0", b"")


def code_lines(text: bytes) -> list[bytes]:
    """Return the tokens of each line, with a space only between those that need one.

    Comments, imports and the package are left out, so a line with nothing else is empty.
    """
    text = cleaned(text)
    code = _COMMENT_OR_LITERAL.sub(_stand_in, text).translate(_OTHER_BLANKS_TO_SPACE)
    code = _PACKAGE.sub(_line_breaks, _IMPORT.sub(_line_breaks, code))
    lines = _without_needless_blanks(code).split(b"\n")
    if not text or text.endswith(b"\n"):
        lines.pop()
    return lines


def same_tokens(lines: list[bytes], other_lines: list[bytes]) -> bool:
    """Say whether two results of `code_lines` differ only in where their lines break."""
    code = b" ".join(lines)
    other_code = b" ".join(other_lines)
    if code.translate(None, b" ") != other_code.translate(None, b" "):
        return False  # This is the usual case, and much cheaper to tell.
    return _without_needless_blanks(code) == _without_needless_blanks(other_code)


def are_surely_in_code(text: bytes, offsets: list[int]) -> bool:
    """Say, without lexing, that the lines at these rising offsets begin outside any comment or text block.

    False means only that this cannot be told so cheaply.
    """
    checked = 0
    for offset in offsets:
        comment_start = text.rfind(b"/*", checked, offset)
        if comment_start >= 0 and text.find(b"*/", comment_start + len(b"/*"), offset) < 0:
            return False
        checked = offset
    return not _TEXT_BLOCK_START.search(text, 0, checked)


def _stand_in(match: re.Match[bytes]) -> bytes:
    token = match[0]
    if token.startswith(b"/"):
        return b" " + b"\n" * token.count(b"\n")
    if token.startswith(_TEXT_BLOCK_QUOTES):
        return _text_block(token)
    return token.translate(_DISGUISE)


def _text_block(token: bytes) -> bytes:
    """Keep the blanks that are part of the string. Java drops the common indentation, and blanks at a line's end."""
    opening, *lines = [line.rstrip() for line in token.split(b"\n")]
    indentation = min((len(line) - len(line.lstrip()) for line in lines if line), default=0)
    return _TEXT_BLOCK_LINE_END.join([opening, *(line[indentation:] for line in lines)]).translate(_DISGUISE)


def _line_breaks(match: re.Match[bytes]) -> bytes:
    return b"\n" * match[0].count(b"\n")


def _without_needless_blanks(code: bytes) -> bytes:
    return _NEEDED_BLANKS.sub(b"\t", code).translate(_TAB_TO_SPACE, b" ")
