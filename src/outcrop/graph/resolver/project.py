"""The workspace as the resolver sees it. Whatever is read through here is recorded."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import Protocol
from zlib import crc32

from outcrop.files.paths import folder_of
from outcrop.graph.resolver.memo import Memo, T
from outcrop.graph.resolver.reads import SHAPE, VALUE, name_key, path_key, seed_of
from outcrop.languages import language_for, suffix_of
from outcrop.languages.facts import SLOT_BITS, Definition, Facts, Interface
from outcrop.languages.language import Language


class Files(Protocol):
    def file_id(self, path: str) -> int | None: ...
    def has_folder(self, path: str) -> bool: ...
    def files_named(self, name: str) -> Sequence[str]: ...
    def config(self, path: str) -> str | None: ...
    def interface(self, file: int) -> Interface | None: ...


class Source:
    """One parsed file. The prelude's has the id 0."""

    __slots__ = ("folder", "id", "interface", "language", "path", "symbols", "terms")

    def __init__(self, file: int, path: str, language: Language, interface: Interface) -> None:
        self.id = file
        self.path = path
        self.folder = folder_of(path)
        self.language = language
        self.interface = interface
        self.terms = interface.terms
        self.symbols: dict[int, Symbol] = {}

    def symbol(self, slot: int) -> "Symbol":
        symbol = self.symbols.get(slot)
        if symbol is None:
            symbol = self.symbols[slot] = Symbol(self, slot)
        return symbol


class Symbol:
    """One definition. Its name and kind come with the term that names it; the rest is read through `Project`."""

    __slots__ = ("definition", "node", "seed", "source")

    def __init__(self, source: Source, slot: int) -> None:
        self.source = source
        self.definition: Definition = source.interface.definitions[slot]
        self.node = source.id << SLOT_BITS | slot if source.id else 0
        """Its key in the graph, or 0 for a definition of the prelude."""
        self.seed = seed_of(self.node)


class Project:
    def __init__(self, files: Files) -> None:
        self.memo = Memo()
        self._files = files
        self._file_id = cache(files.file_id)
        self._has_folder = cache(files.has_folder)
        self._files_named = cache(files.files_named)
        self._config = cache(files.config)
        self._sources: dict[str, Source | None] = {}

    def file_id(self, path: str) -> int | None:
        self.memo.reads.add(path_key(path))
        return self._file_id(path)

    def has_file(self, path: str) -> bool:
        return self.file_id(path) is not None

    def has_folder(self, path: str) -> bool:
        self.memo.reads.add(path_key(path))
        return self._has_folder(path)

    def files_named(self, name: str) -> Sequence[str]:
        self.memo.reads.add(name_key(name))
        return self._files_named(name)

    def config(self, path: str) -> str | None:
        self.memo.reads.add(path_key(path))
        return self._config(path)

    def remembered(self, work: Callable[..., tuple[T, ...]], *arguments: str) -> tuple[T, ...]:
        return self.memo.ask((work, *arguments), work, self, *arguments)

    def source(self, path: str, facts: Facts | None = None) -> Source | None:
        """Return a parsed file. A caller that has its facts at hand saves reading it again."""
        file = self.file_id(path)
        if path not in self._sources:
            language = language_for(path)
            interface = facts and Interface(facts.terms, facts.definitions, facts.offered)
            interface = interface or (self._files.interface(file) if file and language else None)
            self._sources[path] = Source(file, path, language, interface) if file and language and interface else None
        return self._sources[path]

    def member(self, symbol: Symbol, name: str, static: bool = False) -> int | None:
        """Return the term of a member that a class, variable or file has itself."""
        self.memo.reads.add(crc32(name.encode(), symbol.seed))
        members = symbol.definition.statics if static else symbol.definition.members
        return members.get(name) if members else None

    def value(self, symbol: Symbol) -> int:
        self.memo.reads.add(crc32(VALUE, symbol.seed))
        return symbol.definition.value

    def shape(self, symbol: Symbol) -> Definition:
        self.memo.reads.add(crc32(SHAPE, symbol.seed))
        return symbol.definition


@cache
def prelude(language: Language) -> Source:
    with open(os.path.join(os.path.dirname(language.__file__), language.PRELUDE), "rb") as file:
        text = file.read()
    return Source(0, "", language, language.extract(suffix_of(language.PRELUDE), text, text))
