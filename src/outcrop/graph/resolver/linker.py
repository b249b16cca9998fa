"""Linking one file: each site becomes an edge, an external call or an unknown one."""

import sys
from typing import NamedTuple

from outcrop.graph.links import Links
from outcrop.graph.resolver.evaluator import Evaluator, Resolver
from outcrop.graph.resolver.lookup import INHERITED
from outcrop.graph.resolver.project import Files, Project, Source, Symbol
from outcrop.graph.resolver.values import ClassOf, Closure, Declared, Instance, Value, Values
from outcrop.languages.facts import CALL_MEMBER, SLOT_BITS, EdgeKind, Facts, Op, Site
from outcrop.languages.language import External, Module

_RECURSION_LIMIT = 10_000


class _Callee(NamedTuple):
    target: int = 0
    through: tuple[int, ...] = ()
    """The variables and properties that were read on the way."""
    external: str = ""
    doubtful: bool = True


class Linker:
    """Links files against one state of the workspace."""

    def __init__(self, files: Files) -> None:
        self._project = Project(files)
        self._resolver = Resolver(self._project)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))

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
        self._callees = {0: _Callee()}
        self._mentioned: dict[int, list[int]] = {}
        self._references: dict[tuple[int, int], tuple[int, str]] = {}

    def link(self, facts: Facts) -> Links:
        edges = self._links.edges
        for site in facts.sites:
            try:
                if site[0] == EdgeKind.REFERENCES:
                    self._refer(site)
                elif site[0] == EdgeKind.CALLS:
                    self._call(site)
                else:
                    self._depend(site)
            except RecursionError:
                if site[0] == EdgeKind.CALLS:
                    self._call((site[0], site[1], 0, site[3], site[4]))
        self._overrides(facts)
        # Calling or inheriting from something says more than naming it does.
        stronger = {(slot, target) for _, slot, target, _, _ in edges}
        own = self._source.id << SLOT_BITS
        edges += [
            (EdgeKind.REFERENCES, slot, target, line, name)
            for (slot, target), (line, name) in self._references.items()
            if (slot, target) not in stronger and target != own | slot
        ]
        return self._links

    def _refer(self, site: Site) -> None:
        _, slot, term, line, name = site
        targets = self._mentioned.get(term)
        if targets is None:
            symbols = map(_symbol_named, self._evaluator.evaluate(term))
            targets = self._mentioned[term] = [symbol.node for symbol in symbols if symbol and symbol.node]
        for target in targets:
            self._references.setdefault((slot, target), (line, name))

    def _call(self, site: Site) -> None:
        _, slot, term, line, name = site
        links = self._links
        callee = self._callees.get(term)
        if callee is None:
            callee = self._callees[term] = self._callee(self._evaluator.evaluate(term))
        target, through, external, doubtful = callee
        if target:
            links.resolved += 1
            links.edges.append((EdgeKind.CALLS, slot, target, line, name))
        elif external:
            links.external += 1
        else:
            links.unknown += 1
        if external or doubtful:
            links.open_calls.append((slot, line, name, external, doubtful))
        for holder in through:
            self._references.setdefault((slot, holder), (line, name))

    def _callee(self, values: Values) -> _Callee:
        holders = [value.symbol for value in values if type(value) is Declared and value.symbol.definition.holds]
        through = tuple(holder.node for holder in holders if holder.node)
        reached = [inner for value in self._resolver.opened(values) for inner in self._runs(value)]
        symbols = list(dict.fromkeys(symbol for value in reached if (symbol := _symbol_run(value))))
        if ours := [symbol for symbol in symbols if symbol.node]:
            # Where the types allow several targets, the edge goes to one, and the site stays possible for the rest.
            return _Callee(ours[0].node, through, "", len(ours) > 1)
        for holder in holders:
            if holder.node and holder.definition.kind == "variable":
                return _Callee(holder.node, through, "", False)
        for value in reached:
            if type(value) is External:
                return _Callee(0, through, value.name, value.depth == INHERITED)
        return _Callee(0, through, symbols[0].definition.name, False) if symbols else _Callee(0, through)

    def _runs(self, value: Value) -> Values:
        """Return what runs when this value is called."""
        if type(value) is Module:
            return self._resolver.whole(value)
        if type(value) is Instance or (type(value) is Closure and value.source.terms[value.term].op == Op.RECORD):
            return self._resolver.member((value,), CALL_MEMBER, self._source.language)
        return (value,)

    def _depend(self, site: Site) -> None:
        kind, slot, term, line, name = site
        for value in self._evaluator.evaluate(term)[:1]:
            target = None
            if type(value) is Instance:
                target = value.symbol.node
            elif type(value) is Module:
                project = self._resolver.project
                module = (name and self._submodule(value, name)) or value
                target, name = (project.file_id(module.path) or 0) << SLOT_BITS, ""
            edge = (kind, slot, target or 0, line, name)
            if target and target != self._source.id << SLOT_BITS and edge not in self._links.edges[-16:]:
                self._links.edges.append(edge)

    def _submodule(self, package: Module, name: str) -> Module | None:
        """Return the module that `from package import name` names, unless the package binds that name to another thing."""
        language = self._source.language
        module = language.submodule(self._resolver.project, package, name)
        return module if module and module in self._resolver.member((package,), name, language) else None

    def _overrides(self, facts: Facts) -> None:
        bases: dict[int, list[Symbol]] = {}
        for method in facts.outline:
            owner = facts.definitions[method.parent]
            if method.parent and owner.bases and method.kind in ("method", "test"):
                if method.parent not in bases:
                    direct = self._resolver.bases(self._source.symbol(method.parent))
                    bases[method.parent] = [base.symbol for base in direct if type(base) is Instance and base.symbol.node]
                static = method.name in (owner.statics or ())
                found = [value for base in bases[method.parent] for value in self._resolver.inherited(base, method.name, static)]
                overridden = [value.symbol for value in found if type(value) is Declared and value.symbol.node]
                for symbol in dict.fromkeys(overridden):
                    if symbol.definition.kind in ("method", "test"):
                        self._links.edges.append((EdgeKind.OVERRIDES, method.slot, symbol.node, method.line, method.name))


def _symbol_named(value: Value) -> Symbol | None:
    if type(value) is ClassOf and type(value.of) is Instance and value.of.is_self:
        return None
    return _symbol_run(value)


def _symbol_run(value: Value) -> Symbol | None:
    if type(value) is Declared:
        return value.symbol
    return value.of.symbol if type(value) is ClassOf and type(value.of) is Instance else None
