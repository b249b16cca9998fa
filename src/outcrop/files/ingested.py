"""What the user has added to a workspace with `ingest`. The list is never in the work tree: a clone could bring one."""

import hashlib
import os
from collections.abc import Sequence

import msgspec

from outcrop.errors import OutcropError
from outcrop.files.git import Git
from outcrop.files.shelves import user_shelf

_VERSION = 1


class Source(msgspec.Struct, frozen=True, order=True):
    path: str
    """Absolute if it is outside the root. A folder's ends with `/`."""
    adapter: str = ""

    def covers(self, path: str) -> bool:
        return path == self.path or (self.path.endswith("/") and path.startswith(self.path))


class _Versioned(msgspec.Struct):
    version: int


class _Sources(_Versioned):
    sources: list[Source]


def location(root: str) -> str:
    """In git's own folder it is shared by the worktrees, and moves with the repository."""
    git = Git.around(root)
    folder = os.path.join(git.common, "outcrop") if git else os.path.dirname(user_shelf())
    identity = hashlib.sha256(os.fsencode(os.path.relpath(root, git.top) if git else root)).hexdigest()[:16]
    return os.path.join(folder, "ingested", f"{identity}.json")


def read(root: str) -> list[Source]:
    try:
        with open(location(root), "rb") as file:
            data = file.read()
        if (version := msgspec.json.decode(data, type=_Versioned).version) == _VERSION:
            return msgspec.json.decode(data, type=_Sources).sources
        problem = f"it has version {version}, and this Outcrop reads {_VERSION}"
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, msgspec.DecodeError) as error:
        problem = str(error)
    raise OutcropError(
        "bad_sources", f"{location(root)} cannot be read: {problem}. Mend it, or delete it and ingest again."
    )


def text_of(sources: Sequence[Source]) -> str:
    return msgspec.json.format(msgspec.json.encode(_Sources(_VERSION, sorted(sources)))).decode() + "\n"


def nearest(sources: Sequence[Source], path: str) -> Source | None:
    """Return the innermost source that covers a path."""
    return max((each for each in sources if each.covers(path)), key=lambda each: len(each.path), default=None)
