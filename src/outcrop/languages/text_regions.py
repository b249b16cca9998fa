"""Whether a place in source is in a string, in a comment or in code, judged from quotes and comment marks alone.

No parser runs outside a worker, and this only labels lines that are listed anyway, so a rough answer will do.
"""

import re
from bisect import bisect_right
from typing import Literal

from outcrop.languages.comment_syntax import Unfit, style_for

Region = Literal["code", "string", "comment"]
_STRING = (
    rb'"""(?s:.*?)"""'
    rb"|'''(?s:.*?)'''"
    rb'|"(?:[^"\\\n]|\\.)*+"'
    rb"|'(?:[^'\\\n]|\\.)*+'"
    rb"|`[^`]*+`"
)
COMPONENTS = (".vue", ".svelte")
_SCRIPT = rb"(?s)<!--.*?(?:-->|\Z)|(?P<script><script[\s>].*?(?:</script|\Z))"


def lines_of_markup(lines: list[bytes]) -> set[int]:
    """Return the lines of a Vue or Svelte component that no script touches."""
    source = b"\n".join(lines)
    markup = set(range(1, len(lines) + 1))
    for block in re.finditer(_SCRIPT, source):
        if block["script"]:
            first = source.count(b"\n", 0, block.start()) + 1
            markup.difference_update(range(first, first + block[0].count(b"\n") + 1))
    return markup


class Regions:
    def __init__(self, language: str, source: bytes) -> None:
        pattern = rb"(?P<string>%s)" % _STRING
        if comment := _comment_pattern(language):
            pattern += b"|" + comment.encode()
        self._tokens = list(re.finditer(pattern, source))

    def at(self, offset: int) -> Region:
        index = bisect_right(self._tokens, offset, key=lambda token: token.start()) - 1
        if index < 0 or self._tokens[index].end() <= offset:
            return "code"
        return "string" if self._tokens[index].lastgroup else "comment"


def _comment_pattern(language: str) -> str:
    try:
        style = style_for(language)
    except Unfit:
        return ""
    to_end_of_line = "" if style.closer else f"{re.escape(style.opener)}.*"
    return "|".join(filter(None, (style.block, to_end_of_line)))
