"""Telling which of a change's deletions and additions are one thing under two names.

Files are paired by the lines that they share. Then symbols are, outermost first, by the first of these that holds:

1. it kept its name, in a file or class that was renamed;
2. it has the same fingerprint, which leaves out its name, as when a memory follows its code;
3. it is much alike, and kept either its name or its place.

A pair is made only if each is the other's one best match. Anything doubtful stays a deletion and an addition.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from outcrop.analysis.changes import Changes
from outcrop.analysis.changes.symbols import shape
from outcrop.graph.nodes import Node
from outcrop.index.view import IndexView
from outcrop.memory import fingerprints

_SHARE_OF_LINES = 0.5
"""Git asks as much of a renamed file."""
_MOST_FILE_PAIRS = 20_000
"""Beyond this, only files that kept their name or all their lines are compared."""
_ALIKE, _ALIKE_AS_A_NAMESAKE = 80, 60
_SHORT = 20
"""Code of fewer tokens, such as `return self.size`, is like a hundred others."""


class Pair(NamedTuple):
    old: Node
    new: Node
    edited: bool
    is_carried: bool
    """Whether it kept its name, and only moved with the file or class around it."""

    @property
    def has_new_signature(self) -> bool:
        return bool(self.old.qualified) and shape(self.old) != shape(self.new)


def find_renames(view: IndexView, changes: Changes) -> list[Pair]:
    if not changes.gone:
        return []
    added = view.graph.nodes(key for key, change in changes.symbols.items() if change.change == "added")
    return _Matcher(view, changes, list(added.values())).pairs()


class _Matcher:
    def __init__(self, view: IndexView, changes: Changes, added: list[Node]) -> None:
        self._before = changes.before
        self._old = {node.key: node for node in changes.gone if _can_be_renamed(node)}
        self._new = {node.key: node for node in added if _can_be_renamed(node)}
        symbols = [node for node in (*self._old.values(), *self._new.values()) if node.qualified]
        self._members = _grouped(symbols, lambda node: node.parent_key)
        self._view = view
        self._new_source = cache(view.exact_source)
        self._lines = cache(lambda source: source.split(b"\n"))
        self._tokens: dict[int, list[bytes]] = {}
        self._fingerprints: dict[int, str] = {}
        self._became: dict[int, int] = {}
        self._pairs: list[Pair] = []

    def pairs(self) -> list[Pair]:
        for old, new in _clear_best(self._alike_files()):
            self._pair(old, new)
        self._take_fingerprints()
        for depth in sorted({node.qualified.count(".") for node in self._old.values()}):
            for scored in (self._identical, self._alike):
                olds = [node for node in self._old.values() if node.qualified and node.qualified.count(".") == depth]
                for old, new in _clear_best(scored(olds)):
                    self._pair(old, new)
        return self._pairs

    def _pair(self, old: Node, new: Node, *, is_carried: bool = False) -> None:
        if old.key not in self._old or new.key not in self._new:  # It has just moved with what is around it.
            return
        fingerprint = self._fingerprints.get(old.key)
        is_reformatted = bool(fingerprint) and fingerprint == self._fingerprints.get(new.key)
        is_edited = not is_reformatted and self._tokens_of(old) != self._tokens_of(new)
        self._pairs.append(Pair(old, new, is_edited, is_carried))
        del self._old[old.key], self._new[new.key]
        self._became[old.key] = new.key
        members = {_within(node, new): node for node in self._members.get(new.key, ())}
        for member in self._members.get(old.key, ()):
            if heir := members.get(_within(member, old)):
                self._pair(member, heir, is_carried=True)

    def _alike_files(self) -> Iterator[tuple[float, Node, Node]]:
        olds, news = (
            [(node, self._lines_held(node)) for node in nodes.values() if not node.qualified]
            for nodes in (self._old, self._new)
        )
        compares_all = len(olds) * len(news) <= _MOST_FILE_PAIRS
        for old, was in olds:
            for new, now in news:
                if not (was and now and (compares_all or old.name == new.name or was == now)):
                    continue
                share = len(was & now) / max(len(was), len(now))
                if share >= _SHARE_OF_LINES:
                    yield share + (0.01 if old.name == new.name else 0), old, new

    def _take_fingerprints(self) -> None:
        """Only symbols with the same words can have the same one. Where all else is the same too, nothing is parsed."""
        symbols = [node for node in (*self._old.values(), *self._new.values()) if node.qualified]
        by_file: dict[tuple[str, bytes], list[Node]] = {}
        for number, group in enumerate(_grouped(symbols, self._words).values()):
            if len({node.key in self._old for node in group}) == 1:
                continue
            if all(self._tokens_of(node) == self._tokens_of(group[0]) for node in group):
                self._fingerprints.update((node.key, f"copy {number}") for node in group)
                continue
            for node in group:
                by_file.setdefault((node.path, self._source(node)), []).append(node)
        for (path, source), nodes in by_file.items():
            taken = fingerprints.take(path, nodes[0].listed, source, nodes)
            self._fingerprints.update((node.key, each.fingerprint) for node, each in zip(nodes, taken, strict=True))

    def _identical(self, olds: list[Node]) -> Iterator[tuple[float, Node, Node]]:
        by_fingerprint = _grouped(self._new.values(), lambda node: self._fingerprints.get(node.key, ""))
        by_fingerprint.pop("", None)
        for old in olds:
            for new in by_fingerprint.get(self._fingerprints.get(old.key, ""), ()):
                is_long = len(self._tokens_of(old)) >= _SHORT
                if is_long or old.qualified == new.qualified or self._took_its_place(old, new):
                    yield (old.name == new.name) + (self._parent_now(old) == new.parent_key), old, new

    def _alike(self, olds: list[Node]) -> Iterator[tuple[float, Node, Node]]:
        by_name = _grouped(self._new.values(), lambda node: node.name)
        by_parent = _grouped(self._new.values(), lambda node: node.parent_key)
        for old in olds:
            near = {new.key: new for new in (*by_name.get(old.name, ()), *by_parent.get(self._parent_now(old), ()))}
            for new in near.values():
                if not new.qualified or not _are_of_a_kind(old, new):
                    continue
                if old.qualified == new.qualified or len(self._tokens_of(old)) >= _SHORT:
                    least = _ALIKE_AS_A_NAMESAKE if old.qualified == new.qualified else _ALIKE
                    if score := _similarity(self._tokens_of(old), self._tokens_of(new), least):
                        yield score, old, new

    def _took_its_place(self, old: Node, new: Node) -> bool:
        """Return whether the new symbol follows the same sibling as the old one did, or is first as that was."""
        was, now = self._before[old.path].facts, self._view.graph.facts(new.file)
        if self._parent_now(old) != new.parent_key or not (was and now):
            return False
        old_siblings = [each.name for each in was.outline[1:] if each.parent == old.parent and each.line < old.line]
        new_siblings = [each.name for each in now.outline[1:] if each.parent == new.parent and each.line < new.line]
        return old_siblings[-1:] == new_siblings[-1:]

    def _parent_now(self, old: Node) -> int:
        return self._became.get(old.parent_key, old.parent_key)

    def _source(self, node: Node) -> bytes:
        is_old = node.key in self._old
        return self._before[node.path].source if is_old else self._new_source(node.path)

    def _lines_held(self, file: Node) -> set[bytes]:
        return {line.strip() for line in self._lines(self._source(file))} - {b""}

    def _words(self, node: Node) -> tuple[str, frozenset[bytes]]:
        return node.kind, frozenset(token for token in self._tokens_of(node) if token[:1].isalpha())

    def _tokens_of(self, node: Node) -> list[bytes]:
        """Return its words and signs, without its own name."""
        if node.key not in self._tokens:
            text = self._source(node)
            if node.qualified:
                text = b"\n".join(self._lines(text)[node.start_line - 1 : node.end_line])
            name = node.name.encode(errors="replace")
            self._tokens[node.key] = [token for token in re.findall(rb"[\w\x80-\xff]+|\S", text) if token != name]
        return self._tokens[node.key]


def _can_be_renamed(node: Node) -> bool:
    """A variable that is set many times, as in a style sheet, has only a number to be known by."""
    return node.kind not in ("route", "key", "section") and not (node.kind == "variable" and "#" in node.qualified)


def _within(member: Node, owner: Node) -> str:
    return member.qualified.removeprefix(owner.qualified)


def _are_of_a_kind(old: Node, new: Node) -> bool:
    is_same_kind = old.kind == new.kind or {old.kind, new.kind} == {"function", "method"}
    return is_same_kind and old.in_tests == new.in_tests and old.listed.family_name == new.listed.family_name


def _similarity(old: list[bytes], new: list[bytes], least: int) -> float:
    """Return it in percent, or 0 if it is below `least`."""
    from rapidfuzz import fuzz

    return fuzz.ratio(old, new, score_cutoff=least)


def _grouped(nodes: Iterable[Node], key: Callable[[Node], object]) -> dict[object, list[Node]]:
    groups: dict[object, list[Node]] = {}
    for node in nodes:
        groups.setdefault(key(node), []).append(node)
    return groups


def _clear_best(scored: Iterable[tuple[float, Node, Node]]) -> list[tuple[Node, Node]]:
    """Return the pairs in which each has no other match that is as good."""
    candidates = list(scored)
    best: dict[int, float] = {}
    ties: Counter[tuple[int, float]] = Counter()
    for score, *nodes in candidates:
        for node in nodes:
            best[node.key] = max(best.get(node.key, score), score)
            ties[node.key, score] += 1
    return [
        (old, new)
        for score, old, new in candidates
        if all(best[node.key] == score and ties[node.key, score] == 1 for node in (old, new))
    ]
