"""The nodes that have an edge which breaks a rule."""

from collections.abc import Iterable

from outcrop.graph.dependencies import dependencies
from outcrop.graph.nodes import IN_LIST, Graph, as_list
from outcrop.languages.facts import SLOT_BITS
from outcrop.xray.manifest import PACKAGE
from outcrop.xray.rules import Rules, is_within


def eroding(graph: Graph, rules: Rules, paths: Iterable[str] | None = None) -> set[int]:
    """Return what holds a forbidden import, and the symbols of that file which use what it brought in."""
    keys: set[int] = set()
    forbidden: dict[int, set[str]] = {}
    for violation in rules.violations(dependencies(graph, paths)):
        keys.add(violation.dependency.source)
        forbidden.setdefault(violation.dependency.source >> SLOT_BITS, set()).add(violation.target)
    for file, names in forbidden.items():
        links = graph.links(file)
        used = graph.database.execute(
            f"SELECT id, path FROM files WHERE id {IN_LIST}", (as_list({edge[2] >> SLOT_BITS for edge in links.edges}),)
        )
        banned = {other for other, path in used if rules.module_of(path) in names}
        slots = [slot for _, slot, target, _, _ in links.edges if target >> SLOT_BITS in banned]
        slots += [call[0] for call in links.open_calls for name in names if is_within(PACKAGE + call[3], name)]
        keys.update(file << SLOT_BITS | slot for slot in slots)
    return keys
