"""The special methods that Python calls where none is named, as `with lock:` calls `__enter__` and `__exit__`."""

from tree_sitter import Node

from outcrop.languages.details import Details, ImpliedCall, Passed
from outcrop.languages.python import call_shapes
from outcrop.languages.python.walker import PythonWalker

_OF_BUILTINS = {"len": ("__len__",), "next": ("__next__",), "iter": ("__iter__", "__getitem__")}


def read(walker: PythonWalker, details: Details) -> None:
    """The walk must be finished, so that the operands are terms."""
    for node, value in walker.operands:
        for names, passed in _calls_on(walker, node):
            details.implied_calls.append(ImpliedCall(node.start_point[0] + 1, value.position, names, passed))


def _calls_on(walker: PythonWalker, operand: Node) -> list[tuple[tuple[str, ...], Passed]]:
    user = operand.parent
    if user is None or user.parent is None:
        return []
    match user.type:
        case "call":
            return [(("__call__",), call_shapes.passed(walker, user.child(user.child_count - 1)))]
        case "argument_list":
            function = walker.text(user.parent.child(0))
            if function in _OF_BUILTINS and function not in walker.module.names:
                return [(_OF_BUILTINS[function], Passed())]
        case "subscript":
            return [_of_item(user, user.parent)]
        case "for_statement" | "for_in_clause":
            return [(("__aiter__",) if _is_async(user) else _OF_BUILTINS["iter"], Passed())]
        case "with_item" | "as_pattern":
            statement = user.parent
            while statement.type != "with_statement" and statement.parent:
                statement = statement.parent
            enter, leave = ("__aenter__", "__aexit__") if _is_async(statement) else ("__enter__", "__exit__")
            return [((enter,), Passed()), ((leave,), Passed(3))]
    return []


def _of_item(item: Node, user: Node) -> tuple[tuple[str, ...], Passed]:
    if user.type == "assignment" and user.child(0) == item:
        return ("__setitem__",), Passed(2)
    if user.type == "delete_statement":
        return ("__delitem__",), Passed(1)
    if user.type.endswith(("_list", "_pattern", "tuple", "_target")) and user.type != "argument_list":
        return ("__getitem__", "__setitem__", "__delitem__"), Passed(more_positions=True)  # It may be a target.
    return ("__getitem__",), Passed(1)


def _is_async(statement: Node) -> bool:
    return statement.child(0).type == "async"
