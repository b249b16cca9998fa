"""Rust's patterns, and the variables that they bind."""

from tree_sitter import Node

from outcrop.languages.expressions import UNKNOWN, Expr, call, first, instance, item, member, union
from outcrop.languages.facts import Op
from outcrop.languages.rust import ownership
from outcrop.languages.rust.ownership import OWNED, UNSURE
from outcrop.languages.rust.paths import PATHS, last_token, use_path
from outcrop.languages.rust.walker import RustWalker
from outcrop.languages.typed import instance_of

LOCAL = "$"
"""It starts a variable's name in a scope, since a path can start with a module of the same name."""
FIELD = "."
"""It starts a field's name as a member, since a method can have the same name. A variant's is `.Variant.field`."""
Holders = list[tuple[Expr, str]]
"""Where some fields may be: each a value, and the start of their names as its members."""


def element_of(iterable: Expr) -> Expr:
    return instance(member(call(member(iterable, "into_iter")), "Item"))


def unwrapped(value: Expr) -> Expr:
    return call(member(value, "unwrap"))


def bind_local(walker: RustWalker, name: str, value: Expr, held: str = UNSURE) -> None:
    """`held` is a letter of `ownership`."""
    names = walker.frame.scope.names
    names[LOCAL + name] = value
    if held != UNSURE or ownership.KEY + name in names:
        names[ownership.KEY + name] = Expr(Op.UNKNOWN, None, held)


def ownership_of(walker: RustWalker, node: Node | None) -> str:
    """Return whether an expression is owned or borrowed."""
    if node is None:
        return UNSURE
    kind = node.type
    if kind in ("identifier", "self"):
        return walker.frame.scope.names.get(ownership.KEY + walker.text(node), UNKNOWN).name or UNSURE
    if kind in ("parenthesized_expression", "reference_expression") and node.named_child_count:
        inner = ownership_of(walker, node.named_children[-1])
        is_mutable = node.named_children[0].type == "mutable_specifier"
        return ownership.borrowed(inner, is_mutable) if kind == "reference_expression" else inner
    return OWNED if kind == "struct_expression" else UNSURE


def unpack(walker: RustWalker, pattern: Node | None, value: Expr, held: str = UNSURE) -> None:
    """Bind the variables of a pattern to the parts of a value."""
    if pattern is None:
        return
    match pattern.type:
        case "identifier" | "self" if not walker.text(pattern)[:1].isupper():
            bind_local(walker, walker.text(pattern), value, held)
        case "identifier" | "scoped_identifier":
            use_path(walker, pattern)
        case "tuple_pattern":
            for position, part in _with_positions(pattern.children):
                unpack(walker, part, UNKNOWN if position is None else item(value, position, UNKNOWN))
        case "slice_pattern":
            for part in walker.code_children(pattern):
                unpack(walker, part, value if walker.text(part).endswith("..") else element_of(value))
        case "tuple_struct_pattern":
            holders = _holders(walker, pattern, value)
            for position, part in _with_positions(pattern.children[1:]):
                unpack(walker, part, _field(holders, str(position)))
        case "struct_pattern":
            _unpack_struct(walker, pattern, value)
        case "mut_pattern" | "ref_pattern" | "reference_pattern" | "captured_pattern" | "or_pattern":
            for part in reversed(pattern.named_children):
                unpack(walker, part, value)
        case "range_pattern":
            for bound in pattern.named_children:
                if bound.type in ("identifier", "scoped_identifier"):
                    use_path(walker, bound)
        case "const_block" | "macro_invocation":
            walker.visit(pattern)


def _unpack_struct(walker: RustWalker, pattern: Node, value: Expr) -> None:
    holders = _holders(walker, pattern, value)
    for part in pattern.named_children:
        if part.type == "field_pattern" and (token := part.child_by_field_name("name")):
            name = walker.text(token)
            walker.refer_to(union(_choices(holders, name)), token)
            if inner := part.child_by_field_name("pattern"):
                unpack(walker, inner, _field(holders, name))
            else:
                bind_local(walker, name, _field(holders, name))


def _with_positions(children: list[Node]) -> list[tuple[int | None, Node]]:
    """Return the parts of a pattern with their positions, which are not known after a `..`."""
    parts: list[tuple[int | None, Node]] = []
    position: int | None = 0
    for part in children:
        if part.type == "remaining_field_pattern":
            position = None
        elif part.type == "," and position is not None:
            position += 1
        elif part.is_named:
            parts.append((position, part))
    return parts


def _holders(walker: RustWalker, pattern: Node, value: Expr) -> Holders:
    """The fields of a variant or a struct are in the value, or else in the type that the pattern names."""
    written = pattern.child_by_field_name("type")
    named = use_path(walker, written)
    walker.note_listing(named, pattern)
    prefix = f"{FIELD}{walker.text(last_token(written))}{FIELD}"
    if prefix in (".Some.", ".Ok.", ".Err."):
        return [(value, prefix)]
    enum = instance_of(named.subject) if written and written.type in PATHS and named.subject else call(named)
    return [(value, prefix), (enum, prefix), (value, FIELD), (instance_of(named), FIELD)]


def _field(holders: Holders, name: str) -> Expr:
    return first(*_choices(holders, name))


def _choices(holders: Holders, name: str) -> list[Expr]:
    return [member(holder, prefix + name) for holder, prefix in holders]
