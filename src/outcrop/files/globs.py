"""Globs as git reads them, matched in linear time whatever a repository brings.

They are translated to RE2 here because `fnmatch` lacks git's `**`, and `pathspec` makes patterns that Python's `re` may
backtrack on, so that a glob in a cloned repository could stall every command. RE2 also tries a whole set in one pass.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache

from outcrop.errors import OutcropError

_PART = (
    r"(?P<folders>(?<![^/])\*\*+/)|(?P<rest>(?<![^/])\*\*+$)|(?P<name>\*+)|(?P<letter>\?)|(?P<slash>\\?/)"
    r"|\[(?P<negated>[!^]?+)(?P<choice>\]?+(?:\[:\w+:\]|\\.|[^]\\])*+)\]|(?P<malformed>\[.*|\\$)|\\?."
)
_CHOICE = r"(?P<named>\[:\w+:\])|\\?(?P<first>.)(?:-\\?(?P<last>.))?"
# Paths are matched with NUL for their slashes, so that a range such as `[+-9]` cannot take one in.
_WILDCARDS = {
    "folders": r"(?:.*\x00)?",
    "rest": ".+",
    "name": r"[^\x00]*",
    "letter": r"[^\x00]",
    "slash": r"\x00",
    "malformed": r"[^\s\S]",
}


def compile_globs(globs: Sequence[str]) -> Callable[[str], bool]:
    """Return a test of whether any of the globs fits a whole path. As in git, a malformed glob fits nothing."""
    fitting = _compile(tuple(enumerate(globs)))
    return lambda path: bool(fitting(path))


def covered_by(globs: Sequence[str]) -> Callable[[str], bool]:
    """Match as users expect of a setting: a glob without a slash fits at any depth, and a folder covers its files."""
    fitting = covering(globs)
    return lambda path: bool(fitting(path))


def covering(globs: Sequence[str]) -> Callable[[str], list[int]]:
    """Like `covered_by`, but return the positions of the globs that cover a path."""
    patterns = []
    for position, glob in enumerate(globs):
        stem = _stem(glob)
        forms = [f"{stem}/", f"{stem}/**"]
        if not glob.endswith("/"):
            forms.insert(0, stem)
        if glob:
            patterns += [(position, form) for form in forms]
    if not patterns:  # RE2 need not be imported.
        return lambda path: []
    return _compile(tuple(patterns))


def fitting_files(globs: Sequence[str]) -> Callable[[str], list[int]]:
    """Like `covering`, but only a glob that ends in a slash covers a folder's files: `*.js` leaves `vue.js/README`."""
    patterns = [_stem(glob) + ("/**" if glob.endswith("/") else "") for glob in globs]
    return _compile(tuple(enumerate(patterns))) if patterns else lambda path: []


def literal_start(glob: str) -> str:
    """Return what every path that a setting's glob covers starts with."""
    return re.split(r"[*?[\\]", _stem(glob), maxsplit=1)[0]


def _stem(glob: str) -> str:
    return glob.removeprefix("./").strip("/") if "/" in glob[:-1] else "**/" + glob.rstrip("/")


@lru_cache(maxsize=32)
def _compile(globs: tuple[tuple[int, str], ...]) -> Callable[[str], list[int]]:
    """Every update of the index asks for the same few."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.encoding = re2.Options.Encoding.LATIN1  # To git, a wildcard's letter is one byte.
    patterns = re2.Set.FullMatchSet(options)
    labels = []
    for label, glob in globs:
        with suppress(re2.error):
            patterns.Add(f"(?s){re.sub(_PART, _translate, glob.encode().decode('latin-1'))}".encode("latin-1"))
            labels.append(label)
    try:
        patterns.Compile()
    except re2.error:
        longest = max((glob for _, glob in globs), key=len)
        message = f"These globs are too long to match; the longest starts `{longest[:60]}`. Use fewer or shorter ones."
        raise OutcropError("bad_glob", message) from None
    return lambda path: [labels[each] for each in patterns.Match(path.replace("/", "\0").encode()) or ()]


def _translate(part: re.Match[str]) -> str:
    if part["choice"] is not None:
        members = re.sub(_CHOICE, _translate_member, part["choice"])
        return rf"[^{members}\x00]" if part["negated"] else f"[{members}]"
    return _WILDCARDS.get(part.lastgroup or "") or re.escape(part[0][-1])


def _translate_member(member: re.Match[str]) -> str:
    """Git reads a range that runs backwards as its first character."""
    first = member["first"]
    last = member["last"] or ""
    return member["named"] or rf"\x{{{ord(first):x}}}-\x{{{ord(max(first, last)):x}}}"
