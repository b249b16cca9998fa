"""Making the edits in memory, and linking the result to see that every place means what it meant before.

Not every sure use is to be changed. After `total = cart.total`, the call `total()` leads to the method and is written
with a variable's name. So a place whose meaning is lost gets the other name, and all is linked again. A capture or a
collision is what no choice of names mends.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import accumulate

from msgspec import Struct

from outcrop.analysis.changes.deletions import AsItWas
from outcrop.analysis.changes.symbols import Before
from outcrop.errors import Refusal
from outcrop.graph.catalog import File
from outcrop.graph.keys import key_of
from outcrop.graph.nodes import Graph
from outcrop.graph.resolver.linker import Linker
from outcrop.languages.facts import EdgeKind
from outcrop.rename.family import Family
from outcrop.rename.meanings import Meaning, Meanings, meanings_in
from outcrop.rename.occurrences import Occurrence, Parsed, parse, symbols_in

_ROUNDS = 4


class Draft(Struct):
    """A file that has the old name or the new one."""

    file: File
    source: bytes
    parsed: Parsed
    meanings: Meanings
    changes: dict[int, str] = {}
    """What takes the old name's place, by its offset."""
    unsure: set[int] = set()
    """The offsets of the places that are listed as unsure, and so may lose their meaning."""
    lost_lines: set[int] = set()
    """Those that use something by way of a place that is left untouched, and so would no longer resolve."""

    def edited(self, text: bytes, old: str) -> bytes:
        """Return the source, or its masked twin, with the changes made."""
        pieces = []
        position = 0
        for start in sorted(self.changes):
            pieces += [text[position:start], self.changes[start].encode()]
            position = start + len(old.encode())
        return b"".join([*pieces, text[position:]])


def replacement(family: Family, file: int, occurrence: Occurrence, new: str) -> str:
    """A shorthand is written out, so that its other half keeps its name."""
    old = family.name
    is_defined_here = any(key_of(file, slot) in family.members for slot in occurrence.defines)
    is_assigned = occurrence.is_free  # As in `({ total } = cart)`.
    if occurrence.role == "pattern" and not (is_defined_here or (is_assigned and not family.is_member(family.target))):
        return f"{new}: {old}"
    if occurrence.role in ("shorthand", "pattern"):
        is_the_key = occurrence.role == "shorthand" and family.is_member(family.target)
        return f"{new}: {old}" if is_the_key else f"{old}: {new}"
    return new


def prove(graph: Graph, family: Family, drafts: Sequence[Draft], new: str) -> None:
    """Settle the drafts' changes, or refuse."""
    refusal = None
    for _ in range(_ROUNDS):
        differences = list(_differences(graph, family, drafts, new))
        if not differences:
            return
        draft, first = next((each for each in differences if each[1].name == new), differences[0])
        refusal = refusal or _capture(draft, first, new)
        movable = [(draft, each) for draft, each in differences if each.name != new and not each.defines]
        if not movable:
            break
        for draft, occurrence in movable:
            _give_other_name(draft, occurrence, new)
        for draft, occurrence in movable:
            if occurrence.home and occurrence.start in draft.changes:
                _rename_variable(draft, occurrence, new)
    assert refusal
    raise refusal


def _give_other_name(draft: Draft, occurrence: Occurrence, new: str) -> None:
    if occurrence.start in draft.changes:
        del draft.changes[occurrence.start]
    elif (occurrence.is_local and not occurrence.is_shadowed) or occurrence.role == "binder":
        has_a_key = occurrence.role in ("shorthand", "pattern")
        draft.changes[occurrence.start] = f"{occurrence.name}: {new}" if has_a_key else new


def _rename_variable(draft: Draft, occurrence: Occurrence, new: str) -> None:
    """A parameter that follows a fixture takes the assignments to it along."""
    for each in draft.parsed.occurrences:
        if (each.name, each.home) == (occurrence.name, occurrence.home) and each.start not in draft.unsure:
            draft.changes[each.start] = new


def _capture(draft: Draft, occurrence: Occurrence, new: str) -> Refusal:
    place = f"{draft.file.path}:{occurrence.line}"
    return Refusal(
        "name_collides",
        f"With the name `{new}`, `{occurrence.name}` at {place} would no longer mean what it does. "
        "Choose another name, or rewrite that line first.",
    )


