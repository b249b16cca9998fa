"""Calls of a value that has the type of a function of ours, or of an alias such as `type Hook = () => void`."""

from outcrop.check.broken.version import Code
from outcrop.graph.resolver.project import Symbol
from outcrop.graph.resolver.values import Closure, Declared, denoted, is_function_type
from outcrop.graph.resolver.variables import content
from outcrop.languages.facts import Site


def held_callees(code: Code, site: Site) -> list[Symbol]:
    """Return the functions and aliases that say how a value is called, or nothing if it may be anything else."""
    callees = []
    for value in code.opened(site.term):
        if type(value) is Declared and value.symbol.node and value.symbol.definition.kind == "function":
            callees.append(value.symbol)
        elif is_function_type(value) and (aliases := _aliases_of(code, value)):
            callees += aliases
        else:
            return []
    return callees


def _aliases_of(code: Code, function: Closure) -> list[Symbol]:
    """Aliases of one file that say the same share a term, and any of them may be meant."""
    aliases = []
    for slot, definition in function.source.interface.definitions.items():
        if definition.kind == "type":
            alias = function.source.symbol(slot)
            meant = [denoted(each) for each in content(code.context, Declared(alias))]
            is_it = any(is_function_type(each) and each.term == function.term for each in meant)
            if is_it and code.version.traits(alias).signatures:
                aliases.append(alias)
    return aliases
