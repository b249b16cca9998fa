"""Members that stand for what syntax gives: `for (x of cart)` reads one, and `cart[key]` another."""

ELEMENT = "__element__"
"""The member that iteration gives."""
INDEXED = "[]"
"""The member that an index signature declares."""


def is_computed(name: str) -> bool:
    """Return whether a member may stand for one of any name, as `[key]` and an index signature do."""
    return name.startswith("[") and not name.startswith("[Symbol.")