def _differences(graph: Graph, family: Family, drafts: Sequence[Draft], new: str) -> Iterator[tuple[Draft, Occurrence]]:
    after = {draft.file.id: _parsed_after(family, draft, new) for draft in drafts}
    former_keys = {
        key_of(draft.file.id, now.slot): key_of(draft.file.id, was.slot)
        for draft in drafts
        for was, now in zip(symbols_in(draft.parsed.facts), symbols_in(after[draft.file.id].facts), strict=True)
    }
    files = [draft.file for draft in drafts]
    edited = {file.path: Before(file.id, b"", after[file.id].facts, file.language) for file in files}
    with closing(Linker(AsItWas(graph, edited))) as linker:
        for draft in drafts:
            parsed = after[draft.file.id]
            meanings = meanings_in(linker, draft.file.path, parsed, former_keys)
            changed = list(_changed_in(family, draft, parsed, meanings))
            yield from ((draft, occurrence) for occurrence in changed)
            _compare_other_edges(graph, draft, meanings, new)


def _parsed_after(family: Family, draft: Draft, new: str) -> Parsed:
    """Parse an edited file. It must define the same things, of which just the family has the new name."""
    if not draft.changes:
        return draft.parsed
    path = draft.file.path
    before = draft.parsed.facts
    after = parse(path, draft.file.language, draft.edited(draft.source, family.name), (family.name, new))
    if after is None or (after.facts.error_line and not before.error_line):
        raise Refusal("bad_name", f"With the name `{new}`, {path} would no longer parse. Choose another name.")
    if len(symbols_in(after.facts)) != len(symbols_in(before)):
        raise Refusal("name_collides", f"`{new}` would collide with another definition in {path}. Choose another name.")
    for was, now in zip(symbols_in(before), symbols_in(after.facts), strict=True):
        place = f"{path}:{was.line}"
        if was.kind != now.kind:
            raise Refusal(
                "external_contract", f"With the name `{new}`, the {was.kind} at {place} would be a {now.kind}."
            )
        if key_of(draft.file.id, was.slot) in family.members and was.name == now.name:
            raise Refusal(
                "not_renamable", f"The name of the definition at {place} is not written there. Edit it by hand."
            )
    return after


def _changed_in(family: Family, draft: Draft, after: Parsed, meanings: Meanings) -> Iterator[Occurrence]:
    """Yield the occurrences whose meaning is not what it was."""
    starts = sorted(draft.changes)
    growth = (len(draft.changes[start].encode()) - len(family.name.encode()) for start in starts)
    shifts = list(accumulate(growth, initial=0))
    new_starts = [each.start for each in after.occurrences]
    for occurrence in draft.parsed.occurrences:
        if occurrence.start in draft.unsure:
            continue
        start = occurrence.start + shifts[bisect_left(starts, occurrence.start)]
        end = occurrence.end + shifts[bisect_left(starts, occurrence.end)]
        # A shorthand that was written out is now two.
        successors = after.occurrences[bisect_left(new_starts, start) : bisect_left(new_starts, end)]
        was = draft.meanings.by_start[occurrence.start]
        now = [meanings.by_start[each.start] for each in successors]
        is_edited = occurrence.start in draft.changes
        is_set_free = occurrence.is_local and not is_edited and any(each.is_free for each in successors)
        if is_set_free or _differs(family, occurrence, was, now, is_edited=is_edited):
            yield occurrence


def _differs(family: Family, occurrence: Occurrence, was: Meaning, now: list[Meaning], *, is_edited: bool) -> bool:
    targets = {target for each in now for target in each.targets}
    if is_edited and occurrence.role in ("shorthand", "pattern"):
        return not was.targets <= targets
    if occurrence.name != family.name and was.outside != {name for each in now for name in each.outside}:
        return True
    return was.targets != targets


def _compare_other_edges(graph: Graph, draft: Draft, meanings: Meanings, new: str) -> None:
    changed = draft.meanings.other_edges ^ meanings.other_edges
    draft.lost_lines = {edge.line for edge in changed}
    for edge in sorted(meanings.other_edges - draft.meanings.other_edges):
        if edge.kind == EdgeKind.OVERRIDES and (other := graph.nodes([edge.target]).get(edge.target)):
            place = f"{draft.file.path}:{edge.line}"
            raise Refusal("name_collides", f"With the name `{new}`, {place} would override {other.id}. Choose another.")
