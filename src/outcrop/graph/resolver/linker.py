"""Linking one file: each site becomes an edge, an external call or an unknown one."""

import sys

from msgspec import Struct

from outcrop.graph.links import Links
from outcrop.graph.resolver.evaluator import Evaluator, Resolver
from outcrop.graph.resolver.lookup import INHERITED
from outcrop.graph.resolver.project import Files, Project, Source, Symbol
from outcrop.graph.resolver.values import ClassOf, Closure, Declared, Instance, Value, Values
from outcrop.languages.facts import CALL_MEMBER, SLOT_BITS, TYPE_KINDS, EdgeKind, Facts, Op
from outcrop.languages.language import External, Module

_RECURSION_LIMIT = 10_000
_METHODS = ("method", "test")


class _Callee(Struct, frozen=True, gc=False):
    target: int = 0
    through: tuple[int, ...] = ()
    """The variables and properties that were read on the way."""
    external: str = ""
    doubtful: bool = True


_UNKNOWN = _Callee()


class Linker:
    """Links files against one state of the workspace."""

    def __init__(self, files: Files) -> None:
        self._project = Project(files)
        self._resolver = Resolver(self._project)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))

    @property
    def remembered(self) -> int:
        return len(self._project.memo)

    def link(self, path: str, facts: Facts) -> tuple[Links, set[int]]:
        """Return a file's links, and the keys of all that they were worked out from."""
        self._project.memo.start_file()
        source = self._project.source(path, facts)
        assert source
        return _FileLinker(self._resolver, source).link(facts), self._project.memo.reads


