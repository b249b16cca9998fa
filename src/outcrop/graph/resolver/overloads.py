"""Choosing among overloads that are separate definitions, by the number and the types of the arguments."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from outcrop.files.paths import folder_of
from outcrop.graph.resolver.calls import Arguments, Calls
from outcrop.graph.resolver.namespaces import nearest
from outcrop.graph.resolver.project import Source
from outcrop.graph.resolver.values import (
    STATIC,
    Bindings,
    ClassOf,
    Closure,
    Declared,
    Instance,
    TypeVariable,
    Value,
    Values,
    bound,
    identity,
    is_outside,
    substituted,
)
from outcrop.languages.facts import (
    BODY,
    CONSTRUCTOR,
    CONVERTED,
    CONVERTED_FROM,
    RESULT,
    SPREAD,
    TEMPORARY,
    TYPE_ARGUMENT,
    Op,
)
from outcrop.languages.language import External, Language

# What it costs to pass an argument as a parameter. Passing it as an ancestor costs that ancestor's place in the line.
_ANYTHING = 30
"""The parameter takes any value."""
UNSURE = 40
"""The argument's ancestors are not all known, and the parameter's type may be among them."""
CONVERSION = 100
_REST = 500
_UNLIKELY = 1_000
_MISFIT = 10_000
_WRONG_NUMBER = 1_000_000
_TIE = 2**-14
"""The unit of what counts only between overloads that fit alike."""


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
            if len(callees) > 1 and arguments.language.GENERICS_ARE_EXACT:
                return callees
            fitting = constructors and self.chosen(constructors, arguments)
            return fitting if len(fitting) == 1 and type(fitting[0]) is Declared else (made,)
        if len(callees) == 1 and not surely:
            return callees
        count = _count_of(arguments)
        candidates = [
            _Candidate(callee, signature, self._cost_of_count(signature, count))
            for callee in callees
            if arguments.can_reach(callee) and (signature := next(self.signatures(callee, arguments.language), None))
        ]
        # What is external takes the calls that none of ours does.
        outside = tuple([callee for callee in callees if type(callee) is External])
        candidates = [each for each in candidates if each.cost < _WRONG_NUMBER]
        if len(candidates) > 1 or outside or surely:
            for each in candidates:
                self._weigh(each, arguments)
        if surely:
            candidates = [each for each in candidates if each.cost < 2 * UNSURE and not each.guessed]
        best = min(candidates, key=attrgetter("cost"), default=None)
        if best is None or (outside and best.cost >= _MISFIT):
            return outside[:1] or (() if surely else callees)
        return tuple([each.callee for each in candidates if each is best or _is_rival(each, best)])

    def applicable(self, callees: Values, arguments: Arguments) -> Values:
        """Return the callees that nothing known of the arguments rules out."""
        found = []
        for callee in callees:
            if arguments.can_reach(callee) and (signature := next(self.signatures(callee, arguments.language), None)):
                candidate = _Candidate(callee, signature, self._cost_of_count(signature, _count_of(arguments)))
                if candidate.cost < _WRONG_NUMBER:
                    self._weigh(candidate, arguments)
                found += [callee] if candidate.cost < _MISFIT else []
        return tuple(found)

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

    def _cost_of_count(self, signature: Closure, count: int) -> float:
        parameters = self.parameters(signature)
        labels = [parameter.name for parameter in parameters if parameter.name != TYPE_ARGUMENT]
        function = signature.source.terms[signature.term]
        if count < function.number - (len(function.arguments) - len(parameters)):  # The receiver may be given already.
            return _WRONG_NUMBER
        if SPREAD in labels and signature.source.language.GENERICS_ARE_EXACT:
            return 4 * _TIE
        # Of two that fit alike, the one that needs no default value wins.
        return _REST if SPREAD in labels else (count < len(labels)) * _TIE if count <= len(labels) else _WRONG_NUMBER

    def _weigh(self, candidate: _Candidate, arguments: Arguments) -> None:
        position, is_exact = 0, arguments.language.GENERICS_ARE_EXACT
        bindings = self._fill_in(candidate, arguments) if is_exact else None
        manners = list(arguments.manners)
        for label, term in zip(arguments.labels, arguments.terms, strict=True):
            if label in (TYPE_ARGUMENT, RESULT):
                continue
            parameter = self.parameter(candidate.signature, label, position)
            position += not label
            if parameter is None:
                candidate.cost += _MISFIT
                continue
            given, wanted = arguments.evaluate(term), self.part(candidate.signature, parameter.subject)
            if bindings:  # Of two that fit alike, the one that says more of its parameter wins.
                candidate.cost += _TIE * _vagueness(wanted, bindings)
                wanted = substituted(wanted, bindings)
            if not given or (type(given[0]) is External and given[0].depth != 1):
                candidate.guessed.append(wanted)
                candidate.cost -= _UNLIKELY * bool(given and wanted and _is_constant_of(given[0], wanted[0]))
                continue
            if is_exact and type(given[0]) is Closure and self._is_open(given[0]):
                shapes = [shape for each in wanted for shape in self.signatures(each, arguments.language)]
                candidate.guessed += map(self.returns, shapes[:1])
            cost = self._cost_of_passing(given, wanted, arguments.language)
            if parameter.arguments and position == _count_of(arguments):  # It may be the whole collection.
                whole = substituted(self.part(candidate.signature, parameter.arguments[0]), bindings or {})
                cost = min(cost, self.cost(given, whole, arguments.language) - 2 * _TIE)
            elif parameter.name == SPREAD and wanted and cost >= _ANYTHING and not is_exact:
                for array in self.instances(given):
                    if array.symbol.definition.name == arguments.language.ARRAY and array.arguments:
                        cost = min(cost, self.cost(array.arguments[0], wanted, arguments.language) - _REST / 2)
            candidate.cost += 2 * cost
            if manners and cost >= CONVERSION:
                manners[position] = TEMPORARY
        preferred = zip(manners, candidate.signature.source.terms[candidate.signature.term].name, strict=False)
        candidate.cost += 2 * _TIE * sum(manner not in (" ", own) for manner, own in preferred)

    def _is_open(self, function: Closure) -> bool:
        """Return whether what a function literal returns is not known, or is not known in full."""
        if function.source.terms[function.term].op != Op.FUNCTION:
            return False
        returns = self.returns(function)
        return (
            not returns or type(returns[0]) is External or (type(returns[0]) is Instance and () in returns[0].arguments)
        )

    def _fill_in(self, candidate: _Candidate, arguments: Arguments) -> Bindings:
        """Return a generic function's type arguments, and charge it for those that it cannot have."""
        signature, language = candidate.signature, arguments.language
        variables, given = self.own_variables(signature), arguments.labels.count(TYPE_ARGUMENT)
        candidate.cost += _MISFIT if given and given != len(variables) else 8 * _TIE * bool(variables)
        if not variables:
            return {}
        bindings = self._inferred(signature, arguments)
        types = self.parameter_types(replace(signature, bindings=()))  # With the receiver, if that is one of them.
        for variable in variables:
            is_inferable = given or any(substituted(each, {variable.name: ()}) != each for each in types)
            needs = bound(variable.bound, (*signature.bindings, bindings))
            if not is_inferable or any(
                self.cost(bindings[variable.name], (each,), language) >= _MISFIT for each in needs
            ):
                candidate.cost += _MISFIT
        return bindings

    def cost(self, given: Values, wanted: Values, language: Language) -> float:
        return min([self._cost(value, shape, language) for value in given for shape in wanted], default=UNSURE)

    def _cost_of_passing(self, given: Values, wanted: Values, language: Language) -> float:
        """C++ also passes a value as a class that has a constructor for it, but never through two such."""
        cost = self.cost(given, wanted, language)
        for made in self.instances(wanted) if cost > CONVERSION + 1 and language.HAS_PROTOTYPES else ():
            for accepted in self.opened(self.member((made,), CONVERTED_FROM, language)):
                if type(accepted) is not External or accepted.depth == 1:
                    cost = min(cost, 2 * CONVERSION + self.cost(given, (accepted,), language))
        return cost

    def _cost(self, given: Value, wanted: Value, language: Language) -> float:
        if type(wanted) is TypeVariable:
            if identity(given) == identity(wanted):
                return 0
            if language.GENERICS_ARE_EXACT:  # It is the caller's own, or its class's.
                is_open = type(given) is TypeVariable or (type(given) is Instance and not given.symbol.node)
                return _UNLIKELY if is_open else _MISFIT
            return self.cost((given,), wanted.bound, language) + 1 if wanted.bound else _ANYTHING - 1
        is_root = type(wanted) is Instance and wanted.symbol.definition.name == language.ROOT_CLASS
        if type(given) is Closure and given.source.terms[given.term].op == Op.RECORD:
            return _ANYTHING if is_root else 0 if type(wanted) is Closure else _UNLIKELY
        if type(given) is Closure or type(given) is Declared:
            return self._cost_of_function(given, wanted, language)
        if is_root:
            return 0 if language.GENERICS_ARE_EXACT and _same_type(given, wanted) else _ANYTHING
        if type(given) is TypeVariable:
            return self.cost(given.bound, (wanted,), language) + 1 if given.bound else _MISFIT
        if type(given) is Instance:
            return self._cost_of_instance(given, wanted, language)
        if type(given) is External and given.depth == 1:
            return 0 if identity(wanted) == given.name else self._cost_of_outsider(given, wanted, language)
        return 0 if _is_constant_of(given, wanted) else UNSURE

    def _cost_of_instance(self, given: Instance, wanted: Value, language: Language) -> float:
        ancestors = self.ancestors(given.symbol)
        for place, ancestor in enumerate((given, *ancestors)):
            if _same_type(ancestor, wanted):
                is_weighed = not place or language.GENERICS_ARE_EXACT
                viewed = is_weighed and type(ancestor) is Instance and self.viewed_as(given, ancestor.symbol)
                return min(place, _ANYTHING - 2) + (self._cost_of_arguments(viewed, wanted, language) if viewed else 0)
        if given.symbol.definition.name == language.NULL:
            is_primitive = type(wanted) is Instance and language.is_primitive(wanted.symbol.definition.name)
            return _MISFIT if is_primitive or self._is_value_type(wanted, language) else 1
        converted = self.inherited(given.symbol, CONVERTED)
        for other in self.instances(converted):
            if any(_same_type(ancestor, wanted) for ancestor in (other, *self.ancestors(other.symbol))):
                return CONVERSION + (not _same_type(other, wanted))
        for source in self.member((wanted,), CONVERTED_FROM, language) if language.GENERICS_ARE_EXACT else ():
            if type(source) is Instance and self.viewed_as(given, source.symbol):
                return CONVERSION + 1
        outsiders = [self._cost_of_outsider(each, wanted, language) + 1 for each in ancestors if type(each) is External]
        # The prelude lists all the ancestors that are in the prelude, but no others.
        is_sketch = not given.symbol.node and not language.is_primitive(given.symbol.definition.name)
        return min([*outsiders, _UNLIKELY if is_sketch and type(wanted) is External else _MISFIT])

    def _cost_of_outsider(self, given: External, wanted: Value, language: Language) -> float:
        """Nothing is known of an external type's ancestors, but that none is ours."""
        if type(wanted) is not Instance:
            return UNSURE + (not given.name.endswith(str(identity(wanted)).rpartition(".")[2]))
        definition = wanted.symbol.definition
        if wanted.symbol.node or language.is_primitive(definition.name):
            return _MISFIT
        for base in self.builtin(language, language.conventional_base(given.name)):
            if type(base) is ClassOf and self._cost(base.of, wanted, language) < _ANYTHING:
                return self._cost(base.of, wanted, language) + 1
        if given.name.endswith(definition.name):
            return _ANYTHING - 2
        return UNSURE + 2 if definition.kind == "interface" else _UNLIKELY

    def _cost_of_arguments(self, given: Instance, wanted: Value, language: Language) -> float:
        pairs = zip(given.arguments, wanted.arguments if type(wanted) is Instance else (), strict=False)
        costs = []
        for inner, shape in pairs:
            if inner and shape:
                costs.append(self.cost(inner, shape, language))
                # Only references are passed as they are, so only they can vary.
                is_wrapper = given.symbol.definition.name == language.NULLABLE
                if costs[-1] >= 1 and not is_wrapper and self._is_value_type(inner[0], language):
                    return _MISFIT
        if max(costs, default=0) >= (CONVERSION if language.GENERICS_ARE_EXACT else _MISFIT):
            is_exact = language.GENERICS_ARE_EXACT or given.symbol.definition.name == language.ARRAY
            return _MISFIT if is_exact else UNSURE
        return min(sum(costs) / 100, 0.9)

    def _is_value_type(self, value: Value, language: Language) -> bool:
        if not language.NULLABLE:
            return False
        bases = self.ancestors(value.symbol) if type(value) is Instance else self.instances((value,))
        return any(type(base) is Instance and base.symbol.definition.name == language.NULLABLE for base in bases)

    def arguments_fit(self, given: Instance, wanted: Value) -> bool:
        return self._cost_of_arguments(given, wanted, given.symbol.source.language) < UNSURE

    def _cost_of_function(self, given: Value, wanted: Value, language: Language) -> float:
        shape = next(self.signatures(wanted, language), None)
        if shape is None:
            return UNSURE if type(wanted) is External else _MISFIT
        if type(given) is not Closure or given.source.terms[given.term].op != Op.FUNCTION:
            return 1
        if len(self.parameter_types(given)) != len(self.parameter_types(shape)):
            return _MISFIT
        # A body that gives a value prefers to be asked for one. One that gives none cannot be.
        gives, needs = self.returns(given), self.returns(shape)
        if _is_void(gives, language):
            return 0 if _is_void(needs, language) else _MISFIT
        if _is_void(needs, language):
            return 2
        if not language.GENERICS_ARE_EXACT or not gives or not needs:
            return 1
        return _UNLIKELY if (cost := self.cost(gives, needs, language)) >= _UNLIKELY else 1 + cost / 200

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
                if all(pairs) and not (language.GENERICS_ARE_EXACT and any(map(_one_is_variable, types, theirs))):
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

    def bodies(self, function: Declared) -> Sequence[Declared]:
        """Return the definitions that could give a declared function its body."""
        symbol = function.symbol
        term = symbol.source.language.HAS_PROTOTYPES and self.project.member(symbol, BODY, static=True)
        return self.ask((symbol, BODY), self._bodies, Declared(symbol), term) if term else ()

    def _bodies(self, function: Declared, term: int) -> tuple[Declared, ...]:
        language = function.symbol.source.language
        found: Sequence[Value] = self.value_of(function.symbol.source, term)
        if len(found) > 1:
            found = self.alike(function, found, language)
        return tuple([body for body in found if type(body) is Declared])

    def implementation(self, function: Declared, caller: Source) -> Declared:
        """Return the definition that gives a declared function its body, or else the function itself.

        Of one for each program or platform, it is that nearest to the caller, and then that of the usual build.
        """
        bodies = self.bodies(function)
        if len(bodies) > 1:
            near = nearest([body.symbol.source.path for body in bodies], folder_of(caller.path))
            bodies = [body for body in bodies if body.symbol.source.path in near]
        if len(bodies) > 1:
            bodies = [body for body in bodies if not self.is_conditional(body.symbol.source)]
        return bodies[0] if len(bodies) == 1 else function


