"""Comparing two versions of one file, symbol by symbol.

A symbol is known by its qualified name, and is compared by its own lines: those that lie in no symbol inside it. So an
edit to a method changes the method, and not its class. An edit to a field changes the field, and also the method that
it stands in, if there is one.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from outcrop.graph.keys import key_of
from outcrop.graph.nodes import Node
from outcrop.languages import NAMED
from outcrop.languages.facts import EdgeKind, Facts, Outline
from outcrop.languages.line_owners import borrowing

Kind = Literal["deleted", "renamed", "signature", "body", "added"]
_COMMENT_MARKS = (b"#", b"//", b"/*", b"* ", b"*/")
_BINDING = re.compile(rb"\s*@[\w.]*(staticmethod|classmethod|property|contextmanager)\b")


class Change(Struct):
    id: str
    path: str
    change: Kind
    old_id: str | None = None
    """If it was renamed or has moved. Only a review looks for that."""

    def gravity(self) -> tuple[int, str]:
        """Sort by this to put first what can break callers."""
        return get_args(Kind).index(self.change), self.id


class Before(NamedTuple):
    """A changed file as it was. One that is deleted has an id that no file has."""

    file: int
    source: bytes
    facts: Facts | None
    language: str


class _Symbol(NamedTuple):
    outline: Outline
    lines: list[bytes]


def compare(
    path: str, file: int, old: Before | None, source: bytes | None, facts: Facts | None
) -> Iterator[tuple[int, Change]]:
    """Yield each change with its key. A new file has no `old`, and a deleted one no `source`."""
    if old is None:
        yield key_of(file), Change(path, path, "added")
    elif source is None:
        yield key_of(file), Change(path, path, "deleted")
    elif not (old.facts and facts) or NAMED[old.language].depth == "keys":  # What reads a key imports its whole file.
        yield key_of(file), Change(path, path, "body")
    source = source or b""
    was = _symbols(old.facts, old.source) if old and old.facts else {}
    now = _symbols(facts, source) if facts else {}
    if was and facts and not _only_gained_imports(was[""].lines, now[""].lines, facts, source):
        yield key_of(file), Change(path, path, "body")
    reordered = _with_reordered_fields(was, now)
    for qualified, symbol in (was | now).items():
        kind = _kind_of_change(was.get(qualified), now.get(qualified))
        if kind is None and qualified in reordered:
            kind = "body"
        if qualified and kind:
            yield key_of(file, symbol.outline.slot), Change(f"{path}::{qualified}", path, kind)


def _with_reordered_fields(was: dict[str, _Symbol], now: dict[str, _Symbol]) -> set[str]:
    """Return the types whose fields are in another order, which changes no one field."""

    def kept(symbols: dict[str, _Symbol]) -> dict[str, list[str]]:
        by_type: dict[str, list[str]] = {}
        for qualified, symbol in symbols.items():
            if symbol.outline.kind == "field" and qualified in was and qualified in now:
                by_type.setdefault(qualified.rpartition(".")[0], []).append(qualified)
        return by_type

    old = kept(was)
    return {owner for owner, fields in kept(now).items() if fields != old.get(owner, fields)}


def constructed_otherwise(old: Facts, new: Facts) -> set[int]:
    """Return the slots of the types that have more or fewer fields with no default value.

    That can break code which names no such field, as `Point(1, 2)` does not.
    """

    def required(facts: Facts) -> Counter[int]:
        return Counter(each.parent for each in facts.outline if each.kind == "field" and "=" not in each.signature)

    was, now = required(old), required(new)
    return {slot for slot in was.keys() | now.keys() if was[slot] != now[slot]}


def _kind_of_change(was: _Symbol | None, now: _Symbol | None) -> Kind | None:
    if now is None:
        return "deleted"
    if was is None:
        return "added"
    if was.lines == now.lines:
        return None
    if shape(was.outline) != shape(now.outline) or _binding(was.lines) != _binding(now.lines):
        return "signature"
    return "body"


def _symbols(facts: Facts, source: bytes) -> dict[str, _Symbol]:
    """Return a file's symbols by their qualified names. The file's own is empty."""
    lines = source.split(b"\n")
    owners = [0] * len(lines)
    borrowers = borrowing(facts.outline)
    for index, symbol in enumerate(facts.outline):
        if index not in borrowers:
            owners[symbol.start_line - 1 : symbol.end_line] = [index] * (symbol.end_line - symbol.start_line + 1)
    texts: list[list[bytes]] = [[] for _ in facts.outline]
    for owner, line in zip(owners, lines, strict=False):
        # The comment above a symbol lies in its container, which it is not about.
        container = facts.outline[owner].kind in ("file", "module", "class", "interface", "type")
        if line.strip(b" \t*") and not (container and line.lstrip().startswith(_COMMENT_MARKS)):
            texts[owner].append(line.rstrip())
    for symbol, text in zip(facts.outline[1:], texts[1:], strict=True):
        if symbol.kind == "field" and not text:
            text += _spanned(symbol, lines)
        else:
            text.append(lines[symbol.line - 1].strip())  # Symbols can share a line.
    return {symbol.qualified: _Symbol(symbol, text) for symbol, text in zip(facts.outline, texts, strict=True)}


def _spanned(symbol: Outline, lines: list[bytes]) -> list[bytes]:
    """Return just a symbol's text, without what else is on its lines."""
    spanned = lines[symbol.start_line - 1 : symbol.end_line]
    spanned[-1] = spanned[-1][: symbol.end_column]
    spanned[0] = spanned[0][symbol.start_column :]
    return [line.strip() for line in spanned]


def _only_gained_imports(old: Sequence[bytes], new: Sequence[bytes], facts: Facts, source: bytes) -> bool:
    lines = source.split(b"\n")
    importing = {lines[site.line - 1].rstrip() for site in facts.sites if site.kind == EdgeKind.IMPORTS}
    gained = (Counter(new) - Counter(old)).keys() & importing
    return [line for line in new if line not in gained] == list(old)


def _binding(text: Sequence[bytes]) -> set[bytes]:
    """Return those of a symbol's decorators that change how it is called."""
    return {match[1] for line in text if (match := _BINDING.match(line))}


def shape(symbol: Outline | Node) -> str:
    """The signature of a variable, field or key is its first line, of which the value is not a part."""
    if symbol.kind == "key":
        return ""
    signature = symbol.signature
    if symbol.kind in ("variable", "field"):
        signature = signature.partition("=")[0]
    return "".join(signature.split())
