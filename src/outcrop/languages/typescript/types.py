"""TypeScript types. A type is walked like an expression, and its value is an instance of it."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from outcrop.languages import plain
from outcrop.languages.expressions import UNKNOWN, Expr, builtin, call, derived, first, instance, item, member, union
from outcrop.languages.facts import SPREAD, TYPE_ARGUMENT, EdgeKind, Op
from outcrop.languages.syntax import handles
from outcrop.languages.typescript.fields import use_key
from outcrop.languages.typescript.imports import import_module
from outcrop.languages.typescript.members import ELEMENT, INDEXED
from outcrop.languages.typescript.nodes import key_of
from outcrop.languages.typescript.walker import TypeScriptWalker

_PRIMITIVES = {"string": "String", "number": "Number"}
_WIDEST = ("any", "unknown", "object")
_READ_AS_NAMES = ("bigint", "intrinsic", "null", "undefined")
"""Predefined types that the grammar may take for names. No definition can be meant, though a value may share one."""
_PLAIN = {
    "boolean": "false true",
    "true": "true",
    "false": "false",
    "null": plain.NONE,
    "undefined": plain.NONE,
    "void": f"{plain.NONE} {plain.VOID}",
}
_MAY_BE_PLAIN = re.compile(f"""{"|".join(_PLAIN)}|["']""".encode()).search
_OPTIONAL = ("optional_parameter", "assignment_pattern")
_WRAPPERS = (
    *("type_annotation", "parenthesized_type", "readonly_type", "optional_type", "constraint", "default_type"),
    *("union_type", "intersection_type", "opting_type_annotation", "omitting_type_annotation"),
    *("type_predicate_annotation", "adding_type_annotation"),
)


@handles(*_WRAPPERS)
def walk_union_type(walker: TypeScriptWalker, node: Node) -> Expr:
    """An intersection has the members of all its parts, which is how a union is searched too."""
    if node.named_child_count == 1:
        return walker.visit(node.named_child(0))
    if walker.details and node.type == "intersection_type":
        parts = map(walker.visit, walker.code_children(node))
        return union([walker.any_type if part is UNKNOWN else part for part in parts])
    return union(map(walker.visit, node.named_children))


@handles("predefined_type")
def walk_primitive(walker: TypeScriptWalker, node: Node) -> Expr:
    name = _PRIMITIVES.get(walker.text(node))
    if name:
        return builtin(name)
    return walker.any_type if walker.details and walker.text(node) in _WIDEST else UNKNOWN


def with_plain(walker: TypeScriptWalker, declared: Expr, written: Node | None) -> Expr:
    """Return a type as a signature or a field records it."""
    if written is None or not _MAY_BE_PLAIN(walker.source, *written.byte_range):
        return declared
    return plain.marked(declared, [plain_value(walker, choice) for choice in _choices(walker, written)])


def plain_value(walker: TypeScriptWalker, node: Node) -> str:
    if node.type == "string":
        return plain.text(walker.source[node.start_byte + 1 : node.end_byte - 1])
    return _PLAIN.get(walker.text(node), "")


@handles("type_identifier", "nested_type_identifier")
def walk_named_type(walker: TypeScriptWalker, node: Node) -> Expr:
    if walker.text(node) in _READ_AS_NAMES:
        return UNKNOWN
    value = instance(type_name(walker, node))
    return walker.any_type if value is UNKNOWN else value


def type_name(walker: TypeScriptWalker, node: Node | None) -> Expr:
    if node and node.type == "type_identifier":
        return walker.use_name(node)
    if node and node.type == "identifier" and walker.shown.startswith(b"import(", node.start_byte):
        return import_module(walker, node, type_only=True)  # It was respelled as a name, for the grammar's sake.
    if node is None or node.type not in ("nested_type_identifier", "nested_identifier"):
        return walker.visit(node)
    outer = type_name(walker, node.child(0))
    return walker.use_member(EdgeKind.REFERENCES, node, outer, node.child(node.child_count - 1))


@handles("generic_type")
def walk_generic(walker: TypeScriptWalker, node: Node) -> Expr:
    name = node.child(0)
    arguments = type_arguments(walker, node)
    match walker.text(name), arguments:
        case "ReturnType" | "InstanceType", [function]:
            return call(function)
        case "Awaited", [promised]:
            return derived(Op.AWAIT, promised)
        case "Pick" | "Omit" as utility, [_, _] if not walker.frame.scope.binder(utility):
            return _picked(walker, node, instance(type_name(walker, name), *arguments), keeps=utility == "Pick")
    return instance(type_name(walker, name), *arguments)


def _picked(walker: TypeScriptWalker, node: Node, value: Expr, *, keeps: bool) -> Expr:
    """The keys of `Pick<Cart, "id" | "total">` decide which members it has, where they are all written out."""
    keys = list(_choices(walker, walker.code_children(node.child_by_field_name("type_arguments"))[1]))
    names = [key_of(walker, key) for key in keys if key.type == "string"]
    if len(names) < len(keys) or any(" " in name for name in names):
        return value
    return Expr(Op.PICKED, value, " ".join(names), (), int(keeps))


