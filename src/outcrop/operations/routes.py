"""The web routes of a workspace: their handlers, and their full paths through the mounts of any file."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from outcrop.graph.nodes import IN_LIST, SLOT_MASK, Graph, Node, as_list
from outcrop.graph.reach import Place
from outcrop.languages.facts import SLOT_BITS, EdgeKind
from outcrop.languages.routes import ANY, HANDLER, METHODS, MOUNTING, PREFIX, REMOUNT, ROUTER, joined
from outcrop.operations.requests import ANYTHING, Fit, Request, ends_in_a_parameter

_MOST_PATHS = 8
"""Routers can be mounted in several places, at every level."""
_ROUTES = "SELECT key FROM nodes INDEXED BY routes WHERE kind = 'route'"
# The methods of a class-based view, by whether the path ends in a parameter. The second name is a view set's.
_ACTIONS = {
    False: {"list": "GET", "create": "POST"},
    True: {"retrieve": "GET", "update": "PUT", "partial_update": "PATCH", "destroy": "DELETE"},
}
_VERBS = {method.lower(): method for method in METHODS}
_VIEW_METHODS = frozenset((*_VERBS, *_ACTIONS[False], *_ACTIONS[True]))


class Route(NamedTuple):
    node: Node
    method: str
    path: str
    """As it is written."""
    handlers: list[int]
    """Empty if it is inline or unknown."""
    router: int


class Answer(NamedTuple):
    """What answers a request, and the route by its full path."""

    handler: int
    route: Node
    title: str


class Routes:
    """It reads what it is asked for, and is good until a file changes."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._keys: set[int] = set(graph.column(_ROUTES))
        self._by_file = {file: [*keys] for file, keys in groupby(sorted(self._keys), lambda key: key >> SLOT_BITS)}
        self._routes: dict[int, Route] = {}
        self._mounts: dict[int, list[Route]] = {}

    def answering(self, request: Request) -> list[Answer]:
        """Return the handlers of the routes that fit best, in order. An inline or unknown one's route stands for it."""
        fitting = [
            (fit, route, path)
            for route in map(self._route, self._keys)
            if route.method not in MOUNTING and request.allows(route.method)
            for path in self._paths(route)
            if (fit := request.fit(path))
        ]
        fitting.sort(key=lambda each: _place(each[1]))
        fitting.sort(key=lambda each: _merit(*each[:2]), reverse=True)
        answers: dict[int, Answer] = {}
        for fit, route, path in fitting:
            for handler, method in self._handlers(route, path) if fit.grade >= fitting[0][0].grade else ():
                if request.allows(method):
                    answers.setdefault(handler, Answer(handler, route.node, f"{method} {path}"))
        return list(answers.values())

    def handled_by(self, nodes: Iterable[Place | Node]) -> dict[int, list[str]]:
        """Return the method and full path of each route that one of these nodes is, or answers."""
        if not self._keys:
            return {}
        wanted = {node.key: node for node in nodes if node.kind not in ("file", "test")}
        views = {
            node.key & ~SLOT_MASK | node.parent & SLOT_MASK for node in wanted.values() if node.name in _VIEW_METHODS
        }
        titles: dict[int, list[str]] = {}
        routes = map(self._route, self._pointing_at({*wanted, *views}) | (self._keys & wanted.keys()))
        for route in sorted(routes, key=_place):
            for path in self._paths(route) if route.method not in MOUNTING else ():
                for key, method in dict([(route.node.key, route.method), *self._handlers(route, path)]).items():
                    if key in wanted:
                        titles.setdefault(key, []).append(f"{method} {path}")
        return titles

    def router_of(self, route: int) -> int:
        return self._route(route).router

    def _handlers(self, route: Route, path: str) -> Iterator[tuple[int, str]]:
        """Yield what answers a route, each with the method that it takes: a view's methods, and then the view."""
        handler = route.handlers[0] if route.handlers else route.node.key
        if route.handlers and route.method == ANY:
            verbs = _VERBS | _ACTIONS[ends_in_a_parameter(path)]
            query = """SELECT key, name FROM nodes WHERE key BETWEEN ? AND ? AND parent = ? AND kind = 'method'
                       ORDER BY line"""
            members = self._graph.database.execute(
                query, (handler & ~SLOT_MASK, handler | SLOT_MASK, handler & SLOT_MASK)
            )
            yield from [(key, verbs[name]) for key, name in members if name in verbs]
        yield handler, route.method

    def _paths(self, route: Route) -> list[str]:
        prefixes = islice(self._prefixes(route.router, frozenset()), _MOST_PATHS)
        return list(
            dict.fromkeys(joined(prefix, route.path) if route.path != "/" else joined(prefix) for prefix in prefixes)
        )

    def _prefixes(self, router: int, within: frozenset[int]) -> Iterator[str]:
        if router not in self._mounts:
            beside = self._by_file.get(router >> SLOT_BITS, ())
            near = sorted(map(self._route, self._pointing_at([router]).union(beside)), key=_place)
            self._mounts[router] = [route for route in near if route.method in MOUNTING]
        own = "".join(each.path for each in self._mounts[router] if each.method == PREFIX and each.router == router)
        mounts = [each for each in self._mounts[router] if router in each.handlers and each.node.key not in within]
        if not mounts:
            yield own
        for mount in mounts:
            for outer in self._prefixes(mount.router, within | {mount.node.key}):
                yield joined(outer, mount.path, "" if mount.method == REMOUNT else own)

    def _pointing_at(self, keys: Iterable[int]) -> set[int]:
        kinds = f"{EdgeKind.CALLS}, {EdgeKind.REFERENCES}"
        query = f"""SELECT source FROM edges WHERE target {IN_LIST} AND kind IN ({kinds})
                    AND EXISTS ({_ROUTES} AND key = source)"""
        return set(self._graph.column(query, as_list(keys)))

    def _route(self, key: int) -> Route:
        if key not in self._routes:
            self._read(key >> SLOT_BITS)
        return self._routes[key]

    def _read(self, file: int) -> None:
        nodes = self._graph.nodes(self._by_file[file])
        named: dict[int, list[tuple[int, int, str]]] = {key & SLOT_MASK: [] for key in nodes}
        for kind, slot, target, _, token in self._graph.links(file).edges:
            if slot in named:
                named[slot].append((kind, target, token))
        for key, node in nodes.items():
            method, _, path = node.name.partition(" ")
            edges = named[key & SLOT_MASK]
            router = next((target for _, target, token in edges if token == ROUTER), node.parent_key)
            handlers = [target for _, target, token in edges if token == HANDLER]
            if method in MOUNTING and not handlers:  # It calls a function that makes the router, which hides the mark.
                handlers = [target for kind, target, _ in edges if kind == EdgeKind.CALLS]
            self._routes[key] = Route(node, method, path, handlers, router)


def _merit(fit: Fit, route: Route) -> tuple[bool, Fit, bool]:
    """A route that a test sets up does not hide the product's, unless that would take nearly any path."""
    return not route.node.in_tests and fit.grade > ANYTHING, fit, route.method != ANY


def _place(route: Route) -> tuple[str, int, str]:
    return route.node.path, route.node.line, route.node.qualified
