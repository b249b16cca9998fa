"""What TanStack Query's hooks give: the `data` of `useQuery({ queryFn: loadCart })` is what `loadCart` resolves to."""

from collections.abc import Sequence

from outcrop.languages import expressions
from outcrop.languages.expressions import UNKNOWN, Expr, derived, first, instance, member, module
from outcrop.languages.facts import Op
from outcrop.languages.typescript.nodes import package_of, property_of
from outcrop.languages.typescript.plugin import Call, TypeScriptPlugin

_PACKAGE = "@tanstack/react-query"


class ReactQuery(TypeScriptPlugin):
    calls = frozenset(("useQuery", "useSuspenseQuery", "useMutation"))

    def result_of(self, call: Call, values: Sequence[Expr], types: Sequence[Expr]) -> Expr:
        if not values or package_of(self.walker, call.function) != _PACKAGE:
            return UNKNOWN
        options = values[0]
        if call.name == "useMutation":
            mutate = member(options, "mutationFn")
            data = first(*types[:1], _resolved(mutate))
            given = first(*types[2:3], derived(Op.PARAMETER, mutate))
            return instance(member(module(_PACKAGE), "UseMutationResult"), data, UNKNOWN, given)
        if property_of(self.walker, call.arguments[0], "select"):
            data = first(*types[2:3], expressions.call(member(options, "select")))
        else:
            data = first(*types[:1], _resolved(member(options, "queryFn")))
        return instance(member(module(_PACKAGE), "UseQueryResult"), data)


def _resolved(function: Expr) -> Expr:
    return derived(Op.AWAIT, expressions.call(function))


PLUGIN = ReactQuery
