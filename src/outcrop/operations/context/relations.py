"""What the graph knows of the foremost subjects: their callers and callees, and the tests that reach them."""

from collections.abc import Iterator

from outcrop.graph import reach
from outcrop.index.tree import Tree
from outcrop.languages.facts import EdgeKind
from outcrop.operations.context.focus import Focus, Subject
from outcrop.operations.context.offers import Form, Item, Offer
from outcrop.operations.neighbours import called_through
from outcrop.operations.page import clip
from outcrop.operations.walk import ENOUGH, Walk

_FOREMOST = 3
_NEIGHBOUR, _TEST = 0.06, 0.15
"""What the first of each is worth beside its subject's source. The second is worth half of that, and so on."""
_FARTHEST_TEST = 4
_LONGEST_SIGNATURE = 140


def _foremost(focus: Focus) -> list[Subject]:
    return [each for each in focus.subjects if each.node.kind not in ("file", "section", "key")][:_FOREMOST]


def neighbours(tree: Tree, focus: Focus) -> Iterator[Offer]:
    graph, limit = tree.graph, focus.breadth // 4
    for node, worth, *_ in _foremost(focus):
        edges, sites = graph.page_of_edges_to(called_through(graph, node), EdgeKind.CALLS, 0, limit)
        callers = {edge.source: edge.line for edge in reversed(edges)}
        callees = graph.targets_of(node.key, EdgeKind.CALLS)[:limit]
        nodes = graph.nodes([*callers, *callees])
        among = f", one of {sites:,} calls" * (sites > 1)
        lists = {
            "caller": [(key, f"calls {node.name} at line {callers[key]}{among}") for key in reversed(callers)],
            "callee": [(key, f"called by {node.name}") for key in callees],
        }
        for kind, rows in lists.items():
            # Tests come with their commands instead.
            others = [(nodes[key], reason) for key, reason in rows if node.in_tests or not nodes[key].in_tests]
            for place, (other, reason) in enumerate(others, 1):
                text = other.signature and f":{other.line} {clip(other.signature, _LONGEST_SIGNATURE)}"
                item = Item(other.id, other.path, kind, reason, text)
                yield Offer([Form(item, worth * _NEIGHBOUR / place, [other.line])])


def tests(tree: Tree, focus: Focus) -> Iterator[Offer]:
    """Offer the nearest tests of the first subject that has any."""
    for node, worth, *_ in _foremost(focus):
        walk = _walked(tree, tree.graph.within(node) if node.kind == "class" else [node.key])
        for place, test in enumerate(walk.tests.describe(walk.tests.ranked()[: focus.breadth // 6]), 1):
            reason = f"tests {node.name}" + f" at distance {test.distance}" * (test.distance > 1)
            item = Item(test.id, test.path, "test", reason if test.distance else "to run it", test.command)
            yield Offer([Form(item, worth * _TEST / place**2, [test.line])])
        if walk.tests.count:
            return


def _walked(tree: Tree, keys: list[int]) -> Walk:
    walk = Walk(tree, reach.places(tree.graph, keys), [])
    walk.until(lambda: bool(walk.tests.count) or walk.depth == _FARTHEST_TEST or len(walk.reached) > ENOUGH)
    return walk
