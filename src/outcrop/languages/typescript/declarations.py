"""TypeScript and JavaScript declarations: functions, aliases, enums and namespaces."""

from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.expressions import UNKNOWN, Expr, derived, union
from outcrop.languages.facts import Op
from outcrop.languages.syntax import handles
from outcrop.languages.typescript.definitions import declare, define_variable, introduce, overloaded
from outcrop.languages.typescript.exports import export
from outcrop.languages.typescript.fields import define_field
from outcrop.languages.typescript.functions import walk_function
from outcrop.languages.typescript.nodes import is_ambient, key_of, statement_around
from outcrop.languages.typescript.types import declare_type_parameters, type_name
from outcrop.languages.typescript.walker import TypeScriptWalker


@handles("function_declaration", "generator_function_declaration", "function_signature")
def walk_function_declaration(walker: TypeScriptWalker, node: Node) -> None:
    token = node.child_by_field_name("name")
    if token is None:
        walker.visit_children(node)
        return
    name = walker.text(token)
    whole = statement_around(node)
    known = walker.frame.scope.names.get(name, UNKNOWN)
    namesakes = [known, *known.arguments] if known.op == Op.UNION else [known]
    draft = overloaded(walker, namesakes, token, whole, node)
    if draft is None:
        draft = declare(walker, "function", name, token, whole, node)
        introduce(walker, name, draft)
    if name[:1].isupper():  # By convention such a function is called with `new`.
        walk_function(walker, node, draft, UNKNOWN, draft.receiver, draft)
    else:
        walk_function(walker, node, draft)


@handles("type_alias_declaration")
def walk_type_alias(walker: TypeScriptWalker, node: Node) -> None:
    token = node.child_by_field_name("name") or node
    whole = statement_around(node)
    draft = define_variable(walker, walker.text(token), token, whole)
    draft.outline.kind = "type"
    walker.enter(draft, walker.open_scope(walker.frame.scope, block=True))
    draft.type_parameters = declare_type_parameters(walker, node)
    written = node.child_by_field_name("value")
    aliased = walker.visit(written)
    draft.value.declared.append(derived(Op.CLASS_OF, aliased))
    if written and written.type in ("object_type", "intersection_type"):
        members = [(member.name, member.subject or UNKNOWN) for member in _members_of(aliased)]
        walker.builder.share_interface(draft, members)
    walker.leave()
    introduce(walker, draft.outline.name, draft)


@handles("enum_declaration")
def walk_enum(walker: TypeScriptWalker, node: Node) -> None:
    token = node.child_by_field_name("name") or node
    draft = declare(walker, "class", walker.text(token), token, statement_around(node), node)
    introduce(walker, draft.outline.name, draft)
    walker.enter(draft, walker.open_scope(walker.frame.scope, block=True))
    for part in walker.code_children(node.child_by_field_name("body")):
        if part.is_error:
            continue
        key = part.child_by_field_name("name") or part
        field = define_field(walker, key_of(walker, key), key, part)
        draft.field(field.outline.name, static=True).declared.append(field.expr)
        with walker.owned_by(field):
            walker.visit_field(part, "value")
        walker.bind(field.outline.name, field.expr)  # The members after it may name it bare.
    walker.leave()


@handles("internal_module", "module")
def walk_namespace(walker: TypeScriptWalker, node: Node) -> None:
    token = node.child_by_field_name("name") or node
    names = [key_of(walker, token)] if token.type == "string" else walker.text(token).split(".")
    _define_namespace(walker, node, token, names)


def _define_namespace(walker: TypeScriptWalker, node: Node, token: Node, names: list[str]) -> Draft:
    """Define the first name of `namespace A.B {}`, with the others inside it."""
    draft = define_variable(walker, names[0], token, statement_around(node))
    if token.type != "string":
        introduce(walker, names[0], draft)
    scope = walker.enter(draft, walker.open_scope(walker.frame.scope)).scope
    walker.namespaces[scope] = draft
    if names[1:]:
        export(walker, names[1], _define_namespace(walker, node, token, names[1:]).expr)
    elif body := node.child_by_field_name("body"):
        walker.visit_children(body)
        if is_ambient(node):
            for name, value in scope.names.items():
                if name not in draft.statics:
                    export(walker, name, value)
    walker.leave()
    return draft


def _members_of(written: Expr) -> list[Expr]:
    """Return the labelled members of an object type, or of all those in an intersection."""
    if written.op == Op.RECORD:
        return list(written.arguments)
    if written.op == Op.UNION:
        return [member for part in written.arguments for member in _members_of(part)]
    return []


@handles("import_alias")
def walk_import_alias(walker: TypeScriptWalker, node: Node) -> None:
    name, *target = walker.code_children(node)
    walker.bind(walker.text(name), union([type_name(walker, each) for each in target]))
