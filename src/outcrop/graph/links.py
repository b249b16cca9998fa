"""What linking one file gives."""

from msgspec import Struct

Edge = tuple[int, int, int, int, str]
"""Its kind, the slot of its source, the key of its target, and the line and token of its site."""

OpenCall = tuple[int, int, str, str, bool]
"""A call that may have no edge: the slot of its source, its line and token, the external name if it has one, and
whether it could reach a definition of ours that no edge shows."""


class Links(Struct, array_like=True):
    edges: list[Edge] = []
    open_calls: list[OpenCall] = []
    resolved: int = 0
    external: int = 0
    unknown: int = 0
