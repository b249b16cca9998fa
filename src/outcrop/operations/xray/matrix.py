"""How much each module uses each other one."""

from collections import Counter

from outcrop.graph.dependencies import dependencies
from outcrop.index.tree import Tree
from outcrop.xray.rules import Rules


def matrix(tree: Tree, rules: Rules) -> Counter[tuple[str, str]]:
    """Count the dependencies that count, from a module to another module or to a `package:name`."""

    def count() -> Counter[tuple[str, str]]:
        pairs = (
            (rules.module_of(each.path), rules.target_of(each))
            for each in dependencies(tree.graph)
            if rules.counts(each)
        )
        return Counter((source, target) for source, target in pairs if source and target and source != target)

    return tree.remembered("matrix", count, rules)
