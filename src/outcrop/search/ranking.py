"""Ranking units for a query: BM25 over each one's text and name, and over its file's text and path."""

import math
import re
import sqlite3
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from outcrop.languages.facts import KINDS, SLOT_BITS
from outcrop.search import segments, words
from outcrop.search.segments import BODY, COUNT_MASK, FIELD_SHIFT, GONE, NAME, PATH, UNIT_SHIFT

Scores = NDArray[np.float64]

# How much each signal counts.
_TEXT, _NAME, _FILE_TEXT, _PATH = 1.0, 0.8, 1.5, 1.0
_INFLECTED, _PAIR = 0.7, 0.5
_EACH_FURTHER_RESULT_OF_A_FILE = 0.75
_SATURATION, _LENGTH_EFFECT = 1.2, 0.6
_MOST_TERMS, _LINES_TRIED = 64, 50
_FILLERS = re.compile(
    "an?|and|are|as|at|be|by|do|does|for|how|i[nst]|o[fnr]|that|the|this|to|was|wh(at|ere|ich|o)|with"
)


class Term(NamedTuple):
    hashes: list[int]
    """The word as typed, and then its other forms."""
    weight: float


def terms_of(query: str) -> list[Term]:
    spelled = words.spellings(query)
    groups = [[word, *words.inflections(word)] for word in _wanted(spelled)]
    # Neighbours in a sentence may be one identifier in the code.
    pairs = dict.fromkeys(f"{left}_{right}" for left, right in pairwise(spelled[:_MOST_TERMS]))
    forms = words.split(" ".join([form for group in groups for form in group] + list(pairs)))
    hashes = iter(forms.hashes[: forms.size].tolist())
    terms = [Term([next(hashes, 0) for _ in group], 1.0) for group in groups]
    return terms + [Term([pair], _PAIR) for pair in forms.hashes[forms.size :].tolist()]


class Ranker:
    """Ranks against one stack of segments. All statistics come from the live units, never from past edits."""

    def __init__(self, database: sqlite3.Connection, ids: Sequence[int], earlier: "Ranker | None") -> None:
        kept = earlier.segments if earlier else {}
        self.segments: dict[int, segments.Segment] = {id: kept.get(id) or segments.load(database, id) for id in ids}
        tables = [segment.units for segment in self.segments.values()] or [np.empty(0, segments.UNIT)]
        self._keys, self._kinds, lengths, name_lengths, weights = (
            np.concatenate([units[field] for units in tables])
            for field in ("key", "kind", "length", "name_length", "weight")
        )
        self._live = segments.current(tables) & (self._kinds != GONE)
        self._files = self._keys >> SLOT_BITS
        self._unit_count = int(self._live.sum())
        self._file_count = int((self._live & (self._kinds == KINDS.index("file"))).sum())
        lengths = lengths * self._live
        self._unit_norms = _norms(lengths, self._unit_count)
        self._file_norms = _norms(np.bincount(self._files, lengths), self._file_count)
        self._name_shares = 1 / np.sqrt(name_lengths.clip(1), dtype=np.float64)
        self._weights = weights / 100

    def rank(
        self, terms: Sequence[Term], count: int, files: Sequence[int] | None, kind: str | None, exact: Mapping[int, int]
    ) -> tuple[list[tuple[int, float]], int]:
        """Return at least the best `count` node keys with their scores, in no order, and how many match in all.

        The nodes in `exact` come before all others, those with a higher number first.
        """
        own, shared = np.zeros(len(self._keys)), np.zeros(len(self._file_norms))
        for term in terms:
            self._score(term, own, shared)
        matching = own > 0
        if kind == "file":
            matching = self._live & (shared[self._files] > 0)
        if exact and not terms:
            matching = self._live & np.isin(self._keys, list(exact))
        units = np.flatnonzero(matching)
        if kind:
            units = units[self._kinds[units] == KINDS.index(kind)]
        if files is not None:
            units = units[np.isin(self._files[units], files)]
        scores = np.round((own[units] + shared[self._files[units]]) * self._weights[units], 6)
        named = np.isin(self._keys[units], list(exact))
        lead = float(scores.max(initial=0)) + 1
        keys = self._keys[units[named]]
        ranked = _top(keys, scores[named] + lead * np.array([exact[key] for key in keys.tolist()]), count)
        return ranked + (self._best(units[~named], scores[~named], count) if len(ranked) < count else []), len(units)

    def _score(self, term: Term, own: Scores, shared: Scores) -> None:
        postings, strengths = self._postings(term)
        units, fields = (postings >> UNIT_SHIFT).astype(np.intp), postings >> FIELD_SHIFT & 3
        counts = (postings & COUNT_MASK) * strengths
        in_text, in_name, in_path = (fields == field for field in (BODY, NAME, PATH))

        per_file = np.bincount(self._files[units[in_text]], counts[in_text], len(shared))
        files = np.flatnonzero(per_file > 0)
        file_rarity = term.weight * _rarity(max(len(files), 1), self._file_count)
        shared[files] += _FILE_TEXT * file_rarity * _saturated(per_file[files], self._file_norms[files])

        holders, totals = _summed(units[in_text], counts[in_text])
        rarity = term.weight * _rarity(max(len(holders), 1), self._unit_count)
        own[holders] += _TEXT * rarity * _saturated(totals, self._unit_norms[holders])

        holders, totals = _summed(units[in_name], strengths[in_name])
        own[holders] += _NAME * rarity * np.minimum(totals, 1) * self._name_shares[holders]

        holders, totals = _summed(units[in_path], strengths[in_path])
        shared[self._files[holders]] += (
            _PATH * term.weight * _rarity(len(holders), self._file_count) * np.minimum(totals, 1) / 2
        )
        own[holders] += 1e-6

    def _postings(self, term: Term) -> tuple[NDArray[np.uint32], Scores]:
        found, strengths, first_unit = [np.empty(0, np.uint32)], [0.0], 0
        hashes = np.array(term.hashes, np.uint32)
        for units, known, ends, postings in self.segments.values():
            places = np.searchsorted(known, hashes)
            for form in np.flatnonzero(known.take(places, mode="clip") == hashes).tolist() if len(known) else ():
                place = places[form]
                found.append(postings[ends[place] : ends[place + 1]] + np.uint32(first_unit << UNIT_SHIFT))
                strengths.append(_INFLECTED if form else 1.0)
            first_unit += len(units)
        postings = np.concatenate(found)
        live = self._live[postings >> UNIT_SHIFT]
        return postings[live], np.repeat(strengths, [len(part) for part in found])[live]

    def _best(self, units: NDArray[np.intp], scores: Scores, count: int) -> list[tuple[int, float]]:
        """Let each further result from one file count for less, so that a large file does not fill the page."""
        if len(units) > count:
            # Each file's best keeps its score, so nothing below the last of those that fit can get in.
            best = np.zeros(len(self._file_norms))
            np.maximum.at(best, self._files[units], scores)
            contenders = scores >= (np.partition(best, -count)[-count] if count < len(best) else 0)
            units, scores = units[contenders], scores[contenders]
        order = np.lexsort((units, -scores, self._files[units]))
        units, files = units[order], self._files[units[order]]
        places = np.arange(len(units)) - np.searchsorted(files, files)
        scores = scores[order] * _EACH_FURTHER_RESULT_OF_A_FILE ** np.minimum(places, 8)
        return _top(self._keys[units], scores, count)


