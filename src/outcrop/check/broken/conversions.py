"""Values that are used as an interface whose methods their type does not have, as in Go.

    var store Store = &Disk{}

Nothing else says that `Disk` implements `Store`, so this line is what breaks when one of the two changes.
A function that is passed where another shape of function is wanted is judged here too.
"""

from collections.abc import Iterator
from itertools import islice

from outcrop.check.broken import unread_files
from outcrop.check.broken.absence import Absence, absence, is_closed
from outcrop.check.broken.change import Change
from outcrop.check.broken.gaps import Gap
from outcrop.check.broken.signatures import result_count
from outcrop.check.broken.version import Code, Fault, Version
from outcrop.graph.resolver.classes import lineage
from outcrop.graph.resolver.members import inherited, own_member
from outcrop.graph.resolver.project import Symbol
from outcrop.graph.resolver.signatures import first_signature, parameter_types, returns, value_parameters
from outcrop.graph.resolver.values import ClassOf, Closure, Declared, Instance, Value, Values, instances
from outcrop.languages.details import Conversion
from outcrop.languages.facts import EXTENSION, SPREAD, Op, Term
from outcrop.languages.language import External

_USED_AS_TYPES = ("interface", "function", "method")
_Misfit = tuple[str, str, str]
"""The names of a type, of an interface, and of the method that is at fault."""


def files_to_judge(change: Change) -> set[int]:
    """Return the files that can get at a type which has lost a method, or at a changed interface or function."""
    return change.files_that_meet(set(_changed_types(change)))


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
            elif symbol.node in change.reshaped and (definition.kind in _USED_AS_TYPES or definition.bases):
                yield symbol.node


def faults(change: Change, code: Code) -> Iterator[Fault]:
    found = list(_misfits(change, code))
    old = change.past.code(code.path)
    known = {misfit for misfit, _ in _misfits(change, old)} if old and found else set()
    for misfit, fault in found:
        if misfit not in known:
            yield fault


def _misfits(change: Change, code: Code) -> Iterator[tuple[_Misfit, Fault]]:
    for conversion in code.details.conversions:
        values, targets = code.opened(conversion.value), code.opened(conversion.target)
        if len(values) != 1 or len(targets) != 1 or _is_out_of_step(code, conversion):
            continue
        value, target = values[0], targets[0]
        if type(value) is Declared and value.symbol.node:
            problem = _function_problem(code, conversion, value.symbol, target)
            if problem:
                yield (value.symbol.definition.name, "", ""), Fault(code.path, conversion.line, problem)
        elif type(value) is Instance and value.symbol.node and value != target:
            if conversion.is_assertion and value.symbol.definition.kind == "interface":
                continue
            given, interface = value.symbol.definition.name, _name_of(target)
            for method, problem in islice(_problems(change, code, value.symbol, target), 1):
                message = f"`{given}` is used as `{interface}`, and {problem}"
                yield (given, interface, method), Fault(code.path, conversion.line, message)


def _is_out_of_step(code: Code, conversion: Conversion) -> bool:
    """In `Disk.Save(disk, key)`, each argument is one place further on than its parameter."""
    target = code.terms[conversion.target]
    return target.op == Op.PARAMETER and _is_through_a_type(code, target.subject)


def _is_through_a_type(code: Code, term: int) -> bool:
    step = code.terms[term]
    return step.op == Op.MEMBER and ClassOf in map(type, code.opened(step.subject))


def _name_of(target: Value) -> str:
    if type(target) is Instance:
        name = target.symbol.definition.name
        return name if target.symbol.node else name.replace("_", ".")
    return target.name.rpartition("/")[2] if type(target) is External else ""


def _function_problem(code: Code, conversion: Conversion, function: Symbol, target: Value) -> str:
    """Judge a function that is passed or assigned, by the numbers of its parameters and results."""
    if type(target) not in (Closure, Instance) or _is_through_a_type(code, conversion.value):
        return ""
    if code.terms[conversion.value].op not in (Op.NAME, Op.SYMBOL, Op.MEMBER):
        return ""
    own = first_signature(code.context, Declared(function), code.language)
    wanted = first_signature(code.context, target, code.language)
    if own is None or wanted is None or not wanted.source.id or _shape(own) == _shape(wanted):
        return ""
    parameters, results = _shape(wanted)
    return (
        f"`{function.definition.name}` is used as a function of {len(parameters)} parameters and {results} results. "
        f"It is `{code.version.signature_of(function)}`, in {function.source.path}."
    )


def _problems(change: Change, code: Code, given: Symbol, target: Value) -> Iterator[tuple[str, str]]:
    """Yield each method of an interface that a type lacks or has otherwise, with what to say of it."""
    version = code.version
    if type(target) is Instance and target.symbol.definition.kind != "interface":
        return
    for name, wanted in _methods(code, target):
        declared = f" The interface has `{version.signature_of(wanted)}`." if type(wanted) is Symbol else ""
        found = [value.symbol for value in inherited(version.context, given, name) if type(value) is Declared]
        if not found and _lacks(change, code, given, name):
            yield name, f"has no method `{name}`.{declared}"
        elif found and not any(_may_fit(code, given, each, wanted) for each in found):
            yield name, f"its method is `{version.signature_of(found[0])}`.{declared}"


def _methods(code: Code, interface: Value) -> Iterator[tuple[str, Symbol | int]]:
    """Yield each method's name with its declaration, or for a standard one with the number of its parameters."""
    for each in lineage(code.context, interface):
        if type(each) is External:
            yield from code.language.required_methods(each.name).items()
        elif type(each) is Instance and not each.symbol.node:
            yield from code.language.required_methods(each.symbol.definition.name).items()
        elif type(each) is Instance and each.symbol.definition.kind == "interface":
            for name in each.symbol.definition.members or ():
                declared = inherited(code.context, each.symbol, name)
                yield from ((name, value.symbol) for value in declared if type(value) is Declared)


def _lacks(change: Change, code: Code, given: Symbol, name: str) -> bool:
    if absence(code, Instance(given), name) != Absence.SURE:
        return False
    gap = Gap(Term(Op.MEMBER, name=name), (Instance(given),))
    return not unread_files.may_supply(change, code, gap, is_new=change.past.counterpart(given) is None)


def _may_fit(code: Code, owner: Symbol, method: Symbol, wanted: Symbol | int) -> bool:
    version = code.version
    # A method that is promoted may be hidden by one of a type from outside that is embedded nearer.
    is_promoted = own_member(code.context, owner, method.definition.name, static=False) is None
    if not method.node or (is_promoted and not is_closed(version, owner)):
        return True
    if isinstance(wanted, Symbol):
        return not _differ(version, method, wanted)
    signatures = version.traits(method).signatures
    return not signatures or len(signatures[0].parameters) == wanted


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
