"""The details of a Python file: what its calls pass and its functions take, and all that makes a judgement unsafe."""

from tree_sitter import Node

from outcrop.languages.details import Details, Parameter, Passed, Signature, Traits
from outcrop.languages.python.nodes import last_name, without_call
from outcrop.languages.python.walker import PythonWalker

_PLAIN_DECORATORS = frozenset(("abstractmethod", "classmethod", "staticmethod", "override", "final"))


def read_closely(walker: PythonWalker, root: Node, details: Details) -> None:
    drafts = {(each.outline.line, each.outline.name): each for each in walker.builder.drafts.values()}
    nodes = [root]
    for node in nodes:
        nodes += node.named_children
        if node.type == "call":
            function = node.child(0)
            token = function.child_by_field_name("attribute") or function
            details.add_call(token, walker.text(token), _passed(walker, node.child(node.child_count - 1)))
        elif node.type == "try_statement":
            details.guard(node)
        elif node.type in ("function_definition", "class_definition"):
            name = node.child_by_field_name("name")
            if name and (draft := drafts.get((name.start_point[0] + 1, walker.text(name)))):
                _read_definition(walker, node, details.of(draft), is_method=draft.outline.kind == "method")


def _read_definition(walker: PythonWalker, node: Node, traits: Traits, *, is_method: bool) -> None:
    above = node.parent.named_children if node.parent and node.parent.type == "decorated_definition" else []
    marks = {last_name(walker, without_call(each.child(1))) for each in above if each.type == "decorator"}
    if node.type == "class_definition":
        traits.is_open = bool(marks) or b"__getattr" in (node.text or b"")
    elif marks <= _PLAIN_DECORATORS:
        parameters = [
            Parameter(walker.text(each.child(0) if each.child_count else each), "default" not in each.type, True, True)
            for each in walker.code_children(node.child_by_field_name("parameters"))
        ]
        is_bound = is_method and "staticmethod" not in marks
        if not any(each.name[0] in "*/" for each in parameters):
            traits.signatures = [Signature(tuple(parameters[is_bound:]), has_receiver=is_method and not marks)]


def _passed(walker: PythonWalker, listed: Node) -> Passed:
    if listed.type != "argument_list":
        return Passed(1)
    arguments = walker.code_children(listed)
    kinds = [each.type for each in arguments]
    keywords = tuple(walker.text(each.child(0)) for each in arguments if each.type == "keyword_argument")
    positions = len(kinds) - len(keywords) - kinds.count("list_splat") - kinds.count("dictionary_splat")
    return Passed(positions, keywords, "list_splat" in kinds, "dictionary_splat" in kinds)
