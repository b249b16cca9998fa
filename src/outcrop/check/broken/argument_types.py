"""Calls that have the right number of arguments for some overload, but the wrong types for all.

When `load(String)` is removed, `load("cart")` still has `load(Reader)` by its count. Only an argument whose class and
all its ancestors are known can rule an overload out.
"""

from outcrop.check.broken.absence import is_closed
from outcrop.check.broken.version import Code
from outcrop.graph.resolver.arguments import Arguments
from outcrop.graph.resolver.calls import constructors
from outcrop.graph.resolver.overloads import applicable
from outcrop.graph.resolver.signatures import first_signature, parameter_for, type_in
from outcrop.graph.resolver.values import OBJECT, ClassOf, Instance, Value, Values, instances, is_outside
from outcrop.languages.facts import CONSTRUCTOR, Op, Site
from outcrop.languages.language import External


def fits_no_overload(code: Code, site: Site) -> bool:
    """The caller has made sure that all the overloads are ours."""
    call = code.terms[site.term]
    if call.op != Op.OVERLOAD or any(code.terms[each].op == Op.LABELLED for each in call.arguments):
        return False
    # One that is only presumed of a base from outside is not there, then.
    overloads = tuple(each for each in code.evaluate(call.subject) if type(each) is not External)
    if overloads and type(overloads[0]) is ClassOf and type(overloads[0].of) is Instance:
        overloads = constructors(code.context, overloads[0].of, CONSTRUCTOR)
    return bool(overloads) and not any(_may_fit(code, each, call.arguments) for each in overloads)


def _may_fit(code: Code, overload: Value, terms: tuple[int, ...]) -> bool:
    signature = first_signature(code.context, overload, code.language)
    if signature is None:
        return True
    types = [_sure_type(code, term) for term in terms]
    for position, given in enumerate(types):
        parameter = parameter_for(signature, "", position)
        wanted = type_in(code.context, signature, parameter.subject) if parameter else ()
        if _can_never_be(code, given, wanted):
            return False
        # A class can have a base that it does not name, as each record and each enum has.
        if is_outside(wanted) and any(each.symbol.node for each in instances(given)):
            types[position] = ()
    arguments = Arguments([""] * len(terms), tuple(range(len(terms))), types.__getitem__, code.source)
    return bool(applicable(code.context, (overload,), arguments))


def _can_never_be(code: Code, given: Values, wanted: Values) -> bool:
    """No class of ours is a number or a `String`, and nor is a `Reader`, though its bases are not known."""
    if not given or len(wanted) != 1 or type(wanted[0]) is not Instance or wanted[0].symbol.node:
        return False
    name = wanted[0].symbol.definition.name
    is_final = code.rules.libraries is not None and name in code.rules.libraries.final_classes
    if type(given[0]) is External:
        return is_final and given[0].name.rpartition(".")[2] != name
    is_ours = any(each.symbol.node for each in instances(given))
    return is_ours and (is_final or code.language.is_primitive(name))


def _sure_type(code: Code, term: int) -> Values:
    values = code.opened(term)
    if len(values) != 1:
        return ()
    value = values[0]
    if type(value) is Instance:
        return values if not value.symbol.node or is_closed(code.version, value.symbol) else ()
    # A generated class seems external, and may implement an interface of ours. One of the standard library cannot.
    roots = code.rules.libraries.standard_roots if code.rules.libraries else ()
    is_standard = type(value) is External and value.depth == OBJECT and value.name.partition(".")[0] in roots
    return values if is_standard else ()
