"""Which Go files the usual build leaves out. That build is taken to be for linux/amd64, with no tags."""

import re

from outcrop.files.paths import name_of

_OTHER_SYSTEM = (
    "aix|android|darwin|dragonfly|freebsd|hurd|illumos|ios|js|nacl|netbsd|openbsd|plan9|solaris|wasip1|windows|zos"
)
_OTHER_MACHINE = (
    r"386|amd64p32|arm(64)?(be)?|loong64|mips(64(p32)?)?(le)?|ppc(64(le)?)?|riscv(64)?|s390x?|sparc(64)?|wasm"
)
_LEFT_OUT = re.compile(rf"^[._]|_(({_OTHER_SYSTEM})(_amd64)?|{_OTHER_MACHINE})(_test)?\.go$")
_SET = re.compile(r"linux|unix|amd64|gc|cgo|go1\.\d+")
_LONGEST = 1000


def is_conditional(path: str) -> bool:
    return _LEFT_OUT.search(name_of(path)) is not None


def excludes(header: str) -> bool:
    """Return whether the comments before a package clause keep the file out."""
    if line := re.search(r"(?m)^//go:build\s(.*)", header):
        return not _holds(line[1])
    lines = re.findall(r"(?m)^// *\+build\s(.*)", header)
    return not all(_holds("||".join(line.split()).replace(",", "&&")) for line in lines)


def _holds(constraint: str) -> bool:
    truths = re.sub(r"[\w.]+", lambda tag: "1" if _SET.fullmatch(tag[0]) else "0", constraint[:_LONGEST])
    truths, count = "".join(truths.split()), 1
    while count:
        truths, count = re.subn(r"\(([01!&|]*)\)", lambda group: _flat(group[1]), truths)
    return _flat(truths) == "1"


def _flat(truths: str) -> str:
    """Work out an expression of 0 and 1 that has no brackets."""
    choices = truths.replace("!!", "").split("||")
    return "1" if any(set(choice.split("&&")) <= {"1", "!0"} for choice in choices) else "0"
