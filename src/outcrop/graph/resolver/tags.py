"""Telling the sides of a union apart by a *tag*: `shape.kind === "circle"` leaves those whose `kind` allows it."""

from outcrop.graph.resolver.context import Context
from outcrop.graph.resolver.members import member
from outcrop.graph.resolver.values import Declared, Value, Values
from outcrop.languages.facts import Op, Term
from outcrop.languages.language import Language


def with_tag(context: Context, values: Values, tag: Term, language: Language, *, matches: bool) -> Values:
    """Return the values that can have a tag, or with `matches` false those that can have another."""
    if len(values) < 2:
        return values
    name, _, listed = tag.name.partition(" ")
    tested = set(listed.split())
    kept = []
    for value in values:
        allowed = _allowed(context, value, name, language)
        remaining = allowed & tested if matches else allowed - tested
        if remaining or not allowed:
            kept.append(value)
    return tuple(kept) or values


def _allowed(context: Context, value: Value, name: str, language: Language) -> set[str]:
    """Return the plain values that a field can have, or none if it can have others."""
    fields = member(context, (value,), name, language)
    if len(fields) != 1 or type(fields[0]) is not Declared:
        return set()
    symbol = fields[0].symbol
    declared = symbol.source.terms[context.project.value(symbol)]
    return set(declared.name.split()) if declared.op == Op.PLAIN else set()
