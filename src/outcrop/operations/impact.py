"""`impact`: what a change will reach."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

from outcrop.errors import OutcropError
from outcrop.graph import reach
from outcrop.graph.nodes import IN_LIST, SLOT_MASK, Edge, as_list
from outcrop.graph.reach import Place, Step
from outcrop.operations.changes import Change, changes_since
from outcrop.operations.definition import Limit, Offset, Result, Target
from outcrop.operations.page import Page, plural
from outcrop.operations.targets import find_all
from outcrop.operations.tests import Test, TestFile, Tests
from outcrop.operations.tree import Tree, page_of

T = TypeVar("T")
ListName = Literal["changes", "dependents", "tests", "test_files", "changes_with"]
_ENOUGH = 200
"""With a limit, the walk ends at the distance where it has found this many and filled the page."""


class Dependent(Struct):
    id: str
    path: str
    line: int
    """Where it uses `via`."""
    distance: int
    edge: str
    via: str
    through: str | None
    """The overridden method or the class that it names, where `via` runs in that one's place."""


class Companion(Struct):
    path: str
    together: int
    of: int


class ImpactResult(Result):
    targets: list[str]
    changes: list[Change]
    dependents: list[Dependent]
    tests: list[Test]
    test_files: list[TestFile]
    changes_with: list[Companion]
    possible_callers: dict[str, int]
    """For each name among the targets, the unresolved calls of it. They are not followed."""
    depth: int
    complete: bool
    """False if the walk stopped at `depth`, and more may lie beyond."""
    totals: dict[str, int]
    offset: int

    def write(self, page: Page) -> None:
        if not self.targets and not self.totals["changes"]:
            page.line("Nothing has changed. Name a target, or a revision to compare with.")
            return
        if self.targets:
            page.line(f"== {', '.join(self.targets)}")
        rows: dict[ListName, tuple[str, list[str]]] = {
            "changes": ("changed", [f"{change.change} {change.id}" for change in self.changes]),
            "dependents": ("dependents, by distance", [_row(dependent, self.targets) for dependent in self.dependents]),
            "test_files": (
                "test files, by distance",
                [f"{t.distance} {t.path} ({plural(t.count, 'test')}): {t.command}" for t in self.test_files],
            ),
            "tests": (
                "tests, by distance",
                [] if self.test_files else [f"{t.distance} {t.id}: {t.command}" for t in self.tests],
            ),
            "changes_with": (
                "usually changes with",
                [f"{c.path} ({c.together} of {c.of} commits)" for c in self.changes_with],
            ),
        }
        for name, (heading, lines) in rows.items():
            if lines:
                page.entries(heading, lines, self.totals[name], self.offset, only=name)
        for name in ("dependents", "tests"):
            if not self.totals[name]:
                page.line(f"{name}: none found")
        if self.possible_callers:
            counts = ", ".join(f"{name} ({count:,})" for name, count in islice(self.possible_callers.items(), 8))
            page.line(f"Not followed: unresolved calls of {counts}. See show {page.arguments(only='possible_callers')}")
        if not self.complete:
            page.line(f"Stopped at distance {self.depth}; further: {page.arguments(depth=self.depth + 1)}")


def _row(dependent: Dependent, targets: list[str]) -> str:
    through = f" through {dependent.through}" if dependent.through else ""
    via = "it" if [dependent.via] == targets else dependent.via
    return f"{dependent.distance} {dependent.id} :{dependent.line} {dependent.edge} {via}{through}"


def impact(
    tree: Tree,
    targets: Annotated[
        Target | Annotated[Sequence[Target], Meta(max_length=1000)],
        Meta(description="Ids, names or paths. None: the uncommitted change."),
    ] = (),
    *,
    since: Annotated[Target | None, Meta(description="Read the change since this git revision.")] = None,
    depth: Annotated[Annotated[int, Meta(ge=1, le=1000)] | None, Meta(description="How far to follow.")] = None,
    only: Annotated[ListName | None, Meta(description="Just this list.")] = None,
    limit: Limit = None,
    offset: Offset = 0,
) -> ImpactResult:
    """Before or after an edit, see what it reaches: dependents by distance, the tests to run with their command, and
    files that usually change with it. Grep cannot follow indirect callers or overrides."""
    graph = tree.graph
    if targets and since:
        raise OutcropError("bad_argument", "Give either targets or `since`, not both.")
    found = dict(find_all(tree, target) for target in ([targets] if isinstance(targets, str) else targets))
    changes: dict[int, Change] = {}
    broken: list[Edge] = []
    if not found:
        changes, broken = changes_since(tree, since)
    keys = [key for keys in found.values() for key in keys] + [
        key for key, change in changes.items() if change.change != "deleted"
    ]
    seeds = reach.places(graph, keys)

    tests = Tests(graph)
    tests.add(0, [place for place in seeds if place.kind == "test"])
    reached: list[tuple[int, Place, Step]] = []
    distance, complete = 0, True
    for distance, level in enumerate(reach.dependents(graph, seeds, broken), 1):
        tests.add(distance, level)
        reached += [(distance, place, level[place]) for place in _ranked(level)]
        filled = limit is not None and len(reached) + tests.count >= max(_ENOUGH, offset + limit)
        if distance == depth or (filled and not depth):
            complete = False
            break

    def paged(name: ListName, items: Sequence[T]) -> list[T]:
        totals[name] = len(items)
        return page_of(items, offset, limit) if only in (None, name) else []

    totals: dict[str, int] = {}
    paths = {place.path for place in seeds} | {change.path for change in changes.values()}
    companions = (
        [Companion(*row) for row in tree.history.companions(paths) if graph.has_file(row[0])] if tree.git else []
    )
    order = ("deleted", "signature", "body", "added")
    return ImpactResult(
        targets=list(found),
        changes=paged("changes", sorted(changes.values(), key=lambda change: (order.index(change.change), change.id))),
        dependents=_dependents(tree, paged("dependents", reached), changes),
        tests=tests.describe(paged("tests", tests.ranked())),
        test_files=tests.describe_files(paged("test_files", tests.ranked_files())),
        changes_with=paged("changes_with", companions),
        possible_callers=_possible_callers(tree, seeds),
        depth=distance,
        complete=complete,
        totals=totals,
        offset=offset,
    )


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


def _dependents(tree: Tree, reached: list[tuple[int, Place, Step]], changes: dict[int, Change]) -> list[Dependent]:
    keys = {key for _, place, step in reached for key in (place.key, step.reaches, step.edge.target)}
    ids = {key: change.id for key, change in changes.items()} | {
        key: node.id for key, node in tree.graph.nodes(keys).items()
    }
    return [
        Dependent(
            ids[place.key],
            place.path,
            edge.line,
            distance,
            reach.EDGE_NAMES[edge.kind],
            ids[reaches],
            None if edge.target == reaches else ids[edge.target],
        )
        for distance, place, (edge, reaches) in reached
    ]


def _possible_callers(tree: Tree, seeds: list[Place]) -> dict[str, int]:
    query = f"SELECT name, sum(count) FROM open_calls WHERE name {IN_LIST} GROUP BY name ORDER BY 2 DESC, 1"
    return dict(tree.graph.database.execute(query, (as_list({place.name for place in seeds if place.kind != "file"}),)))
