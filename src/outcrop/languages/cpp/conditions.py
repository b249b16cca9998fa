"""A guess at which branch of an `#if` the usual build takes: a recent compiler, on Linux, with no options.

It only ranks the variants of one definition. The others are indexed all the same.
"""

import re

from outcrop.languages.cpp.standard import is_standard

_USUALLY_DEFINED = re.compile(
    rb"__(linux|unix|GNUC|GLIBC|STDC_[VH]|STDC__|x86_64|SIZEOF|has_[^f]|cpp_)|_(POSIX|GNU_SOURCE)|\w*HAVE_|\w+_MAX$"
).match
_DEFINED = re.compile(rb"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_BRACKETED = re.compile(rb"(\w*)\s*\(([^()]*)\)")
_TERM = re.compile(rb"([\s!]*)(\w+)[^<>=!]*?(?:(<(?!<)|>(?!>)|==|!=)=?\s*(\w*)|$)")
_DEEPEST = 8


class Conditions:
    def __init__(self, is_cpp: bool) -> None:
        self.values = {b"__cplusplus": b"1"} if is_cpp else {}
        """The macros that the file has defined so far, in the branches that are taken."""

    def is_defined(self, name: bytes) -> bool:
        return (
            name in self.values
            or _USUALLY_DEFINED(name) is not None
            or is_standard(name.decode("latin-1"), in_cpp=False)
        )

    def holds(self, condition: bytes) -> bool:
        text = _DEFINED.sub(lambda test: b"%d" % self.is_defined(test[1] or test[2]), condition.replace(b"\\", b" "))
        for _ in range(_DEEPEST if b"(" in text else 0):
            text = _BRACKETED.sub(lambda inner: inner[1] or b"%d" % self._flat(inner[2]), text)
        return self._flat(text)

    def _flat(self, text: bytes) -> bool:
        return any(all(map(self._term, choice.split(b"&&"))) for choice in text.split(b"||"))

    def _value(self, name: bytes) -> bytes:
        for _ in range(_DEEPEST):
            name = b"1234" if b"BYTE_ORDER" in name or b"LITTLE_ENDIAN" in name else self.values.get(name, name)
        return name

    def _term(self, text: bytes) -> bool:
        term = _TERM.match(text.replace(b"<<", b"*").replace(b">>", b"*").rstrip())
        if term is None:
            return False
        negations, name, comparison, other = term.groups()
        value = self._value(name)
        if comparison in (b"<", b">"):  # Versions are recent and sizes large, but another compiler's marks are absent.
            holds = (self.is_defined(name) or not name.startswith(b"_")) == (comparison == b">")
        elif comparison and other != b"0":
            holds = (value == self._value(other)) == (comparison == b"==")
        else:
            holds = (value != b"0" and (name.isdigit() or self.is_defined(name))) != (comparison == b"==")
        return holds != negations.count(b"!") % 2
