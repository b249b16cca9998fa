"""JavaScript variables. One at the top of a module is a definition, as is any that is given a function or a class."""

from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.expressions import UNKNOWN, first
from outcrop.languages.scopes import Scope
from outcrop.languages.syntax import handles
from outcrop.languages.typescript.classes import define_class
from outcrop.languages.typescript.definitions import declare, define_variable, introduce, is_top_level, unwritten_type
from outcrop.languages.typescript.functions import walk_function
from outcrop.languages.typescript.nodes import EXPORTS, TRANSPARENT, function_in, names_in, statement_around
from outcrop.languages.typescript.patterns import unpack
from outcrop.languages.typescript.walker import TypeScriptWalker


@handles("lexical_declaration", "variable_declaration", "using_declaration")
def walk_declaration(walker: TypeScriptWalker, node: Node) -> None:
    scope = walker.frame.scope.function if node.type == "variable_declaration" else walker.frame.scope
    declarators = [part for part in node.named_children if part.type == "variable_declarator"]
    for declarator in declarators:
        _walk_declarator(walker, declarator, node if len(declarators) == 1 else declarator, scope)


def _walk_declarator(walker: TypeScriptWalker, node: Node, whole: Node, scope: Scope) -> None:
    token = node.child(0)
    annotation = node.child_by_field_name("type")
    right = node.child_by_field_name("value")
    name = walker.text(token) if token.type == "identifier" else ""
    function = function_in(walker, right) if name else None
    if function:
        draft = declare(walker, "function", name, token, statement_around(whole), function)
        introduce(walker, name, draft, scope)
        _walk_typed_function(walker, draft, function, annotation, right)
    elif name and right and right.type == "class":
        introduce(walker, name, define_class(walker, right, name, token, statement_around(whole)), scope)
    elif is_top_level(walker, scope) and not _is_required(walker, right):
        declare_top_level(walker, token, statement_around(whole), annotation, right, scope)
    else:
        declared = walker.visit(annotation) if annotation else unwritten_type(walker, whole, right)
        if name and declared is not UNKNOWN:
            scope.declared[name] = declared
        unpack(walker, token, first(declared, walker.visit_expecting(right, declared)), scope)


def _walk_typed_function(
    walker: TypeScriptWalker, draft: Draft, function: Node, annotation: Node | None, right: Node | None
) -> None:
    walker.enter(draft, walker.frame.scope)
    declared = walker.visit(annotation)
    while right and right.type in TRANSPARENT:
        right, *types = walker.code_children(right)
        declared = first(declared, *map(walker.visit, types))
    walker.leave()
    walk_function(walker, function, draft, declared)
    draft.value.declared.append(declared)


def declare_top_level(
    walker: TypeScriptWalker, pattern: Node, whole: Node, annotation: Node | None, right: Node | None, scope: Scope
) -> None:
    """A destructuring's first name owns the code on its right."""
    variables = [define_variable(walker, walker.text(token), token, whole) for token in names_in(pattern)]
    walker.enter(variables[0] if variables else walker.frame.owner, walker.frame.scope)
    declared = walker.visit(annotation) if annotation else unwritten_type(walker, whole, right)
    for variable in variables:
        introduce(walker, variable.outline.name, variable, scope)
    if right and right.type == "assignment_expression" and walker.text(right.child(0)) in EXPORTS and variables:
        walker.builder.file.value.assigned.append(variables[0].expr)
        walker.exported.append(variables[0].expr)
    value = walker.visit_expecting(right, declared)
    walker.leave()
    if pattern.type == "identifier":
        variables[0].value.declared.append(declared)
        variables[0].value.assigned.append(value)
    else:
        unpack(walker, pattern, first(declared, value), None)


def _is_required(walker: TypeScriptWalker, node: Node | None) -> bool:
    while node and node.type == "member_expression":
        node = node.child(0)
    return node is not None and node.type == "call_expression" and walker.text(node.child(0)) == "require"
