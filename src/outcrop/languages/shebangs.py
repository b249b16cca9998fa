"""The language that a script's first line names, as in `#!/usr/bin/env -S python3 -u`."""

import re

from outcrop.files.masking.fields import PROSE_SUFFIXES

_PROGRAMS = {
    "python": "python pypy uv",
    "javascript": "node nodejs zx",
    "typescript": "deno bun tsx ts-node",
    "ruby": "ruby jruby",
    "php": "php php-cgi",
    "bash": "bash sh dash ash ksh",
    "lua": "lua luajit",
    "r": "Rscript",
    "elixir": "elixir",
    "haskell": "runghc runhaskell",
    "ocaml": "ocaml",
    "kotlin": "kotlin",
    "scala": "scala scala-cli",
    "swift": "swift",
    "dart": "dart",
}
_LANGUAGES = {program: language for language, programs in _PROGRAMS.items() for program in programs.split()}
_LAUNCHERS = ("env", "npx", "bunx", "xcrun")
_OPTIONS_WITH_A_VALUE = ("-u", "--unset", "-C", "--chdir", "-P")
_NOT_RUN = (*PROSE_SUFFIXES, ".txt", ".bak", ".orig", ".in", ".j2", ".jinja", ".erb", ".tpl", ".tmpl", ".template")
"""The endings of files that only quote a script, are a copy of one, or are made into one."""


def language_of_script(path: str, first_line: str) -> str:
    """Return the name of a language, or nothing if the program is not known. The line is given without its `#!`."""
    if path.lower().endswith(_NOT_RUN):
        return ""
    words = iter(first_line.split())
    for written in words:
        word = re.sub(r"^(-[iv]*S|--split-string=)", "", written).strip("'\"")
        program = word.rpartition("/")[2]
        if word in _OPTIONS_WITH_A_VALUE:
            next(words, None)
        elif word and not (program in _LAUNCHERS or word.startswith("-") or "=" in word):
            return _LANGUAGES.get(program.rstrip("0123456789."), "")
    return ""
