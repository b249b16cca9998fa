"""The methods that a mixin's method runs in place of, though its own class does not inherit them.

    class Aliased:                  class Token:                  class Name(Aliased, Token): ...
        def alias(self): ...            def alias(self): ...

On a `Name`, a call of `Token.alias` runs `Aliased.alias`. No edge says so: a method's edges are worked out from its own
file, which knows nothing of the classes that mix it in.
"""

from collections.abc import Container, Iterable

from outcrop.graph.keys import SLOT_MASK, file_of, slot_of
from outcrop.graph.nodes import IN_LIST, NODES_AND_FILES, Graph, as_list
from outcrop.languages.facts import EdgeKind

_Descent = dict[int, dict[int, int]]
"""For each heir, the direct bases through which it descends, each with the class that the descent starts at."""


def hidden_by_mixins(graph: Graph, methods: Iterable[int]) -> dict[int, int]:
    """Return each method that one of these hides in a common subclass, with the one that hides it."""
    query = f"""SELECT key, key & ~{SLOT_MASK} | parent AS owner, name FROM {NODES_AND_FILES}
                WHERE key {IN_LIST} AND language = 'python' AND nodes.kind = 'method'
                AND EXISTS (SELECT 1 FROM edges WHERE target = owner AND edges.kind = {EdgeKind.INHERITS})"""
    rows = graph.database.execute(query, (as_list(methods),)).fetchall()
    return {hidden: method for method, owner, name in rows for hidden in _hidden(graph, owner, name)}


def _hidden(graph: Graph, mixin: int, name: str) -> list[int]:
    query = f"""SELECT key & ~{SLOT_MASK} | parent, key FROM nodes
                WHERE name = ?1 COLLATE NOCASE AND name = ?1 AND kind = 'method'"""
    namesakes: dict[int, int] = dict(graph.database.execute(query, (name,)))
    if len(namesakes) < 2:
        return []
    from_mixin = _descent(graph, [mixin], apart_from=namesakes)
    if not _any_has_several_bases(graph, from_mixin):
        return []
    # A class below the mixin overrides it, wherever the two stand in a list of bases.
    others = namesakes.keys() - {mixin} - _descent(graph, [mixin]).keys()
    from_others = _descent(graph, others, apart_from=namesakes)
    hidden = []
    for heir in sorted(from_mixin.keys() & from_others.keys()):
        bases = _bases_in_order(graph, heir)
        first = min(map(bases.index, from_mixin[heir]))
        hidden += [namesakes[owner] for base, owner in from_others[heir].items() if bases.index(base) > first]
    return hidden


def _descent(graph: Graph, classes: Iterable[int], apart_from: Container[int] = ()) -> _Descent:
    descent: _Descent = {}
    frontier = {key: key for key in classes}
    while frontier:
        edges = [edge for edge in graph.edges_to(frontier, EdgeKind.INHERITS) if edge.source not in apart_from]
        below = {edge.source: frontier[edge.target] for edge in edges if edge.source not in descent}
        for edge in edges:
            descent.setdefault(edge.source, {})[edge.target] = frontier[edge.target]
        frontier = below
    return descent


def _any_has_several_bases(graph: Graph, classes: Iterable[int]) -> bool:
    return bool(graph.one(f"SELECT 1 FROM nodes WHERE key {IN_LIST} AND instr(signature, ',')", as_list(classes)))


def _bases_in_order(graph: Graph, key: int) -> list[int]:
    slot = slot_of(key)
    edges = graph.links(file_of(key)).edges
    return [link.target for link in edges if link.kind == EdgeKind.INHERITS and link.slot == slot]
