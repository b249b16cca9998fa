"""Ranking units for a query: BM25 over each one's text and name, and over its file's text and path."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from outcrop.languages.facts import KINDS, SLOT_BITS
from outcrop.search import segments, words
from outcrop.search.query import Query, of_words
from outcrop.search.segments import BODY, COUNT_MASK, FIELD_SHIFT, GONE, MEMORY, NAME, PATH, UNIT_SHIFT

Scores = NDArray[np.float64]
Positions = NDArray[np.intp]
Ranked = list[tuple[int, float]]

# How much each signal counts.
_TEXT, _NAME, _FILE_TEXT, _PATH = 1.0, 0.8, 1.5, 0.5
_EACH_FURTHER_RESULT_OF_A_FILE = 0.75
_SATURATION, _LENGTH_EFFECT = 1.2, 0.6


class Ranker:
    """Ranks against one stack of segments. All statistics come from the live units, never from past edits."""

    def __init__(self, database: sqlite3.Connection, ids: Sequence[int], earlier: "Ranker | None") -> None:
        kept = earlier.segments if earlier else {}
        self.segments: dict[int, segments.Segment] = {id: kept.get(id) or segments.load(database, id) for id in ids}
        tables = [segment.units for segment in self.segments.values()] or [np.empty(0, segments.UNIT)]
        self._keys, lengths, name_lengths, self._kinds, weights = (
            np.concatenate([units[field] for units in tables]) for field in segments.UNIT.names or ()
        )
        self._live = segments.current(tables) & (self._kinds != GONE)
        self._files = self._keys >> SLOT_BITS
        self._file_units = np.flatnonzero(self._live & ((self._kinds == KINDS.index("file")) | (self._kinds == MEMORY)))
        self._memories = self._files[self._file_units[self._kinds[self._file_units] == MEMORY]]
        self._unit_count = int(self._live.sum())
        lengths = lengths * self._live
        self._unit_norms = _norms(lengths, self._unit_count)
        self._file_norms = _norms(np.bincount(self._files, lengths), len(self._file_units))
        self._name_shares = 1 / np.sqrt(name_lengths.clip(1), dtype=np.float64)
        self._weights = weights / 100

    def rank(
        self,
        query: Query,
        count: int,
        files: Sequence[int] | None,
        kind: str | None,
        exact: Mapping[int, int],
        *,
        regardless: bool = False,
    ) -> tuple[Ranked, int]:
        """Return at least the best `count` node keys with their scores, in no order, and how many match in all.

        The nodes in `exact` come before all others, those with a higher number first. With `regardless`, they
        do so even if they have none of the query's words.
        """
        own, shared = self._scores(query)
        if regardless or not query.words:
            own[self._live & np.isin(self._keys, list(exact))] += 1e-6
        if kind == "file":
            units = self._file_units[shared[self._files[self._file_units]] > 0]
        else:
            units = (own > 0).nonzero()[0]
            units = units[self._kinds[units] == KINDS.index(kind)] if kind else units
        if files is not None:
            units = units[np.isin(self._files[units], files)]
        scores = ((own[units] + shared[self._files[units]]) * self._weights[units]).round(6)

        named = np.isin(self._keys[units], list(exact))
        keys, lead = self._keys[units[named]], scores.max(initial=0) + 1
        ranked = _top(keys, scores[named] + lead * np.array([exact[key] for key in keys.tolist()]), count)
        return ranked + (self._varied(units[~named], scores[~named], count) if len(ranked) < count else []), len(units)

    def rank_memories(self, query: Query) -> Iterator[tuple[float, list[int]]]:
        """Yield each score, from the best, with the memory files that have it: a file's own and its best unit's."""
        own, shared = self._scores(query)
        units, best = (own > 0).nonzero()[0], np.zeros(len(shared))
        np.maximum.at(best, self._files[units], own[units])
        files = self._memories[best[self._memories] > 0]
        scores = (best[files] + shared[files]).round(6)
        while len(files) and (score := float(scores.max())):
            tied = scores == score
            scores[tied] = 0
            yield score, files[tied].tolist()

    def holders(self, word: str) -> list[int]:
        """Return the keys of the nodes whose own text has a word."""
        _, units, fields, _, _ = self._postings(of_words([word.lower()] if word else []))
        return list(self._keys[units[fields == BODY]].tolist())

    def rarest_word(self, names: Iterable[str]) -> str:
        """Return the word, of those in some names, that the fewest nodes have."""
        candidates = sorted({word for word in words.spellings(" ".join(names)) if len(word) > 2 and word.isalpha()})
        hashes, counts = words.hashes_of(candidates), np.zeros(len(candidates), np.int64)
        for _, known, ends, _ in self.segments.values():
            places = known.searchsorted(hashes)
            found = known.take(places, mode="clip") == hashes if len(known) else counts < 0
            counts[found] += ends[places[found] + 1] - ends[places[found]]
        return candidates[int(counts.argmin())] if candidates else ""

    def _scores(self, query: Query) -> tuple[Scores, Scores]:
        """Return the score of each unit, and of each file. Every array below has one entry for each term in a unit."""
        terms, units, fields, counts, strengths = self._postings(query)
        own, shared = np.zeros(len(self._keys)), np.zeros(len(self._file_norms))

        def rarity(terms: Positions, population: int) -> Scores:
            holders = np.bincount(terms, minlength=len(query.weights)).clip(1)
            return np.asarray(query.weights * np.log1p((population - holders + 0.5) / (holders + 0.5)))

        found = fields == BODY
        term, unit, total = _summed(terms[found], units[found], counts[found])
        unit_rarity = rarity(term, self._unit_count)
        np.add.at(own, unit, _TEXT * unit_rarity[term] * total / (total + self._unit_norms[unit]))

        term, file, total = _summed(term, self._files[unit], total)
        np.add.at(
            shared,
            file,
            _FILE_TEXT * rarity(term, len(self._file_units))[term] * total / (total + self._file_norms[file]),
        )

        found = fields == NAME
        term, unit, total = _summed(terms[found], units[found], strengths[found])
        np.add.at(own, unit, _NAME * unit_rarity[term] * np.minimum(total, 1) * self._name_shares[unit])

        found = fields == PATH
        term, unit, total = _summed(terms[found], units[found], strengths[found])
        np.add.at(shared, self._files[unit], _PATH * rarity(term, len(self._file_units))[term] * np.minimum(total, 1))
        own[unit] += 1e-6  # A file matches by its path alone; its symbols do not.
        return own, shared

    def _postings(self, query: Query) -> tuple[Positions, Positions, NDArray[np.uint32], Scores, Scores]:
        """Return the term, unit, field, count and strength of each live posting of the query."""
        found, forms, first_unit = [np.empty(0, np.uint32)], [0], 0
        for units, known, ends, postings in self.segments.values():
            places = known.searchsorted(query.hashes)
            for form in (known.take(places, mode="clip") == query.hashes).nonzero()[0].tolist() if len(known) else ():
                some = postings[ends[places[form]] : ends[places[form] + 1]]
                found.append(some + np.uint32(first_unit << UNIT_SHIFT) if first_unit else some)
                forms.append(form)
            first_unit += len(units)
        postings = np.concatenate(found)
        live = self._live[postings >> UNIT_SHIFT]
        postings, form_of = postings[live], np.repeat(forms, list(map(len, found)))[live]
        strengths = query.strengths[form_of]
        units_of = (postings >> UNIT_SHIFT).astype(np.intp)
        return (
            query.terms[form_of],
            units_of,
            postings >> FIELD_SHIFT & 3,
            (postings & COUNT_MASK) * strengths,
            strengths,
        )

    def _varied(self, units: Positions, scores: Scores, count: int) -> Ranked:
        """Let each further result from one file count for less, so that a large file does not fill the page."""
        if len(units) > count:
            # Each file's best keeps its score, so nothing below the last of those that fit can get in.
            best = np.zeros(len(self._file_norms))
            np.maximum.at(best, self._files[units], scores)
            contenders = scores >= _lowest_of_best(best[best > 0], count)
            units, scores = units[contenders], scores[contenders]
        order = np.lexsort((units, -scores, self._files[units]))
        files = self._files[units[order]]
        places = np.arange(len(units)) - files.searchsorted(files)
        return _top(
            self._keys[units[order]], scores[order] * _EACH_FURTHER_RESULT_OF_A_FILE ** np.minimum(places, 8), count
        )


def _top(keys: NDArray[np.int64], scores: Scores, count: int) -> Ranked:
    """Keep the ties for last place too, for the caller to break by path."""
    chosen = scores >= _lowest_of_best(scores, count)
    return list(zip(keys[chosen].tolist(), scores[chosen].tolist(), strict=True))


def _lowest_of_best(scores: Scores, count: int) -> float:
    return float(np.partition(scores, -count)[-count]) if count < len(scores) else 0


def _summed(terms: Positions, holders: Positions, amounts: Scores) -> tuple[Positions, Positions, Scores]:
    """Add up the amounts for each term in each holder. They come as sorted runs, which a stable sort merges quickly."""
    if not len(terms):
        return terms, holders, amounts
    keys = terms << 32 | holders
    order = keys.argsort(kind="stable")
    starts = segments.starts_of_runs(keys[order])
    return terms[order[starts]], holders[order[starts]], np.add.reduceat(amounts[order], starts)


def _norms(lengths: NDArray[np.number], count: int) -> Scores:
    mean = max(float(lengths.sum()) / max(count, 1), 1.0)
    return np.asarray(_SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths / mean), np.float64)
