"""Rust's traits and `impl` blocks. An `impl` is an extension of its type, which may be in another file."""

from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.expressions import UNKNOWN, Expr, derived, instance, labelled
from outcrop.languages.facts import EdgeKind, Op
from outcrop.languages.rust import ownership
from outcrop.languages.rust.blocks import walk_items
from outcrop.languages.rust.items import declare_item, enter_item
from outcrop.languages.rust.paths import SLICE, STR, TUPLE, last_token
from outcrop.languages.rust.types import bind_generics
from outcrop.languages.rust.walker import RustWalker
from outcrop.languages.syntax import handles

_UNNAMED = {"array_type": SLICE, "tuple_type": TUPLE}
_FIELD_OF_INNER_TYPE = {"reference_type": "type", "pointer_type": "type", "dynamic_type": "trait"}


@handles("trait_item")
def walk_trait(walker: RustWalker, node: Node) -> None:
    """An associated type is kept as one more type parameter, which is given by its name."""
    body = node.child_by_field_name("body")
    draft = declare_item(walker, "interface", node, body)
    frame = enter_item(walker, draft)
    names = frame.scope.names
    frame.receiver = draft.receiver
    names["Self"] = derived(Op.CLASS_OF, draft.receiver)
    draft.type_parameters = bind_generics(walker, node)
    for part in walker.code_children(body):
        if part.type == "associated_type":
            name = walker.text(part.child_by_field_name("name"))
            draft.type_parameters.append(walker.type_variable(name, walker.visit_field(part, "bounds")))
            names[f"Self::{name}"] = names.pop(name)
            draft.field(name).declared.append(names[f"Self::{name}"])
    for written in walker.code_children(node.child_by_field_name("bounds")):
        _inherit(walker, draft, walker.visit(written), written)
    _walk_members(walker, body, trait="")
    walker.leave()


@handles("associated_type")
def skip_associated_type(walker: RustWalker, node: Node) -> None:
    """Its trait has walked it."""


@handles("impl_item")
def walk_impl(walker: RustWalker, node: Node) -> None:
    written = node.child_by_field_name("type")
    held = ownership.of_type(walker.text(written))
    while written and written.type in _FIELD_OF_INNER_TYPE:
        written = written.child_by_field_name(_FIELD_OF_INNER_TYPE[written.type])
    name = _extended_name(walker, node, written)
    draft = walker.blocks[node.start_byte] = walker.builder.extension(walker.frame.owner, name)
    if name in (STR, SLICE, TUPLE):  # Ids should not show the prelude's spelling.
        draft.outline.qualified = draft.outline.qualified.removesuffix(name) + name.removeprefix("_")
    frame = walker.enter(draft, walker.open_scope(walker.frame.scope))
    bind_generics(walker, node)
    frame.receiver = walker.visit(written)
    frame.scope.names["Self"] = derived(Op.CLASS_OF, frame.receiver)
    frame.scope.names[ownership.KEY + "Self"] = Expr(Op.UNKNOWN, None, held)
    draft.value.declared.append(frame.receiver)
    trait = node.child_by_field_name("trait")
    body = node.child_by_field_name("body")
    if trait:
        if walker.details:
            walker.details.blocks[draft.outline.slot] = node.start_point[0] + 1
        associated = _bind_associated_types(walker, body)
        base = walker.visit(trait)
        if base.subject:
            _inherit(walker, draft, instance(base.subject, *base.arguments, *associated), trait)
    _walk_members(walker, body, trait=walker.text(last_token(trait)))
    walker.leave()


def _bind_associated_types(walker: RustWalker, body: Node | None) -> list[Expr]:
    """Bind each `type Item = T;` of an `impl`, and return them as type arguments of its trait."""
    associated = []
    for part in walker.code_children(body):
        if part.type == "type_item":
            name = walker.text(part.child_by_field_name("name"))
            value = walker.quietly(part.child_by_field_name("type"))
            walker.frame.scope.names[f"Self::{name}"] = derived(Op.CLASS_OF, value)
            associated.append(labelled(name, value))
    return associated


def _extended_name(walker: RustWalker, node: Node, written: Node | None) -> str:
    """Return the name that a type has where it is defined, or none for any type."""
    if written and written.type in _UNNAMED:
        return _UNNAMED[written.type]
    name = walker.text(last_token(written))
    parameters = walker.code_children(node.child_by_field_name("type_parameters"))
    if not name.isidentifier() or any(walker.text(each.child_by_field_name("name")) == name for each in parameters):
        return ""
    if name == "str":
        return STR
    imported = walker.item_scope.names.get(name, UNKNOWN)
    return imported.name if imported.op == Op.MEMBER else name


def _inherit(walker: RustWalker, draft: Draft, base: Expr, written: Node) -> None:
    token = last_token(written) or written
    draft.bases.append(base)
    walker.site(EdgeKind.INHERITS, base, token, walker.text(token))


def _walk_members(walker: RustWalker, body: Node | None, *, trait: str) -> None:
    if body:
        outer = walker.trait
        walker.trait = trait
        walk_items(walker, body)
        walker.trait = outer
