"""From a query to the terms to look up."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from outcrop.search import words

_INFLECTED, _PAIR = 0.7, 0.5
"""What another form of a word, and two words together, count beside a word as typed."""
_MOST_WORDS = 64
_LINES_TRIED = 50
_FILLER = re.compile("an?|and|are|as|at|be|by|do|does|for|how|i[nst]|o[fnr]|that|the|this|to|was|wh(at|ere|ich|o)|with")
_PLAIN_ENDINGS = ("", "s", "es", "e", "ed", "ing")
_ENDINGS = (*_PLAIN_ENDINGS, "er", "ers", "or", "ion", "ions", "ation", "y", "ies", "ied")


class Query(NamedTuple):
    """A term is a word with its other forms, or a pair of words. The first three arrays have an entry for each form."""

    hashes: words.Hashes
    terms: NDArray[np.intp]
    strengths: NDArray[np.float64]
    weights: NDArray[np.float64]
    """One for each term."""
    words: list[str]


def parse(text: str) -> Query:
    spelled = words.spellings(text)
    distinct = list(dict.fromkeys(spelled))
    # In a sentence a filler says nothing. In `is_valid` it is kept by the pair.
    wanted = ([word for word in distinct if not _FILLER.fullmatch(word)] or distinct)[:_MOST_WORDS]
    # Neighbours in a sentence may be one identifier in the code, and a pair's hash is that of its words run together.
    pairs = list(dict.fromkeys(map("".join, pairwise(spelled[:_MOST_WORDS]))))
    groups = [[word, *_inflections(word)] for word in wanted] + [[pair] for pair in pairs]
    forms = [
        (term, form, _INFLECTED if rank else 1.0)
        for term, group in enumerate(groups)
        for rank, form in enumerate(group)
    ]
    return Query(
        words.hashes_of([form for _, form, _ in forms]),
        np.array([term for term, _, _ in forms], np.intp),
        np.array([strength for _, _, strength in forms]),
        np.array([1.0] * len(wanted) + [_PAIR] * len(pairs)),
        wanted,
    )


def of_words(exact: list[str]) -> Query:
    """Return a query for just these lower-case words."""
    return Query(words.hashes_of(exact), np.arange(len(exact)), np.ones(len(exact)), np.ones(len(exact)), exact)


def best_line(text: str, query: Query) -> tuple[int, str]:
    """Return the number and text of a line that has many of the query's words: one of those with its rarest."""
    folded = text.lower()
    counts = {word: count for word in query.words if (count := folded.count(word))}
    if not counts:
        return 1, ""
    rarest, end, best = min(counts, key=counts.__getitem__), 0, (0, 0)
    for _ in range(_LINES_TRIED):
        if (place := folded.find(rarest, end)) < 0:
            break
        start, end = folded.rfind("\n", 0, place) + 1, folded.find("\n", place) % (len(folded) + 1)
        best = max(best, (sum(word in folded[start:end] for word in counts), -start))
    number = folded.count("\n", 0, -best[1])
    return number + 1, text.split("\n", number + 1)[number].strip()[:400]


def _inflections(word: str) -> list[str]:
    """Return other forms that an English word may have. The index holds words unstemmed, so the query brings these."""
    if not (word.isascii() and word.isalpha()) or len(word) < 3:
        return []
    stems = [word.removesuffix(end) for end in _ENDINGS if len(word) - len(end) >= (3 if end in _PLAIN_ENDINGS else 4)]
    stem = min(stems, key=len)
    doubled = [stem[:-1]] if stem != word and stem[-1] == stem[-2] else [stem + stem[-1] + end for end in ("ed", "ing")]
    endings = _ENDINGS if len(stem) > 3 else _PLAIN_ENDINGS
    return sorted({*(stem + ending for ending in endings), *doubled, f"{word}s"} - {word})
