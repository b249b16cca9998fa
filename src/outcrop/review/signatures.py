"""The signatures that a change altered, each with the uses that were rewritten for it and those that were not."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from operator import itemgetter

from outcrop.analysis.changes import Changes, as_nodes
from outcrop.analysis.changes.symbols import shape
from outcrop.graph import reach
from outcrop.graph.nodes import Edge, Node
from outcrop.graph.walk_rules import is_constructor
from outcrop.index.view import IndexView
from outcrop.languages.facts import EdgeKind
from outcrop.review.parts import Caller, Signature
from outcrop.review.renames import Pair

_MOST_LINES_OF_A_CALL = 40


def changed_signatures(
    view: IndexView, changes: Changes, renames: Sequence[Pair], broken_lines: Collection[tuple[str, int]]
) -> list[Signature]:
    """Return those with a broken use first, and then those with the most uses that were left as they were."""
    uses = _Uses(view, changes, renames, broken_lines)
    pairs = {new.key: (old, new) for old, new in _old_and_new(view, changes, renames)}
    ranked = []
    for old, new in pairs.values():
        if new.kind in ("test", "route", "key", "section") or uses.only_comments_differ(old, new):
            continue
        # The type or function around a field may show it already.
        if new.kind == "field" and new.parent_key in pairs and new.signature in pairs[new.parent_key][1].signature:
            continue
        signature, left_in_product = uses.describe(old, new)
        if _is_worth_a_look(signature, old, new):
            is_broken = any(caller.broken for caller in (*signature.not_updated, *signature.updated))
            urgency = (not is_broken, new.in_tests, -left_in_product, -len(signature.not_updated), new.path, new.line)
            ranked.append((urgency, signature))
    return [signature for _, signature in sorted(ranked, key=itemgetter(0))]


def _is_worth_a_look(signature: Signature, old: Node, new: Node) -> bool:
    callers = [*signature.not_updated, *signature.updated]
    if any(caller.broken for caller in callers):
        return True
    if new.in_tests or _is_only_renamed(old, new):
        return bool(signature.not_updated)
    return new.kind != "variable" or any(caller.path != new.path for caller in callers)


def _is_only_renamed(old: Node, new: Node) -> bool:
    return old.name != new.name and shape(old).replace(old.name, new.name, 1) == shape(new)


def _old_and_new(view: IndexView, changes: Changes, renames: Sequence[Pair]) -> Iterator[tuple[Node, Node]]:
    now = view.graph.nodes(key for key, change in changes.symbols.items() if change.change == "signature")
    for path in {node.path for node in now.values()}:
        before = changes.before[path]
        for old in as_nodes(before.file, path, before.language, before.facts.outline if before.facts else ()):
            if old.key in now:
                yield old, now[old.key]
    yield from ((pair.old, pair.new) for pair in renames if pair.has_new_signature)


class _Uses:
    def __init__(
        self, view: IndexView, changes: Changes, renames: Sequence[Pair], broken_lines: Collection[tuple[str, int]]
    ) -> None:
        self._graph = view.graph
        self._changes = changes
        self._broken_lines = broken_lines
        self._old_paths = {pair.new.key: pair.old.path for pair in renames}
        self._lines = cache(lambda path: view.exact_source(path).split(b"\n"))
        self._old_text = cache(lambda path: _squeezed(changes.before[path].source))

    def only_comments_differ(self, old: Node, new: Node) -> bool:
        old_lines = self._changes.before[old.path].source.split(b"\n")
        return old.signature != new.signature and _bare(old, old_lines) == _bare(new, self._lines(new.path))

    def describe(self, old: Node, new: Node) -> tuple[Signature, int]:
        """Return also how many uses outside the tests were not updated."""
        signature = Signature(new.id, new.path, new.line, _written(old), _written(new), [], [])
        standing = self._edges_to(new)
        cut = [edge for edge in self._changes.broken if edge.target == old.key != new.key]
        users = self._graph.nodes(edge.source for edge in (*standing, *cut))
        places: dict[tuple[bool, str, int], tuple[Node, bool]] = {}
        for edge in (*standing, *cut):
            if user := users.get(edge.source):
                is_updated = edge not in cut and (
                    _is_only_renamed(old, new) or self._is_rewritten(user, edge.line, new)
                )
                places[user.in_tests, user.path, edge.line] = user, is_updated
        for (_, path, line), (user, is_updated) in sorted(places.items(), key=lambda place: place[0]):
            caller = Caller(user.id, path, line, (path, line) in self._broken_lines)
            (signature.updated if is_updated else signature.not_updated).append(caller)
        signature.not_updated.sort(key=lambda caller: not caller.broken)
        return signature, sum(not (user.in_tests or is_updated) for user, is_updated in places.values())

    def _edges_to(self, node: Node) -> list[Edge]:
        if node.kind in ("field", "variable", "type", "interface"):
            return self._graph.edges_to([node.key])
        called = [node.key]
        if is_constructor(node):
            called += reach.constructed(self._graph, [node])
        overrides = [] if is_constructor(node) else self._graph.edges_to([node.key], EdgeKind.OVERRIDES)
        return self._graph.edges_to(called, EdgeKind.CALLS) + overrides

    def _is_rewritten(self, user: Node, line: int, used: Node) -> bool:
        """Return whether a use is spelled as nothing in its file was before."""
        if user.path not in self._changes.difference.changed:
            return False
        path = self._old_paths.get(user.key) or self._old_paths.get(user.file_key) or user.path
        if path not in self._changes.before:
            return True
        following = self._lines(user.path)[line - 1 : line + _MOST_LINES_OF_A_CALL]
        return _squeezed(_use_at(following, used.name)) not in self._old_text(path)


def _written(node: Node) -> str:
    """The signature of a type or a variable ends with its first line."""
    return f"{node.signature} …" if node.signature.endswith(("=", "[", "(", "{")) else node.signature


def _bare(node: Node, lines: list[bytes]) -> bytes:
    """Return a signature without its layout, and without the comments among its parameters."""
    signature = node.signature.encode(errors="replace")
    for line in lines[node.line - 1 : min(node.end_line, node.line + _MOST_LINES_OF_A_CALL)]:
        if comment := re.search(rb"(?:^|\s)((?:#|//) .*\S)", line):
            signature = signature.replace(b" ".join(comment[1].split()), b"")
    return _squeezed(signature)


def _use_at(lines: list[bytes], name: str) -> bytes:
    """Return the call that starts in the first line, from the name to its closing bracket, or else that line."""
    text = b"\n".join(lines)
    call = re.search(rb"\b%b\s*\(" % re.escape(name.encode(errors="replace")), lines[0])
    start = call.start() if call else 0
    depth = 0
    for sign in re.compile(rb"[()\n]").finditer(text, start):
        depth += {b"(": 1, b")": -1}.get(sign[0], 0)
        if depth <= 0 and (call or sign[0] == b"\n"):
            return text[start : sign.end()]
    return text[start:]


def _squeezed(text: bytes) -> bytes:
    """Return words and signs, each between blanks. Wrapping a call anew does not update it."""
    return b" ".join([b"", *re.findall(rb"\w+|\S", text), b""]).replace(b" , ) ", b" ) ")
