"""Finding a name where files are joined by including one another's text, as in C.

Asking each included file for each name would cost their product. Instead the few files that share the name are asked
for, and those that are included are kept. A file's bases are what it always includes; its member `WILDCARDS`
is what it includes only in some builds. The last comes first, since a later macro replaces an earlier.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from outcrop.graph.resolver.context import Context
from outcrop.graph.resolver.modules import wildcards
from outcrop.graph.resolver.packages import builtin
from outcrop.graph.resolver.values import ClassOf, Declared, Instance, Value, Values, merged
from outcrop.graph.resolver.variables import choices
from outcrop.languages.facts import DIRECTLY, WILDCARDS
from outcrop.languages.language import Language, Module, Package


class _Inclusion(NamedTuple):
    """How a unit comes to include a file. Files are asked in the order of these."""

    is_optional: bool
    """Whether only some builds include it."""
    rank: int


_THE_UNIT_ITSELF = _Inclusion(False, 0)


def in_unit(context: Context, package: Package, name: str, language: Language) -> Values:
    """Return a member of a namespace as `package.unit` sees it: declared there, or in a namespace that it uses."""
    if not package.unit:
        return builtin(context, language, name)
    plain = name.removesuffix(DIRECTLY)
    if values := _visible(context, package, plain, language):
        return values
    if context.project.has_package(language, package.qualified(plain)):
        return (Package(package.qualified(plain), unit=package.unit),)
    if name.endswith(DIRECTLY):
        return ()
    used = context.memo.ask((package, WILDCARDS), _used_namespaces, context, package, language)
    return merged([in_unit(context, namespace, name + DIRECTLY, language) for namespace in used])


def _used_namespaces(context: Context, package: Package, language: Language) -> tuple[Package, ...]:
    """Return all that `using namespace` brings into a namespace, directly or not."""
    packages = [package]
    for each in packages:
        for used in _declared(context, each, WILDCARDS, language):
            if type(used) is Package and used not in packages:
                packages.append(used)
    return tuple(packages[1:])


def _visible(context: Context, package: Package, name: str, language: Language) -> Values:
    values = _declared(context, package, name, language)
    if len(values) > 1:
        for kind in ("macro", "function"):  # Each hides whatever else has its name.
            if hiding := _of_kind(values, kind):
                return hiding
    return merged([(value,) for value in values])


def _declared(context: Context, package: Package, name: str, language: Language) -> list[Value]:
    """Return what the unit and the files that it includes declare under a name."""
    project = context.project
    unit = package.unit or ""
    sharers = project.sharers(language, package, name)
    included = {unit: _THE_UNIT_ITSELF}
    if sharers and list(sharers) != [unit]:
        (included,) = context.memo.ask((unit, Module), _included, context, unit) or (included,)
    paths = sorted(included.keys() & sharers, key=included.__getitem__)
    values: list[Value] = []
    for source in filter(None, map(project.source, paths)):
        found = choices(context, source, project.shared(source, package.qualified(name)) or 0)
        # What only some builds include does not hide what all have.
        is_optional = included[source.path].is_optional and not language.is_conditional(unit)
        if is_optional and (language.is_builtin(name) or (values and _of_kind(found, "macro"))):
            continue
        values += [replace(value, unit=unit) if type(value) is Package else value for value in found]
    # A class that is only announced is looked for everywhere, which may find a namesake of one that is included.
    return [value for value in values if not _is_class_elsewhere(value, paths)] or values


def _included(context: Context, unit: str) -> tuple[dict[str, _Inclusion]]:
    """Return a file and all that it includes."""
    included: dict[str, _Inclusion] = {}
    usual = [unit]
    optional: list[str] = []
    while usual or optional:
        is_optional = not usual
        pending = optional if is_optional else usual
        path = pending.pop()
        if path in included:
            continue
        if source := context.project.source(path):
            included[path] = _Inclusion(is_optional, len(included))
            file = source.symbol(0)
            optional += _paths(choices(context, source, context.project.member(file, WILDCARDS) or 0))
            pending += _paths(wildcards(context, file))
    return (included,)


def _paths(modules: Values) -> list[str]:
    return [module.path for module in modules if type(module) is Module]


def _of_kind(values: Sequence[Value], kind: str) -> Values:
    return tuple([value for value in values if type(value) is Declared and value.symbol.definition.kind == kind])


def _is_class_elsewhere(value: Value, paths: Sequence[str]) -> bool:
    return type(value) is ClassOf and type(value.of) is Instance and value.of.symbol.source.path not in paths
