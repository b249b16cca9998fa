"""The owner's rules that bind the subjects."""

from collections.abc import Iterator

from outcrop.index.tree import Tree
from outcrop.operations.context.focus import Focus
from outcrop.operations.context.offers import Form, Item, Offer
from outcrop.operations.xray.manifests import rules_if_sound

_RULE = 0.5
"""What a module's rules are worth beside the source that they bind."""


def limits(tree: Tree, focus: Focus) -> Iterator[Offer]:
    rules = rules_if_sound(tree)
    seen = set()
    for node, worth, *_ in focus.subjects if rules else ():
        if rules and (module := rules.module_of(node.path)) not in seen and (text := rules.binding(node.path)):
            seen.add(module)
            item = Item(f"{rules.source}::{module}", rules.source, "rule", f"binds {node.name}", text)
            yield Offer([Form(item, worth * _RULE, [])])
