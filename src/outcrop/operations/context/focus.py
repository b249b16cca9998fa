"""The symbols that a task is about: those that it points at, and then the scorer's best."""

import math
from typing import NamedTuple

from outcrop.graph.nodes import Node
from outcrop.index.tree import Tree
from outcrop.operations.context.mentions import Mention, mentions
from outcrop.search.choosing import best
from outcrop.search.corpus import Corpus
from outcrop.search.query import Query, parse
from outcrop.search.ranking import Scored
from outcrop.search.roles import Role

_TOKENS_FOR_A_MATCH, _FEWEST_MATCHES, _MOST_MATCHES = 80, 8, 200
_MEANINGS_OF_A_NAME = 2
_LONGEST_QUERY = 4000
_SHARPNESS = 8.0
"""How fast worth falls with the score."""
_LENGTH = 0.3
"""How fast it grows with the number of lines: more happens in a long symbol."""
_LEAST_WORTH = 0.01
_NAMED = 1.5


class Subject(NamedTuple):
    node: Node
    worth: float
    reason: str = ""
    """Empty for one that only matches."""
    lines: range = range(0)
    """Those that the task points at."""


class Focus(NamedTuple):
    query: Query
    subjects: list[Subject]
    """From the one that matters most."""
    claims: list[Subject]
    """The memories that match."""
    breadth: int
    """How long a list it is worth offering within the budget."""


def focus_on(tree: Tree, task: str, budget: int) -> Focus:
    scorer = tree.scorer()
    corpus, scored = scorer.corpus, scorer.score(parse(task[:_LONGEST_QUERY]))
    breadth = min(max(budget // _TOKENS_FOR_A_MATCH, _FEWEST_MATCHES), _MOST_MATCHES)
    subjects: dict[int, Subject] = {}
    for place, mention in enumerate(mentions(tree, task)[:breadth], 1):
        for node in _meant(corpus, scored, mention):
            subjects.setdefault(node.key, Subject(node, _NAMED / place, mention.reason, mention.lines))
    for match in _matches(tree, corpus, scored, breadth):
        subjects.setdefault(match.node.key, match)
    claims = [each for each in subjects.values() if corpus.file_roles[each.node.file] == Role.MEMORY]
    return Focus(scored.query, [each for each in subjects.values() if each not in claims], claims, breadth)


def _meant(corpus: Corpus, scored: Scored, mention: Mention) -> list[Node]:
    """Where a name has many definitions, the rest of the task chooses."""
    nodes = sorted(mention.nodes, key=lambda node: (node.path, node.line))
    if len(nodes) > 1:
        units = corpus.units_of(node.key for node in nodes)
        scores = dict(zip(corpus.keys[units].tolist(), scored.totals(corpus, units).tolist(), strict=True))
        nodes.sort(key=lambda node: -scores.get(node.key, 0))
    return nodes[:_MEANINGS_OF_A_NAME]


def _matches(tree: Tree, corpus: Corpus, scored: Scored, count: int) -> list[Subject]:
    ranked, _ = best(corpus, scored, count, None, None, {})
    nodes = tree.graph.nodes(key for key, _ in ranked)
    top = max((score for _, score in ranked), default=0) or 1
    lengths = dict(zip(corpus.keys[(u := corpus.units_of(nodes))].tolist(), corpus.lengths[u].tolist(), strict=True))
    worths = {key: math.exp(_SHARPNESS * (score / top - 1)) * (1 + lengths[key]) ** _LENGTH for key, score in ranked}
    most = max(worths.values(), default=1)
    matches = [Subject(nodes[key], worth / most) for key, worth in worths.items() if worth / most >= _LEAST_WORTH]
    return sorted(matches, key=lambda each: (-each.worth, each.node.path, each.node.line, each.node.qualified))[:count]
