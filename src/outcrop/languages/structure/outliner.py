"""Records definitions and sites by their bytes, in source order. A query or a scanner tells it where they are."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import ClassVar

from outcrop.languages.builder import Builder, Draft
from outcrop.languages.comments import comment_above
from outcrop.languages.expressions import UNKNOWN, Expr, derived, labelled, member, module
from outcrop.languages.facts import SPREAD, EdgeKind, Facts, Op, Outline
from outcrop.languages.signatures import first_line, signature
from outcrop.languages.structure.blocks import Block

Span = tuple[int, int]


class Outliner:
    COMMENT: ClassVar[bytes] = b"//"

    def __init__(self, source: bytes, shown: bytes) -> None:
        """`source` is read. Every piece of text is cut from `shown`, its twin with the secrets masked."""
        self.source, self.shown = source, shown
        self.builder = Builder(source)
        self.file = self.builder.file
        self.top = self.block = Block(None, (0, len(source)), self.file)
        self.top.holder = self.file
        self.root = module("")
        """The package that has no name."""
        self._line_starts = [0, *accumulate([len(line) + 1 for line in source.split(b"\n")])]
        self._deferred: list[tuple[Expr, Callable[[], Expr]]] = []

    def extract(self) -> Facts:
        error_line = self.read()
        for placeholder, work in self._deferred:
            placeholder.arguments = (work(),)
        return self.builder.finish(error_line)

    def read(self) -> int:
        """Record all that the file holds. Return the line of its first syntax error, or 0."""
        raise NotImplementedError

    def cut(self, span: Span) -> str:
        return self.shown[span[0] : span[1]].decode("utf-8", "replace")

    def point(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1]

    # Scopes

    def move_to(self, offset: int) -> None:
        while self.block.end <= offset and self.block.parent:
            self.block = self.block.parent

    def enter(self, span: Span, owner: Draft | None = None) -> Block:
        self.block = Block(self.block, span, owner or self.block.owner)
        return self.block

    def later(self, work: Callable[[], Expr]) -> Expr:
        """Return a value that is worked out once the whole file has been read."""
        self._deferred.append((Expr(Op.UNION), work))
        return self._deferred[-1][0]

    def lookup(self, keys: Sequence[str], at: int) -> Expr:
        block = self.block
        return self.later(lambda: block.lookup(keys, at, self.free))

    def free(self, key: str) -> Expr:
        """Return the value of a name that no scope of the file binds."""
        return Expr(Op.NAME, None, key)

    # Definitions

    def define(self, kind: str, name: str, at: int, span: Span, body: int = 0, prefix: str = "") -> Draft:
        """Record a definition whose name is at a byte. Its signature ends where its `body` starts."""
        line, column = self.point(at)
        start = max(span[0], at - column, at - 200)
        header = (start, body) if body > start else first_line(self.shown, start, span[1])
        visibility = self.visibility(name, self.shown[max(span[0], at - 200) : at])
        place = (line, *self.point(span[0]), *self.end_point(span))
        parent, written = self.block.owner.outline.slot, f"{prefix}.{name}" if prefix else name
        outline = Outline(0, parent, written, "", kind, *place, signature(self.shown, *header), "", visibility)
        outline.doc = self.doc(span)
        draft = self.builder.define(outline)
        outline.name = name
        return draft

    def resume(self, draft: Draft, span: Span) -> None:
        """Go on with a definition in its next clause."""
        draft.outline.end_line, draft.outline.end_column = self.end_point(span)
        self.enter(span, draft)

    def end_point(self, span: Span) -> tuple[int, int]:
        """Some grammars count the line breaks after a definition as part of it."""
        start, end = span
        while end > start and self.source[end - 1] in b"\r\n":
            end -= 1
        return self.point(end)

    def doc(self, span: Span) -> str:
        return comment_above(self.shown, span[0], self.COMMENT) if self.point(span[0])[1] < 200 else ""

    def visibility(self, name: str, modifiers: bytes) -> str:
        return "public"

    # Sites

    def site(self, kind: int, value: Expr, at: int, name: str = "", owner: Draft | None = None) -> None:
        self.builder.sites.append((kind, (owner or self.block.owner).outline.slot, value, self.point(at)[0], name))

    def call(self, callee: Expr, at: int, name: str, labels: Sequence[str] = (SPREAD,)) -> None:
        """Record a call. It gets an edge only if exactly one definition can take arguments with these labels."""
        arguments = tuple([labelled(label, UNKNOWN) if label else UNKNOWN for label in labels])
        self.site(EdgeKind.CALLS, callee if callee is UNKNOWN else Expr(Op.FITTING, callee, "", arguments), at, name)


def our_member(value: Expr, key: str) -> Expr:
    """Return a member of a module or package, if it is one that the workspace defines."""
    return derived(Op.INSIDE, member(value, key))


def blanked(pattern: bytes, text: bytes) -> bytes:
    """Replace each match by as many spaces."""
    return re.sub(pattern, lambda found: b" " * len(found[0]), text)
