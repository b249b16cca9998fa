"""One command for each test runner, which runs all the test files that a change reaches."""

from collections import Counter
from collections.abc import Sequence

from outcrop.analysis.test_commands import Commands
from outcrop.analysis.test_selection import ReachedTest
from outcrop.graph.nodes import NodeSummary
from outcrop.index.view import IndexView
from outcrop.review.parts import TestCommand


def runner_commands(
    view: IndexView, files: Sequence[list[ReachedTest]], most: int | None
) -> tuple[list[TestCommand], int]:
    """Return the commands, and how many files were left out since their language has `most` nearer ones.

    `files` has the tests of each file, nearest first.
    """
    commands = Commands.of(view)
    merged: list[TestCommand] = []
    taken: Counter[str | None] = Counter()
    left_out = 0
    for reached in files:
        tests = [test for test in reached if test.distance == 0 or not _is_benchmark(test.node)]
        if not tests:
            continue
        path = tests[0].node.path
        family = view.graph.listed(path).family_name
        if taken[family] == most:
            left_out += 1
            continue
        # Only the command for a single file names the very tests.
        line = commands.running(path, [test.node.key for test in tests], whole=len(files) > 1).line
        if not line:
            continue
        before = [each.command for each in merged]
        for each in merged:
            if both := commands.merged(path, [each.command, line]):
                each.command = both
                each.files += 1
                break
        else:
            merged.append(TestCommand(line, 1))
        if before != [each.command for each in merged]:  # Go's files of one package cost no more room than one.
            taken[family] += 1
    return merged, left_out


def _is_benchmark(node: NodeSummary) -> bool:
    """Each would need a slow command of its own."""
    return node.path.endswith(".go") and node.name.startswith("Benchmark")
