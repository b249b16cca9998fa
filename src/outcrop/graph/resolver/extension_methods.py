"""Functions that are called as if they were methods of their first argument."""

from msgspec.structs import replace

from outcrop.graph.resolver.calls import Arguments
from outcrop.graph.resolver.costs import CONVERSION, UNSURE
from outcrop.graph.resolver.extensions import Extensions
from outcrop.graph.resolver.project import Source, prelude
from outcrop.graph.resolver.values import (
    INHERITED,
    Bindings,
    ClassOf,
    Declared,
    TypeVariable,
    Value,
    Values,
    substituted,
)
from outcrop.languages.facts import EXTENDS, RECEIVER, Term
from outcrop.languages.language import External, Package


class ExtensionMethods(Extensions):
    def method_or_extension(self, source: Source, own: Values, access: Term, arguments: Arguments) -> Values:
        """Return what `receiver.name(arguments)` calls. `own` is what the receiver itself has under that name."""
        receivers = arguments.evaluate(access.subject)
        best = own and self.chosen(own, arguments)
        if not receivers or type(receivers[0]) in (ClassOf, Package):
            return best
        methods = self.ask((source, EXTENDS, access.name), self._in_scope, source, access.name)
        if not methods or self.applicable(best, arguments):
            return best
        in_full = arguments._replace(labels=["", *arguments.labels], terms=(access.subject, *arguments.terms))
        sure: list[tuple[Value, Bindings]] = []
        is_open = False
        for method in self.applicable(methods, in_full):
            wanted, bindings = self._receiver_of(method, receivers, source)
            cost = self.cost(receivers, wanted, source.language)
            if cost < UNSURE:
                sure.append((method, bindings))
            elif cost < CONVERSION and type(method) is Declared and method.symbol.node:
                is_open = True
        if not sure:
            # What a library's type descends from is not known, so one of ours may be meant after all.
            return (External(access.name.partition("(")[0], INHERITED),) if is_open else best
        chosen = self.chosen(tuple([method for method, _ in sure]), in_full)
        return tuple([each for method, bound in sure if method in chosen for each in substituted((method,), bound)])

    def _receiver_of(self, method: Value, receivers: Values, source: Source) -> tuple[Values, Bindings]:
        signature = next(self.signatures(method, source.language))
        wanted = self.parameter_types(signature)[0]
        bindings: Bindings = {RECEIVER: receivers}
        self.unify(wanted, receivers, bindings)
        if wanted and type(wanted[0]) is TypeVariable:  # All that it asks of the receiver is its bound.
            wanted = wanted[0].bound or receivers
        own = {variable.name: bindings.get(variable.name, ()) for variable in self.own_variables(signature)}
        return substituted(wanted, own), bindings

    def _in_scope(self, source: Source, name: str) -> Values:
        language, standard = source.language, prelude(source.language)
        found: list[Value] = []
        for origin in self.wildcards(source.symbol(0)):
            if type(origin) is Package:
                everywhere = replace(origin, near="")
                found += self.ask((everywhere, EXTENDS, name), self.shared, everywhere, EXTENDS + name, language)
            elif type(origin) is ClassOf:
                found += [each for each in self.member((origin,), name, language) if self._has_receiver(each, source)]
        found += self.choices(standard, standard.interface.shared.get(EXTENDS + name, 0))
        return tuple({each.symbol: each for each in found if type(each) is Declared}.values())

    def _has_receiver(self, method: Value, source: Source) -> bool:
        signatures = self.signatures(method, source.language)
        return any(parameter.name == RECEIVER for each in signatures for parameter in self.parameters(each))
