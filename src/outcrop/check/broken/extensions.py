"""What could supply a name in a language with macros, in which any file can add methods to a type, as in Rust.

A macro that was there before did not define what the code itself then defined. So a name that is lost is missing for
sure, unless the change also brings a macro that may now define it.
"""

import re

from outcrop.check.broken import unread_files
from outcrop.check.broken.absence import Absence, absence, from_module
from outcrop.check.broken.change import Change
from outcrop.check.broken.gaps import Gap
from outcrop.check.broken.version import Code, Version
from outcrop.graph import node_queries
from outcrop.graph.resolver.classes import ancestors, parts
from outcrop.graph.resolver.members import member, own_member
from outcrop.graph.resolver.project import Symbol
from outcrop.graph.resolver.values import ClassOf, Instance, Value, symbol_of
from outcrop.graph.resolver.variables import opened
from outcrop.languages.details import ANY_NAME
from outcrop.languages.facts import DEREFERENCED
from outcrop.languages.language import Module, Package

_MOST_WRAPPERS = 5
_FIELD_OR_VARIANT = re.compile(r"\.|[A-Z]\w*[a-z]").match
"""Only a type's own declaration can give it one of these."""


def absence_of_name(change: Change, code: Code, gap: Gap, was: Value | None) -> Absence:
    """Return how sure it is that a name does not exist. `was` is what it meant before the change."""
    name = gap.step.name
    if "::" in name or "#" in name or code.language.is_builtin(name):
        return Absence.PRESENT
    types = [each for each in gap.holders if type(each) in (ClassOf, Instance)]
    if types and len(types) == len(gap.holders) and not gap.is_bare:
        found = min(_from_type(change, code, each, name, was) for each in types)
        return Absence.PRESENT if found == Absence.IF_LOST and not _is_gone(change, was) else found
    if code.version.project.sharers(code.language, Package(), f"{name}!"):  # It may be a macro that is imported.
        return Absence.PRESENT
    answers = [absence(code, each, name) for each in gap.holders if each not in types]
    if gap.is_bare:
        answers.append(from_module(code.version, code.source.symbol(0), name))
        is_brought = any(name in words for words in change.new_generators) or _imports_more(change, code)
        answers.append(Absence.UNSURE if is_brought or types else Absence.SURE)
    found = min(answers)
    if found != Absence.IF_LOST:
        return found
    modules = tuple(each for each in gap.holders if type(each) is Module)
    is_lost = _is_gone(change, was) or bool(modules and change.past.context.member(modules, name, code.language))
    return found if is_lost and not _may_be_generated(change, name) else Absence.UNSURE


def _is_gone(change: Change, was: Value | None) -> bool:
    """If the definition is still there, the use may now mean one that a macro has made all along."""
    symbol = symbol_of(was) if was else None
    return symbol is not None and change.now.counterpart(symbol) is None


def _imports_more(change: Change, code: Code) -> bool:
    """Return whether a file has gained a glob in a block, which may be of something from outside."""
    old = change.past.code(code.path)
    return not code.details.unseen <= (old.details.unseen if old else set())


def _may_be_generated(change: Change, name: str) -> bool:
    """Return whether a macro that the change brings may define an item. A derive makes `CartBuilder` out of `Cart`."""
    letters = name.replace("_", "").lower()
    return any(
        word in (name, ANY_NAME) or (len(word) > 2 and word[0].isupper() and word.lower() in letters)
        for words in change.new_generators
        for word in words
    )


def _from_type(change: Change, code: Code, holder: Value, name: str, was: Value | None) -> Absence:
    types = _with_wrapped(code, holder)
    ours = [each for each in types if each.node]
    if not ours:
        return Absence.PRESENT
    # A wrapper such as `Box` has methods of its own, of which the prelude lists only some.
    found = Absence.SURE if len(ours) == len(types) else Absence.IF_LOST
    for symbol in ours:
        if _FIELD_OR_VARIANT(name):
            found = min(found, _from_declaration(code.version, symbol, name))
            if any({ANY_NAME, name} <= words for words in change.new_generators):
                found = min(found, Absence.UNSURE)
        else:
            found = min(found, absence(code, Instance(symbol), name))
            if found > Absence.UNSURE and _may_be_added(change, code, symbol, name, is_new=was is None):
                found = Absence.UNSURE
    return found


def _with_wrapped(code: Code, holder: Value) -> list[Symbol]:
    """Return a value's type and those that it lends the members of, or nothing if one of them is not known."""
    context = code.context
    if type(holder) is ClassOf:
        return [holder.of.symbol] if type(holder.of) is Instance and holder.of.symbol.node else []
    types: list[Symbol] = []
    while type(holder) is Instance and len(types) < _MOST_WRAPPERS:
        types.append(holder.symbol)
        if not _is_wrapper(code, holder.symbol):
            return types if holder.symbol.node else []
        wrapped = opened(context, member(context, (holder,), DEREFERENCED, code.language))
        if len(wrapped) != 1:
            break
        holder = wrapped[0]
    return []


def _is_wrapper(code: Code, symbol: Symbol) -> bool:
    bases = [base.symbol for base in ancestors(code.context, symbol) if type(base) is Instance]
    return any(DEREFERENCED in (base.definition.members or ()) for base in bases)


def _from_declaration(version: Version, symbol: Symbol, name: str) -> Absence:
    if symbol.definition.kind == "interface" or own_member(version.context, symbol, name, static=True) is not None:
        return Absence.PRESENT
    traits = version.traits(symbol)
    if traits.is_open:
        return Absence.UNSURE
    home = version.code(symbol.source.path)
    generators = home.details.generators if home else set()
    # A macro may make it a wrapper, and one in a block may add constants that are spelt like variants.
    may_have_more = any({ANY_NAME, symbol.definition.name} <= words for words in generators) or any(
        version.traits(part.symbol).may_be_extended for part in parts(version.context, symbol)
    )
    return Absence.IF_LOST if traits.is_conditional or may_have_more else Absence.SURE


def _may_be_added(change: Change, code: Code, owner: Symbol, name: str, *, is_new: bool) -> bool:
    """Return whether a macro, or a block that the resolver cannot tie to the type, may give it a method."""
    if any(name in words or owner.definition.name in words for words in change.new_generators):
        return True
    if any(unread_files.half_read(change, code, name)):
        return True
    graph = change.view.graph
    namesakes = [each for each in node_queries.with_any_name(graph, [name]) if each.name == name]
    if not is_new:
        return any(each.key in change.reshaped and each.kind == "method" for each in namesakes)
    if namesakes or code.details.sees_other_extensions:
        return True
    others = filter(None, map(change.now.code, change.paths_with(name)))
    return any(name in words for other in others for words in other.details.generators)
