"""Editing several files: all of them or none, also across a crash.

A journal is written first and removed last. Each new file is staged beside the old one and then renamed over it.
A transaction only inserts text, or puts it in place of one word. So the journal needs no copy of a file to undo it:
that word, and where the text lies, are enough. A file that gets a new name gets it last.

A file keeps its permissions, its owner and, on Linux, its extended attributes.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from outcrop.errors import Refusal
from outcrop.files import safe_write
from outcrop.files.paths import is_direct, is_inside, locate
from outcrop.files.safe_read import Skipped, digest, read_bytes, read_own
from outcrop.git.repository import Git

FORMAT = 2
_READABLE_FORMATS = (1, FORMAT)
"""The first had only insertions."""


class Edit(Struct):
    path: str
    old: bytes
    insertions: list[tuple[int, bytes]]
    """Each offset in `old`, in order, with what goes there."""
    replaced: bytes = b""
    """What stands at each of those offsets, and gives way."""
    moved_to: str = ""
    """The file's new path, in the same folder, if it gets one."""

    @property
    def new(self) -> bytes:
        pieces = []
        position = 0
        for offset, text in self.insertions:
            pieces += [self.old[position:offset], text]
            position = offset + len(self.replaced)
        return b"".join([*pieces, self.old[position:]])


