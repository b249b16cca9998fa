"""Go's calls, and the conversions and instantiations that look like them. A conversion `T(x)` is a call of `T`."""

from collections.abc import Sequence

from tree_sitter import Node

from outcrop.languages.expressions import UNKNOWN, Expr, call, derived, first, labelled, member, module
from outcrop.languages.facts import SPREAD, TYPE_ARGUMENT, EdgeKind, Op
from outcrop.languages.go.expressions import visit_all, walk_selector
from outcrop.languages.go.modules import has_host
from outcrop.languages.go.names import local, package_level
from outcrop.languages.go.standard import PREDECLARED_TYPES, TAKE_INTERFACES
from outcrop.languages.go.types import element_of, type_name
from outcrop.languages.go.walker import GoWalker
from outcrop.languages.syntax import handles
from outcrop.languages.typed import instance_of


@handles("call_expression")
def walk_call(walker: GoWalker, node: Node) -> Expr:
    parts = node.named_children
    function = parts[0]
    arguments = parts[-1].named_children
    if function.type == "index_expression":
        return _indexed_call(walker, function.children[0], function.named_children[1:], arguments)
    if len(parts) > 2 and (type_arguments := node.child_by_field_name("type_arguments")):
        return _indexed_call(walker, function, type_arguments.named_children, arguments)
    callee = _callee(walker, function)
    for plugin in walker.plugins:
        taken = plugin.on_call(node, callee, arguments)
        if taken is not None:
            return taken
    values = walk_arguments(walker, node, callee)
    for plugin in walker.plugins:
        plugin.after_call(node, callee, values)
    return _result(callee, values)


def walk_arguments(walker: GoWalker, node: Node, callee: Expr) -> list[Expr]:
    """Return the values of a call's arguments, each of which is used as the type of its parameter."""
    parts = node.named_children
    values = visit_all(walker, parts[-1].named_children)
    if walker.details:
        _convert_arguments(walker, parts[0], callee, walker.code_children(parts[-1]), values)
    return values


def _convert_arguments(
    walker: GoWalker, function: Node, callee: Expr, arguments: list[Node], values: list[Expr]
) -> None:
    is_append = walker.text(function) == "append"
    for position, (argument, value) in enumerate(zip(arguments, values, strict=True)):
        if value.op == Op.LABELLED:
            continue
        if is_append and position:
            walker.convert(argument, value, element_of(values[0]))
        elif not is_append:
            walker.convert(argument, value, _parameter(callee, position))
    if len(values) == 1:  # It may be a conversion, as `Store(disk)` is.
        walker.convert(function, values[0], instance_of(callee))


def _parameter(callee: Expr, position: int) -> Expr:
    """Return the type of a parameter. Those of the standard library are in no file."""
    if callee.op == Op.MEMBER and callee.subject and callee.subject.op == Op.MODULE:
        listed = TAKE_INTERFACES.get(f"{callee.subject.name}.{callee.name}", ())
        if position < len(listed) and listed[position]:
            package, _, name = listed[position].rpartition(".")
            return instance_of(member(module(package), name))
    return derived(Op.PARAMETER, callee, position)


def _callee(walker: GoWalker, function: Node) -> Expr:
    """Walk what is called, and record the site."""
    kind = function.type
    if kind == "selector_expression":
        return walk_selector(walker, function, EdgeKind.CALLS)
    if kind == "identifier" or kind == "type_identifier":
        name = walker.text(function)
        value = local(walker, name) or package_level(walker, name)
        # A conversion to a basic type runs nothing, and a literal's body is part of this definition already.
        if (name not in PREDECLARED_TYPES or value.op == Op.SYMBOL) and value not in walker.function_literals:
            walker.site(EdgeKind.CALLS, derived(Op.COPIED, value) if local(walker, name) else value, function, name)
        return value
    if kind == "qualified_type":
        return type_name(walker, function, EdgeKind.CALLS)
    if kind == "parenthesized_expression" and function.named_child_count == 1:
        return _callee(walker, function.named_children[0])
    return walker.visit(function)


def _result(callee: Expr, arguments: list[Expr]) -> Expr:
    """A library's function may be generic, and hand back what it was given. So its result is not external."""
    package = callee.subject
    if package and package.op == Op.MODULE and has_host(package.name) and set(arguments) - {UNKNOWN}:
        callee = derived(Op.INSIDE, callee)
    return call(callee, *arguments)


def _indexed_call(walker: GoWalker, function: Node, indices: list[Node], arguments: Sequence[Node]) -> Expr:
    """Walk `f[x](y)`, whose syntax does not say whether `f` is generic or holds functions."""
    callee = _callee(walker, function)
    type_arguments = [_type_argument(walker, index) for index in indices if not index.is_extra]
    return first(call(element_of(callee)), _result(callee, type_arguments + visit_all(walker, arguments)))


def _type_argument(walker: GoWalker, node: Node) -> Expr:
    value = walker.visit(node)
    return labelled(TYPE_ARGUMENT, value if "type" in node.type else instance_of(value))


@handles("variadic_argument")
def walk_spread(walker: GoWalker, node: Node) -> Expr:
    return labelled(SPREAD, walker.visit(node.child(0)))


@handles("type_conversion_expression")
def walk_conversion(walker: GoWalker, node: Node) -> Expr:
    written = node.children[0]
    operands = node.children_by_field_name("operand")
    if written.type == "generic_type":  # So the grammar reads any `f[x](y)` with one argument.
        return _indexed_call(walker, written.children[0], written.children[-1].named_children, operands)
    visit_all(walker, operands)
    return walker.visit(written)


@handles("type_instantiation_expression")
def walk_instantiation(walker: GoWalker, node: Node) -> Expr:
    name, *type_arguments = walker.code_children(node)
    visit_all(walker, type_arguments)
    return type_name(walker, name)
