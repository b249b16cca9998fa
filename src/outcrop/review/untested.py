"""The changed functions that no test is known to reach.

A function is left out if resolved edges lead to it from a test, and also if a likely guess does, such as a test's
request of its route. So what is listed is worth a test, though some of what is left out may have none.
"""

from collections.abc import Collection

from outcrop.analysis.possible_callers import Guesser
from outcrop.files.paths import name_of
from outcrop.graph import reach
from outcrop.graph.nodes import Node
from outcrop.index.view import IndexView
from outcrop.review.parts import Untested


def untested_code(view: IndexView, changed: Collection[int]) -> list[Untested]:
    """Return the files with the most such lines first."""
    search = _Search(view)
    functions = [node for node in view.graph.nodes(changed).values() if _can_be_run(node)]
    untested = {node.key: node for node in functions if not search.finds_a_test(node.key)}
    by_file: dict[str, list[Node]] = {}
    for node in sorted(untested.values(), key=lambda node: (node.path, node.line)):
        if node.parent_key not in untested:
            by_file.setdefault(node.path, []).append(node)
    files = sorted(by_file.values(), key=lambda nodes: -sum(node.end_line - node.start_line + 1 for node in nodes))
    return [Untested(nodes[0].path, [node.qualified for node in nodes]) for nodes in files]


def _can_be_run(node: Node) -> bool:
    is_run_by_every_test = node.entry == "init" or name_of(node.path) == "conftest.py"
    return node.kind in ("function", "method", "constructor") and not (node.in_tests or is_run_by_every_test)


class _Search:
    def __init__(self, view: IndexView) -> None:
        self._graph = view.graph
        self._guesser = Guesser(view)
        self._untested: set[int] = set()

    def finds_a_test(self, key: int) -> bool:
        seen = set(self._untested)
        keys = {key}
        while keys := keys - seen:
            known = set(seen)
            if reach.is_run_by_a_test(self._graph, keys, seen):
                return True
            keys = self._guesser.likely_users(reach.passing_on(self._graph.summaries(seen - known)))
        self._untested = seen
        return False
