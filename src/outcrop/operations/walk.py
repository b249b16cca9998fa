"""The walk that `impact` makes: the dependents and tests at each distance, for as long as more are wanted."""

from collections import Counter
from collections.abc import Callable, Iterable

from outcrop.graph import reach
from outcrop.graph.nodes import SLOT_MASK, Edge
from outcrop.graph.reach import Place, Step
from outcrop.index.tree import Tree
from outcrop.operations.suspects import Suspects
from outcrop.operations.tests import Tests

# With a limit and no depth, the walk ends at the distance where it has found this many. It goes on to plenty for a
# change that is about to be tested, and for as long as it has found no test.
ENOUGH, PLENTY = 200, 3000
_GUESSED_FILES = 30
"""In a large project guesses lead on to nearly every test. With no depth given, they end once they add this many."""


class Walk:
    def __init__(self, tree: Tree, seeds: list[Place], broken: list[Edge]) -> None:
        self.reached: list[tuple[int, Place, Step]] = []
        self.places = [(0, place) for place in seeds if not place.in_tests]
        """The product's code that is changed or reached, with the files that `reached` leaves out."""
        self.tests = Tests(tree)
        self.tests.add(0, [place for place in seeds if place.kind == "test"])
        self.depth = 0
        self.complete = True
        self._levels = reach.dependents(tree.graph, seeds, broken)
        self._tree = tree
        self._sure = [*seeds]
        self._guessed = 0

    def until(self, done: Callable[[], bool]) -> None:
        for level in self._levels:
            self.depth += 1
            self.tests.add(self.depth, level)
            self.places += [(self.depth, place) for place in level if not place.in_tests]
            self._sure += level
            self.reached += [(self.depth, place, level[place]) for place in _ranked(level)]
            if done():
                self.complete = False
                return

    def guess_until(self, done: Callable[[], bool], *, is_bounded: bool) -> None:
        """Go on from all that was reached, only to find the tests that may run it too."""
        most = self.tests.file_count + _GUESSED_FILES
        for level in Suspects(self._tree).levels(self._sure):
            self.depth += 1
            self.tests.add(self.depth, level, sure=False)
            self._guessed += len(level)
            if done() or (is_bounded and self.tests.file_count >= most):
                self.complete = False
                return

    def fills(self, only: str | None, wanted: int, enough: int) -> bool:
        """Return whether going further would add nothing to a page that ends at entry `wanted`."""
        sizes = {"dependents": len(self.reached), "tests": self.tests.count, "test_files": self.tests.file_count}
        found = len(self.reached) + self._guessed + self.tests.count
        if only in sizes:
            return found >= enough and sizes[only] >= wanted
        return found >= max(enough if self.tests.count else PLENTY, wanted)


def _ranked(level: Iterable[Place]) -> list[Place]:
    """Put the product's code first, and one dependent from each file before any file's second."""
    places = sorted(level, key=lambda place: (place.path, place.line, place.key & SLOT_MASK))
    sizes = Counter(place.path for place in places)
    turns: Counter[str] = Counter()
    ranked: list[tuple[bool, int, int, Place]] = []
    for place in places:
        # An import says nothing more once a symbol of that file is listed.
        if place.kind != "test" and (place.kind != "file" or sizes[place.path] == 1):
            turns[place.path] += 1
            ranked.append((place.in_tests, turns[place.path], len(ranked), place))
    return [row[-1] for row in sorted(ranked)]
