"""Collects the definitions and sites of one file, and turns them into facts."""

from zlib import crc32

from msgspec import Struct

from outcrop.languages.expressions import Expr, TermTable, first, union
from outcrop.languages.facts import SLOT_BITS, Definition, EdgeKind, Facts, Op, Outline, Site

_SLOTS = 2**SLOT_BITS - 1


class Field(Struct):
    """The types that annotations declare for a variable or member, and the values that assignments give it."""

    declared: list[Expr]
    assigned: list[Expr]

    def term(self, table: TermTable) -> int:
        known = self.declared + self.assigned
        return (
            table.add(known[0] if len(known) == 1 else first(union(self.declared), union(self.assigned)))
            if known
            else 0
        )


class Draft:
    """A definition under construction. See `Definition` for the fields."""

    __slots__ = ("bases", "expr", "holds", "members", "outline", "receiver", "statics", "type_parameters", "value")

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.expr = Expr(Op.SYMBOL, None, "", (), outline.slot)
        self.receiver = Expr(Op.SELF, self.expr)
        """What `self` or `this` is in its methods."""
        self.value = Field([], [])
        """For a function, its overloads count as declared and its implementation as assigned."""
        self.holds = False
        self.members: dict[str, Field] = {}
        self.statics: dict[str, Field] = {}
        self.bases: list[Expr] = []
        self.type_parameters: list[Expr] = []

    def field(self, name: str, *, static: bool = False) -> Field:
        fields = self.statics if static else self.members
        return fields.get(name) or fields.setdefault(name, Field([], []))


class Builder:
    def __init__(self, source: bytes) -> None:
        self.file = Draft(Outline.of_file(source))
        self.drafts = {0: self.file}
        self.sites: list[tuple[int, int, Expr, int, str]] = []
        self.offered: list[str] | None = None
        self._namesakes: dict[str, int] = {}

    def define(self, outline: Outline) -> Draft:
        """Give a definition its qualified name and its slot."""
        outer = self.drafts[outline.parent].outline.qualified
        qualified = f"{outer}.{outline.name}" if outer else outline.name
        count = self._namesakes[qualified] = self._namesakes.get(qualified, 0) + 1
        outline.qualified = qualified if count == 1 else f"{qualified}#{count}"
        slot = crc32(outline.qualified.encode()) & _SLOTS
        while slot in self.drafts:
            slot = (slot + 1) & _SLOTS
        outline.slot = slot
        draft = self.drafts[slot] = Draft(outline)
        return draft

    def draft_of(self, value: Expr) -> Draft | None:
        return self.drafts[value.number] if value.op == Op.SYMBOL else None

    def finish(self, error_line: int) -> Facts:
        table = TermTable()
        add = table.add
        sites: list[Site] = []
        referred = set()
        for kind, owner, expr, line, name in self.sites:
            term = expr.position
            if term < 0:
                term = add(expr)
            if kind == EdgeKind.REFERENCES:
                if not term or (owner, term) in referred:
                    continue
                referred.add((owner, term))
            sites.append((kind, owner, term, line, name))
        definitions = {slot: _definition(draft, table) for slot, draft in self.drafts.items()}
        outline = sorted((draft.outline for draft in self.drafts.values()), key=_source_order)
        return Facts(list(table.terms), definitions, self.offered, sites, outline, error_line)


def _definition(draft: Draft, table: TermTable) -> Definition:
    return Definition(
        draft.outline.name,
        draft.outline.kind,
        draft.value.term(table),
        draft.holds,
        {name: field.term(table) for name, field in draft.members.items()} if draft.members else None,
        {name: field.term(table) for name, field in draft.statics.items()} if draft.statics else None,
        tuple(map(table.add, draft.bases)) if draft.bases else (),
        tuple(map(table.add, draft.type_parameters)) if draft.type_parameters else (),
    )


def _source_order(outline: Outline) -> tuple[bool, int, int, int]:
    return outline.slot != 0, outline.start_line, outline.start_column, -outline.end_line
