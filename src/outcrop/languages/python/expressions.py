"""The values of Python's literals, comprehensions and operators. Calls and attributes are in `calls`."""

from tree_sitter import Node

from outcrop.languages.control_flow import assume, end_optional, value_if
from outcrop.languages.expressions import UNKNOWN, Expr, builtin, call, derived, first, item, member, union
from outcrop.languages.facts import EdgeKind, Op
from outcrop.languages.python.assignments import assign
from outcrop.languages.python.fields import use_key
from outcrop.languages.python.nodes import is_and
from outcrop.languages.python.protocols import element_of, next_of
from outcrop.languages.python.walker import PythonWalker
from outcrop.languages.syntax import handles

_COMPREHENSIONS = {"list_comprehension": "list", "set_comprehension": "set", "generator_expression": "Generator"}
_OPERATORS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "|": "__or__", "&": "__and__"}
_SAMPLE = 8
"""How many items of a literal decide the type of its elements."""


@handles("string")
def walk_string(walker: PythonWalker, node: Node) -> Expr:
    if walker.source[node.start_byte] not in b"\"'":
        for part in node.named_children:
            if part.type == "interpolation":
                walker.visit_children(part)
    return walker.str_literal


@handles("concatenated_string")
def walk_concatenated_string(walker: PythonWalker, node: Node) -> Expr:
    walker.visit_children(node)
    return walker.str_literal


@handles("integer", "float", "true", "false", "none", "pass_statement", "ellipsis")
def walk_constant(walker: PythonWalker, node: Node) -> None:
    """These say nothing: `x = None` and `x = 0` are mostly placeholders for a real value."""


@handles("list", "set", "tuple", "expression_list")
def walk_sequence(walker: PythonWalker, node: Node) -> Expr:
    items = []
    spread = False
    for child in node.named_children:
        kind = child.type
        if kind == "list_splat":
            spread = True
            items.append(element_of(walker.visit(child.named_child(0))))
        elif kind != "comment":
            items.append(walker.handlers[child.kind_id](walker, child) or UNKNOWN)
    container = "tuple" if node.type == "expression_list" else node.type
    if container == "tuple" and len(items) <= _SAMPLE and not spread:
        return Expr(Op.TUPLE, None, container, tuple(items))
    return builtin(container, union(items[:_SAMPLE]))


@handles("dictionary")
def walk_dictionary(walker: PythonWalker, node: Node) -> Expr:
    values = [walker.visit(child) for child in node.named_children]
    # The values of a literal are often of mixed types, and a lookup takes just one of them.
    return builtin("dict", UNKNOWN, values[0] if len(set(values)) == 1 else UNKNOWN)


@handles("pair")
def walk_pair(walker: PythonWalker, node: Node) -> Expr:
    walker.visit(node.child(0))
    return walker.visit_field(node, "value")


@handles(*_COMPREHENSIONS, "dictionary_comprehension")
def walk_comprehension(walker: PythonWalker, node: Node) -> Expr:
    clauses = node.named_children
    # Only the first iterable is evaluated outside it, where a class body's names can be seen.
    outermost = next((clause for clause in clauses if clause.type == "for_in_clause"), node)
    iterable = walker.visit_field(outermost, "right")
    with walker.inner_block():
        walker.flow.enter_branch()
        for clause in clauses:
            if clause.type == "for_in_clause":
                iterable = iterable if clause is outermost else walker.visit_field(clause, "right")
                walker.operand(clause.child_by_field_name("right"), iterable)
                assign(walker, clause.child_by_field_name("left"), next_of(clause, iterable))
            elif clause.type == "if_clause":
                walker.visit_children(clause)
                assume(walker, clause.named_child(0), True)
        value = walker.visit_field(node, "body")
        end_optional(walker)
    container = _COMPREHENSIONS.get(node.type)
    return builtin(container, value) if container else builtin("dict", UNKNOWN, value)


@handles("subscript")
def walk_subscript(walker: PythonWalker, node: Node) -> Expr:
    value, *indexes = node.named_children
    container = walker.operand(value, walker.visit(value))
    for index in indexes:
        walker.visit(index)
    if container is UNKNOWN or not indexes:
        return UNKNOWN
    kind = indexes[0].type
    if kind == "slice":
        return container
    element = call(member(container, "__getitem__"), UNKNOWN)
    if kind == "string":
        return first(element, use_key(walker, EdgeKind.REFERENCES, container, indexes[0]))
    digits = walker.text(indexes[0]) if kind == "integer" else ""
    return item(container, int(digits) if len(digits) == 1 else -1, element)


@handles("parenthesized_expression")
def walk_parenthesized(walker: PythonWalker, node: Node) -> Expr:
    return union([walker.visit(child) for child in node.named_children])


@handles("await")
def walk_await(walker: PythonWalker, node: Node) -> Expr:
    return derived(Op.AWAIT, walk_parenthesized(walker, node))


@handles("yield")
def walk_yield(walker: PythonWalker, node: Node) -> None:
    value = walk_parenthesized(walker, node)
    delegated = node.child_count > 1 and node.child(1).type == "from"
    walker.frame.yielded.append(element_of(value) if delegated else value)


@handles("conditional_expression")
def walk_conditional(walker: PythonWalker, node: Node) -> Expr:
    parts = walker.code_children(node)
    if len(parts) != 3:
        return walk_parenthesized(walker, node)
    walker.visit(parts[1])
    return union([value_if(walker, parts[0], parts[1], True), value_if(walker, parts[2], parts[1], False)])


@handles("boolean_operator")
def walk_boolean(walker: PythonWalker, node: Node) -> Expr:
    left = node.child(0)
    value = walker.visit(left)
    both = is_and(walker, node)
    other = value_if(walker, node.child_by_field_name("right"), left, both)
    return other if both else union([value, other])


@handles("binary_operator")
def walk_binary(walker: PythonWalker, node: Node) -> Expr:
    left = walker.visit(node.child(0))
    right = walker.visit_field(node, "right")
    if left is walker.str_literal or (left.op == Op.BUILTIN and left.name == "list"):
        return left
    method = _OPERATORS.get(walker.text(node.child_by_field_name("operator")))
    return call(member(left, method), right) if method else UNKNOWN


@handles("named_expression")
def walk_walrus(walker: PythonWalker, node: Node) -> Expr:
    value = walker.visit_field(node, "value")
    walker.flow.assign(walker.frame.scope.function, walker.text(node.child(0)), value)
    return value
