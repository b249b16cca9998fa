"""What a language gives Outcrop: an extractor, its module rules and its few quirks."""

from collections.abc import Callable, Hashable, Sequence
from typing import Protocol, TypeVar

from msgspec import Struct

from outcrop.languages.facts import Facts
from outcrop.languages.fingerprints import Normaliser

T = TypeVar("T")


class Project(Protocol):
    """The workspace as module rules see it. Every question is recorded, so that a changed answer relinks the asker."""

    def has_file(self, path: str) -> bool: ...
    def has_folder(self, path: str) -> bool: ...
    def files_named(self, name: str) -> Sequence[str]: ...
    def config(self, path: str) -> str | None:
        """Return the text of a file that some language's `is_config` accepts."""

    def remembered(self, work: Callable[..., tuple[T, ...]], *arguments: str) -> tuple[T, ...]:
        """Return `work(self, *arguments)`, working it out only once."""


class Module(Struct, frozen=True):
    """A module of the workspace: a file, or a folder for a package that has no file of its own."""

    path: str


class External(Struct, frozen=True):
    """Something outside the workspace, by its package and name."""

    name: str
    depth: int = 0
    """0 for a module or what it exports, 1 for an instance of a class, 2 for a member of such an instance."""


class Language(Hashable, Protocol):
    """A language is a module with these attributes."""

    __file__: str
    BUILTINS: frozenset[str]
    CONSTRUCTOR: str
    """The method that takes the arguments when a class is called."""
    WILDCARDS_BIND: bool
    """Whether the names that a wildcard exports are also in scope in the file itself."""
    PRELUDE: str
    """The file, beside the module, that declares the standard containers in the language's own syntax."""

    def extract(self, suffix: str, source: bytes, shown: bytes) -> Facts: ...

    def normaliser(self, suffix: str, source: bytes) -> Normaliser:
        """Parse a file for taking fingerprints."""

    def encoding(self, data: bytes) -> str: ...

    def is_config(self, name: str, data: bytes) -> bool:
        """Return whether the module rules may want to read this file."""

    def config_problem(self, name: str, text: str) -> str:
        """Return why such a file cannot be understood, if it cannot."""

    def find_module(self, project: Project, folder: str, specifier: str) -> Module | External | None:
        """Return what an import in a file of `folder` names, or None if that cannot be told."""

    def submodule(self, project: Project, package: Module, name: str) -> Module | None: ...

    def prelude_name(self, external: str) -> str | None:
        """Return the prelude's name for something that a standard module exports."""

    def passes_wildcard(self, name: str) -> bool: ...

    def is_test_file(self, path: str) -> bool: ...

    def test_command(self, project: Project, path: str, tests: Sequence[Sequence[str]]) -> str:
        """Return the shell command for some tests of a file, each given as its nested names; with none, for all."""
