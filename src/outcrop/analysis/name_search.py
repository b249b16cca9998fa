"""The lines that have a name as a whole word, as `grep -w` finds them.

A full search reads every file. A quick one reads only those whose postings have the name's words, and the few for
which the postings cannot speak: those that the index skips, and those with masked text. If there are too many, it
says so.
"""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from outcrop.analysis.skipped import not_checked_out
from outcrop.files.safe_read import DOCUMENT_SIZE_LIMIT, Skipped
from outcrop.graph import file_queries
from outcrop.graph.catalog import File
from outcrop.index.file_texts import FileTexts
from outcrop.index.view import IndexView
from outcrop.paging import first_few, plural
from outcrop.search.lookup import files_that_may_have
from outcrop.worktree import memory_folders
from outcrop.worktree.settings import read_settings

_MOST_FILES = 25
_MOST_SKIPPED_FILES = 60
_MOST_WITH_HIDDEN_TEXT = 60
_LARGEST_SKIPPED_FILE = 2**20
_LARGEST_UNKEPT_FILE = 2**15
"""These five bound a quick search. A skipped file with no digest may have to be read at each search."""
_NO_TEXT = ("binary", "link", "reached through a link", "not a regular file", "metadata only: private key")
_has_word_character = re.compile(rb"\w").search


class Matches(Struct):
    lines: dict[File, Counter[int]] = {}
    """In each indexed file, how often each line has the name."""
    in_skipped_files: dict[str, int] = {}
    """By path, how many lines have it."""
    not_searched: list[str] = []
    """What was not read, in words."""
    is_cut_short: bool = False
    """Whether a full search would read more."""


class _Unposted(Struct):
    """What the postings cannot speak for."""

    skipped: list[File]
    absent: list[str]
    with_hidden_text: list[File]


def full_search(view: IndexView, name: str) -> Matches:
    texts = FileTexts.of(view)
    unposted = _unposted(view)
    matches = Matches(not_searched=list(unposted.absent))
    for file in file_queries.workspace_files(view.graph):
        if not _is_skipped(file) and (lines := lines_with(name, texts.read_source(file))):
            matches.lines[file] = lines
    if unread := _search_skipped(texts, unposted.skipped, name, matches, quickly=False):
        matches.not_searched.append(first_few(unread, 2))
    return matches


def quick_search(view: IndexView, name: str) -> Matches:
    ids = files_that_may_have(view.graph.database, name, view.loaded_segments(), _MOST_FILES)
    if ids is None:
        ids = set(file_queries.some_file_ids(view.graph, _MOST_FILES + 1))
    if len(ids) > _MOST_FILES:
        return Matches(not_searched=["text, since many files may have the name"], is_cut_short=True)

    texts = FileTexts.of(view)
    unposted = _unposted(view)
    matches = Matches(not_searched=list(unposted.absent))
    files = file_queries.files_with_ids(view.graph, ids)
    hiding = [file for file in unposted.with_hidden_text if file.id not in ids]
    if len(hiding) > _MOST_WITH_HIDDEN_TEXT:
        matches.not_searched.append("masked text")
        matches.is_cut_short = True
    else:
        files += hiding
    for file in files:
        if file.outside or _is_skipped(file) or memory_folders.holds(file.path):
            continue
        if lines := lines_with(name, texts.source(file)):
            matches.lines[file] = lines
    unread = _search_skipped(texts, unposted.skipped[:_MOST_SKIPPED_FILES], name, matches, quickly=True)
    left = len(unread) + len(unposted.skipped[_MOST_SKIPPED_FILES:])
    if left:
        matches.not_searched.append(plural(left, "skipped file"))
        matches.is_cut_short = True
    return matches


def lines_with(name: str, text: bytes) -> Counter[int]:
    """Return how often each line has a name."""
    return Counter(line for line, _ in occurrences(name, text))


def occurrences(name: str, text: bytes) -> Iterator[tuple[int, int]]:
    """Yield the line and the offset of each place that has a name as a whole word."""
    word = name.encode()
    line = 1
    counted = 0
    start = text.find(word)
    while word and start >= 0:
        end = start + len(word)
        if not _has_word_character(text[start - 1 : start] + text[end : end + 1]):
            line += text.count(b"\n", counted, start)
            counted = start
            yield line, start
        start = text.find(word, start + 1)


def _search_skipped(texts: FileTexts, files: list[File], name: str, matches: Matches, *, quickly: bool) -> list[str]:
    """Return the paths that could not be read."""
    unread = []
    for file in files:
        limit = DOCUMENT_SIZE_LIMIT
        if quickly:
            limit = _LARGEST_SKIPPED_FILE if file.digest else _LARGEST_UNKEPT_FILE
        try:
            if lines := lines_with(name, texts.skipped(file, limit)):
                matches.in_skipped_files[file.path] = len(lines)
        except Skipped:
            unread.append(file.path)
    return unread


def _is_skipped(file: File) -> bool:
    return not file.in_graph or file.reason.startswith("metadata only")


def _unposted(view: IndexView) -> _Unposted:
    def find() -> _Unposted:
        graph = view.graph
        skipped = [
            file
            for file in file_queries.skipped_files(graph)
            if _is_skipped(file) and not file.outside and not file.reason.startswith(_NO_TEXT)
        ]
        absent = []
        repositories = list(view.joined.values()) or [view]
        if any(any(not_checked_out(each)) for each in repositories):
            absent.append("what is not checked out")
        if any(read_settings(each.root).exclude for each in repositories):
            absent.append("what the settings exclude")
        return _Unposted(skipped, absent, file_queries.files_with_hidden_text(graph))

    return view.remembered("unposted files", find)
