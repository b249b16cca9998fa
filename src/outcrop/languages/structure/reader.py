"""The captures that define something. A language's reader is a subclass of this one, with its quirks."""

import re
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from outcrop.languages.builder import Draft
from outcrop.languages.expressions import Expr, instance, labelled, member
from outcrop.languages.facts import CALLED, EXTENSION, SPREAD, EdgeKind, Op
from outcrop.languages.structure.blocks import THROUGHOUT
from outcrop.languages.structure.matches import Match
from outcrop.languages.structure.names import Names
from outcrop.languages.structure.outliner import Span

if TYPE_CHECKING:
    from tree_sitter import Node

CLASSES = ("class", "interface", EXTENSION)
FUNCTIONS = ("function", "method", "constructor", "macro", "test")
_ACCESS = re.compile(rb"\b(?:file)?(private|protected|internal)\b(?!\()")


class Reader(Names):
    IMPLICIT_SELF: ClassVar[bool] = False
    """Whether a bare name may be a member of the class around it."""
    MAIN: ClassVar[str] = ""

    def on_definition(self, match: Match) -> Draft | None:
        token = match.get("name")
        if token is None or not (name := self.take(token)):
            return None
        span, identity = self.span(match), self.clause(match)
        if identity and self.block.last and self.block.last[0] == identity:
            self.resume(self.block.last[1], span)
            return None
        if (self.block.start, self.block.end) == span and self.block.owner.outline.kind != EXTENSION:
            self.block = self.block.parent or self.top  # One declaration has several names.
        holder, kind = self.block.holder, match.detail
        if kind == "variable" and self.is_local(match):
            self.bind_local(name, match)
            return None
        if kind == "function" and ((holder and holder.outline.kind in CLASSES) or match.get("owner")):
            kind = "method"
        draft = self.draft(kind, name, token, match)
        self.defined_at[token.start_byte], self.block.last = draft.expr, (identity, draft)
        if kind in FUNCTIONS:
            draft.value.assigned.append(Expr(Op.FUNCTION))
            draft.outline.entry = "main" if name == self.MAIN else ""
        elif kind == "variable" or match.get("value"):
            draft.holds = True
            draft.value.assigned.append(self.value(match.get("value")))
        self.declare(draft, match)
        self.enter_definition(draft, match)
        return draft

    def draft(self, kind: str, name: str, token: "Node", match: Match) -> Draft:
        body = match.get("body")
        prefix = ".".join(re.findall(r"\w+", self.text(match.get("owner"))))
        return self.define(kind, name, token.start_byte, self.span(match), body.start_byte if body else 0, prefix)

    def is_local(self, match: Match) -> bool:
        return not self.block.holder

    def clause(self, match: Match) -> object:
        """Return what the clauses of one function have in common, where a function can have several in a row."""
        return None

    def span(self, match: Match) -> Span:
        return match.node.byte_range

    def visibility(self, name: str, modifiers: bytes) -> str:
        access = _ACCESS.search(modifiers)
        return access[1].decode() if access else "public"

    def key(self, draft: Draft) -> str:
        return draft.outline.name + (CALLED if self.MARKS_CALLED and draft.outline.kind in FUNCTIONS else "")

    def declare(self, draft: Draft, match: Match) -> None:
        """Put a new definition in scope, and where other files can find it."""
        holder, key = self.block.holder, self.key(draft)
        if holder and holder.outline.kind in CLASSES:
            holder.field(key).assigned.append(draft.expr)
            return
        self.block.bind(key, draft.expr, self.since(match))
        if holder is self.file and self.block.package is not None:
            if draft.outline.visibility != "private":
                self.builder.share(self.block.package, key, draft.expr)
        elif holder and draft.outline.visibility != "private":
            field = holder.field(key)
            field.assigned = [draft.expr] if self.ORDERED else [*field.assigned, draft.expr]

    def enter_definition(self, draft: Draft, match: Match) -> None:
        block = self.enter(self.span(match), draft)
        if draft.outline.kind in (*CLASSES, "module"):
            block.holder = draft
        if draft.outline.kind in CLASSES:
            block.receiver = draft.value.assigned[0] if draft.outline.kind == EXTENSION else draft.receiver
            if self.IMPLICIT_SELF:
                block.opened.append((THROUGHOUT, partial(member, block.receiver)))

    def on_extension(self, match: Match) -> None:
        """What is defined in it is a member of the type `@name`."""
        named = match.get("name")
        parts = self.leading_path(named)
        extension = self.builder.extension(self.block.owner, parts[-1] if parts else "", self.block.package or "")
        extension.value.assigned.append(instance(self.path(parts, match.node.start_byte)))
        self.enter_definition(extension, match)

    def on_base(self, match: Match) -> None:
        """A `mixin` is looked at before the bases that are named before it."""
        inside, parts = self.block, self.leading_path(match.node)
        if inside.holder and inside.parent and parts:
            self.block = inside.parent  # A class's members are not in scope for its bases.
            base = instance(self.type_named(match.node, parts))
            self.block = inside
            inside.holder.bases.insert(0 if match.detail == "mixin" else len(inside.holder.bases), base)
            self.site(EdgeKind.INHERITS, base, match.node.start_byte, parts[-1], inside.holder)

    def on_parameter(self, match: Match) -> None:
        """Add to the signature by which overloads are told apart. The detail is `optional`, `rest` or nothing."""
        function = self.block.owner
        if function.outline.kind in FUNCTIONS and self.block.parent and self.block.parent.owner is not function:
            signature, node = function.value.assigned[0], match.get("type")
            wanted = instance(self.path(self.leading_path(node), match.node.start_byte))
            label = SPREAD if match.detail == "rest" else self.text(match.get("label"))
            if match.node.start_byte not in self.taken:
                signature.arguments += (labelled(label, wanted),)
                signature.number += not match.detail
        self.on_local(match)
