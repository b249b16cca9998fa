"""Fields: the properties of classes, interfaces and object types, and the members of enums.

JavaScript need not declare one, so there the first assignment does:

    class Cart { constructor() { this.items = [] } }        // the field Cart.items
"""

from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.expressions import UNKNOWN, Expr, member
from outcrop.languages.typescript.definitions import define_variable
from outcrop.languages.typescript.nodes import key_of
from outcrop.languages.typescript.walker import MemberAssignment, TypeScriptWalker


def define_field(walker: TypeScriptWalker, name: str, token: Node, whole: Node) -> Draft:
    """Define a field of the definition that is being walked. The caller makes it a member."""
    draft = define_variable(walker, name, token, whole, "field")
    written = next((walker.text(part) for part in whole.children if part.type == "accessibility_modifier"), "public")
    draft.outline.visibility = "private" if name.startswith("#") else written
    return draft


def use_key(walker: TypeScriptWalker, kind: int, receiver: Expr, key: Node) -> Expr:
    """Record a use of the member that a key names, as in `{ total: 0 }` or `cart["total"]`, and return it."""
    name = key_of(walker, key)
    value = member(receiver, name)
    if value is not UNKNOWN:
        walker.site(kind, value, key, name)
    return value


def settle_assignments(walker: TypeScriptWalker) -> None:
    """Give each member what is assigned to it. That waits for the end, since its declaration may stand further down."""
    for assignment in walker.member_assignments:
        owner = assignment.owner
        entry = (owner.statics if assignment.static else owner.members).get(assignment.name)
        if entry is None:
            must_be_declared = bool(owner.bases) or owner.outline.kind == "class"
            if must_be_declared and not walker.is_javascript:  # It is a base's, or else a mistake.
                continue
            entry = owner.field(assignment.name, static=assignment.static)
            entry.declared.append(_define_assigned(walker, assignment).expr)
        field = walker.builder.draft_of(entry.declared[0]) if entry.declared else None
        holder = field.value if field and field.outline.kind == "field" else entry
        if assignment.declared is not UNKNOWN:
            holder.declared.append(assignment.declared)
        holder.assigned.append(assignment.value)
    walker.member_assignments.clear()


def _define_assigned(walker: TypeScriptWalker, assignment: MemberAssignment) -> Draft:
    with walker.owned_by(assignment.owner):
        return define_field(walker, assignment.name, assignment.token, assignment.statement)
