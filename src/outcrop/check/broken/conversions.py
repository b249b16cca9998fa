"""Values that are used as an interface whose methods their type does not have, as in Go.

    var store Store = &Disk{}

Nothing else says that `Disk` implements `Store`, so this line is what breaks when one of the two changes.
"""

from collections.abc import Iterator

from outcrop.check.broken import unread_files
from outcrop.check.broken.absence import Absence, absence
from outcrop.check.broken.change import Change
from outcrop.check.broken.gaps import Gap
from outcrop.check.broken.signatures import result_count
from outcrop.check.broken.version import Code, Fault, Version
from outcrop.graph.resolver.classes import lineage
from outcrop.graph.resolver.members import inherited
from outcrop.graph.resolver.project import Symbol
from outcrop.graph.resolver.signatures import first_signature, parameter_types, returns, value_parameters
from outcrop.graph.resolver.values import ClassOf, Closure, Declared, Instance, Values, instances
from outcrop.languages.details import Conversion
from outcrop.languages.facts import EXTENSION, SLOT_BITS, SPREAD, EdgeKind, Op, Term
from outcrop.languages.language import External

_USES = (EdgeKind.CALLS, EdgeKind.REFERENCES, EdgeKind.WRITES)
_Misfit = tuple[str, str, str]
"""The names of a type, of an interface, and of the method that is at fault."""


def files_to_judge(change: Change) -> set[int]:
    """Return the files that can get at a type which has lost a method, or at an interface which has changed."""
    graph = change.view.graph
    keys: set[int] = set()
    heirs = set(_changed_types(change))
    while heirs:
        keys |= heirs
        heirs = {edge.source for edge in graph.edges_to(heirs, EdgeKind.INHERITS)} - keys
    if not keys:
        return set()
    names = {node.name for node in graph.nodes(keys).values()}
    users = {edge.source for edge in graph.edges_to(keys, *_USES)}
    # A file need not name the type, if it uses a function or a field that is declared with it.
    bearers = [key for key, node in graph.nodes(users).items() if any(name in node.signature for name in names)]
    return {key >> SLOT_BITS for key in (*keys, *users, *[edge.source for edge in graph.edges_to(bearers, *_USES)])}


def _changed_types(change: Change) -> Iterator[int]:
    for old in filter(None, map(change.past.code, change.before)):
        if old.rules.implementing != "method_sets":
            continue
        new = change.now.code(old.path)
        for slot, definition in old.facts.definitions.items():
            symbol = old.source.symbol(slot)
            if definition.kind == EXTENSION:  # It holds the file's methods of one type.
                methods = [old.source.symbol(old.terms[term].number) for term in (definition.members or {}).values()]
                if new is None or any(each.node in change.reshaped for each in methods):
                    yield from (each.symbol.node for each in instances(old.evaluate(definition.value)))
            elif symbol.node in change.reshaped and (definition.kind == "interface" or definition.bases):
                yield symbol.node


def faults(change: Change, code: Code) -> Iterator[Fault]:
    found = list(_misfits(change, code))
    old = change.past.code(code.path)
    known = {misfit for misfit, _ in _misfits(change, old)} if old and found else set()
    for misfit, fault in found:
        if misfit not in known:
            yield fault


def _misfits(change: Change, code: Code) -> Iterator[tuple[_Misfit, Fault]]:
    version = code.version
    for conversion in code.details.conversions:
        types = _types(code, conversion)
        if types is None:
            continue
        given, interface = types
        for wanted in _methods(version, interface):
            problem = _problem(change, code, given, wanted)
            if problem:
                name = interface.definition.name if interface.node else interface.definition.name.replace("_", ".")
                message = f"`{given.definition.name}` is used as `{name}`, and {problem}"
                misfit = given.definition.name, name, wanted.definition.name
                yield misfit, Fault(code.path, conversion.line, message)
                break


def _types(code: Code, conversion: Conversion) -> tuple[Symbol, Symbol] | None:
    """Return a type of ours and the interface that it is used as."""
    targets = code.opened(conversion.target)
    if len(targets) != 1 or type(targets[0]) is not Instance or targets[0].symbol.definition.kind != "interface":
        return None
    values = code.opened(conversion.value)
    if len(values) != 1 or type(values[0]) is not Instance or not values[0].symbol.node:
        return None
    given, interface = values[0].symbol, targets[0].symbol
    if given is interface or (conversion.is_assertion and given.definition.kind == "interface"):
        return None
    target = code.terms[conversion.target]
    callee = code.terms[target.subject]
    if target.op == Op.PARAMETER and callee.op == Op.MEMBER and ClassOf in map(type, code.opened(callee.subject)):
        return None  # In `Disk.Save(disk, key)`, each argument is one place further on.
    return given, interface


def _methods(version: Version, interface: Symbol) -> Iterator[Symbol]:
    for each in lineage(version.context, Instance(interface)):
        if type(each) is Instance and each.symbol.definition.kind == "interface":
            for name in each.symbol.definition.members or ():
                for value in inherited(version.context, each.symbol, name):
                    if type(value) is Declared:
                        yield value.symbol


def _problem(change: Change, code: Code, given: Symbol, wanted: Symbol) -> str:
    version = code.version
    name = wanted.definition.name
    declared = f" The interface has `{version.signature_of(wanted)}`." if wanted.node else ""
    found = [value.symbol for value in inherited(version.context, given, name) if type(value) is Declared]
    if not found:
        is_sure = absence(code, Instance(given), name) == Absence.SURE
        gap = Gap(Term(Op.MEMBER, name=name), (Instance(given),))
        is_new = change.past.counterpart(given) is None
        if is_sure and not unread_files.may_supply(change, code, gap, is_new=is_new):
            return f"has no method `{name}`.{declared}"
    elif wanted.node and all(each.node and _differ(version, each, wanted) for each in found):
        return f"its method is `{version.signature_of(found[0])}`.{declared}"
    return ""


def _differ(version: Version, method: Symbol, wanted: Symbol) -> bool:
    context = version.context
    if method.definition.holds or version.traits(method).is_open or version.traits(wanted).is_open:
        return False
    one = first_signature(context, Declared(method), method.source.language)
    other = first_signature(context, Declared(wanted), method.source.language)
    if one is None or other is None:
        return False
    if _shape(one) != _shape(other):
        return True
    ours = (*parameter_types(context, one), returns(context, one))
    theirs = (*parameter_types(context, other), returns(context, other))
    for own_type, wanted_type in zip(map(_sure_name, ours), map(_sure_name, theirs), strict=True):
        if own_type and wanted_type and own_type != wanted_type:
            return True
    return False


def _shape(signature: Closure) -> tuple[list[bool], int]:
    return [each.name == SPREAD for each in value_parameters(signature)], result_count(signature)


def _sure_name(values: Values) -> str:
    """Return the name of a type that no other name can stand for. One from a library may be an alias."""
    if len(values) != 1:
        return ""
    value = values[0]
    if type(value) is Instance and value.symbol.node and value.symbol.definition.kind == "class":
        return value.symbol.definition.name
    if type(value) is External and value.name.isidentifier() and value.name != "any":
        return value.name
    return ""
