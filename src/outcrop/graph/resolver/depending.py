"""What one file depends on: all that it imports, and the first use of whatever else it names."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from outcrop.graph.links import Dependency
from outcrop.graph.resolver.evaluator import Evaluator, Resolver
from outcrop.graph.resolver.namespaces import nearest
from outcrop.graph.resolver.project import NO_FILE, Source
from outcrop.graph.resolver.values import ClassOf, Declared, Instance, Value
from outcrop.languages.facts import CHILD, OWN_FILES, SLOT_BITS, TYPE_ONLY, EdgeKind, Facts, Op, Site
from outcrop.languages.language import External, Module, Package

_AROUND_A_NAME = (Op.OVERLOAD, Op.FITTING, Op.PROVIDED, Op.CLASS_OF, Op.INSTANCE)


class _Defined(Struct, frozen=True):
    """Something that a file defines."""

    source: Source
    is_module: bool


_Place = Module | Package | External | _Defined | None
"""Where a name or a path leads."""


class Depending:
    def __init__(self, resolver: Resolver, source: Source, evaluator: Evaluator, facts: Facts) -> None:
        self._resolver = resolver
        self._source = source
        self._language = source.language
        self._evaluate = evaluator.evaluate
        self._sites = facts.sites
        self._is_test_file = source.language.is_test_file(source.path)
        self._test_lines = facts.test_lines
        self._places: dict[int, _Place] = {0: None}
        self._found: dict[tuple[int, str, str], Dependency] = {}

    def dependencies(self, used: Iterable[Source]) -> list[Dependency]:
        """`used` holds the files that the file's edges lead to, of which an import of a package names its own."""
        uses = sorted(self._uses(), key=lambda use: use[0][3]) if self._language.NAMES_WITHOUT_IMPORTS else []
        used = {*used, *[place.source for _, place in uses if type(place) is _Defined]}
        for site in self._sites:
            if site[0] == EdgeKind.IMPORTS and site[4] != CHILD:
                self._import(site, used)
        # What only the tests of a file import, the rest of it has not.
        given = {(each.target or each.package, each.in_tests) for each in self._found.values()}
        for site, place in uses:
            target, in_tests = _file_of(place), self._in_tests(site[3])
            package = self._language.package_in(place.name) if type(place) is External else ""
            if given.isdisjoint(((target or package, False), (target or package, in_tests))):
                given.add((target or package, in_tests))
                self._add(site, target, package)
        return [self._found[key] for key in sorted(self._found)]

    def _import(self, site: Site, used: set[Source]) -> None:
        place, name = self._place(site[2]), site[4].removeprefix(TYPE_ONLY)
        if type(place) is External:
            self._add(site, "", self._language.spelt(place.name), name)
        elif type(place) is Package:
            for path in self._files_of(place, used):
                self._add(site, path)
        elif type(place) is Module and name:
            self._add(site, _file_of(self._resolver.imported(place, name, self._language)))
        else:
            self._add(site, _file_of(place))

    def _files_of(self, package: Package, used: set[Source]) -> Iterable[str]:
        """A package is no one file. Its import names those that are used or, if none is, the first."""
        project = self._resolver.project
        if package.folder is None:
            own = project.sharers(self._language, package, OWN_FILES)
        else:
            own = project.sharers(self._language, package, "")
        if self._source.path in own:
            return ()
        paths = {source.path for source in used}.intersection(own)
        return paths or sorted(nearest(own, package.near), key=self._language.is_test_file)[:1]

    def _add(self, site: Site, target: str, package: str = "", name: str = "") -> None:
        _, slot, _, line, token = site
        source = self._source
        if (target or package) and target != source.path:
            type_only, names = token.startswith(TYPE_ONLY), tuple(filter(None, [name]))
            if known := self._found.get((line, target, package)):
                type_only, names = type_only and known.type_only, (*known.names, *names)
            node = 0 if source.id == NO_FILE else source.id << SLOT_BITS | slot
            self._found[line, target, package] = Dependency(
                source.path, line, node, target, package, type_only, self._in_tests(line), names
            )

    def _in_tests(self, line: int) -> bool:
        return self._is_test_file or any(first <= line <= last for first, last in self._test_lines)

    def _uses(self) -> Iterator[tuple[Site, _Place]]:
        imported = {term for kind, _, term, _, token in self._sites if kind == EdgeKind.IMPORTS and token != CHILD}
        for site in self._sites:
            kind, _, term, _, _ = site
            if kind != EdgeKind.IMPORTS and kind != EdgeKind.OVERRIDES and term not in imported:
                place = self._place(term)
                if place and type(place) is not Package:
                    yield site, place

    def _place(self, term: int) -> _Place:
        if term not in self._places:
            try:
                self._places[term] = self._follow(term)
            except (RecursionError, LookupError):  # As for an edge, a site that is too much is unknown.
                self._places[term] = None
        return self._places[term]

    def _follow(self, term: int) -> _Place:
        """Follow a name or a path as it is written. The type of a value is not written there, and leads nowhere."""
        step = self._source.terms[term]
        if step.op == Op.MEMBER:
            is_of_a_value = self._source.terms[step.subject].op == Op.INSTANCE
            return None if is_of_a_value else self._member(self._place(step.subject), step.name, term)
        if step.op == Op.MODULE:
            if values := self._evaluate(term):
                return _place_of(values[0])
            outside = self._language.unfound(self._resolver.project, self._source.origin, step.name)
            return External(outside) if outside else None
        if step.op == Op.NAME or step.op == Op.SYMBOL:
            place = self._meaning(term)
            return None if type(place) is External and not self._language.is_root(place.name) else place
        if step.op == Op.FIRST or step.op == Op.UNION:
            choices = [choice for choice in step.arguments if self._evaluate(choice)] or step.arguments
            return next(filter(None, map(self._place, choices[:1] if self._evaluate(term) else choices)), None)
        if step.op == Op.INSIDE:
            return self._place(step.subject) if self._evaluate(term) else None
        if step.op in _AROUND_A_NAME:
            place = self._place(step.subject)
            # A function's overloads can be in several files of its package.
            is_chosen = type(place) is _Defined and step.op in (Op.OVERLOAD, Op.FITTING)
            return (is_chosen and place == self._meaning(step.subject) and self._meaning(term)) or place
        return None

    def _member(self, outer: _Place, name: str, term: int) -> _Place:
        if outer is None:
            return None
        if type(outer) is External:
            return External(f"{outer.name}.{name}")
        inner = self._meaning(term)
        if type(outer) is Package:
            is_outside = type(inner) is External or (not inner and self._evaluate(term))
            return External(outer.qualified(name)) if is_outside else inner
        if type(outer) is _Defined and not outer.is_module:
            # Whichever file a class has a method from, the class is what is named. A class inside it has its own.
            return inner if inner and type(self._evaluate(term)[0]) is ClassOf else outer
        return outer if not inner or type(inner) is External else inner

    def _meaning(self, term: int) -> _Place:
        values = self._evaluate(term)
        return _place_of(values[0]) if values else None


def _place_of(value: Value) -> _Place:
    named = value.of if type(value) is ClassOf else value
    if type(named) is Instance or type(named) is Declared:
        symbol = named.symbol
        return _Defined(symbol.source, symbol.definition.kind == "module") if symbol.node else None
    return named if type(named) is Module or type(named) is Package or type(named) is External else None


def _file_of(place: _Place) -> str:
    if type(place) is _Defined:
        return place.source.path
    return place.path if type(place) is Module and not place.path.endswith("/") else ""