def _count_of(arguments: Arguments) -> int:
    return len(arguments.labels) - arguments.labels.count(TYPE_ARGUMENT) - arguments.labels.count(RESULT)


def _vagueness(wanted: Values, variables: Bindings) -> float:
    """Return more, the nearer to the top of a type some variables are."""
    if wanted and type(wanted[0]) is Instance:
        return sum(_vagueness(argument, variables) for argument in wanted[0].arguments) / 4
    return any(type(each) is TypeVariable and each.name in variables for each in wanted)


def _is_constant_of(given: Value, wanted: Value) -> bool:
    """A static member of a library's type, passed where that very type is taken, is one of its values."""
    is_static = type(given) is External and given.depth in (0, STATIC)
    return is_static and type(wanted) is External and str(identity(given)).rpartition(".")[0] == wanted.name


def _is_rival(other: _Candidate, best: _Candidate) -> bool:
    """Return whether the arguments that are not known could make another overload the one that is called."""
    if other.cost == best.cost:
        return True
    differs = any(_likeness(*pair) < 2 for pair in zip(other.guessed, best.guessed, strict=False))
    return differs and other.cost - best.cost < _UNLIKELY


def _same_type(one: Value, other: Value) -> bool:
    if type(one) is Instance and type(other) is Instance and bool(one.symbol.node) != bool(other.symbol.node):
        # The workspace may be the standard library, of which the prelude is a sketch.
        return one.symbol.definition.name == other.symbol.definition.name
    return identity(one) == identity(other)


def _one_is_variable(one: Values, other: Values) -> bool:
    return bool(one and other) and (type(one[0]) is TypeVariable) != (type(other[0]) is TypeVariable)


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