class Conflict(Exception):
    """Some files are no longer as they were planned from. Nothing stays written."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = paths


class Settled(Struct):
    """What became of an unfinished transaction."""

    finished: bool
    """True if every file had been replaced, so that it stands. Otherwise it was undone."""
    paths: list[str]
    edited: list[str]
    """Those that someone has changed or removed since. They are left as they are."""


class _Entry(Struct):
    path: str
    old: str
    new: str
    inserted: list[tuple[int, int]]
    """Each offset in the old file, with a length."""
    replaced: bytes = b""
    moved_to: str = ""

    @staticmethod
    def of(edit: Edit) -> "_Entry":
        inserted = [(at, len(text)) for at, text in edit.insertions]
        return _Entry(edit.path, digest(edit.old), digest(edit.new), inserted, edit.replaced, edit.moved_to)

    def without_insertions(self, data: bytes) -> bytes:
        pieces = []
        position = shift = 0
        for offset, length in self.inserted:
            pieces += [data[position : offset + shift], self.replaced]
            position = offset + shift + length
            shift += length - len(self.replaced)
        return b"".join([*pieces, data[position:]])


class _Versioned(Struct):
    format: int


class _Journal(_Versioned):
    files: Annotated[list[_Entry], Meta(min_length=1)]


class FileTransaction:
    """The transactions of one root. Whoever calls `settle` or `swap` holds a lock that keeps out other writers."""

    def __init__(self, root: str) -> None:
        self._root = root
        # Either place outlasts the cache and a move of the folder, and the first also `git clean`.
        if git := Git.around(root):
            name = f"swap-{digest(os.fsencode(root.removeprefix(git.top)))[:16]}.json"
            self.journal = os.path.join(os.path.realpath(git.private), "outcrop", name)
        else:
            self.journal = os.path.join(root, ".outcrop", "xray", "swap.json")

    def is_unfinished(self) -> bool:
        return os.access(self.journal, os.F_OK)

    def notices(self) -> list[str]:
        """Return what every answer must say meanwhile. It costs one system call."""
        if not self.is_unfinished():
            return []
        return [
            "A `rename` or an `xray apply` is still writing, or was killed, so only some of its files may have "
            "changed. `outcrop xray apply` settles it."
        ]

    @contextmanager
    def swap(self, edits: Sequence[Edit]) -> Iterator[None]:
        """Make every edit, or raise and leave none. The body runs once all are made, while a kill would still show."""
        entries = [_Entry.of(edit) for edit in edits]
        try:
            safe_write.write_atomically(self.journal, msgspec.json.encode(_Journal(FORMAT, entries)).decode())
            for edit in edits:
                self._stage(edit.path, edit.new)
            self._expect_old(entries)
            for entry in entries:
                self._expect_old([entry])  # With many files, the look at them all is no longer recent.
                self._replace(entry.path)
            for entry in entries:
                if entry.moved_to:
                    self._move(entry.path, entry.moved_to)
            self._sync(entries)
        except BaseException as error:
            self._undo(entries)
            self._close()
            if isinstance(error, OSError):
                reason = f"{error.filename or 'A file'} could not be written: {error.strerror}"
                raise Refusal("write_failed", f"{reason}. Every file is as it was.") from error
            raise
        yield
        self._close()

    @contextmanager
    def settle(self) -> Iterator[Settled | None]:
        """Undo an unfinished transaction, unless it had reached every file. The body runs before the journal goes."""
        if not self.is_unfinished():
            yield None
            return
        entries = self._read_journal()
        now = {entry.path: self._digest(entry.moved_to if self._has_moved(entry) else entry.path) for entry in entries}
        finished = not any(
            now[entry.path] == entry.old
            or os.path.lexists(self._staging_file(entry.path))
            or (entry.moved_to and not self._has_moved(entry))
            for entry in entries
        )
        if not finished:
            self._undo(entries)
        edited = [entry.path for entry in entries if now[entry.path] not in (entry.old, entry.new)]
        yield Settled(finished, list(now), edited)
        self._close()

    def _undo(self, entries: list[_Entry]) -> None:
        try:
            for entry in entries:  # First, since a full disk may be why.
                staged = self._staging_file(entry.path)
                if is_direct(os.path.dirname(staged)) and os.path.lexists(staged):
                    os.remove(staged)
            for entry in entries:
                if self._has_moved(entry) and self._digest(entry.moved_to) == entry.new:
                    self._move(entry.moved_to, entry.path)
                data = self._read(entry.path)
                if data is not None and digest(data) == entry.new:
                    self._stage(entry.path, entry.without_insertions(data))
                    if self._digest(entry.path) == entry.new:
                        self._replace(entry.path)
                    else:
                        os.remove(self._staging_file(entry.path))
            self._sync(entries)
        except OSError as error:
            reason = f"{error.filename or 'A file'} could not be put back: {error.strerror}"
            raise Refusal("unfinished_write", f"{reason}. Mend that, then run `outcrop xray apply`.") from error

    def _close(self) -> None:
        with suppress(Refusal):  # The files are settled. A journal that stays is reported, and removed the next time.
            safe_write.remove(self.journal)

    def _read_journal(self) -> list[_Entry]:
        try:
            data = read_own(self.journal)
            if (found := msgspec.json.decode(data, type=_Versioned).format) not in _READABLE_FORMATS:
                raise ValueError(f"its format is {found}, and this Outcrop reads {FORMAT}")
            journal = msgspec.json.decode(data, type=_Journal)
            if not all(is_inside(entry.path) and is_inside(entry.moved_to or entry.path) for entry in journal.files):
                raise ValueError("it names a file outside the root, or one of git's own")
        except (OSError, ValueError) as error:
            way_out = "Use the Outcrop that wrote it; or look over the uncommitted changes, and then delete it."
            raise Refusal("bad_journal", f"{self.journal} cannot be used: {error}. {way_out}") from error
        return journal.files

    def _expect_old(self, entries: list[_Entry]) -> None:
        if changed := [entry.path for entry in entries if self._digest(entry.path) != entry.old]:
            raise Conflict(changed)

    def _read(self, path: str) -> bytes | None:
        with suppress(Skipped, FileNotFoundError):
            return read_bytes(self._root, path) if is_direct(locate(self._root, path)) else None
        return None

    def _digest(self, path: str) -> str:
        data = self._read(path)
        return "" if data is None else digest(data)

    def _staging_file(self, path: str) -> str:
        location = locate(self._root, path)
        name = digest(os.fsencode(os.path.basename(location)))[:16]  # The file's own may leave no room for more.
        return os.path.join(os.path.dirname(location), f".{name}.outcrop-new")

    def _stage(self, path: str, data: bytes) -> None:
        import shutil

        location = locate(self._root, path)
        staged = self._staging_file(path)
        if not is_direct(location) or not os.path.isfile(location):
            raise Conflict([path])
        with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            old, new = os.stat(location), os.stat(staged)
            if sys.platform != "win32" and (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
                os.chown(staged, old.st_uid, old.st_gid)
            shutil.copystat(location, staged)
            os.utime(staged)  # Build tools must see that it changed.
            os.fsync(file.fileno())

    def _replace(self, path: str) -> None:
        safe_write.replace(self._staging_file(path), locate(self._root, path))

    def _has_moved(self, entry: _Entry) -> bool:
        return bool(entry.moved_to) and not os.path.lexists(locate(self._root, entry.path))

    def _move(self, path: str, new_path: str) -> None:
        destination = locate(self._root, new_path)
        if os.path.lexists(destination) or not is_direct(os.path.dirname(destination)):
            raise Conflict([new_path])
        safe_write.replace(locate(self._root, path), destination)

    def _sync(self, entries: list[_Entry]) -> None:
        for folder in {os.path.dirname(locate(self._root, entry.path)) for entry in entries}:
            safe_write.sync_folder(folder)
