"""Fingerprints of definitions, taken in a worker as all parsing is."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from outcrop.languages import fingerprints, language_for, suffix_of
from outcrop.languages.fingerprints import Span

_MOST_WORDS = 300
_Wanted = tuple[tuple[Span | None, str], ...]


class Spanned(Protocol):
    name: str
    kind: str
    start_line: int
    start_column: int
    end_line: int
    end_column: int


class Print(NamedTuple):
    fingerprint: str
    """Empty if the parser failed."""
    names: list[str]
    """Some of the names in the code, which any copy of it has too."""


def take(path: str, source: bytes, definitions: Sequence[Spanned]) -> list[Print]:
    """Return the prints of some definitions of one file. The file itself may be among them."""
    if language_for(path) is None or any(each.kind in ("work", "task", "item") for each in definitions):
        lines = source.split(b"\n")
        texts = [
            source if each.kind == "file" else b"\n".join(lines[each.start_line - 1 : each.end_line])
            for each in definitions
        ]
        return [Print(fingerprints.of_text(text), _names(text.split())) for text in texts]
    wanted = tuple(
        (None, "")
        if each.kind == "file"
        else ((each.start_line, each.start_column, each.end_line, each.end_column), each.name)
        for each in definitions
    )
    return _remembered(suffix_of(path), source, wanted) if wanted else []


@lru_cache(maxsize=256)
def _remembered(suffix: str, source: bytes, wanted: _Wanted) -> list[Print]:
    from outcrop.index import workers

    return workers.call(_in_worker, (suffix, source, wanted), workers.PARSE_SECONDS) or [Print("", [])] * len(wanted)


def _in_worker(task: tuple[str, bytes, _Wanted]) -> list[Print]:
    suffix, source, wanted = task
    normaliser = _normaliser(suffix, source)
    try:
        return [Print(normaliser.fingerprint(span, name), _names(normaliser.tokens)) for span, name in wanted]
    except RecursionError:
        return []


@lru_cache(maxsize=1)
def _normaliser(suffix: str, source: bytes) -> fingerprints.Normaliser:
    language = language_for(suffix)
    assert language
    return language.normaliser(suffix, source)


def _names(tokens: list[bytes]) -> list[str]:
    return [token.decode() for token in dict.fromkeys(tokens) if re.fullmatch(rb"\w{3,60}", token)][:_MOST_WORDS]
