"""What a test shows of a type: by `instanceof`, a guard such as `isCart(item)`, or a tag: `item.kind === "cart"`."""

from collections.abc import Iterator

from tree_sitter import Node

from outcrop.languages.expressions import UNKNOWN, Expr, call, instance, member
from outcrop.languages.facts import Op
from outcrop.languages.syntax import Narrowing
from outcrop.languages.typescript.definitions import is_top_level
from outcrop.languages.typescript.nodes import arguments_of, is_path, operator_of
from outcrop.languages.typescript.types import plain_value
from outcrop.languages.typescript.walker import TypeScriptWalker

_TELLING = ("parenthesized_expression", "unary_expression", "binary_expression", "call_expression")


def narrowings(walker: TypeScriptWalker, test: Node, outcome: bool) -> Iterator[Narrowing]:
    if test.type not in _TELLING:
        return
    parts = walker.code_children(test)
    op = Op.NARROWED if outcome else Op.EXCLUDED
    match test.type, operator_of(walker, test):
        case "parenthesized_expression", _ if parts:
            yield from narrowings(walker, parts[-1], outcome)
        case "unary_expression", "!" if parts:
            yield from narrowings(walker, parts[-1], not outcome)
        case "binary_expression", "&&" | "||" as operator if (operator == "&&") == outcome:
            # Only the last few count, or a long chain would be read again for each of its links.
            for side in parts:
                if side.end_byte - side.start_byte < 1000:
                    yield from narrowings(walker, side, outcome)
        case "binary_expression", "instanceof" if all(map(is_path, parts)):
            yield op, parts[0], instance(walker.quietly(parts[-1]))
        case "binary_expression", "===" | "==" | "!==" | "!=" as operator if parts[-1].type == "string":
            if owner := tagged_local(walker, parts[0]):
                op = Op.NARROWED if operator.startswith("=") == outcome else Op.EXCLUDED
                yield op, owner, tag(walker, walker.text(parts[0].child_by_field_name("property")), parts[-1:])
        case "call_expression", _ if is_path(parts[0]):
            arguments = arguments_of(walker, test)
            if len(arguments) == 1 and is_path(arguments[0]):
                yield op, arguments[0], member(call(walker.quietly(parts[0]), UNKNOWN), "guarded")


def tagged_local(walker: TypeScriptWalker, tested: Node) -> Node | None:
    """Return the `item` of `item.kind`, if it is a local that may have a union as its type."""
    if walker.is_javascript or tested.type != "member_expression":
        return None
    owner = tested.child(0)
    name = walker.text(owner) if owner.type == "identifier" else ""
    scope = walker.frame.scope.binder(name)
    if scope is None or is_top_level(walker, scope) or scope.names[name] is UNKNOWN:
        return None
    return owner


def tag(walker: TypeScriptWalker, field: str, strings: list[Node]) -> Expr:
    return Expr(Op.TAG, None, " ".join([field, *[plain_value(walker, each) for each in strings]]))
