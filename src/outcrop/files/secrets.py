"""Masking of secret-shaped values. Length and line breaks are kept, so positions in the original stay true."""

import re
from functools import cache
from typing import Any

_SECRET_KEY = r"(?i:pass(?:word|wd|phrase)|secret|(?:api|access|secret|private|signing|encryption|account)[_.-]?key)"
_TOKEN_KEY = r"(?i:token|credentials?|authorization|_auth|pwd|_pass)"
_ASSIGNED = r"""["']?\]?(?:: ?(?:str|string|bytes))?[ \t]*(?::|=|:=|=>)[ \t]*"""
_PEM = r"-----(?:BEGIN|END) [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"

# Each rule has one group: the part to mask. A rule named `random` masks only a value with letters and digits.
_RULES = (
    ("always", rf"{_PEM}((?s:[^-]|-[^-])*?[A-Za-z0-9+/]{{20}}(?s:[^-]|-[^-])*){_PEM}"),
    ("always", rf"{_PEM}((?:(?:\s|\\n)+[A-Za-z0-9+/=]{{20,}})+)"),
    ("always", r"\b((?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16})\b"),
    ("always", r"\b((?:gh[pousr]_|npm_|hf_|gsk_|dop_v1_|shp(?:at|ca|pa|ss)_|whsec_)[A-Za-z0-9]{30,})"),
    ("always", r"\b((?:github_pat_|glpat-|pypi-AgE|GOCSPX-|ya29\.|AGE-SECRET-KEY-|hvs\.)[\w-]{20,})"),
    ("always", r"\b((?:xox[abeoprs]|xapp)-[\w-]{10,})"),
    ("always", r"\b([sr]k_(?:live|test)_[A-Za-z0-9]{16,})"),
    ("always", r"\b(AIza[\w-]{35})"),
    ("always", r"\b(SG\.[\w-]{16,}\.[\w-]{16,})"),
    ("always", r"\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)"),
    ("always", r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})"),
    ("random", r"\b(sk-[\w-]{20,})"),
    ("random", r"\b(?:Bearer|Basic) ([\w.~+/-]{16,}=*)"),
    ("value", r"""://[^\s:/@"']*:([^\s/@"']{3,})@"""),
    ("value", rf"""{_SECRET_KEY}{_ASSIGNED}b?["'`]([^\s"'`]{{8,}})["'`]"""),
    ("random", rf"""{_SECRET_KEY}{_ASSIGNED}b?["'`]([^\n"'`]{{8,}})["'`]"""),
    ("random", rf"""{_TOKEN_KEY}{_ASSIGNED}b?["'`]([^\s"'`]{{12,}})["'`]"""),
)
# Outside source code a value needs no quotes; inside it, a bare word is a name.
_BARE_RULES = (("random", rf"""(?:{_SECRET_KEY}|{_TOKEN_KEY}){_ASSIGNED}([^\s"'`(),;&<>\[\]]{{8,}})"""),)
_PLACEHOLDER = rb"^[$%<{]|[$#%]\{|\{\{|%s|%\(|^\W+$"


def mask(text: bytes, *, code: bool) -> bytes:
    """Return UTF-8 text with each secret-shaped value overwritten by asterisks."""
    rules, pattern = _compiled(code)
    masked = None
    for match in pattern.finditer(text):
        start, end = match.span(match.lastindex)
        if _is_secret(rules[match.lastindex - 1][0], text[start:end]):
            masked = masked or bytearray(text)
            masked[start:end] = re.sub(rb"[^\n]", b"*", text[start:end])
    return bytes(masked) if masked else text


def _is_secret(rule: str, value: bytes) -> bool:
    if rule == "always":
        return True
    if re.search(_PLACEHOLDER, value):
        return False
    return rule == "value" or bool(re.search(rb"\d", value) and re.search(rb"[A-Za-z]", value))


@cache
def _compiled(code: bool) -> tuple[tuple[tuple[str, str], ...], Any]:
    import re2

    rules = _RULES if code else _RULES + _BARE_RULES
    return rules, re2.compile("|".join(pattern for _, pattern in rules).encode())
