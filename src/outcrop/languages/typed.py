"""What the extractors of statically typed languages share.

There a variable keeps the type that it was declared with, so the walk need not follow the flow of values.
"""

from collections.abc import Callable, Mapping, Sequence

from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.comments import comment_above
from outcrop.languages.expressions import UNKNOWN, Expr, instance, labelled
from outcrop.languages.facts import EdgeKind, Op
from outcrop.languages.recorder import Recorder
from outcrop.languages.scopes import Scope
from outcrop.languages.walker import Frame


class Typed(Recorder):
    BODIES_CHOOSE = False
    """Whether what a function literal returns can decide among the overloads that its shape left."""

    def declare(
        self, kind: str, name: str, token: Node, whole: Node, body: Node | None = None, start: int | None = None
    ) -> Draft:
        """Define something whose signature runs from `start` to its body, with the comment above it as its doc."""
        first, last = whole.byte_range
        start = first if start is None else start
        draft = self.define(
            kind, name, token, whole, (start, body.start_byte) if body else self.first_line(start, last)
        )
        draft.outline.doc = comment_above(self.shown, first)
        return draft

    def enter_definition(self, draft: Draft) -> Frame:
        """Start on a function or a type, with a scope of its own."""
        outer = self.frame.scope
        is_local = outer is not self.module and outer.inherits is None and self.frame.owner.outline.kind not in _TYPES
        if is_local:
            # Its free names are settled when the file ends, and by then the block around it has lost its own.
            copy = Scope(outer.parent)
            copy.names, outer = outer.names.copy(), copy
        scope = self.open_scope(outer)
        if not is_local and draft.outline.kind not in _TYPES and outer.function is outer:
            scope.pending = outer.pending  # A function's free names are those of its class, and are settled once.
        return self.enter(draft, scope)

    def scoped(self, walk: Callable[[Node], Expr | None], node: Node) -> Expr:
        """Walk a block, and forget the names that it declares."""
        scope = self.frame.scope
        outer = scope.names
        scope.names = outer.copy()
        value = walk(node)
        scope.names = outer
        return value or UNKNOWN

    def closure(self, returns: Expr, walk: Callable[[Node], Expr | None], node: Node) -> tuple[Expr, list[Expr]]:
        """Walk a function literal, which is part of the definition around it. Also return what its `return`s give."""
        frame = self.frame
        outer = frame.returns, frame.returned
        frame.returns, frame.returned = returns, []
        value, returned = self.scoped(walk, node), frame.returned
        frame.returns, frame.returned = outer
        return value, returned

    def named(self, token: Node) -> Expr:
        """Read a name, and record a reference if it may be a definition's."""
        name = self.shown[token.start_byte : token.end_byte].decode("utf-8", "replace")
        scope = self.frame.scope
        value = scope.names.get(name)
        if value is None or value.op == Op.SYMBOL:
            value = value or scope.lookup(name)
            self.sites.append(
                (EdgeKind.REFERENCES, self.frame.owner.outline.slot, value, token.start_point[0] + 1, name)
            )
        return value

    def instance_of(self, named: Expr) -> Expr:
        """Return `instance(named)`, as one expression however often the type is written."""
        if named.op == Op.CLASS_OF and named.subject:
            return named.subject
        if named is UNKNOWN:
            return UNKNOWN
        members = named.members = named.members or {}
        return members.get("") or members.setdefault("", instance(named))

    def takes_context(self, argument: Node) -> bool:
        """Return whether an argument of a `CONTEXTUAL` kind really needs the type of its parameter."""
        return True

    def shape_of(self, function: Node) -> Expr:
        """Return what is known of a contextual argument before it is walked, for choosing among overloads."""
        return UNKNOWN

    def invoke(
        self,
        callee: Expr,
        token: Node,
        arguments: Sequence[Node],
        *,
        overloaded: bool = False,
        name: str = "",
        extra: Sequence[Expr] = (),
        labels: Mapping[int, str] | None = None,
    ) -> Expr:
        """Walk the arguments of a call, record its site, and return its result. `extra` are labelled arguments.

        Function literals are walked last, since the types of their parameters can depend on all the other arguments.
        """
        values: list[Expr] = []
        later = []
        handlers, contextual = self.handlers, self.CONTEXTUAL
        for argument in arguments:
            if argument.type in contextual and self.takes_context(argument):
                later.append((len(values), argument))
                values.append(self.shape_of(argument))
            elif not argument.is_extra:
                values.append(handlers[argument.kind_id](self, argument) or UNKNOWN)
        for position, label in labels.items() if labels else ():
            values[position] = labelled(label, values[position]) if label else values[position]
        if overloaded and callee is not UNKNOWN:
            callee = Expr(Op.OVERLOAD, callee, "", (*values, *extra))
        for position, argument in later:
            label = labels.get(position, "") if labels else ""
            so_far = Expr(Op.CALL, callee, "", (*values, *extra))
            expected = UNKNOWN if callee is UNKNOWN else Expr(Op.EXPECTED, so_far, label, (), position)
            value = self.visit_expecting(argument, expected)
            values[position] = labelled(label, value) if label else value
            if self.BODIES_CHOOSE and callee.op == Op.OVERLOAD and value.op == Op.FUNCTION:
                known = (*callee.arguments[:position], values[position], *callee.arguments[position + 1 :])
                callee = Expr(Op.OVERLOAD, callee, "", known)
        self.site(EdgeKind.CALLS, callee, token, name or self.text(token))
        return UNKNOWN if callee is UNKNOWN else Expr(Op.CALL, callee, "", (*values, *extra))


_TYPES = ("class", "interface", "module", "extension")
