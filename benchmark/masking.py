"""Count the lines of a workspace that masking changes.

python benchmark/masking.py FOLDER [--list]
"""

import argparse

from outcrop import Workspace
from outcrop.index.tree import Tree
from outcrop.operations.definition import Effect, Operation, Result


def count(tree: Tree, listed: bool) -> Result:
    total = changed = 0
    for file in tree.graph.files("in_graph"):
        source, shown = tree.read(file.path)
        for number, (before, after) in enumerate(zip(source.splitlines(), shown.splitlines(), strict=True), 1):
            total, changed = total + 1, changed + (before != after)
            if listed and before != after:
                print(f"{file.path}:{number}: {after.decode(errors='replace').strip()[:120]}")
    print(f"{changed:,} of {total:,} lines changed: {changed / max(total, 1):.4%} (target: under 0.05%)")
    return Result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--list", action="store_true", help="print each changed line, masked")
    arguments = parser.parse_args()
    with Workspace.open(arguments.folder) as workspace:
        workspace.run(Operation(lambda: count, Effect.NONE), {"listed": arguments.list})
