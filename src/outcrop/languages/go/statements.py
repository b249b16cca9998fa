"""Go's statements, and the locals that they declare."""

from collections.abc import Sequence

from tree_sitter import Node

from outcrop.languages.expressions import UNKNOWN, Expr, derived, first, item, member
from outcrop.languages.facts import Op
from outcrop.languages.go.expressions import assign_to, visit_all
from outcrop.languages.go.types import ELEMENT, KEY, element_of
from outcrop.languages.go.walker import GoWalker
from outcrop.languages.syntax import handles
from outcrop.languages.typed import scoped
from outcrop.languages.walker import Walker


@handles(
    *("block", "if_statement", "for_statement"),
    *("expression_switch_statement", "expression_case", "default_case", "communication_case"),
)
def walk_block(walker: GoWalker, node: Node) -> None:
    scoped(walker, Walker.visit_children, node)


def values_for(walker: GoWalker, right: Node | None, count: int) -> list[Expr]:
    """Walk the right side of a declaration, and return a value for each of `count` names."""
    values = []
    if right is not None:
        values = visit_all(walker, right.named_children if right.type == "expression_list" else [right])
    if count > 1 and len(values) == 1 and values[0].op in (Op.CALL, Op.FIRST):  # As in `file, err := open()`.
        return [item(values[0], position, values[0]) for position in range(count)]
    return (values + [UNKNOWN] * count)[:count]


def _bind_locals(walker: GoWalker, tokens: Sequence[Node], values: Sequence[Expr]) -> None:
    names = walker.frame.scope.names
    for token, value in zip(tokens, values, strict=False):
        names[walker.text(token)] = value


def _declares(node: Node) -> bool:
    return any(part.type == ":=" for part in node.children)


@handles("short_var_declaration")
def walk_short_declaration(walker: GoWalker, node: Node) -> None:
    tokens = walker.code_children(node.child(0))
    _bind_locals(walker, tokens, values_for(walker, node.child_by_field_name("right"), len(tokens)))


@handles("receive_statement")
def walk_receive(walker: GoWalker, node: Node) -> None:
    if _declares(node):
        walk_short_declaration(walker, node)
    else:
        _assign_to_all(walker, node.child_by_field_name("left"))
        walker.visit_field(node, "right")


def _assign_to_all(walker: GoWalker, targets: Node | None) -> None:
    for target in walker.code_children(targets):
        assign_to(walker, target)


@handles("inc_statement", "dec_statement")
def walk_increment(walker: GoWalker, node: Node) -> None:
    assign_to(walker, node.children[0])


@handles("assignment_statement")
def walk_assignment(walker: GoWalker, node: Node) -> None:
    parts = node.children
    targets = parts[0].named_children
    old = [assign_to(walker, target) for target in targets]
    new = visit_all(walker, parts[-1].named_children)
    if walker.details and len(old) == len(new):
        for value, target in zip(new, old, strict=True):
            walker.convert(node, value, target)
    if len(old) == len(new) == 1:
        for plugin in walker.plugins:
            plugin.after_assignment(targets[0], old[0], new[0])


@handles("return_statement")
def walk_return(walker: GoWalker, node: Node) -> None:
    for listed in node.named_children:
        values = visit_all(walker, listed.named_children)
        if walker.details:
            returns = walker.frame.returns
            results = returns.arguments if returns.op == Op.TUPLE else (returns,)
            if len(results) == len(values):
                for value, result in zip(values, results, strict=True):
                    walker.convert(node, value, result)


@handles("range_clause")
def walk_range(walker: GoWalker, node: Node) -> None:
    over = walker.visit_field(node, "right")
    if not _declares(node):
        _assign_to_all(walker, node.child_by_field_name("left"))
        return
    if over.op == Op.BUILTIN:
        values = [member(over, KEY), element_of(over)]
    else:
        callback = derived(Op.PARAMETER, over)  # It may be an iterator function, which gives its values to that.
        values = [
            first(member(over, KEY), derived(Op.PARAMETER, callback, 0)),
            first(member(over, ELEMENT), derived(Op.PARAMETER, callback, 1)),
        ]
    _bind_locals(walker, walker.code_children(node.child(0)), values)


@handles("type_switch_statement")
def walk_type_switch(walker: GoWalker, node: Node) -> None:
    scoped(walker, _walk_type_cases, node)


def _walk_type_cases(walker: GoWalker, node: Node) -> None:
    """In `switch v := x.(type)`, `v` has the type of a case that lists just one, and elsewhere that of `x`."""
    walker.visit_field(node, "initializer")
    subject = walker.visit_field(node, "value")
    alias = walker.code_children(node.child_by_field_name("alias"))
    scope = walker.frame.scope
    outer = scope.names
    for case in node.named_children:
        if case.type in ("type_case", "default_case"):
            scope.names = outer.copy()
            written = [each for each in case.children_by_field_name("type") if each.is_named]
            types = [subject if walker.text(each) == "nil" else walker.visit(each) for each in written]
            for each in types:
                walker.convert(case, each, subject, is_assertion=True)
            _bind_locals(walker, alias, types if len(types) == 1 else [subject])
            for part in case.named_children:
                if part.type == "statement_list":
                    walker.visit_children(part)
