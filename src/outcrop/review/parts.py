"""The records of a review. They are apart from the code that finds them, which `impact TARGET` never loads."""

from typing import Literal

from msgspec import Struct

Verb = Literal["removed", "renamed", "signature", "added", "body"]
"""From the most likely to break an outsider to the least."""
PublicKind = Literal["route", "script", "plugin", "export"]


class Caller(Struct):
    id: str
    path: str
    line: int
    broken: bool = False
    """Whether `broken` has a failing finding at this line."""


class Signature(Struct):
    id: str
    path: str
    line: int
    old: str
    new: str
    updated: list[Caller]
    """The uses that the change wrote or rewrote."""
    not_updated: list[Caller]
    """The uses that read as they did before. They may well still fit."""


class Rename(Struct):
    id: str
    path: str
    old_id: str
    edited: bool
    """Whether more has changed than its name and place."""


class PublicChange(Struct):
    """A change to something that is used from outside the repository."""

    change: Verb
    kind: PublicKind
    name: str
    """A method and path, a command, or the package that exports it."""
    id: str
    path: str
    old_id: str | None = None
    """If it was renamed or has moved."""


class Untested(Struct):
    path: str
    names: list[str]
    """Its changed functions and methods that no test is known to reach."""


class TestCommand(Struct):
    command: str
    files: int
    """How many of the test files that were reached it runs."""
