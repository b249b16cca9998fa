"""Comparing what a section named when it was last edited with what is there now."""

import re
from collections.abc import Iterator
from functools import cache

from outcrop.graph.catalog import File
from outcrop.graph.nodes import Node
from outcrop.index.tree import Tree
from outcrop.memory.anchors import plain
from outcrop.operations.documents.binder import Binder, id_of, module_name, paths_meant
from outcrop.operations.documents.bindings import Passage
from outcrop.operations.documents.fates import Drift, Kind
from outcrop.operations.documents.mentions import Mention
from outcrop.operations.documents.past import Past
from outcrop.operations.documents.shelf import Shelf, is_about_the_past
from outcrop.operations.documents.signatures import parameters_in, signatures
from outcrop.operations.documents.timeline import Timeline

_MOST_FILES = 12
"""A name that was touched in more files is looked for only in those that its mention points to."""


class Drifts:
    def __init__(self, tree: Tree, timeline: Timeline) -> None:
        self._tree, self._timeline = tree, timeline
        self._binder, self._past = Binder.of(tree), Past(tree, timeline)
        self._is_described = cache(self._find_description)

    def of(self, file: File) -> Iterator[Drift]:
        document = self._tree.graph.document(file)
        syntax = document.syntax if document and document.text is None else None
        for passage in Shelf.of(self._tree).passages(file):
            suspects = [each for each in passage.mentions if not each.is_past and self._suspects(each, 0)]
            if not suspects or is_about_the_past(passage):
                continue
            time = self._past.last_edit(file.path, passage, syntax)
            found: dict[str, Drift] = {}
            for mention in suspects:
                drift = self._drift(file.path, passage, mention, time)
                if drift and (drift.target not in found or drift.fails > found[drift.target].fails):
                    found[drift.target] = drift
            # The members of what is gone or renamed go with it.
            holders = tuple(
                each.target + mark for each in found.values() if each.kind != "signature" for mark in (".", "::")
            )
            yield from (each for each in found.values() if not each.target.startswith(holders))

    def _suspects(self, mention: Mention, time: int) -> set[str]:
        """Return the files in which what a mention meant may have changed since."""
        paths = self._timeline.touching(mention.names, time)
        # A member goes with its class, though its own line may stay.
        owner = mention.parts[-2] if len(mention.parts) > 1 else mention.owner
        paths |= self._timeline.touching([owner] * owner[:1].isupper(), time)
        if "::" in mention.path and self._timeline.edits(path := mention.path.partition("::")[0], time):
            paths.add(path)
        return paths

    def _drift(self, document: str, passage: Passage, mention: Mention, time: int) -> Drift | None:
        binder, paths = self._binder, self._suspects(mention, time)
        if not paths:
            return None
        nearby = passage.nearby
        now = binder.meaning(mention, document, nearby)
        if len(now.targets) > 1 or (
            now.nodes and paths.isdisjoint(node.path for node in now.nodes) and now.confidence > 0.9
        ):
            return None
        earlier = self._candidates_at(mention, document, time, paths, now.nodes)
        then = binder.meaning(mention, document, nearby, earlier)

        def drift(kind: Kind, target: str, new: str | None, fate: str) -> Drift:
            return Drift(kind, document, mention.line, f"`{mention.text}` {fate}", passage.id, target, new)

        if len(then.targets) != 1:
            folder = None if then.nodes or now.nodes else self._lost_folder(mention, document, paths, time)
            return drift("gone", folder, None, f"is gone: {folder} was removed") if folder else None
        was, known = then.nodes[0], set(map(id_of, earlier))
        standing = [node for node in binder.candidates(mention) if id_of(node) == id_of(was)]
        # A name that says nothing of its place is still right after a move.
        if standing := standing or [node for node in now.nodes if id_of(node) not in known or now.confidence > 0.8]:
            change = self._new_signature(mention, was, standing[0], time)
            found = change and drift("signature", id_of(was), id_of(standing[0]), f"has a new signature: {change[0]}")
            if found and change:
                found.fails = change[1]
            return found or None
        if self._may_be_there(was):
            return None
        went, heir = self._past.successor(was.path, plain(was.qualified), time)
        when = f" in {self._timeline.commits[went][:10]}" if went < len(self._timeline.commits) else ""
        if heir is None:
            return None if now.nodes else drift("gone", id_of(was), None, f"is gone: {id_of(was)} was removed{when}")
        is_renamed = (heir.qualified or heir.name) != (was.qualified or was.name)
        if is_renamed:
            return drift("renamed", id_of(was), id_of(heir), f"was renamed to {id_of(heir)}{when}")
        return drift("moved", id_of(was), id_of(heir), f"was moved to {id_of(heir)}{when}")

    def _candidates_at(
        self, mention: Mention, document: str, time: int, paths: set[str], now: list[Node]
    ) -> list[Node]:
        if len(paths) > _MOST_FILES:
            outer = {*mention.parts[:-1], mention.owner, *mention.module.split(".")[-1:]} - {""}
            pointed = {node.path for name in outer for node in self._binder.named(name) if node.qualified}
            pointed.update(paths_meant(mention, document))
            paths = {path for path in paths if path in pointed or module_name(path) in {*outer, *mention.names}}
        paths, names = paths | {node.path for node in now}, mention.names
        earlier = [
            node
            for path in sorted(paths)
            for node in self._past.symbols(path, time)
            if node.name in names or (node.kind == "file" and module_name(path) in names)
        ]
        return earlier + [node for node in self._binder.candidates(mention) if node.path not in paths]

    def _lost_folder(self, mention: Mention, document: str, paths: set[str], time: int) -> str | None:
        meant = paths_meant(mention, document) if "/" in mention.path or mention.form == "link" else []
        if any(map(self._tree.is_present, meant)):
            return None
        there = [path for path in paths if self._timeline.edits(path, time)[0][1].old]
        return next((f"{each}/" for each in meant if any(path.startswith(f"{each}/") for path in there)), None)

    def _may_be_there(self, was: Node) -> bool:
        """What is not in the graph is not gone if its file is no longer read, or gets the name in another way."""
        file = self._tree.graph.file(was.path)
        if file is None or not was.qualified:
            return self._tree.is_present(was.path)
        return bool(file.reason) or self._binder.offers(was.path, plain(was.qualified).rpartition(".")[0], was.name)

    def _new_signature(self, mention: Mention, was: Node, node: Node, time: int) -> tuple[str, bool] | None:
        """Return the change, and whether it can make the section wrong."""
        if not was.qualified or (was.kind == "class" and not mention.arguments):
            return None
        old = signatures(was, self._past.symbols(was.path, time))
        new = signatures(node, self._past.symbols(node.path, len(self._timeline.steps)))
        lost = [each for each in old if not any(map(each.is_like, new))]
        if not (lost and new):
            return None
        before = lost[0]
        after = max(new, key=lambda each: (each not in old, len(set(each.parameters) & set(before.parameters))))
        written = parameters_in(f"f{mention.arguments}", "f", node.path) or []
        spelt = before._replace(parameters=written).names
        if spelt and spelt == after.names != before.names:
            return None
        is_wrong = (bool(spelt) and spelt == before.names) or not after.extends(before)
        gained = tuple(name for name in after.names if name not in before.names)
        only_passes_on = all(each.startswith(("*", "...")) for each in set(after.parameters) - set(before.parameters))
        if not is_wrong and (only_passes_on or (gained and self._is_described(node.name, gained))):
            return None
        return f"`{after}`, which was `{before}`", is_wrong

    def _find_description(self, name: str, parameters: tuple[str, ...]) -> bool:
        """Once one section has a new optional parameter, those that name its function in passing need no edit."""
        shelf = Shelf.of(self._tree)
        wanted = {name, *(word for each in parameters for word in re.findall(r"\w+", each)[:1])}
        return any(
            wanted <= passage.nearby.union(*(re.findall(r"\w+", each.arguments) for each in passage.mentions))
            for file in shelf.holding([" ".join(wanted)])
            for passage in shelf.passages(file)
        )
