"""The types that every file can name with no import.

They stand in `declare global { ... }`, or in a file that has only declarations and neither imports nor exports.
"""

from tree_sitter import Node

from outcrop.languages.expressions import UNKNOWN, instance
from outcrop.languages.facts import GLOBALS
from outcrop.languages.syntax import handles
from outcrop.languages.typescript.walker import TypeScriptWalker

_TYPES = ("interface_declaration", "type_alias_declaration")


@handles("ambient_declaration")
def walk_ambient(walker: TypeScriptWalker, node: Node) -> None:
    body = node.child(node.child_count - 1)
    if body.type != "statement_block":
        walker.visit_children(node)
        return
    with walker.inner_block():  # It is that of `declare global`.
        walker.visit_children(body)
        _share_types(walker, body)


def share_if_script(walker: TypeScriptWalker, root: Node) -> None:
    if all(part.type in (*_TYPES, "ambient_declaration") for part in walker.code_children(root)):
        _share_types(walker, root)


def _share_types(walker: TypeScriptWalker, block: Node) -> None:
    for statement in walker.code_children(block):
        for part in (statement, *statement.named_children):  # The latter is behind `declare` or `export`.
            if part.type in _TYPES or part.type == "internal_module":
                name = walker.text(part.child_by_field_name("name"))
                declared = walker.frame.scope.names.get(name, UNKNOWN)
                walker.builder.share(GLOBALS, name, declared)
                if name == "Window":
                    walker.builder.share(GLOBALS, "window", instance(declared))
