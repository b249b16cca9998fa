"""Finding a name: in a module, through its wildcards, or in a class and its bases."""

from msgspec.structs import replace

from outcrop.graph.resolver.project import Project, Source, Symbol, prelude
from outcrop.graph.resolver.values import (
    SELF,
    Bindings,
    ClassOf,
    Closure,
    Declared,
    Instance,
    Namespace,
    TypeVariable,
    Value,
    Values,
    bound,
    merged,
    substituted,
)
from outcrop.languages import CONSTRUCTORS
from outcrop.languages.expressions import FOR_TESTS
from outcrop.languages.facts import TYPE_KINDS, Op
from outcrop.languages.language import External, Language, Module

INHERITED = 3
"""The depth of an `External` that is only presumed: a member that no class of ours has, where a base is not ours."""
_LONGEST_CHAIN = 8


class Lookup:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.ask = project.memo.ask

    def value_of(self, source: Source, term: int) -> Values:
        """Return the values of a term of any file."""
        raise NotImplementedError

    def described(self, value: Value, static: bool) -> Values:
        """Return what reading a class's attribute gives, through the class if `static` or else through an instance."""
        raise NotImplementedError

    # Variables

    def opened(self, values: Values) -> Values:
        """Replace each variable by what it holds, and drop what exists only as a type."""
        if len(values) == 1:
            return self._opened(values[0])
        return merged([self._opened(value) for value in values])

    def _opened(self, value: Value) -> Values:
        if type(value) is Declared:
            definition = value.symbol.definition
            if definition.holds:
                return () if definition.kind == "type" else self.content(value)
        elif type(value) is ClassOf and type(value.of) is Instance and value.of.symbol.definition.kind in TYPE_KINDS:
            return () if value.of.symbol.node else (value,)
        return (value,)

    def content(self, value: Declared) -> Values:
        """Return what a variable holds, or a function's signatures."""
        return bound(self.ask(value.symbol, self._content, value.symbol), value.bindings)

    def _content(self, symbol: Symbol) -> Values:
        values = self.value_of(symbol.source, self.project.value(symbol))
        if symbol.definition.kind != "type":
            values = self.opened(values)
        return (Namespace(symbol), *values) if symbol.definition.statics and symbol.definition.holds else values

    # Members

    def member(self, values: Values, name: str, language: Language) -> Values:
        if len(values) == 1:
            return self._member(values[0], name, language)
        return merged([self._member(value, name, language) for value in values])

    def _member(self, value: Value, name: str, language: Language) -> Values:
        if type(value) is Instance:
            return self._class_member(value, name, False)
        if type(value) is Module:
            return self.ask((value.path, name, language), self._exported, value, name, language)
        if type(value) is External:
            if value.depth == 0:
                return self.standard(External(f"{value.name}.{name}"), language)
            return (External(f"{value.name}.{name}", 2),) if value.depth == 1 else ()
        if type(value) is ClassOf:
            return merged([self._class_member(of, name, True) for of in self.instances((value.of,))])
        if type(value) is TypeVariable:
            return self.member(value.bound, name, language)
        if type(value) is Closure:
            return bound(self.ask((value.source, value.term, name), self._record_member, value, name), value.bindings)
        assert isinstance(value, Declared | Namespace)
        return self.value_of(value.symbol.source, self.project.member(value.symbol, name, static=True) or 0)

    def _record_member(self, record: Closure, name: str) -> Values:
        source = record.source
        term = source.terms[record.term]
        for position in reversed(term.arguments if term.op == Op.RECORD else ()):
            part = source.terms[position]
            if part.op != Op.LABELLED:
                if found := self.member(self.opened(self.value_of(source, position)), name, source.language):
                    return found
            elif part.name == name:
                return self.value_of(source, part.subject)
        return ()

    # Modules

    def module(self, source: Source, specifier: str) -> Values:
        if specifier.startswith(FOR_TESTS) and not source.language.is_test_file(source.path):
            return ()
        return self.ask((source.language, source.folder, specifier), self._module, source, specifier)

    def _module(self, source: Source, specifier: str) -> Values:
        found = source.language.find_module(self.project, source.folder, specifier)
        return (found,) if found else ()

    def _exported(self, module: Module, name: str, language: Language) -> Values:
        source = self.project.source(module.path)
        values: Values = ()
        if source:
            file = source.symbol(0)
            term = self.project.member(file, name)
            if term is not None:
                values = self.value_of(source, term)
            else:
                values = self.through_wildcards(source, name) or self.member(self.whole(module), name, language)
        if values:
            return values
        submodule = language.submodule(self.project, module, name)
        return (submodule,) if submodule else ()

    def whole(self, module: Module) -> Values:
        """Return what a module stands for, where it sets that itself, as `module.exports = ...` does."""
        source = self.project.source(module.path)
        return self.content(Declared(source.symbol(0))) if source else ()

    def unwrapped(self, values: Values, depth: int = 0) -> Values:
        """Replace each module by what it stands for, which may be what another stands for."""
        if Module not in map(type, values):
            return values
        parts = [self.whole(value) if type(value) is Module else (value,) for value in values]
        return self.unwrapped(merged(parts), depth + 1) if depth < _LONGEST_CHAIN else ()

    def through_wildcards(self, source: Source, name: str) -> Values:
        for term in self.project.shape(source.symbol(0)).bases:
            for module in self.value_of(source, term):
                if type(module) is Module and (origin := self.project.source(module.path)):
                    self.project.shape(origin.symbol(0))
                    offered = origin.interface.offered
                    passes = source.language.passes_wildcard(name) if offered is None else name in offered
                    if passes and (values := self._member(module, name, source.language)):
                        return values
        return ()

    def free_name(self, source: Source, name: str) -> Values:
        language = source.language
        if language.WILDCARDS_BIND and (values := self.through_wildcards(source, name)):
            return values
        if name in language.BUILTINS or not source.id:
            return self.builtin(language, name) or (External(name),)
        return ()

    def standard(self, external: External, language: Language) -> Values:
        name = language.prelude_name(external.name)
        return (name and self.builtin(language, name)) or (external,)

    def builtin(self, language: Language, name: str) -> Values:
        source = prelude(language)
        return self.value_of(source, (source.interface.definitions[0].members or {}).get(name, 0))

    # Classes

    def instances(self, values: Values) -> list[Instance]:
        """Return the class instances among some values, taking a type variable as its bound."""
        found = [value for value in values if type(value) is Instance]
        return found + [of for value in values if type(value) is TypeVariable for of in self.instances(value.bound)]

    def type_parameters(self, symbol: Symbol) -> tuple[TypeVariable, ...]:
        return self.ask((symbol,), self._type_parameters, symbol)

    def _type_parameters(self, symbol: Symbol) -> tuple[TypeVariable, ...]:
        values = [
            value for term in self.project.shape(symbol).type_parameters for value in self.value_of(symbol.source, term)
        ]
        return tuple({value.name: value for value in values if type(value) is TypeVariable}.values())

    def bindings(self, symbol: Symbol, arguments: tuple[Values, ...]) -> Bindings:
        return {
            variable.name: (arguments[position] if position < len(arguments) else ()) or variable.bound
            for position, variable in enumerate(self.type_parameters(symbol))
        }

    def ancestors(self, symbol: Symbol) -> Values:
        """Return a class's bases in the order of lookup (C3), with their arguments in terms of its own parameters."""
        return self.ask((symbol, None), self._ancestors, symbol)

    def bases(self, symbol: Symbol) -> Values:
        choices = [self.value_of(symbol.source, term) for term in self.project.shape(symbol).bases]
        return tuple(choice[0] for choice in choices if choice and _identity(choice[0]) is not symbol)

    def _ancestors(self, symbol: Symbol) -> Values:
        bases = self.bases(symbol)
        lines = [[base, *self.ancestors_of(base)] if type(base) is Instance else [base] for base in bases]
        if len(lines) == 1:
            return tuple(lines[0])
        order = []
        while lines := [line for line in lines if line]:
            later = {_identity(value) for line in lines for value in line[1:]}
            head = next((line[0] for line in lines if _identity(line[0]) not in later), lines[0][0])
            order.append(head)
            lines = [[value for value in line if _identity(value) != _identity(head)] for line in lines]
        return tuple(order)

    def ancestors_of(self, instance: Instance) -> list[Value]:
        bindings = self.bindings(instance.symbol, instance.arguments)
        ancestors = self.ancestors(instance.symbol)
        return [value for base in ancestors for value in substituted((base,), bindings)] if bindings else [*ancestors]

    def viewed_as(self, instance: Instance, base: Symbol) -> Instance | None:
        if instance.symbol is base:
            return instance
        return next((up for up in self.ancestors_of(instance) if type(up) is Instance and up.symbol is base), None)

    def _class_member(self, instance: Instance, name: str, static: bool) -> Values:
        symbol = instance.symbol
        values = self.inherited(symbol, name, static, instance.is_super)
        if not values or (type(values[0]) is External and len(values) == 1):
            return values
        bindings = self.bindings(symbol, instance.arguments)
        bindings[SELF] = (replace(instance, is_super=False) if instance.is_super else instance,)
        return substituted(values, bindings)

    def inherited(self, symbol: Symbol, name: str, static: bool = False, skip: bool = False) -> Values:
        """Return a member of a class or of its bases; with `skip`, of its bases only."""
        return self.ask((symbol, name, static, skip), self._inherited, symbol, name, static, skip)

    def _inherited(self, symbol: Symbol, name: str, static: bool, skip: bool) -> Values:
        language = symbol.source.language
        term = None if skip else self._own_member(symbol, name, static)
        if term and (values := self.value_of(symbol.source, term)):
            return self._as_read(symbol, name, values, static)
        declared = term is not None
        outside = None if symbol.node else symbol.definition.name
        for base in self.ancestors(symbol):
            if type(base) is Instance:
                term = self._own_member(base.symbol, name, static)
                if term and (values := self.value_of(base.symbol.source, term)):
                    values = self._as_read(base.symbol, name, values, static)
                    bindings = self.bindings(base.symbol, base.arguments)
                    return substituted(values, bindings) if bindings else values
                declared |= term is not None
                if not base.symbol.node and self.ancestors(base.symbol):
                    outside = outside or base.symbol.definition.name
            elif type(base) is External:
                outside = outside or base.name
                if name in CONSTRUCTORS:  # Nearly every class has one, so the search ends here.
                    break
            elif values := self._member(base, name, language):
                return values
        if declared or not (outside or name in CONSTRUCTORS):
            return ()
        return (External(f"{outside or 'object'}.{name}", INHERITED if symbol.node and not skip else 2),)

    def _as_read(self, owner: Symbol, name: str, values: Values, static: bool) -> Values:
        if Instance not in map(type, values) or self.project.member(owner, name, static=True) is None:
            return values
        return merged([self.described(value, static) for value in values])

    def _own_member(self, symbol: Symbol, name: str, static: bool) -> int | None:
        term = self.project.member(symbol, name, static=True) if static else None
        return self.project.member(symbol, name) if term is None else term


def _identity(value: Value) -> object:
    return value.symbol if type(value) is Instance else value.name if type(value) is External else id(value)
