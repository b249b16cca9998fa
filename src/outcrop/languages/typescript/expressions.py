"""The values of JavaScript's literals, operators and casts. Calls and members are in `calls`."""

from tree_sitter import Node

from outcrop.languages.control_flow import value_if
from outcrop.languages.expressions import UNKNOWN, Expr, builtin, derived, first, instance, item, member, union
from outcrop.languages.facts import EdgeKind, Op
from outcrop.languages.syntax import handles
from outcrop.languages.typescript.fields import use_key
from outcrop.languages.typescript.members import ELEMENT, INDEXED
from outcrop.languages.typescript.nodes import operator_of
from outcrop.languages.typescript.types import walk_union_type
from outcrop.languages.typescript.walker import TypeScriptWalker

_SAMPLE = 8
"""How many items of a literal decide the type of its elements."""


@handles("this")
def walk_this(walker: TypeScriptWalker, node: Node) -> Expr:
    frame = walker.frame
    return frame.narrowed.of_name("this", frame.receiver)


@handles("super")
def walk_super(walker: TypeScriptWalker, node: Node) -> Expr:
    return derived(Op.SUPER, walker.frame.receiver)


@handles("subscript_expression")
def walk_subscript(walker: TypeScriptWalker, node: Node) -> Expr:
    container = walker.visit(node.child(0))
    index = node.child_by_field_name("index")
    walker.visit(index)
    kind = index.type if index else ""
    if index and kind == "string":
        return first(use_key(walker, EdgeKind.REFERENCES, container, index), member(container, INDEXED))
    digits = walker.text(index) if kind == "number" else ""
    return item(container, int(digits) if len(digits) == 1 else -1, member(container, INDEXED))


@handles("string")
def walk_string(walker: TypeScriptWalker, node: Node) -> Expr:
    return walker.string_literal


@handles("template_string")
def walk_template(walker: TypeScriptWalker, node: Node) -> Expr:
    walker.visit_children(node)
    return walker.string_literal


@handles("regex")
def walk_regex(walker: TypeScriptWalker, node: Node) -> Expr:
    return instance(Expr(Op.NAME, None, "RegExp"))


@handles("number", "literal_type", "jsx_text", "jsx_closing_element", "property_identifier")
def walk_constant(walker: TypeScriptWalker, node: Node) -> None:
    """Nothing in these names any code."""


@handles("array")
def walk_array(walker: TypeScriptWalker, node: Node) -> Expr:
    expected = walker.take_expected()
    nodes = walker.code_children(node)
    items = [
        walker.visit_expecting(child, item(expected, position if position < _SAMPLE else -1, member(expected, ELEMENT)))
        for position, child in enumerate(nodes)
    ]
    if 1 < len(items) <= _SAMPLE and all(child.type != "spread_element" for child in nodes):
        return Expr(Op.TUPLE, None, "Array", tuple(items))
    sample = items[:_SAMPLE]
    if walker.details and len(items) > _SAMPLE:
        sample.append(walker.any_type)
    return builtin("Array", union(sample))


@handles("spread_element")
def walk_spread(walker: TypeScriptWalker, node: Node) -> Expr:
    return member(walk_last_part(walker, node), ELEMENT)


@handles("parenthesized_expression", "non_null_expression", "sequence_expression", "jsx_expression")
def walk_last_part(walker: TypeScriptWalker, node: Node) -> Expr:
    expected = walker.take_expected()
    value = UNKNOWN
    for child in walker.code_children(node):
        value = walker.visit_expecting(child, expected)
    return value


@handles("as_expression", "satisfies_expression", "type_assertion", "instantiation_expression")
def walk_cast(walker: TypeScriptWalker, node: Node) -> Expr:
    expected = walker.take_expected()
    parts = walker.code_children(node)
    if len(parts) == 1:  # `as const` names no type.
        return walker.visit_expecting(parts[0], expected)
    if len(parts) != 2 or node.type == "instantiation_expression":
        values = [walker.visit(part) for part in parts]
        return values[0] if values else UNKNOWN
    inner, written = parts[::-1] if node.type == "type_assertion" else parts
    declared = walk_union_type(walker, written) if written.type == "type_arguments" else walker.visit(written)
    value = walker.visit_expecting(inner, declared)
    return value if node.type == "satisfies_expression" else first(declared, value)


@handles("await_expression")
def walk_await(walker: TypeScriptWalker, node: Node) -> Expr:
    return derived(Op.AWAIT, walk_last_part(walker, node))


@handles("yield_expression")
def walk_yield(walker: TypeScriptWalker, node: Node) -> None:
    delegated = node.child_count > 1 and node.child(1).type == "*"
    walker.frame.yielded.append(walk_spread(walker, node) if delegated else walk_last_part(walker, node))


@handles("ternary_expression")
def walk_conditional(walker: TypeScriptWalker, node: Node) -> Expr:
    expected = walker.take_expected()
    test = node.child(0)
    walker.visit(test)
    if_true = value_if(walker, node.child_by_field_name("consequence"), test, True, expected)
    if_false = value_if(walker, node.child_by_field_name("alternative"), test, False, expected)
    return union([if_true, if_false])


@handles("binary_expression")
def walk_binary(walker: TypeScriptWalker, node: Node) -> Expr:
    expected = walker.take_expected()
    left = node.child(0)
    right = node.child_by_field_name("right")
    operator = operator_of(walker, node)
    value = walker.visit(left)
    if operator == "&&":
        return value_if(walker, right, left, True, expected)
    if operator in ("||", "??"):
        return union([value, value_if(walker, right, left, False, expected)])
    other = walker.visit(right)
    return walker.string_literal if operator == "+" and walker.string_literal in (value, other) else UNKNOWN
