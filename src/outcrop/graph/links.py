"""What linking one file gives."""

from typing import NamedTuple

from msgspec import Struct

Edge = tuple[int, int, int, int, str]
"""Its kind, the slot of its source, the key of its target, and the line and token of its site."""

OpenCall = tuple[int, int, str, str, bool]
"""A call that may have no edge: the slot of its source, its line and token, the external name if it has one, and
whether it could reach a definition of ours that no edge shows."""


class Dependency(Struct, frozen=True, array_like=True, gc=False):
    """One place at which a file needs another file, or a package from outside."""

    path: str
    line: int
    source: int
    """The key of the node around the site, or 0 in a file that does not exist."""
    target: str
    """The path of a file of the workspace, or nothing."""
    package: str
    """Or else a third-party or standard package as the language spells it, with its sub-path."""
    type_only: bool = False
    in_tests: bool = False
    names: tuple[str, ...] = ()
    """What Python's `from package import` takes from outside. Any of these may be a module of the package."""


class Links(Struct, array_like=True):
    edges: list[Edge] = []
    open_calls: list[OpenCall] = []
    resolved: int = 0
    external: int = 0
    unknown: int = 0


class Linked(NamedTuple):
    links: Links
    reads: set[int]
    """The keys of all that the rest was worked out from."""
    dependencies: list[Dependency]
