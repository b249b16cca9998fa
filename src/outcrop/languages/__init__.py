"""Bytes to facts about one file, and each language's rules for finding modules. Nothing here touches the workspace."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from outcrop.languages.language import Language

# Each language's package, and the name that users see for each of its suffixes.
_PACKAGES = {
    "python": {".py": "python", ".pyi": "python", ".pyw": "python"},
    "typescript": {
        **dict.fromkeys((".ts", ".tsx", ".mts", ".cts"), "typescript"),
        **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "javascript"),
    },
}
_PACKAGE_OF = {suffix: package for package, suffixes in _PACKAGES.items() for suffix in suffixes}
TEXT = "text"
CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "constructor")
"""The methods that run when a class is called."""
NAMES = (*dict.fromkeys(name for suffixes in _PACKAGES.values() for name in suffixes.values()), TEXT)


def suffix_of(path: str) -> str:
    return path[path.rfind(".") :].lower()


def name_for(path: str) -> str:
    suffix = suffix_of(path)
    return _PACKAGES[_PACKAGE_OF[suffix]][suffix] if suffix in _PACKAGE_OF else TEXT


def family_of(name: str) -> list[str]:
    """Return the languages whose code can call code in this one."""
    return [other for suffixes in _PACKAGES.values() if name in suffixes.values() for other in set(suffixes.values())]


def language_for(path: str) -> "Language | None":
    package = _PACKAGE_OF.get(suffix_of(path))
    return _load(package) if package else None


def all_languages() -> "list[Language]":
    return [_load(package) for package in _PACKAGES]


@cache
def _load(package: str) -> "Language":
    return cast("Language", import_module(f"{__name__}.{package}"))
