"""What a change does to those outside the repository: its routes, its commands, and what its packages export."""

import re
from collections.abc import Iterator, Sequence
from typing import get_args

from outcrop.analysis.changes import Changes, as_nodes
from outcrop.analysis.changes.deletions import AsItWas
from outcrop.analysis.entry_points import Outside, outside_of
from outcrop.files.paths import folder_of
from outcrop.graph.keys import is_file_key
from outcrop.graph.nodes import Node
from outcrop.index.view import IndexView
from outcrop.review.parts import PublicChange, PublicKind, Verb
from outcrop.review.renames import Pair

_WayIn = tuple[PublicKind, str]


def public_changes(view: IndexView, changes: Changes, renames: Sequence[Pair]) -> list[PublicChange]:
    """Return first what can break an outsider."""
    finder = _Finder(view, changes, renames)
    found = [*finder.routes(), *finder.symbols()]
    named = {(each.name, re.split(r"::|\.", each.id)[-1]) for each in found}
    named.update((each.name, pair.old.name) for pair in renames for each in found if each.id == pair.new.id)
    found += [each for each in finder.lists_of_exports() if (each.name, each.id.rpartition("::")[2]) not in named]
    return sorted(found, key=_urgency)


def _urgency(change: PublicChange) -> tuple[bool, bool, int, str, str]:
    is_harmless = change.change in ("added", "body")
    return is_harmless, change.kind != "route", get_args(Verb).index(change.change), change.id, change.name


class _Finder:
    def __init__(self, view: IndexView, changes: Changes, renames: Sequence[Pair]) -> None:
        self._view = view
        self._changes = changes
        self._now = outside_of(view)
        self._then = Outside(view.graph, AsItWas(view.graph, changes.before))
        self._pairs = {node.key: pair for pair in renames for node in (pair.old, pair.new)}
        self._standing = [node for node in view.graph.nodes(changes.symbols).values() if not node.in_tests]
        self._gone = [node for node in changes.gone if not node.in_tests]

    def routes(self) -> Iterator[PublicChange]:
        """A route is known by its method and path, so one that went to another file has not changed."""
        gone = [node for node in self._gone if node.kind == "route"]
        added = {node.name for node in self._standing if node.kind == "route" and self._is_added(node)}
        for node in gone:
            if node.name not in added:
                yield PublicChange("removed", "route", node.name, node.id, node.path)
        moved = {node.name for node in gone}
        titles = self._now.routes.handled_by(self._standing)
        by_title: dict[str, list[Node]] = {}
        for node in self._standing:
            if node.kind == "route" and node.key not in titles and node.name not in moved:  # A mount or a prefix.
                titles[node.key] = [node.name]
            for title in titles.get(node.key, ()):
                by_title.setdefault(title, []).append(node)
        for title, nodes in by_title.items():
            verbs = [self._verb_of_route(node, moved) for node in nodes]
            handler = min(nodes, key=lambda node: node.kind == "route")
            for verb in ("added", "signature", "body"):
                if verb in verbs:
                    yield PublicChange(verb, "route", title, handler.id, handler.path)
                    break

    def _verb_of_route(self, node: Node, moved: set[str]) -> Verb | None:
        if node.kind == "route":
            if self._is_added(node):
                return None if node.name in moved else "added"
            return "body"
        if pair := self._pairs.get(node.key):
            return "body" if pair.edited else None
        return "signature" if self._changes.symbols[node.key].change == "signature" else "body"

    def symbols(self) -> Iterator[PublicChange]:
        """A class that is gone stands for its members, and a new member breaks nobody."""
        gone = {node.key for node in self._gone}
        for node in self._gone:
            pair = self._pairs.get(node.key)
            is_covered = not is_file_key(node.parent_key) and node.parent_key in gone
            if is_covered and not (pair and pair.has_new_signature):
                continue
            kept = set(self._ways_in(pair.new, self._now)) if pair else set()
            for kind, name in self._ways_in(node, self._then):
                if pair is None:
                    yield PublicChange("removed", kind, name, node.id, node.path)
                elif pair.old.name != pair.new.name or (kind, name) not in kept:
                    yield PublicChange("renamed", kind, name, pair.new.id, pair.new.path, node.id)
                elif pair.has_new_signature:
                    yield PublicChange("signature", kind, name, pair.new.id, pair.new.path)
        for node in self._standing:
            change = self._changes.symbols[node.key].change
            is_new = change == "added" and is_file_key(node.parent_key) and node.key not in self._pairs
            if change == "signature" or is_new:
                for kind, name in self._ways_in(node, self._now):
                    yield PublicChange("added" if is_new else "signature", kind, name, node.id, node.path)

    def lists_of_exports(self) -> Iterator[PublicChange]:
        """Yield the names that a package's entry file has gained or lost, whether or not their definitions changed."""
        seen = set()
        for path in self._changes.before:
            for opening in self._then.exporting(path):
                if opening in seen:
                    continue
                seen.add(opening)
                was, now = self._then.exported_by(opening), self._now.exported_by(opening)
                for name in sorted(was ^ now):
                    verb: Verb = "added" if name in now else "removed"
                    yield PublicChange(verb, "export", opening.label, f"{opening.path}::{name}", opening.path)

    def _is_added(self, node: Node) -> bool:
        return self._changes.symbols[node.key].change == "added"

    def _ways_in(self, node: Node, outside: Outside) -> list[_WayIn]:
        """The public members of an exported class count as exported."""
        if node.kind == "route":
            return []
        ways: list[_WayIn] = [
            (way.kind, way.name) for way in outside.openings_to(node) if way.kind in ("export", "script", "plugin")
        ]
        if node.visibility == "private":
            return [way for way in ways if way[0] != "export"]
        if ways or not node.qualified or node.visibility != "public":
            return sorted(set(ways))[:1]
        if not is_file_key(node.parent_key):
            owner = self._owner(node, outside)
            if owner is None or owner.kind in ("function", "method", "constructor"):
                return []
            return [way for way in self._ways_in(owner, outside) if way[0] == "export"]
        if node.language == "go" and self._is_importable_go(node, outside):
            return [("export", folder_of(node.path).rstrip("/") or ".")]
        return []

    def _owner(self, node: Node, outside: Outside) -> Node | None:
        if outside is self._now:
            return self._view.graph.node(node.parent_key)
        old = self._changes.before[node.path]
        owners = [each for each in (old.facts.outline if old.facts else ()) if each.slot == node.parent]
        return next(iter(as_nodes(old.file, node.path, old.language, owners)), None)

    def _is_importable_go(self, node: Node, outside: Outside) -> bool:
        """Go lists no exports: every capitalised name is one, outside `internal` and `main`."""
        if "internal" in node.path.split("/") or not node.qualified[:1].isupper():
            return False
        is_now = outside is self._now
        source = self._view.exact_source(node.path) if is_now else self._changes.before[node.path].source
        return not re.search(rb"(?m)^package main\b", source)
