"""How much a match in a unit is worth, whatever matched. People mostly look for the product's code."""

from collections.abc import Sequence

import numpy as np

from outcrop.languages.facts import KINDS
from outcrop.search.corpus import Corpus, Scores
from outcrop.search.roles import Role

_BY_ROLE = {
    Role.PRODUCT: 1,
    Role.MEMORY: 0.85,
    Role.TEST: 0.45,
    Role.SIDELINE: 0.55,
    Role.PROSE: 0.45,
    Role.BOOKKEEPING: 0.3,
}
_ASKED_FOR = {
    **dict.fromkeys(("test", "tests", "spec"), Role.TEST),
    **dict.fromkeys(("example", "examples", "sample", "benchmark"), Role.SIDELINE),
    **dict.fromkeys(("docs", "documentation", "readme", "guide", "tutorial"), Role.PROSE),
    **dict.fromkeys(("changelog", "license", "licence"), Role.BOOKKEEPING),
}
_WHEN_ASKED_FOR = 0.85
_ROUTE = 0.7
"""A route is short and full of its handler's words, and the handler is what people look for."""
_REMAINDER = 0.8
"""What is left of a file around its symbols is mostly imports and comments about them."""


class Priors:
    def __init__(self, corpus: Corpus) -> None:
        self._roles = corpus.roles
        self._by_kind = np.where(corpus.kinds == KINDS.index("route"), _ROUTE, 1.0)
        has_symbols = np.bincount(corpus.files, corpus.live)[corpus.files[corpus.file_units]] > 1
        self._by_kind[corpus.file_units[has_symbols]] = _REMAINDER
        self._usual = self._by_role(set())

    def given(self, words: Sequence[str]) -> Scores:
        asked_for = {_ASKED_FOR[word] for word in words if word in _ASKED_FOR}
        return self._by_role(asked_for) if asked_for else self._usual

    def _by_role(self, asked_for: set[Role]) -> Scores:
        shares = np.array([_WHEN_ASKED_FOR if role in asked_for else _BY_ROLE[role] for role in Role])
        return np.asarray(shares[self._roles] * self._by_kind)
