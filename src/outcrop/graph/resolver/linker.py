"""Linking one file: each site becomes an edge, an external call or an unknown one."""

import sys

from msgspec import Struct

from outcrop.graph.links import Links
from outcrop.graph.resolver.evaluator import Evaluator, Resolver
from outcrop.graph.resolver.lookup import INHERITED
from outcrop.graph.resolver.project import Files, Project, Source, Symbol
from outcrop.graph.resolver.values import ClassOf, Closure, Declared, Instance, Value, Values
from outcrop.languages.facts import CALL_MEMBER, SLOT_BITS, EdgeKind, Facts, Op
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
        handlers = {EdgeKind.CALLS: self._call, EdgeKind.REFERENCES: self._refer}
        for kind, slot, term, line, name in facts.sites:
            try:
                handlers.get(kind, self._depend)(slot, term, line, name)
            except RecursionError:
                handlers.get(kind, self._depend)(slot, 0, line, name)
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

    def _callee(self, values: Values) -> _Callee:
        targets: list[int] = []
        through: list[int] = []
        variable, external, doubtful = 0, "", True
        for named in values:
            if type(named) is Declared and named.symbol.definition.holds:
                through.append(named.symbol.node)
                if named.symbol.definition.kind == "variable":
                    variable = variable or named.symbol.node
        for value in self._resolver.opened(values):
            for run in self._runs(value):
                made = run.of if type(run) is ClassOf else run if type(run) is Declared else None
                if type(run) is External:
                    external, doubtful = run.name, run.depth == INHERITED
                elif type(made) is Declared or type(made) is Instance:
                    if not made.symbol.node:
                        external, doubtful = made.symbol.definition.name, False
                    elif made.symbol.node not in targets:
                        targets.append(made.symbol.node)
        if targets or variable:
            # Where the types allow several targets, the edge goes to one, and the site stays possible for the rest.
            return _Callee(targets[0] if targets else variable, tuple(through), "", len(targets) > 1)
        return _Callee(0, tuple(through), external, doubtful)

    def _runs(self, value: Value) -> Values:
        """Return what runs when this value is called."""
        if type(value) is Module:
            return self._resolver.whole(value)
        if type(value) is Instance or (type(value) is Closure and value.source.terms[value.term].op == Op.RECORD):
            return self._resolver.member((value,), CALL_MEMBER, self._source.language)
        return (value,)

    def _depend(self, slot: int, term: int, line: int, name: str) -> None:
        """Link a base class or an import."""
        for value in self._evaluator.evaluate(term)[:1]:
            if type(value) is Instance and value.symbol.node:
                self._links.edges.append((EdgeKind.INHERITS, slot, value.symbol.node, line, name))
            elif type(value) is Module:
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

    def _overrides(self, facts: Facts) -> None:
        resolver, member = self._resolver, self._resolver.project.member
        lines: dict[int, list[list[Symbol]]] = {}
        for method in facts.outline:
            owner = facts.definitions[method.parent]
            if not (method.parent and owner.bases and method.kind in _METHODS):
                continue
            if method.parent not in lines:
                bases = _ours(resolver.bases(self._source.symbol(method.parent)))
                lines[method.parent] = [[base, *_ours(resolver.ancestors(base))] for base in bases]
            static = method.name in (owner.statics or ())
            overridden: dict[int, None] = {}
            for line in lines[method.parent]:
                for base in line:
                    if (term := member(base, method.name, static)) is not None:
                        for value in resolver.value_of(base.source, term):
                            if type(value) is Declared and value.symbol.definition.kind in _METHODS:
                                overridden[value.symbol.node] = None
                        break
            for target in filter(None, overridden):
                self._links.edges.append((EdgeKind.OVERRIDES, method.slot, target, method.line, method.name))


def _ours(bases: Values) -> list[Symbol]:
    return [base.symbol for base in bases if type(base) is Instance and base.symbol.node]
