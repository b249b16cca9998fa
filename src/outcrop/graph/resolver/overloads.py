"""Choosing among overloads that are separate definitions, by the number and the types of the arguments."""

from collections.abc import Sequence

from outcrop.graph.resolver.calls import Arguments, Calls
from outcrop.graph.resolver.values import (
    ClassOf,
    Closure,
    Declared,
    Instance,
    TypeVariable,
    Value,
    Values,
    identity,
    is_outside,
    substituted,
)
from outcrop.languages.facts import BODY, CONSTRUCTOR, CONVERTED, RESULT, SPREAD, TYPE_ARGUMENT, Op
from outcrop.languages.language import External, Language

# What it costs to pass an argument as a parameter. Passing it as an ancestor costs that ancestor's place in the line.
_ANYTHING = 30
"""The parameter takes any value."""
_UNSURE = 40
"""The argument's ancestors are not all known, and the parameter's type may be among them."""
_UNLIKELY = 60
_CONVERSION = 100
_REST = 500
_MISFIT = 10_000
_WRONG_NUMBER = 1_000_000


class Overloads(Calls):
    def chosen(self, callees: Values, arguments: Arguments) -> Values:
        """Return the callees that fit best. Several are left where what is known of the arguments does not decide."""
        if type(made := callees[0]) is ClassOf and type(made.of) is Instance:
            constructors = self.inherited(made.of.symbol, CONSTRUCTOR)
            if made.of.arguments:
                constructors = substituted(constructors, self.bindings(made.of.symbol, made.of.arguments))
            best = constructors and self.chosen(constructors, arguments)
            return best if len(best) == 1 else (made,)
        if len(callees) == 1:
            return callees
        count = len(arguments.labels) - arguments.labels.count(TYPE_ARGUMENT) - arguments.labels.count(RESULT)
        signatures = [next(self.signatures(callee, arguments.language), None) for callee in callees]
        costs = [self._cost_of_count(signature, count) if signature else _MISFIT for signature in signatures]
        if sum(cost < _WRONG_NUMBER for cost in costs) > 1:
            for index, signature in enumerate(signatures):
                if signature and costs[index] < _WRONG_NUMBER:
                    costs[index] += self._cost_of_types(signature, arguments)
        least = min(costs)
        return tuple([callee for callee, cost in zip(callees, costs, strict=True) if cost == least])

    def fits(self, callee: Value, arguments: Arguments) -> bool:
        """Return whether a function takes this many arguments."""
        count = len(arguments.labels) - arguments.labels.count(TYPE_ARGUMENT) - arguments.labels.count(RESULT)
        signature = next(self.signatures(callee, arguments.language), None)
        return signature is None or self._cost_of_count(signature, count) < _WRONG_NUMBER

    def _cost_of_count(self, signature: Closure, count: int) -> int:
        labels = [parameter.name for parameter in self.parameters(signature) if parameter.name != TYPE_ARGUMENT]
        if count < signature.source.terms[signature.term].number:
            return _WRONG_NUMBER
        # Of two that fit alike, the one that needs no default value wins.
        return _REST if SPREAD in labels else int(count < len(labels)) if count <= len(labels) else _WRONG_NUMBER

    def _cost_of_types(self, signature: Closure, arguments: Arguments) -> int:
        cost = position = 0
        for label, term in zip(arguments.labels, arguments.terms, strict=True):
            if label in (TYPE_ARGUMENT, RESULT):
                continue
            parameter = self.parameter(signature, label, position)
            position += not label
            if parameter is None:
                return _MISFIT
            if given := arguments.evaluate(term):
                wanted = self.part(signature, parameter.subject)
                own = self.cost(given, wanted, arguments.language)
                if parameter.name == SPREAD and own >= _UNSURE:  # It may be the whole array.
                    arrays = [value.arguments[0] for value in given if type(value) is Instance and value.arguments]
                    own = min([own, *(self.cost(items, wanted, arguments.language) + 1 for items in arrays if items)])
                cost += 2 * own
        return cost

    def cost(self, given: Values, wanted: Values, language: Language) -> int:
        return min([self._cost(value, shape, language) for value in given for shape in wanted], default=_UNSURE)

    def _cost(self, given: Value, wanted: Value, language: Language) -> int:
        if type(wanted) is TypeVariable:
            if identity(given) == identity(wanted):
                return 0
            return self.cost((given,), wanted.bound, language) + 1 if wanted.bound else _ANYTHING - 1
        if type(given) is Closure or type(given) is Declared:
            return self._cost_of_function(given, wanted, language)
        if type(wanted) is Instance and wanted.symbol.definition.name == language.ROOT_CLASS:
            return _ANYTHING
        if type(given) is TypeVariable:
            return self.cost(given.bound, (wanted,), language) + 1 if given.bound else _MISFIT
        if type(given) is Instance:
            return self._cost_of_instance(given, wanted, language)
        if type(given) is External and given.depth == 1:
            return 0 if identity(wanted) == given.name else _cost_of_outsider(wanted)
        return _UNSURE

    def _cost_of_instance(self, given: Instance, wanted: Value, language: Language) -> int:
        ancestors = self.ancestors(given.symbol)
        for place, ancestor in enumerate((given, *ancestors)):
            if _same_type(ancestor, wanted):
                return min(place, _ANYTHING - 2) + (0 if place else self._cost_of_arguments(given, wanted, language))
        if given.symbol.definition.name == language.NULL:
            return _MISFIT if type(wanted) is Instance and language.is_primitive(wanted.symbol.definition.name) else 1
        converted = self.inherited(given.symbol, CONVERTED)
        for other in self.instances(converted):
            if any(_same_type(ancestor, wanted) for ancestor in (other, *self.ancestors(other.symbol))):
                return _CONVERSION + (not _same_type(other, wanted))
        is_open = External in map(type, ancestors) or not given.symbol.node
        return (
            _cost_of_outsider(wanted)
            if is_open and not language.is_primitive(given.symbol.definition.name)
            else _MISFIT
        )

    def _cost_of_arguments(self, given: Instance, wanted: Value, language: Language) -> int:
        pairs = zip(given.arguments, wanted.arguments if type(wanted) is Instance else (), strict=False)
        return sum(min(self.cost(inner, shape, language), _MISFIT // 2) for inner, shape in pairs if inner and shape)

    def _cost_of_function(self, given: Value, wanted: Value, language: Language) -> int:
        shape = next(self.signatures(wanted, language), None)
        if shape is None:
            return _UNSURE if type(wanted) is External else _MISFIT
        if type(given) is not Closure or given.source.terms[given.term].op != Op.FUNCTION:
            return 1
        if len(self.parameter_types(given)) != len(self.parameter_types(shape)):
            return _MISFIT
        # A body that gives a value prefers to be asked for one. One that gives none cannot be.
        gives, needs = self.returns(given), self.returns(shape)
        if _is_void(gives, language):
            return 0 if _is_void(needs, language) else _MISFIT
        return 2 if _is_void(needs, language) else 1

    # Overriding

    def parameter_types(self, signature: Closure) -> list[Values]:
        parameters = self.parameters(signature)
        return [self.part(signature, each.subject) for each in parameters if each.name != TYPE_ARGUMENT]

    def alike(self, function: Value, others: Sequence[Value], language: Language) -> list[Value]:
        """Return those of some functions whose parameters are the same as this one's, as far as is known."""
        own = next(self.signatures(function, language), None)
        if own is None:
            return list(others)
        types = self.parameter_types(own)
        likeness: list[tuple[int, Value]] = []
        for other in others:
            signature = next(self.signatures(other, language), None)
            theirs = self.parameter_types(signature) if signature else []
            if signature and len(theirs) == len(types):
                pairs = [_likeness(*pair) for pair in zip(types, theirs, strict=True)]
                if all(pairs):
                    likeness.append((sum(pairs), other))
        best = max((score for score, _ in likeness), default=0)
        return [other for score, other in likeness if score == best]

    def returns_alike(self, function: Value, other: Value, language: Language) -> bool:
        pairs = zip(self.signatures(function, language), self.signatures(other, language), strict=False)
        return all(_likeness(self.returns(own), self.returns(theirs)) for own, theirs in pairs)

    def with_unhidden(self, found: Values, further: Values) -> Values:
        methods = [value for value in further if type(value) is Declared and not value.symbol.definition.holds]
        if not methods:
            return found
        language = methods[0].symbol.source.language
        hidden = {identity(other) for own in found for other in self.alike(own, methods, language)}
        return (*found, *[method for method in methods if method.symbol not in hidden])

    def implementation(self, function: Declared) -> Declared:
        """Return the definition that gives a declared function its body, or else the function itself."""
        symbol = function.symbol
        term = symbol.source.language.HAS_PROTOTYPES and self.project.member(symbol, BODY, static=True)
        if not term:
            return function
        bodies = [value for value in self.value_of(symbol.source, term) if type(value) is Declared]
        language = symbol.source.language
        # Several programs in one workspace may each define the name. That cannot be told apart here.
        fitting = bodies if len(bodies) == 1 and not language.HAS_OVERLOADS else self.alike(function, bodies, language)
        return fitting[0] if len(fitting) == 1 and type(fitting[0]) is Declared else function


def _cost_of_outsider(wanted: Value) -> int:
    """Return the cost of passing something with external ancestors. None of those can be ours."""
    if type(wanted) is Instance:
        symbol = wanted.symbol
        if symbol.node or symbol.source.language.is_primitive(symbol.definition.name):
            return _MISFIT
        return _UNSURE + 1 if symbol.definition.kind == "interface" else _UNLIKELY
    return _UNSURE


def _same_type(one: Value, other: Value) -> bool:
    if type(one) is Instance and type(other) is Instance and not (one.symbol.node and other.symbol.node):
        # The workspace may be the standard library, of which the prelude is a sketch.
        return one.symbol.definition.name == other.symbol.definition.name
    return identity(one) == identity(other)


def _likeness(one: Values, other: Values) -> int:
    """Return 2 for the same type, 1 for what may be, and 0 for different types."""
    if not one or not other or TypeVariable in (type(one[0]), type(other[0])):
        return 1 + (type(one[0]) is type(other[0]) if one and other else one == other)
    first, second = one[0], other[0]
    if is_outside(one) and is_outside(other):  # One name may be spelt in full and the other not.
        return 2 * (str(identity(first)).rpartition(".")[2] == str(identity(second)).rpartition(".")[2])
    if not _same_type(first, second):
        return 2 * (type(first) is Closure and type(second) is Closure)
    if type(first) is Instance and type(second) is Instance and first.arguments and second.arguments:
        return 2 if _likeness(first.arguments[0], second.arguments[0]) else int(first.symbol.node != 0)
    return 2


def _is_void(values: Values, language: Language) -> bool:
    return any(type(value) is Instance and value.symbol.definition.name == language.VOID for value in values)
