"""Who used a symbol or import that is gone: found by linking the changed files as they were, with no old index.

The resolver records what each file's links were worked out from. So only the edited files, and those that read
something which has changed, are linked again, against a catalog in which the edited files have their earlier facts.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from outcrop.analysis.changes.symbols import Before
from outcrop.files.paths import folders_above, name_of
from outcrop.graph import file_queries
from outcrop.graph.catalog import Catalog
from outcrop.graph.keys import key_of
from outcrop.graph.links import FileLinks, Link
from outcrop.graph.nodes import Edge, Graph
from outcrop.graph.resolver import reads
from outcrop.graph.resolver.linker import Linker
from outcrop.languages import NAMED, Listed
from outcrop.languages.facts import EdgeKind, Facts, Interface


class _Meaning(NamedTuple):
    """What a name in a symbol stands for: the key of a node, or the full name of something external."""

    slot: int
    name: str
    target: int | str


class AsItWas(Catalog):
    """The catalog with some files as they were, and without those that have been `added` since."""

    def __init__(self, graph: Graph, before: Mapping[str, Before], added: Collection[str] = ()) -> None:
        super().__init__(graph.database)
        self._added = added
        self._before = before
        self._ids = {path: old.file for path, old in before.items()}
        self._facts = {old.file: old.facts for old in before.values()}
        self._shared = {path: reads.shared_names(old.language, old.facts) for path, old in before.items()}
        self._shared.update({path: set() for path in added})

    def file_id(self, path: str) -> int | None:
        if path in self._added:
            return None
        return self._ids.get(path) or super().file_id(path)

    def listed(self, path: str) -> Listed:
        return NAMED[self._before[path].language] if path in self._before else super().listed(path)

    def has_folder(self, path: str) -> bool:
        return super().has_folder(path) or any(known.startswith(path) for known in self._ids)

    def files_named(self, name: str) -> Sequence[str]:
        return sorted({*super().files_named(name), *(path for path in self._ids if name_of(path) == name)})

    def sharers(self, name: str) -> Sequence[str]:
        former = {path for path, names in self._shared.items() if name in names}
        return sorted(former.union(path for path in super().sharers(name) if path not in self._shared))

    def is_shared(self, name: str, apart_from: Collection[int] = ()) -> bool:
        return super().is_shared(name, apart_from) or any(name in names for names in self._shared.values())

    def interface(self, file: int) -> Interface | None:
        return self.facts(file)

    def facts(self, file: int) -> Facts | None:
        return self._facts[file] if file in self._facts else super().facts(file)


def lost_edges(graph: Graph, deleted: Collection[int], before: Mapping[str, Before]) -> list[Edge]:
    """Return the edges that led to deleted symbols, and any other that an unedited file has lost."""
    edited = {old.file for old in before.values()}
    affected = edited.union(graph.readers_of(changed_reads(graph, before)))
    past = AsItWas(graph, before)
    linker = Linker(past)
    edges = []
    for file in file_queries.files_with_ids(graph, affected):
        facts = past.facts(file.id) if file.facts else None
        if facts is None:
            continue
        earlier = FileLinks.of(linker.link(file.path, facts).links).edges
        if file.id in edited:
            lost = _still_written(graph, file.id, [link for link in earlier if link.target in deleted])
        else:
            standing = set(graph.links(file.id).edges)
            lost = [link for link in earlier if link not in standing]
        edges += [Edge(link.target, link.kind, key_of(file.id, link.slot), link.line) for link in lost]
    return edges


def changed_reads(graph: Graph, before: Mapping[str, Before]) -> set[int]:
    """Return the keys of the reads that these files would now answer otherwise."""
    changed: set[int] = set()
    for path, old in before.items():
        now = graph.interface(old.file) if graph.has_file(path) else None
        names = reads.shared_names(old.language, old.facts) - reads.shared_names(old.language, now)
        changed.update(reads.sharing_keys(path, names))
        changed.update(reads.sharing_key(name, None) for name in names if not graph.is_shared(name))
        if graph.has_file(path):
            changed |= reads.changed_keys(old.file, old.facts, now)
        else:
            changed.update(reads.existence_keys(path), map(reads.path_key, folders_above(path)))
    return changed


def rebound_uses(graph: Graph, path: str, file: int, old: Facts, changed: Collection[int]) -> list[Edge]:
    """Return an edge to a file from each of its unedited symbols in which a name no longer means what it did."""
    now = graph.facts(file)
    if now is None:
        return []
    earlier = FileLinks.of(Linker(graph).link(path, old).links)
    lost = _meanings(earlier) - _meanings(graph.links(file))
    lines = _first_lines(now)
    unedited = {symbol.slot: symbol.line for symbol in now.outline[1:] if key_of(file, symbol.slot) not in changed}
    sites = sorted(
        (slot, lines.get((slot, name), unedited[slot]))
        for slot, name, target in lost
        if slot in unedited and target not in changed
    )
    return [Edge(key_of(file), EdgeKind.REFERENCES, key_of(file, slot), line) for slot, line in sites]


def _still_written(graph: Graph, file: int, earlier: list[Link]) -> list[Link]:
    """Keep the edges of an edited file whose source still has that name in it and reaches nothing by it."""
    facts = graph.facts(file)
    if facts is None:
        return []
    lines = _first_lines(facts)
    dangling = lines.keys() - {(meaning.slot, meaning.name) for meaning in _meanings(graph.links(file))}
    return [
        replace(link, line=lines[link.slot, link.token])
        for link in earlier
        if (link.slot, link.token) in dangling and link.token and link.kind != EdgeKind.OVERRIDES
    ]


def _meanings(links: FileLinks) -> set[_Meaning]:
    ours = {_Meaning(link.slot, link.token, link.target) for link in links.edges}
    return ours | {_Meaning(call.slot, call.token, call.external) for call in links.open_calls if call.external}


def _first_lines(facts: Facts) -> dict[tuple[int, str], int]:
    """Return, by slot and name, the line at which each symbol first uses each name."""
    return {(site.slot, site.token): site.line for site in reversed(facts.sites)}
