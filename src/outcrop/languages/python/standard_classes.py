"""The members of the standard classes that projects often inherit from, as this interpreter has them."""

from functools import cache
from importlib import import_module

_EMPTY = ("object", "ABC", "Generic", "Protocol")
_MODULES = ("builtins", "collections.abc", "collections", "contextlib", "enum", "unittest")
_ASSERTIONS = [
    f"assert{what}"
    for what in (
        *("_", "Equals", "NotEquals", "AlmostEquals", "RegexpMatches", "RaisesRegexp", "DictContainsSubset"),
        *("StartsWith", "NotStartsWith", "EndsWith", "NotEndsWith", "HasAttr", "NotHasAttr"),
        *("IsSubclass", "NotIsSubclass"),
    )
]
"""Those that only some versions of Python have."""
_MORE = {
    "enum": ("name", "value", "_name_", "_value_", "_member_map_", "_member_names_", "_value2member_map_"),
    "collections": ("data", "maps"),
    "unittest": (
        "_testMethodName",
        "_testMethodDoc",
        "_outcome",
        "_cleanups",
        "_subtest",
        "_type_equality_funcs",
        "_class_cleanups",
        *_ASSERTIONS,
    ),
}
"""What their instances have, and the classes do not show."""


@cache
def members_of(name: str) -> frozenset[str] | None:
    """`name` is a full one, such as `enum.Enum`, or that of a class of the prelude."""
    module, _, last = name.rpartition(".")
    if last in _EMPTY and module in ("", "abc", "typing", "typing_extensions"):
        return frozenset()
    if last == "NamedTuple":
        return frozenset((*dir(tuple), "_asdict", "_field_defaults", "_fields", "_make", "_replace"))
    for home in _MODULES:
        found = getattr(import_module(home), last, None) if module in ("", home) else None
        if isinstance(found, type) and not issubclass(found, type):
            owners = (*found.__mro__, type(found))
            return frozenset(name for each in owners for name in vars(each)).union(_MORE.get(home, ()))
    return None
