"""How web routes are recorded. A route is named by its method and its path as written; mounts give it prefixes."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from outcrop.languages.expressions import UNKNOWN, Expr
from outcrop.languages.facts import EdgeKind, Op

if TYPE_CHECKING:
    from outcrop.languages.builder import Draft
    from outcrop.languages.recorder import Recorder

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT")
ANY = "ANY"
MOUNT, REMOUNT, PREFIX = MOUNTING = ("MOUNT", "REMOUNT", "PREFIX")
"""In place of a method. `MOUNT` puts the routes of its handler, which is a router, under its path. `PREFIX` is a
router's own prefix, which a mount comes before and a `REMOUNT` replaces."""
HANDLER, ROUTER = "(handler)", "(router)"
"""The tokens of a route's references to what answers it and to what it is registered on, among any others."""
UNTOLD = "…"
"""It stands in a path for a part that is known only at run time."""
_LONGEST_TRACE = 12


class Spanning(Protocol):
    kind: str
    line: int
    start_line: int
    entry: str


def decorating(symbols: Sequence[Spanning]) -> set[int]:
    """Return the positions of the routes that are written as decorators. Their lines belong to what they decorate."""
    routes = [index for index, symbol in enumerate(symbols) if symbol.kind == "route"]
    decorated = [each for each in symbols if each.entry and each.kind not in ("route", "file")] if routes else ()
    lines = {line for symbol in decorated for line in range(symbol.start_line, symbol.line + 1)}
    return {index for index in routes if symbols[index].start_line in lines}


def joined(*paths: str) -> str:
    """Put paths end to end, with a slash before each."""
    return re.sub("//+", "/", "/".join(["", *filter(None, paths)])) or "/"


def refer(walker: "Recorder", route: "Draft", role: str, value: Expr) -> None:
    """Record a route's `HANDLER` or `ROUTER`. Of two references to one thing the first is kept, so this comes first.

    The router is by default the route's parent. An edge to that would join each of its routes to all the others.
    """
    if role == HANDLER or value is not walker.builder.drafts[route.outline.parent].expr:
        walker.sites.append((EdgeKind.REFERENCES, route.outline.slot, value, route.outline.line, role))


def is_local(router: Expr) -> bool:
    """Return whether a value has no node. The definition around such a router stands for it."""
    return router.op not in (Op.SYMBOL, Op.MEMBER, Op.UNION, Op.FIRST)


def origin(walker: "Recorder", value: Expr) -> str:
    """Return the specifier of the import that a value was made from, as far as this file shows."""
    for _ in range(_LONGEST_TRACE):
        if value.op == Op.MODULE:
            return value.name
        if draft := walker.builder.draft_of(value):
            sources = draft.value.declared + draft.value.assigned if draft.holds else draft.bases
        elif value.op == Op.UNION and value.name:  # A name from outside the function, which is not filled in yet.
            scope = walker.frame.scope.binder(value.name)
            sources = [scope.names[value.name]] if scope else []
        else:
            sources = [value.subject] if value.subject else [*value.arguments]
        value = next((source for source in sources if source is not UNKNOWN), UNKNOWN)
    return ""


def constant(walker: "Recorder", name: str) -> str:
    """Return the string that a variable of this file is set to, for use in a path."""
    scope = walker.frame.scope.binder(name)
    variable = scope and walker.builder.draft_of(scope.names[name])
    found = variable and variable.holds and re.fullmatch(r"""[^=]*= *(["'])([^"']*)\1""", variable.outline.signature)
    return found[2] if found else UNTOLD
