"""Functions that are called as if they were methods of their first argument, as C#'s extension methods are.

`name.Shout()` calls `static string Shout(this string text)` if that is in scope and no method takes the call.
"""

from msgspec.structs import replace

from outcrop.graph.resolver.arguments import Arguments
from outcrop.graph.resolver.context import Context
from outcrop.graph.resolver.costs import CONVERSION, UNSURE, cost_of
from outcrop.graph.resolver.inference import unify
from outcrop.graph.resolver.members import member
from outcrop.graph.resolver.modules import wildcards
from outcrop.graph.resolver.overloads import applicable, chosen
from outcrop.graph.resolver.packages import shared
from outcrop.graph.resolver.project import Source, prelude
from outcrop.graph.resolver.signatures import own_variables, parameter_types, parameters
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
from outcrop.graph.resolver.variables import choices
from outcrop.languages.facts import EXTENDS, RECEIVER, Term
from outcrop.languages.language import External, Language, Package


def method_or_extension(context: Context, methods: Values, access: Term, arguments: Arguments) -> Values:
    """Return what `receiver.name(arguments)` calls. `methods` is what the receiver itself has under that name."""
    source = arguments.source
    receivers = arguments.evaluate(access.subject)
    best_method = chosen(context, methods, arguments) if methods else ()
    if not receivers or type(receivers[0]) in (ClassOf, Package):
        return best_method
    functions = context.memo.ask((source, EXTENDS, access.name), in_scope, context, source, access.name)
    if not functions or applicable(context, best_method, arguments):
        return best_method

    with_receiver = arguments._replace(labels=["", *arguments.labels], terms=(access.subject, *arguments.terms))
    sure: list[tuple[Value, Bindings]] = []
    ours_may_fit = False
    for function in applicable(context, functions, with_receiver):
        wanted, bindings = _wanted_receiver(context, function, receivers, source.language)
        cost = cost_of(context, receivers, wanted, source.language)
        if cost < UNSURE:
            sure.append((function, bindings))
        elif cost < CONVERSION and type(function) is Declared and function.symbol.node:
            ours_may_fit = True
    if sure:
        best = chosen(context, tuple([function for function, _ in sure]), with_receiver)
        return tuple(
            each for function, bindings in sure if function in best for each in substituted((function,), bindings)
        )
    if ours_may_fit:  # What a library's type descends from is not known, so one of ours may be meant after all.
        return (External(access.name.partition("(")[0], INHERITED),)
    return best_method


def _wanted_receiver(
    context: Context, function: Value, receivers: Values, language: Language
) -> tuple[Values, Bindings]:
    """Return the type that a function asks of its receiver, and what the receiver says of its type variables."""
    signature = next(context.signatures(function, language))
    wanted = parameter_types(context, signature)[0]
    bindings: Bindings = {RECEIVER: receivers}
    unify(context, wanted, receivers, bindings)
    if wanted and type(wanted[0]) is TypeVariable:  # All that it asks of the receiver is its bound.
        wanted = wanted[0].bound or receivers
    own = {variable.name: bindings.get(variable.name, ()) for variable in own_variables(context, signature)}
    return substituted(wanted, own), bindings


def in_scope(context: Context, source: Source, name: str) -> Values:
    """Return the extension functions of a name in the packages and classes that a file uses, and in the prelude."""
    language = source.language
    found: list[Value] = []
    for origin in wildcards(context, source.symbol(0)):
        if type(origin) is Package:
            package = replace(origin, near="")
            found += context.memo.ask((package, EXTENDS, name), shared, context, package, EXTENDS + name, language)
        elif type(origin) is ClassOf:
            statics = member(context, (origin,), name, language)
            found += [each for each in statics if _has_receiver(context, each, language)]
    standard = prelude(language)
    found += choices(context, standard, standard.interface.shared.get(EXTENDS + name, 0))
    return tuple({each.symbol: each for each in found if type(each) is Declared}.values())


def _has_receiver(context: Context, function: Value, language: Language) -> bool:
    signatures = context.signatures(function, language)
    return any(parameter.name == RECEIVER for signature in signatures for parameter in parameters(signature))
