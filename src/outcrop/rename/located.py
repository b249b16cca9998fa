"""Text that remembers where it was cut from, so that an ordinary extraction says which token each site is about.

A site has a line and no column, since columns would slow every index. But an extractor cuts all its names from one
text. Given a `Watched` text, those that it cuts at the watched offsets are `Located`, and otherwise like any string:

    facts = extract(path, source, Watched(shown, offsets))
    facts.sites[0].token.start  # 120
"""

from bisect import bisect_left
from typing import Any, Self, SupportsIndex


class Located(str):
    __slots__ = ("start",)
    start: int

    def __new__(cls, text: str, start: int) -> Self:
        located = super().__new__(cls, text)
        located.start = start
        return located

    def split(self, sep: str | None = None, maxsplit: SupportsIndex = -1) -> list[str]:
        parts = super().split(sep, maxsplit)
        if sep is None:
            return parts
        located: list[str] = []
        start = self.start
        for part in parts:
            located.append(Located(part, start))
            start += len(part.encode()) + len(sep.encode())
        return located


class _Piece(bytes):
    start: int

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        return Located(super().decode(encoding, errors), self.start)

    def __hash__(self) -> int:
        """Extractors cache what they make of a piece, and must not be given that of an equal one from elsewhere."""
        return hash((bytes(self), self.start))


class Watched(bytes):
    _offsets: list[int]

    def __new__(cls, text: bytes, offsets: list[int]) -> Self:
        watched = super().__new__(cls, text)
        watched._offsets = sorted(offsets)
        return watched

    def __getitem__(self, index: Any) -> Any:
        cut = super().__getitem__(index)
        if not isinstance(index, slice):
            return cut
        start, stop, _ = index.indices(len(self))
        if bisect_left(self._offsets, start) == bisect_left(self._offsets, stop):
            return cut
        piece = _Piece(cut)
        piece.start = start
        return piece
