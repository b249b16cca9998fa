"""Arguments and parameters by their sorts, which tell types apart only where they are plainly different.

When `send(to: string, tries = 1)` loses `to`, the call `send("ann")` still has the right number of arguments. But text
went to a parameter for text, and now goes to one for a number.
"""

from msgspec.structs import replace

from outcrop.check.broken.gaps import naming_term
from outcrop.check.broken.version import Code, Version
from outcrop.graph.resolver.project import Symbol
from outcrop.graph.resolver.values import Instance, Value, is_function_type, is_record, symbol_of
from outcrop.languages.details import Argument, Parameter, Signature, Sort, WrittenType
from outcrop.languages.facts import COMPLETE, EdgeKind

_DEEPEST_ALIAS = 8


def with_names_followed(version: Version, function: Symbol, signature: Signature) -> Signature:
    """Return a signature whose types have only sorts. A parameter that may be `void` can be left out."""
    code = version.code(function.source.path)
    parameters = []
    for parameter in signature.parameters:
        if code and parameter.type:
            sorts = _sorts_of_type(code, parameter.type)
            is_required = parameter.is_required and "void" not in sorts
            parameters.append(replace(parameter, type=WrittenType(frozenset(sorts)), is_required=is_required))
        else:
            parameters.append(parameter)
    return replace(signature, parameters=tuple(parameters))


def _sorts_of_type(code: Code, written: WrittenType, depth: int = 0) -> set[Sort]:
    sorts = set(written.sorts)
    for name in written.names:
        sites = [each for each in code.sites_by_token.get(name, ()) if each.kind == EdgeKind.REFERENCES]
        values = [value for term in {naming_term(code, each.term) for each in sites} for value in code.evaluate(term)]
        if not values:
            sorts.add("unknown")
        for symbol in map(symbol_of, values):
            home = code.version.code(symbol.source.path) if symbol and symbol.node else None
            meant = code.version.traits(symbol).type if symbol and home else None
            sorts |= (
                _sorts_of_type(home, meant, depth + 1) if home and meant and depth < _DEEPEST_ALIAS else {"unknown"}
            )
    return sorts


def no_longer_fits(exact: Code, argument: Argument, old: Parameter, new: Parameter) -> bool:
    """The two parameters must have no sort in common, since a test may have narrowed the argument to any of its own."""
    if old.type is None or new.type is None:
        return False
    was, wanted = old.type.sorts, new.type.sorts
    if "unknown" in was | wanted or "shape" in wanted:
        return False
    given = _sorts_of_argument(exact, argument)
    if "unknown" in given or not _plain(given) <= _plain(was):
        return False
    return _plain(was).isdisjoint(_plain(wanted))


def _plain(sorts: set[Sort] | frozenset[Sort]) -> set[Sort]:
    return {"object" if sort == "shape" else sort for sort in sorts if sort not in ("nothing", "void")}


def _sorts_of_argument(exact: Code, argument: Argument) -> set[Sort]:
    if argument.sort != "unknown":
        return {argument.sort}
    return {_sort_of_value(exact, value) for value in exact.opened(argument.term)}


def _sort_of_value(exact: Code, value: Value) -> Sort:
    if is_function_type(value):
        return "object"
    if is_record(value):  # With a spread of `any`, a literal is `any`.
        return "shape" if value.step.name == COMPLETE else "unknown"
    if type(value) is not Instance:
        return "unknown"
    if value.symbol.node:
        return "shape" if exact.version.traits(value.symbol).type else "unknown"
    return exact.rules.standard_sorts.get(value.symbol.definition.name, "unknown")
