"""Whether a test is about some changed code, going by its name. It orders tests that are equally near.

For a change to `Cart.add_item` in `shop/basket.py`:

    test_orders.py::test_add_item_twice     names the symbol
    test_basket.py::test_empty              names its file
    test_orders.py::CartTests.test_empty    names its class
    test_orders.py::test_cartridge          names nothing: only whole words count
"""

import re
from collections.abc import Iterable
from enum import IntEnum

from outcrop.graph.keys import is_file_key
from outcrop.graph.nodes import Graph, NodeSummary
from outcrop.languages.spellings import module_name

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_MOST_SUBJECTS = 20
"""The tests of a larger change are about too many things to be told apart."""


class Naming(IntEnum):
    """What a test names, the most telling first."""

    SYMBOL = 0
    HOLDER = 1
    NOTHING = 2


class Subjects:
    def __init__(self, graph: Graph, changed: list[NodeSummary]) -> None:
        keys = {node.key for node in changed}
        outermost = [node for node in changed if node.kind == "file" or node.parent_key not in keys]
        if len(outermost) > _MOST_SUBJECTS:
            outermost = []
        classes = graph.summaries({node.parent_key for node in outermost if not is_file_key(node.parent_key)})
        symbols = [node.name for node in outermost if node.kind != "file"]
        holders = [*(node.name for node in classes), *(module_name(node.path) for node in outermost)]
        self._phrases = {Naming.SYMBOL: _phrases(symbols), Naming.HOLDER: _phrases(holders)}

    def named_in(self, names: Iterable[str]) -> Naming:
        """Return the most telling thing that any of some names holds."""
        text = " | ".join(names)
        letters = text.lower().replace("_", "").replace("-", "").replace(" ", "")
        for naming, phrases in self._phrases.items():
            # Splitting into words is slow, and few texts have even the letters.
            likely = [phrase for phrase in phrases if phrase.replace(" ", "") in letters]
            if likely:
                words = "|".join(map(_spaced, text.split("|")))
                if any(phrase in words for phrase in likely):
                    return naming
        return Naming.NOTHING


def _phrases(names: Iterable[str]) -> set[str]:
    return {phrase for phrase in map(_spaced, names) if phrase.strip()}


def _spaced(name: str) -> str:
    """Return ` add item ` for `addItem` or `add_item`."""
    return f" {' '.join(_WORD.findall(name)).lower()} "