def _choices(walker: TypeScriptWalker, node: Node) -> Iterator[Node]:
    """Yield the sides of a union, or else the type itself."""
    if node.type in ("type_annotation", "union_type", "parenthesized_type", "literal_type"):
        for part in walker.code_children(node):
            yield from _choices(walker, part)
    else:
        yield node


def type_arguments(walker: TypeScriptWalker, node: Node) -> list[Expr]:
    listed = node.child_by_field_name("type_arguments")
    return list(map(walker.visit, walker.code_children(listed))) if listed else []


@handles("array_type")
def walk_array_type(walker: TypeScriptWalker, node: Node) -> Expr:
    return builtin("Array", walker.visit(node.child(0)))


@handles("tuple_type")
def walk_tuple_type(walker: TypeScriptWalker, node: Node) -> Expr:
    items = [walker.visit(child.child_by_field_name("type") or child) for child in walker.code_children(node)]
    return Expr(Op.TUPLE, None, "Array", tuple(items))


@handles("this_type")
def walk_this_type(walker: TypeScriptWalker, node: Node) -> Expr:
    return walker.frame.receiver_class.receiver if walker.frame.receiver_class else UNKNOWN


@handles("type_query")
def walk_type_query(walker: TypeScriptWalker, node: Node) -> Expr:
    return type_name(walker, node.child(node.child_count - 1))


@handles("lookup_type")
def walk_lookup_type(walker: TypeScriptWalker, node: Node) -> Expr:
    subject, *keys = walker.code_children(node)
    value = walker.visit(subject)
    key = "".join(map(walker.text, keys))
    for inner in keys:
        walker.visit(inner)
    if keys and key[:1] in "\"'":
        if len(keys) == 1 and keys[0].type == "literal_type":
            return derived(Op.COPIED, use_key(walker, EdgeKind.REFERENCES, value, keys[0]))
        return member(value, key[1:-1])
    return item(value, int(key) if key.isdecimal() and len(key) == 1 else -1, member(value, INDEXED))


@handles("type_predicate")
def walk_predicate(walker: TypeScriptWalker, node: Node) -> Expr:
    return builtin("Guard", walker.visit_field(node, "type"))


@handles("conditional_type")
def walk_conditional_type(walker: TypeScriptWalker, node: Node) -> Expr:
    """It is known only where one side is, as in `T extends U ? Result : never`."""
    alternative = node.child_by_field_name("alternative")
    with walker.inner_block():
        walker.visit_field(node, "left")
        walker.visit_field(node, "right")
        consequence = walker.visit_field(node, "consequence")
        walker.visit(alternative)
    return first(walker.any_type, consequence) if walker.text(alternative) == "never" else walker.any_type


@handles("infer_type", "mapped_type_clause")
def walk_local_type(walker: TypeScriptWalker, node: Node) -> None:
    name, *rest = walker.code_children(node)
    if walker.frame.scope is not walker.module:
        walker.bind(walker.text(name), UNKNOWN)
    for part in rest:
        walker.visit(part)


@handles("function_type", "constructor_type", "call_signature", "construct_signature", "method_signature")
def walk_function_type(walker: TypeScriptWalker, node: Node) -> Expr:
    with walker.inner_block():
        parameters = [(TYPE_ARGUMENT, variable) for variable in declare_type_parameters(walker, node)]
        required = 0
        for parameter in walker.code_children(node.child_by_field_name("parameters")):
            pattern = parameter.child_by_field_name("pattern")
            declared = walker.visit_field(parameter, "type")
            if pattern and pattern.type != "this":
                required += add_parameter(walker, parameters, parameter, declared)
                if f"typeof {walker.text(pattern)}" in walker.text(node):  # The types after it may ask for its type.
                    walker.bind(walker.text(pattern), declared)
        written = node.child_by_field_name("return_type") or node.child_by_field_name("type")
        returns = with_plain(walker, walker.visit(written), written)
    return walker.function_value(returns, parameters, required)


def add_parameter(walker: TypeScriptWalker, parameters: list[tuple[str, Expr]], node: Node, declared: Expr) -> int:
    """Add a parameter to a signature, and return how many arguments it requires."""
    if (node.child_by_field_name("pattern") or node).type != "rest_pattern":
        parameters.append(("", with_plain(walker, declared, node.child_by_field_name("type"))))
        is_optional = node.type in _OPTIONAL or node.child_by_field_name("value")
        return 0 if is_optional else 1
    written = walker.text(node.child_by_field_name("type"))
    if declared.op == Op.TUPLE and "?" not in written and "..." not in written:
        parameters += [("", each) for each in declared.arguments]
        return len(declared.arguments)
    parameters.append((SPREAD, member(declared, ELEMENT)))
    return 0


def declare_type_parameters(walker: TypeScriptWalker, node: Node) -> list[Expr]:
    """Bind the `<T, U extends Bound>` of a declaration in the current scope."""
    variables = []
    for parameter in walker.code_children(node.child_by_field_name("type_parameters")):
        name = walker.text(parameter.child_by_field_name("name"))
        walker.bind(name, UNKNOWN)
        bound = walker.visit_field(parameter, "constraint")
        default = walker.visit_field(parameter, "value")
        variables.append(walker.type_variable(name, default if bound is UNKNOWN else bound))
    return variables