class _FileLinker:
    def __init__(self, resolver: Resolver, source: Source) -> None:
        self._resolver = resolver
        self._source = source
        self._evaluator = Evaluator(resolver, source)
        self._links = Links()
        self._callees = {0: _UNKNOWN}
        self._imports: set[tuple[int, int, int]] = set()
        self._references: dict[tuple[int, int], tuple[int, str]] = {}

    def link(self, facts: Facts) -> Links:
        edges = self._links.edges
        handlers = {
            EdgeKind.CALLS: self._call,
            EdgeKind.REFERENCES: self._refer,
            EdgeKind.INHERITS: self._inherit,
            EdgeKind.OVERRIDES: self._implement,
            EdgeKind.IMPORTS: self._import,
        }
        for kind, slot, term, line, name in facts.sites:
            try:
                handlers[kind](slot, term, line, name)
            except RecursionError:
                handlers[kind](slot, 0, line, name)
        self._overrides(facts)
        # Calling or inheriting from something says more than naming it does.
        stronger = {(slot, target) for _, slot, target, _, _ in edges}
        own = self._source.id << SLOT_BITS
        edges += [
            (EdgeKind.REFERENCES, slot, target, line, name)
            for (slot, target), (line, name) in self._references.items()
            if target and (slot, target) not in stronger and target != own | slot
        ]
        return self._links

    def _refer(self, slot: int, term: int, line: int, name: str) -> None:
        for value in self._evaluator.evaluate(term):
            # Naming `cls` is no reference to the class.
            if type(value) is Declared:
                self._references.setdefault((slot, value.symbol.node), (line, name))
            elif type(value) is ClassOf and type(value.of) is Instance and not value.of.is_self:
                self._references.setdefault((slot, value.of.symbol.node), (line, name))

    def _call(self, slot: int, term: int, line: int, name: str) -> None:
        links = self._links
        callee = self._callees.get(term)
        if callee is None:
            values = self._evaluator.evaluate(term)
            callee = self._callees[term] = self._callee(values) if values else _UNKNOWN
        if "." in name:
            name = self._called_token(term, name)
        if callee.target:
            links.resolved += 1
            links.edges.append((EdgeKind.CALLS, slot, callee.target, line, name))
        elif callee.external:
            links.external += 1
        else:
            links.unknown += 1
        if callee.external or callee.doubtful:
            links.open_calls.append((slot, line, name, callee.external, callee.doubtful))
        for holder in callee.through:
            self._references.setdefault((slot, holder), (line, name))

    def _called_token(self, term: int, tokens: str) -> str:
        """Return which of the two tokens of `f.call(...)` names what runs. With `f` unknown, it may be a method."""
        receiver, _, method = tokens.rpartition(".")
        choice = self._source.terms[term]
        if self._callees[term].target and choice.op == Op.FIRST and not self._evaluator.evaluate(choice.arguments[0]):
            return receiver
        return method

    def _callee(self, values: Values) -> _Callee:
        holders = [value.symbol for value in values if type(value) is Declared and value.symbol.definition.holds]
        variable = next((each.node for each in holders if each.definition.kind == "variable"), 0) if holders else 0
        targets: list[Symbol] = []
        external, doubtful = "", True
        for value in self._resolver.unwrapped(self._resolver.opened(values)):
            # A variable that holds a callable object is what its callers know. They reach its class through it.
            for run in () if variable and type(value) is Instance else self._runs(value):
                made = run.of if type(run) is ClassOf else run if type(run) is Declared else None
                if type(run) is External:
                    external, doubtful = run.name, run.depth == INHERITED
                elif type(made) is Declared or type(made) is Instance:
                    if not made.symbol.node:
                        external, doubtful = made.symbol.definition.name, False
                    elif made.symbol not in targets:
                        targets.append(made.symbol)
        through = tuple([holder.node for holder in holders]) if holders else ()
        if targets:
            # Where the types allow several targets, the edge goes to one, and the site stays possible for the rest.
            return _Callee(targets[0].node, through, "", len(targets) > 1)
        return _Callee(variable, through, "", False) if variable else _Callee(0, through, external, doubtful)

    def _runs(self, value: Value) -> Values:
        """Return what runs when this value is called."""
        if type(value) is Instance or (type(value) is Closure and value.source.terms[value.term].op == Op.RECORD):
            return self._resolver.member((value,), CALL_MEMBER, self._source.language)
        return (value,)

    def _inherit(self, slot: int, term: int, line: int, name: str) -> None:
        for value in self._evaluator.evaluate(term)[:1]:
            bases = [value.symbol] if type(value) is Instance else []
            if type(value) is Closure:  # An object type is no definition, but the alias that names it is.
                named = self._evaluator.evaluate(self._source.terms[term].subject)
                bases = _declared(named, TYPE_KINDS)
            self._links.edges += [(EdgeKind.INHERITS, slot, base.node, line, name) for base in bases if base.node]

    def _import(self, slot: int, term: int, line: int, name: str) -> None:
        for value in self._evaluator.evaluate(term)[:1]:
            if type(value) is Module:
                module = (name and self._submodule(value, name)) or value
                file = self._resolver.project.file_id(module.path)
                if file and file != self._source.id and (slot, file, line) not in self._imports:
                    self._imports.add((slot, file, line))
                    self._links.edges.append((EdgeKind.IMPORTS, slot, file << SLOT_BITS, line, ""))

    def _submodule(self, package: Module, name: str) -> Module | None:
        """Return the module that `from package import name` names, unless the package binds that name otherwise."""
        language = self._source.language
        members = self._resolver.member((package,), name, language)
        if not any(type(member) is Module for member in members):
            return None
        module = language.submodule(self._resolver.project, package, name)
        return module if module in members else None

    def _implement(self, slot: int, term: int, line: int, name: str) -> None:
        """Link a method of an object literal to the one that the literal's type declares."""
        self._override(slot, self._evaluator.evaluate(term), line, name)

    def _override(self, slot: int, values: Values, line: int, name: str) -> None:
        own = self._source.id << SLOT_BITS | slot
        for target in dict.fromkeys(method.node for method in _declared(values, _METHODS)):
            if target and target != own:
                self._links.edges.append((EdgeKind.OVERRIDES, slot, target, line, name))

    def _overrides(self, facts: Facts) -> None:
        resolver = self._resolver
        lineages: dict[int, list[Values]] = {}
        for method in facts.outline:
            owner = facts.definitions[method.parent]
            if not (method.parent and owner.bases and method.kind in _METHODS):
                continue
            if method.parent not in lineages:
                lineages[method.parent] = [
                    (base, *resolver.ancestors(base.symbol)) if type(base) is Instance else (base,)
                    for base in resolver.bases(self._source.symbol(method.parent))
                ]
            static = method.name in (owner.statics or ())
            nearest = [self._nearest(lineage, method.name, static) for lineage in lineages[method.parent]]
            if any(nearest):
                self._override(method.slot, sum(nearest, ()), method.line, method.name)

    def _nearest(self, lineage: Values, name: str, static: bool) -> Values:
        """Return the member of the first of these bases that has one of this name."""
        resolver = self._resolver
        for base in lineage:
            if type(base) is Instance and base.symbol.node:
                if (term := resolver.project.member(base.symbol, name, static)) is not None:
                    return resolver.value_of(base.symbol.source, term)
            elif type(base) is Closure and (values := resolver.member((base,), name, self._source.language)):
                return values
        return ()


def _declared(values: Values, kinds: tuple[str, ...]) -> list[Symbol]:
    return [value.symbol for value in values if type(value) is Declared and value.symbol.definition.kind in kinds]
