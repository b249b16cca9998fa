"""Which files differ from a commit, and what they held. Git is asked only for stored objects."""

import os
import shlex
import unicodedata
from typing import NamedTuple

from outcrop.analysis.findings import Since
from outcrop.errors import OutcropError
from outcrop.files.paths import locate
from outcrop.git import filters
from outcrop.git.repository import Git, GitFailure
from outcrop.git.revisions import base_of
from outcrop.git.sparse import not_checked_out
from outcrop.graph import file_queries
from outcrop.graph.catalog import File
from outcrop.index.view import IndexView
from outcrop.worktree.ignore_rules import IgnoreRules
from outcrop.worktree.included import Included
from outcrop.worktree.settings import read_settings


class _Base(NamedTuple):
    """A repository, and its commit to compare with."""

    folder: str
    git: Git
    commit: str | None


def files_since(view: IndexView, since: str | None, files: dict[str, File] | None = None) -> Since:
    """Compare some files with a commit, or by default all of them. Several features ask that of one state."""
    try:
        bases = _bases(view, since)
        if files is not None:
            return _compared(view, bases, files)
        difference = view.remembered("files since", lambda: _compared(view, bases, None), bases)
    except GitFailure as error:
        raise OutcropError("git_failed", f"The change could not be read: {error}.") from error
    if difference.filtered or difference.unfetched:  # A command of git's can mend those, with no file changing.
        del view.derived["files since"]
    return difference


def _compared(view: IndexView, bases: list[_Base], files: dict[str, File] | None) -> Since:
    comparison = _Comparison(view, {file.path: file for file in view.graph.files()} if files is None else files)
    for folder, git, commit in bases:
        if commit:
            comparison.add(folder, git, commit)
    return comparison.result()


def _tree(view: IndexView, folder: str, git: Git, commit: str) -> dict[str, str]:
    """Return the blob of each path. Reading a large tree takes longer than the rest, so the last one is kept."""

    def read() -> dict[str, str]:
        return {folder + path: blob for path, blob in git.tree(commit).items()}

    return view.remembered(f"tree {folder}", read, commit, lasting=True)


class _Comparison:
    """The indexed files against one commit of each repository that holds some of them."""

    def __init__(self, view: IndexView, files: dict[str, File]) -> None:
        self._view = view
        self._files = files
        self._committed: set[str] = set()
        self._stored: dict[str, bytes] = {}
        self._filtered: set[str] = set()
        self._unfetched: dict[str, str] = {}

    def result(self) -> Since:
        uncommitted = self._files.keys() - self._committed
        added = uncommitted - self._let_in(uncommitted)
        changed = added.union(self._stored, self._filtered, self._unfetched)
        return Since(changed, self._stored, frozenset(self._filtered), self._unfetched)

    def add(self, folder: str, git: Git, commit: str) -> None:
        blobs = self._as_named_on_disk(_tree(self._view, folder, git, commit).copy())
        self._committed.update(blobs)
        edited = self._with_other_bytes(git, blobs)
        deleted = self._deleted(folder, git, blobs)
        conversions = filters.conversions(git, [path.removeprefix(folder) for path in edited]) if edited else {}
        # A file under a filter never has its blob's bytes, and nor has one whose line endings git converts.
        if edited and (conversions or git.is_partial()):
            staged = filters.untouched(git, {path.removeprefix(folder) for path in edited})
            edited = [path for path in edited if staged.get(path.removeprefix(folder)) != blobs[path]]
        held = git.held_blobs([blobs[path] for path in (*edited, *deleted)])
        for path in (*edited, *deleted):
            stored = held.get(blobs[path])
            if stored is None:
                self._unfetched[path] = shlex.join(["git", "-C", git.top, "diff", "--shortstat", commit[:12]])
            elif path in self._files:
                self._compare(git, path, stored, conversions.get(path.removeprefix(folder), filters.Conversion()))
            else:
                self._stored[path] = stored

    def _let_in(self, paths: set[str]) -> set[str]:
        """Return the files that are indexed though git ignores them. No commit has them, so they are no change."""
        root = self._view.root
        included = Included(read_settings(root).include)
        candidates = sorted(filter(included.holds, paths))
        return IgnoreRules(root, self._view.git).ignored(candidates) if candidates else set()

    def _as_named_on_disk(self, blobs: dict[str, str]) -> dict[str, str]:
        """An `é` is one character or two, and on macOS git and the disk spell it differently."""
        unmatched = [path for path in blobs if not path.isascii() and path not in self._files]
        if unmatched:
            on_disk = {unicodedata.normalize("NFC", path): path for path in self._files.keys() - blobs.keys()}
            for path in unmatched:
                if name := on_disk.pop(unicodedata.normalize("NFC", path), None):
                    blobs[name] = blobs.pop(path)
        return blobs

    def _with_other_bytes(self, git: Git, blobs: dict[str, str]) -> list[str]:
        files = [self._files[path] for path in blobs if path in self._files]
        read = [file for file in files if file.digest and file.in_graph]
        digests = git.digests([blobs[file.path] for file in read])
        return [file.path for file, digest in zip(read, digests, strict=True) if digest != file.digest]

    def _deleted(self, folder: str, git: Git, blobs: dict[str, str]) -> list[str]:
        root = self._view.root
        absent = [path for path in blobs if path not in self._files and not os.path.lexists(locate(root, path))]
        sparse = {folder + path for path in not_checked_out(git)} if absent else set()
        return [path for path in absent if path not in sparse]

    def _compare(self, git: Git, path: str, stored: bytes, conversion: filters.Conversion) -> None:
        current = self._view.data(self._files[path])
        earlier = filters.as_checked_out(git, stored, current, conversion)
        if earlier is None:
            self._filtered.add(path)
        elif not filters.is_same_text(earlier, current):
            self._stored[path] = earlier


def _bases(view: IndexView, since: str | None) -> list[_Base]:
    """A nested repository is compared with the commit that was recorded for it, or else with its own HEAD."""
    git = view.git
    if git is None:
        raise OutcropError(
            "no_repository", "This folder is not in git, so there is no change to read. Name a target, or no commit."
        )
    bases = [_Base("", git, base_of(git, since))]
    for folder in file_queries.nested_repositories(view.graph):
        inner = Git.around(locate(view.root, folder))
        if inner is None or inner.common == git.common:
            continue
        outer = next(base for base in reversed(bases) if folder.startswith(base.folder))
        commit = None
        if outer.commit and (recorded := outer.git.object_at(outer.commit, folder[len(outer.folder) : -1])):
            commit = inner.commit(recorded)
        bases.append(_Base(folder, inner, commit or inner.commit("HEAD")))
    return bases
