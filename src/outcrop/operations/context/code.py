"""The source of the subjects: whole if short, else the signature and the windows around the lines that match."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from outcrop.graph.nodes import SLOT_MASK, Node
from outcrop.index.tree import Tree
from outcrop.operations.context.focus import Focus, Subject
from outcrop.operations.context.offers import Form, Item, Offer
from outcrop.operations.context.windows import Interest, Matcher
from outcrop.operations.page import clip

_SHORT_HOLDER = 40
"""A class or file of more lines is shown without the bodies of its members."""
_HOLDERS = ("file", "module", "class", "interface")
_LONGEST_SIGNATURE = 4
_LONGEST_LINE = 240
_MASK = re.compile(rb"\*+")


class _File(NamedTuple):
    lines: list[str]
    source: bytes
    shown: bytes

    def masked(self, numbers: Sequence[int]) -> int:
        """Return how many secrets are masked on some lines. One that fills several lines counts once."""
        if self.source == self.shown:
            return 0
        source, shown = self.source.split(b"\n"), self.shown.split(b"\n")
        return sum(
            run[0] != source[number - 1][run.start() : run.end()]
            and not (run.start() == 0 and number - 1 in numbers and shown[number - 2] != source[number - 2])
            for number in numbers
            for run in _MASK.finditer(shown[number - 1])
        )


def excerpts(tree: Tree, focus: Focus) -> Iterator[Offer]:
    @cache
    def read(path: str) -> _File:
        source, shown = tree.read(path)
        return _File(shown.decode(errors="replace").removesuffix("\n").split("\n") if shown else [], source, shown)

    subjects = _distinct(focus.subjects)
    numbers = [_own_lines(tree, each, subjects, len(read(each.node.path).lines)) for each in subjects]
    texts = [[read(each.node.path).lines[n - 1] for n in own] for each, own in zip(subjects, numbers, strict=True)]
    interests = Matcher(tree.corpus(), focus.query).interests(texts)
    for subject, own, interest in zip(subjects, numbers, interests, strict=True):
        path, is_due = subject.node.path, bool(subject.reason) or subject is subjects[0]
        if own:
            yield Offer(_forms(subject, read(path), own, interest, is_due=is_due), is_due)
        elif not read(path).lines and (file := tree.graph.file(path)) and file.reason:
            notice = Form(Item(path, path, "withheld", file.reason, ""), subject.worth, [0])
            yield Offer([notice], bool(subject.reason), "redacted")


def _length(node: Node) -> int:
    return node.end_line - node.start_line + 1


def _holds(outer: Node, inner: Node) -> bool:
    return outer.file == inner.file and outer.start_line <= inner.start_line and inner.end_line <= outer.end_line


def _distinct(subjects: list[Subject]) -> list[Subject]:
    """Leave out a match that lies within something short which matters more."""
    kept: list[Subject] = []
    for each in subjects:
        if each.reason or not any(_length(o.node) <= _SHORT_HOLDER and _holds(o.node, each.node) for o in kept):
            kept.append(each)
    return kept


def _own_lines(tree: Tree, subject: Subject, subjects: list[Subject], count: int) -> list[int]:
    """Return the lines that a subject may show. Those of another subject within it are that one's."""
    node = subject.node
    lines = set(range(max(node.start_line, 1), min(node.end_line, count) + 1))
    pointed_at = {line for line in lines if line in subject.lines} if subject.lines else set()
    if node.kind in _HOLDERS and len(lines) > _SHORT_HOLDER:
        members = tree.graph.database.execute(
            "SELECT start_line, line, end_line FROM nodes WHERE key > ? AND key <= ? AND parent = ?",
            (node.key & ~SLOT_MASK, node.key | SLOT_MASK, node.key & SLOT_MASK),
        )
        for first, line, last in members:
            lines.difference_update(range(first, last + 1))
            if subject.reason and line <= count:  # One that is asked for comes with its outline.
                lines.add(line)
    lines |= pointed_at
    for other in subjects:
        if _holds(node, other.node) and _length(other.node) < _length(node):
            lines.difference_update(range(other.node.start_line, other.node.end_line + 1))
    return sorted(lines)


def _forms(subject: Subject, file: _File, own: list[int], interest: Interest, *, is_due: bool) -> Iterator[Form]:
    node, signature = subject.node, _signature(subject.node, file.lines)
    reason = subject.reason or (f"matches {', '.join(interest.words)}" if interest.words else "close to the task")
    fixed = [place for place, line in enumerate(own) if line in signature or line == subject.lines.start]
    pointed_at = [place for place, line in enumerate(own) if line in subject.lines] if subject.lines else []
    for places, share in interest.windows(fixed, pointed_at, from_least=is_due):
        numbers = [own[place] for place in places]
        item = Item(node.id, node.path, "source", reason, _numbered(node, file.lines, numbers))
        yield Form(item, subject.worth * share, numbers, file.masked(numbers))


def _signature(node: Node, lines: list[str]) -> range:
    """Return the line of a symbol's name, and the next few if its brackets are still open."""
    if node.kind == "file":
        return range(0)
    depth, last = 0, node.line
    for last, text in enumerate(lines[node.line - 1 : node.line - 1 + _LONGEST_SIGNATURE], node.line):
        depth += text.count("(") - text.count(")")
        if depth <= 0 or last == node.end_line or text.endswith("{"):
            break
    return range(node.line, last + 1)


def _numbered(node: Node, lines: list[str], numbers: list[int]) -> str:
    rows = []
    for before, number in zip([numbers[0] - 1, *numbers], numbers, strict=False):
        rows += ["…"] * (number > before + 1)
        rows.append(f"{number} {clip(lines[number - 1], _LONGEST_LINE)}".rstrip())
    return "\n".join(rows + [f"… to {node.end_line}"] * (numbers[-1] < min(node.end_line, len(lines))))
