"""The journal by which worktrees see each other's memories before they are merged.

Each worktree has a folder there, with a copy of each memory that it wrote. A copy is withdrawn when its memory is
forgotten or its file is deleted. It stays when the worktree is removed.
"""

import os
from collections.abc import Iterable
from contextlib import suppress

from outcrop.documents import light_writer
from outcrop.documents.light import Memory
from outcrop.errors import OutcropError
from outcrop.files import reading, shelves, stamps, writing
from outcrop.files.git import Git, GitFailure
from outcrop.files.paths import folder_of, locate
from outcrop.memory.store import read_version

BRANCH, _BLOB = "Journal-Branch", "Journal-Blob"


class Journal:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._folder = shelves.journal(git)
        self._head: list[tuple[str, int]] = []
        self._committed: set[str] = set()

    def publish(self, location: str, text: str) -> None:
        """Copy a file that was just written to this worktree's shelf."""
        if not shelves.token(self._git):
            with writing.locked(os.path.join(self._git.common, "outcrop", "locks", "token")):
                if not shelves.token(self._git):
                    writing.write_atomically(shelves.token_file(self._git), os.urandom(8).hex())
        self._copy(self._git, os.path.basename(location), text)

    def _copy(self, writer: Git, name: str, text: str) -> None:
        marked = light_writer.with_header(text, {BRANCH: writer.branch(), _BLOB: reading.digest(text.encode())})
        writing.write_atomically(os.path.join(self._folder, shelves.token(writer), name), marked)

    def withdraw(self, names: Iterable[str], *, everywhere: bool) -> None:
        """Remove the copies of some files: those of this worktree, or of all."""
        with suppress(FileNotFoundError):
            tokens = [token for token in os.listdir(self._folder) if everywhere or token == shelves.token(self._git)]
            for name in names:
                for token in tokens:
                    writing.remove(os.path.join(self._folder, token, name))

    def is_behind(self, location: str, memory: Memory) -> bool:
        """Bring another worktree's copy into line with its file, if a person has changed or deleted that."""
        token, name = location.split("/")[-2:]
        writers = (Git.around(top) for top in self._git.worktrees())
        writer = next((git for git in writers if git and shelves.token(git) == token), None)
        if writer is None:
            return False
        with suppress(OutcropError):
            version = read_version(os.path.join(writer.top, *shelves.PROJECT.split("/"), name))
            if version is None:
                writing.remove(os.path.normpath(location))
                return True
            if reading.digest(version.text.encode()) != memory.header.get(_BLOB):
                with writing.locked(os.path.join(self._git.common, "outcrop", "locks", "refresh")):
                    self._copy(writer, name, version.text)
                return True
        return False

    def was_merged(self, memory: Memory) -> bool:
        """Return whether this worktree's branch has had that version. If its file is gone now, someone deleted it."""
        if not self._head or stamps.changed("", self._head):
            self._head = [stamps.take("", location)[:2] for location in self._git.head_files()]
            self._committed = set()
            with suppress(GitFailure):
                listed = self._git.run("rev-list", "--objects", "--full-history", "HEAD", "--", shelves.PROJECT)
                self._committed = {line[:40].decode() for line in listed.splitlines()}
        return memory.header.get(_BLOB) in self._committed


def withdraw_deleted(root: str, paths: Iterable[str]) -> None:
    """A memory whose file was deleted must not come back from the journal when its worktree is gone."""
    names = [path.removeprefix(shelves.PROJECT) for path in paths if folder_of(path) == shelves.PROJECT]
    if names and (git := shelves.shared_with(root)):
        with suppress(OutcropError):
            Journal(git).withdraw(
                [name for name in names if not os.path.lexists(locate(root, shelves.PROJECT + name))], everywhere=False
            )


def without_marks(text: str) -> str:
    return light_writer.with_header(text, {BRANCH: None, _BLOB: None})
