"""Places that may still use what a change has removed: a string with its name, or a call that is not resolved."""

import re
from collections.abc import Iterator

from outcrop.check.broken import wording
from outcrop.check.broken.change import Change
from outcrop.check.broken.version import Code, Fault
from outcrop.files.paths import folder_of, name_of
from outcrop.graph import file_queries
from outcrop.graph.resolver.members import inherited
from outcrop.languages.facts import Outline
from outcrop.languages.language import External

_CALLED = ("function", "method", "class")
_MOST_NAMES = 200
_MOST_PLACES = 5
"""A name that is in more places than this is likely to be a common word there."""


def warnings(change: Change) -> Iterator[Fault]:
    for old, outline in list(_removed(change))[:_MOST_NAMES]:
        is_unique = not any(node.name == outline.name for node in change.view.graph.named(outline.name))
        places = dict(_strings(change, old, outline, is_unique=is_unique))
        # Where imports say what a name is, an unresolved `x.total()` is a method's, and no module's function.
        may_be_open = outline.parent or not old.rules.is_dynamic
        if is_unique and outline.kind in _CALLED and may_be_open:
            places.update(_open_calls(change, old, outline.name))
        for (path, line), what in list(places.items())[:_MOST_PLACES]:
            message = wording.gone(change, old.source.symbol(outline.slot))
            yield Fault(path, line, f"{message} This {what} may still need it.", is_sure=False)


def _removed(change: Change) -> Iterator[tuple[Code, Outline]]:
    """Yield the definitions that are gone from a file or from a class that is still there."""
    for path in change.before:
        old, new = change.past.code(path), change.now.code(path)
        if old is None or (new and not new.is_whole):
            continue
        for outline in old.facts.outline[1:]:
            if outline.kind not in (*_CALLED, "variable", "field") or (new and outline.slot in new.outlines):
                continue
            parent = new.outlines.get(outline.parent) if new else None
            if outline.parent and (parent is None or parent.kind not in ("class", "interface")):
                continue
            # It may still be had there, through an import or from a base.
            if not new or not _is_still_offered(new, outline):
                yield old, outline


def _is_still_offered(code: Code, outline: Outline) -> bool:
    holder = code.source.symbol(outline.parent)
    if outline.name in (holder.definition.members or ()):
        return True
    values = inherited(code.context, holder, outline.name) if outline.parent else ()
    return any(type(value) is not External for value in values)


def _strings(change: Change, old: Code, outline: Outline, *, is_unique: bool) -> Iterator[tuple[tuple[str, int], str]]:
    """Find `"shop.cart.total"` and `shop.cart:total`; and `"total"` alone, if nothing else has that name."""
    name = re.escape(outline.name)
    holder = re.escape(_holder_name(old, outline))
    in_code = rf"""["'`][\w./]*\b{holder}[.:]{name}(\.[\w.]+)?["'`]"""
    if is_unique and outline.kind in _CALLED:
        in_code += rf"""|["']{name}["']"""
    elif is_unique:
        in_code += rf"""|attr\(.*["']{name}["']"""
    for path in change.paths_with(outline.name):
        listed = change.view.graph.listed(path)
        if listed.is_code and listed.family_name != old.language.FAMILY:
            continue
        pattern = re.compile(in_code if listed.is_code else rf"\b{holder}[.:]{name}\b")
        for number, line in change.lines_with(outline.name, path):
            if pattern.search(line) and _was_there(change, path, line):
                yield (path, number), "string"


def _holder_name(old: Code, outline: Outline) -> str:
    if outline.parent:
        return old.outlines[outline.parent].name
    stem = name_of(old.path).partition(".")[0]
    return name_of(folder_of(old.path)).rstrip("/") if stem.startswith("__") else stem


def _open_calls(change: Change, old: Code, name: str) -> Iterator[tuple[tuple[str, int], str]]:
    graph = change.view.graph
    files = [each.file for each in graph.open_calls(name, old.listed.name)]
    for file, path in sorted(file_queries.paths_of(graph, files).items()):
        code = change.now.code(path)
        if code is None or any(
            code.details.is_guarded(each.line, "names") for each in code.sites_by_token.get(name, ())
        ):
            continue
        for call in graph.links(file).open_calls:
            if call.token == name and not call.external:
                yield (path, call.line), "call"


def _was_there(change: Change, path: str, line: str) -> bool:
    """Whoever writes the old name in the change that removes it means to, as in a list of renamed names."""
    if path not in change.difference.changed:
        return True
    return line.strip().encode() in change.difference.stored.get(path, b"")
