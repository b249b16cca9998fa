"""Choosing among overloads that are separate definitions, by the number and the types of the arguments."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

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
_CONVERSION = 100
_REST = 500
_UNLIKELY = 1_000
_MISFIT = 10_000
_WRONG_NUMBER = 1_000_000


class _Candidate(Struct):
    callee: Value
    signature: Closure
    cost: float
    guessed: list[Values] = []
    """The types that it wants of the arguments of which nothing is known."""


class Overloads(Calls):
    def chosen(self, callees: Values, arguments: Arguments, *, surely: bool = False) -> Values:
        """Return the callees that fit best. Several are left where what is known of the arguments does not decide."""
        if type(made := callees[0]) is ClassOf and type(made.of) is Instance:
            constructors = self.inherited(made.of.symbol, CONSTRUCTOR)
            if made.of.arguments:
                constructors = substituted(constructors, self.bindings(made.of.symbol, made.of.arguments))
            fitting = constructors and self.chosen(constructors, arguments)
            return fitting if len(fitting) == 1 and type(fitting[0]) is Declared else (made,)
        if len(callees) == 1 and not surely:
            return callees
        count = _count_of(arguments)
        candidates = [
            _Candidate(callee, signature, self._cost_of_count(signature, count))
            for callee in callees
            if (signature := next(self.signatures(callee, arguments.language), None))
        ]
        # What is external takes the calls that none of ours does.
        outside = tuple([callee for callee in callees if type(callee) is External])
        candidates = [each for each in candidates if each.cost < _WRONG_NUMBER]
        if len(candidates) > 1 or outside or surely:
            for each in candidates:
                self._weigh(each, arguments)
        if surely:
            candidates = [each for each in candidates if each.cost < 2 * _UNSURE and not each.guessed]
        best = min(candidates, key=attrgetter("cost"), default=None)
        if best is None or (outside and best.cost >= _MISFIT):
            return outside[:1] or (() if surely else callees)
        return tuple([each.callee for each in candidates if each is best or _is_rival(each, best)])

    def fits(self, callee: Value, arguments: Arguments) -> bool:
        """Return whether a function takes this many arguments."""
        signature = next(self.signatures(callee, arguments.language), None)
        return signature is None or self._cost_of_count(signature, _count_of(arguments)) < _WRONG_NUMBER

    def takes(self, callee: Value, arguments: Arguments) -> bool:
        """Return whether a function has a parameter for each argument, and an argument for each that it needs."""
        signature = next(self.signatures(callee, arguments.language), None) if type(callee) is Declared else None
        if signature is None or SPREAD in arguments.labels:
            return True
        labels = {"", *(parameter.name for parameter in self.parameters(signature))}
        return self.fits(callee, arguments) and (SPREAD in labels or labels.issuperset(arguments.labels))

    def _cost_of_count(self, signature: Closure, count: int) -> int:
        labels = [parameter.name for parameter in self.parameters(signature) if parameter.name != TYPE_ARGUMENT]
        if count < signature.source.terms[signature.term].number:
            return _WRONG_NUMBER
        # Of two that fit alike, the one that needs no default value wins.
        return _REST if SPREAD in labels else int(count < len(labels)) if count <= len(labels) else _WRONG_NUMBER

    def _weigh(self, candidate: _Candidate, arguments: Arguments) -> None:
        position = 0
        for label, term in zip(arguments.labels, arguments.terms, strict=True):
            if label in (TYPE_ARGUMENT, RESULT):
                continue
            parameter = self.parameter(candidate.signature, label, position)
            position += not label
            if parameter is None:
                candidate.cost += _MISFIT
                continue
            given, wanted = arguments.evaluate(term), self.part(candidate.signature, parameter.subject)
            if not given or (type(given[0]) is External and given[0].depth != 1):
                candidate.guessed.append(wanted)
                continue
            cost = self.cost(given, wanted, arguments.language)
            if parameter.name == SPREAD and cost >= _ANYTHING:  # It may be the whole array.
                for array in self.instances(given):
                    if array.symbol.definition.name == arguments.language.ARRAY and array.arguments:
                        cost = min(cost, self.cost(array.arguments[0], wanted, arguments.language) - _REST / 2)
            candidate.cost += 2 * cost

    def cost(self, given: Values, wanted: Values, language: Language) -> float:
        return min([self._cost(value, shape, language) for value in given for shape in wanted], default=_UNSURE)

    def _cost(self, given: Value, wanted: Value, language: Language) -> float:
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
            return 0 if identity(wanted) == given.name else self._cost_of_outsider(given, wanted, language)
        return _UNSURE

    def _cost_of_instance(self, given: Instance, wanted: Value, language: Language) -> float:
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
        outsiders = [self._cost_of_outsider(each, wanted, language) + 1 for each in ancestors if type(each) is External]
        # The prelude lists all the ancestors that are in the prelude, but no others.
        is_sketch = not given.symbol.node and not language.is_primitive(given.symbol.definition.name)
        return min([*outsiders, _UNLIKELY if is_sketch and type(wanted) is External else _MISFIT])

    def _cost_of_outsider(self, given: External, wanted: Value, language: Language) -> float:
        """Nothing is known of an external type's ancestors, but that none is ours."""
        if type(wanted) is not Instance:
            return _UNSURE + (not given.name.endswith(str(identity(wanted)).rpartition(".")[2]))
        definition = wanted.symbol.definition
        if wanted.symbol.node or language.is_primitive(definition.name):
            return _MISFIT
        for base in self.builtin(language, language.conventional_base(given.name)):
            if type(base) is ClassOf and self._cost(base.of, wanted, language) < _ANYTHING:
                return self._cost(base.of, wanted, language) + 1
        if given.name.endswith(definition.name):
            return _ANYTHING - 2
        return _UNSURE + 2 if definition.kind == "interface" else _UNLIKELY

    def _cost_of_arguments(self, given: Instance, wanted: Value, language: Language) -> float:
        pairs = zip(given.arguments, wanted.arguments if type(wanted) is Instance else (), strict=False)
        costs = [self.cost(inner, shape, language) for inner, shape in pairs if inner and shape]
        return _UNSURE if max(costs, default=0) >= _MISFIT else min(sum(costs) / 100, 0.9)

    def arguments_fit(self, given: Instance, wanted: Value) -> bool:
        return self._cost_of_arguments(given, wanted, given.symbol.source.language) < _UNSURE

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


def _count_of(arguments: Arguments) -> int:
    return len(arguments.labels) - arguments.labels.count(TYPE_ARGUMENT) - arguments.labels.count(RESULT)


def _is_rival(other: _Candidate, best: _Candidate) -> bool:
    """Return whether the arguments that are not known could make another overload the one that is called."""
    if other.cost == best.cost:
        return True
    differs = any(_likeness(*pair) < 2 for pair in zip(other.guessed, best.guessed, strict=False))
    return differs and other.cost - best.cost < _UNLIKELY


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
    if type(first) is Instance and type(second) is Instance and (first.items or second.items):
        return min(map(_likeness, first.items, second.items)) if len(first.items) == len(second.items) else 0
    if type(first) is Instance and type(second) is Instance and first.arguments and second.arguments:
        return 2 if _likeness(first.arguments[0], second.arguments[0]) else int(first.symbol.node != 0)
    return 2


def _is_void(values: Values, language: Language) -> bool:
    return any(type(value) is Instance and value.symbol.definition.name == language.VOID for value in values)