def best_line(text: str, query: str) -> tuple[int, str]:
    """Return the number and text of a line that has many of the query's words: one of those with its rarest."""
    folded = text.lower()
    counts = {word: count for word in _wanted(words.spellings(query)) if (count := folded.count(word))}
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


def _wanted(spelled: list[str]) -> list[str]:
    """In a sentence a filler says nothing. In `is_valid` it is kept by the pair."""
    distinct = list(dict.fromkeys(spelled))
    return ([word for word in distinct if not _FILLERS.fullmatch(word)] or distinct)[:_MOST_TERMS]


def _top(keys: NDArray[np.int64], scores: Scores, count: int) -> list[tuple[int, float]]:
    """Keep the ties for last place too, for the caller to break by path."""
    chosen = scores >= (np.partition(scores, -count)[-count] if count < len(scores) else 0)
    return list(zip(keys[chosen].tolist(), scores[chosen].tolist(), strict=True))


def _summed(units: NDArray[np.intp], amounts: Scores) -> tuple[NDArray[np.intp], Scores]:
    """Add up the amounts of each unit. The units come as a few sorted runs, which a stable sort merges quickly."""
    if not len(units):
        return units, amounts
    order = np.argsort(units, kind="stable")
    units = units[order]
    starts = np.flatnonzero(np.concatenate([[True], units[1:] != units[:-1]]))
    return units[starts], np.add.reduceat(amounts[order], starts)


def _norms(lengths: NDArray[np.number], count: int) -> Scores:
    mean = max(float(lengths.sum()) / max(count, 1), 1.0)
    return np.asarray(_SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths / mean), np.float64)


def _rarity(holders: int, population: int) -> float:
    return math.log(1 + (population - holders + 0.5) / (holders + 0.5))


def _saturated(counts: NDArray[np.number], norms: Scores) -> Scores:
    return np.asarray(counts / (counts + norms), np.float64)
