"""Globs as git reads them, matched in linear time whatever a repository brings."""

import re
from collections.abc import Callable, Sequence

_PART = (
    r"(?P<folders>(?<![^/])\*\*/)|(?P<rest>(?<![^/])\*\*$)|(?P<name>\*+)|(?P<letter>\?)"
    r"|\[(?P<negated>[!^])?(?P<choice>\]?(?:\[:\w+:\]|[^]])*)\]|\\?."
)
_WILDCARDS = {"folders": "(?:.*/)?", "rest": ".+", "name": "[^/]*", "letter": "[^/]"}


def compile_globs(globs: Sequence[str]) -> Callable[[str], bool]:
    """Return a test of whether any of the globs fits a whole path. As in git, a malformed glob fits nothing."""
    import re2

    options = re2.Options()
    options.log_errors = False
    patterns = re2.Set.FullMatchSet(options)
    for glob in globs:
        try:
            patterns.Add(f"(?s){re.sub(_PART, _translate, glob)}")
        except re2.error:
            continue
    patterns.Compile()
    return lambda path: bool(patterns.Match(path))


def covered_by(globs: Sequence[str]) -> Callable[[str], bool]:
    """Match as users expect of a setting: a glob without a slash fits at any depth, and a folder covers its files."""
    if not globs:
        return lambda path: False
    stems = [glob.removeprefix("./").strip("/") if "/" in glob[:-1] else "**/" + glob.rstrip("/") for glob in globs]
    return compile_globs([stem + tail for stem in stems for tail in ("", "/", "/**")])


def _translate(part: re.Match[str]) -> str:
    if part["choice"] is not None:
        return f"[^{part['choice']}/]" if part["negated"] else f"[{part['choice']}]"
    return _WILDCARDS.get(part.lastgroup or "") or re.escape(part[0][-1])
