"""The sorts of value that a TypeScript type or literal stands for, as far as its text tells."""

from tree_sitter import Node

from outcrop.languages.details import Sort, WrittenType
from outcrop.languages.typescript.walker import TypeScriptWalker

_KEYWORDS: dict[str, Sort] = {
    "string": "text",
    "number": "number",
    "boolean": "truth",
    "null": "nothing",
    "undefined": "nothing",
    "void": "void",
}
_LITERALS: dict[str, Sort] = {
    "string": "text",
    "template_string": "text",
    "number": "number",
    "true": "truth",
    "false": "truth",
    "array": "object",
    "arrow_function": "object",
    "function_expression": "object",
}
_TYPES: dict[str, Sort] = {
    "array_type": "object",
    "tuple_type": "object",
    "function_type": "object",
    "object_type": "shape",
    "template_literal_type": "text",
}
_EXTRACTING = ("Awaited", "Exclude", "Extract", "NoInfer", "ReturnType")
_OF_CHOICES = ("type_annotation", "union_type", "parenthesized_type", "literal_type", "readonly_type")


def sort_of_literal(node: Node | None) -> Sort:
    return _LITERALS.get(node.type, "unknown") if node else "unknown"


def written_type(walker: TypeScriptWalker, node: Node) -> WrittenType:
    """`node` is the annotation of a parameter, or what an alias stands for."""
    sorts: set[Sort] = set()
    names = set()
    choices = [node]
    for choice in choices:
        if choice.type in _OF_CHOICES:
            choices += walker.code_children(choice)
        elif sort := _KEYWORDS.get(walker.text(choice)) or _TYPES.get(choice.type):
            sorts.add(sort)
        elif choice.type == "conditional_type":  # Only that it may be `void` is of use.
            sorts.add("unknown")
            choices += walker.code_children(choice)[2:]
        elif choice.type == "lookup_type" or walker.text(choice) in _EXTRACTING:  # It may come to anything.
            sorts.update(("unknown", "void"))
        elif choice.type == "generic_type":
            choices.append(choice.child(0))
        elif choice.type == "nested_type_identifier":
            names.add(walker.text(choice.child_by_field_name("name")))
        elif choice.type != "type_identifier":
            sorts.add(sort_of_literal(choice))
        elif declarer := _declarer_of_variable(walker, choice):
            # A function's own variable is inferred from the argument, which therefore has to be there.
            is_own = node.parent is not None and node.parent.parent in declarer.children
            sorts.update(("unknown",) if is_own else ("unknown", "void"))
        else:
            names.add(walker.text(choice))
    return WrittenType(frozenset(sorts), frozenset(names))


def _declarer_of_variable(walker: TypeScriptWalker, name: Node) -> Node | None:
    """Return the function, class or alias that has a name among its type parameters."""
    around = name.parent
    while around:
        for parameter in walker.code_children(around.child_by_field_name("type_parameters")):
            if walker.text(parameter.child_by_field_name("name")) == walker.text(name):
                return around
        around = around.parent
    return None
