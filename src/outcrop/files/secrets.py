"""Masking of secret-shaped values. Length and line breaks are kept, so positions in the original stay true."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from msgspec import Struct

_Rules = tuple[tuple[str, str], ...]

_SECRET_KEY = r"(?i:pass(?:word|wd|phrase)|secret|(?:api|access|secret|private|signing|encryption|account)[_.-]?key)"
_TOKEN_KEY = r"(?i:token|credentials?|authorization|_auth|pwd|_pass)"
_TYPED = r"(?:: ?(?:str|string|bytes|SecretStr|Final|(?:Optional|Final)\[str\])(?: \| None)?)?"
_ASSIGNED = rf"""\\?["']?\]?{_TYPED}[ \t]*(?::|=|:=|=>)[ \t]*"""
_DEFAULTED = r"""(?:\\?["'], ?|\\?["']?[\])]? (?:or|\|\||\?\?) )"""
_PEM = r"-----(?:BEGIN|END) [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"

# Each rule has one group: the part to mask. A rule named `random` masks only a value with letters and digits.
# A quote may be escaped, as in a notebook's cell.
# No rule's start can occur within a run that it scans without limit: that would make the search quadratic.
_SHAPES = (
    ("always", rf"{_PEM}((?s:[^-]|-[^-])*?[A-Za-z0-9+/]{{20}}(?s:[^-]|-[^-])*){_PEM}"),
    ("always", rf"{_PEM}((?:(?:\s|\\n)+[A-Za-z0-9+/=]{{20,}})+)"),
    ("always", r"((?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16})\b"),
    ("always", r"((?:gh[pousr]_|npm_|hf_|gsk_|dop_v1_|shp(?:at|ca|pa|ss)_|whsec_)[A-Za-z0-9]{30,})"),
    ("always", r"((?:github_pat_|glpat-|pypi-AgE|GOCSPX-|ya29\.|AGE-SECRET-KEY-|hvs\.)[\w-]{20,})"),
    ("always", r"((?:xox[abeoprs]|xapp)-[\w-]{10,})"),
    ("always", r"(\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,})"),
    ("always", r"(AIza[\w-]{35})"),
    ("always", r"\b(SG\.[\w-]{16,}\.[\w-]{16,})"),
    ("always", r"((?:\beyJ\w{8,})?\.eyJ[\w-]{8,}\.[\w-]*)"),
    ("always", r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})"),
    ("always", r"(?:AccountKey|SharedAccessKey)=([A-Za-z0-9+/]{40,}=*)"),
    ("random", r"\b(sk-[\w-]{20,})"),
)
_CONTEXTS = (
    ("random", rf"[?&;](?:\w*_)?(?:{_SECRET_KEY}|{_TOKEN_KEY})=([\w%~+/-]{{10,}})"),
    ("random", rf"(?:{_SECRET_KEY}|{_TOKEN_KEY})>([^\s<>]{{8,}})</"),
    ("random", rf"""(?:{_SECRET_KEY}|{_TOKEN_KEY}){_DEFAULTED}\\?["']([^\s"']{{16,}})["']"""),
    ("random", r"\b(?:Bearer|Basic) ([\w.~+/-]{16,}=*)"),
    ("value", r"""://[^\s:/@"']*:([^\s/@"']{3,})@"""),
    ("value", rf"""{_SECRET_KEY}{_ASSIGNED}b?\\?["'`]([^\s"'`]{{8,}})["'`]"""),
    ("random", rf"""{_SECRET_KEY}{_ASSIGNED}b?\\?["'`]([^\n"'`]{{8,}})["'`]"""),
    ("random", rf"""{_TOKEN_KEY}{_ASSIGNED}b?\\?["'`]([^\s"'`]{{12,}})["'`]"""),
)
# Outside source code a value needs no quotes; inside it, a bare word is a name.
_BARE_CONTEXTS = (("random", rf"""(?:{_SECRET_KEY}|{_TOKEN_KEY}){_ASSIGNED}([^\s"'`(),;&<>\[\]]{{8,}})"""),)
_PLACEHOLDER = rb"^[$%<{]|[$#%]\{|\{\{|%s|%\(|^\W+$|^\.\.?/"


class Redaction(NamedTuple):
    field: str
    """The listed name that its key has, `secret_value` if it was known by its shape, or `file`."""
    start: int = 0
    end: int = 0


class RedactionSummary(Struct):
    """What was kept out of an answer."""

    redacted_count: int = 0
    redacted_fields: list[str] = []
    redaction_policy_id: str = "outcrop.v1"
    raw_bytes_seen: int = 0
    """The size of the values that were read and then masked."""
    raw_bytes_emitted: int = 0

    @staticmethod
    def of(redactions: Iterable[Redaction]) -> "RedactionSummary":
        found = list(redactions)
        size = sum(each.end - each.start for each in found)
        return RedactionSummary(len(found), sorted({each.field for each in found}), raw_bytes_seen=size)


BY_SHAPE, WHOLE_FILE = "secret_value", Redaction("file")


def mask(text: bytes, *, code: bool) -> bytes:
    """Return UTF-8 text with each secret-shaped value overwritten by asterisks."""
    result = None
    for _, start, end in secret_values(text, code=code):
        result = result or bytearray(text)
        result[start:end] = re.sub(rb"[^\n]", b"*", text[start:end])
    return bytes(result) if result else text


def masked(text: str) -> str:
    """The same for prose."""
    return mask(text.encode(errors="replace"), code=False).decode(errors="replace")


def secret_values(text: bytes, *, code: bool) -> Iterator[Redaction]:
    for start, end in _secrets(text, _SHAPES + _CONTEXTS + (() if code else _BARE_CONTEXTS)):
        # The backslash of an escaped quote stays, or the string around the secret would end there.
        backslashes = end - start - len(text[start:end].rstrip(b"\\"))
        yield Redaction(BY_SHAPE, start, end - (backslashes % 2 and text.startswith(b'"', end)))


def _secrets(text: bytes, rules: _Rules) -> Iterator[tuple[int, int]]:
    for match in _compiled(rules).finditer(text):
        start, end = match.span(match.lastindex)
        if _is_secret(rules[match.lastindex - 1][0], text[start:end]):
            yield start, end
        elif rules is not _SHAPES:  # A value that is no secret as a whole can still hold one.
            yield from ((start + first, start + last) for first, last in _secrets(text[start:end], _SHAPES))


def _is_secret(rule: str, value: bytes) -> bool:
    if rule == "always":
        return True
    if re.search(_PLACEHOLDER, value):
        return False
    return rule == "value" or bool(re.search(rb"\d", value) and re.search(rb"[A-Za-z]", value))


@cache
def _compiled(rules: _Rules) -> Any:
    import re2

    return re2.compile("|".join(pattern for _, pattern in rules).encode())
