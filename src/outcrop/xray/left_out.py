"""Imports of files that a sparse checkout leaves out. They are in no graph, but the rules about them hold.

With only `web/` checked out, `import db.store` looks like the import of a package from outside. So for a verdict the
imports are resolved once more, as if every file in git's index were there and empty.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from functools import cached_property

from msgspec.structs import replace

from outcrop.files.globs import covered_by
from outcrop.files.paths import folder_of, name_of
from outcrop.files.safe_read import decode
from outcrop.git import sparse
from outcrop.graph.catalog import Catalog
from outcrop.graph.dependencies import Dependency, dependencies
from outcrop.graph.file_queries import parsed_paths
from outcrop.graph.nodes import Graph
from outcrop.languages import family_for, language_for, readers_of_config
from outcrop.languages.facts import OWN_FILES, Facts, Interface
from outcrop.worktree.settings import read_settings
from outcrop.xray.baseline import read_baseline
from outcrop.xray.rules import Rules

_FIRST_ID = 2**32
"""Above that of every file in the index."""


def whole_repository(root: str, graph: Graph) -> Catalog:
    """Return the files to resolve an import against. In a full checkout that is the graph itself."""
    left_out = sparse.left_out(root)
    return _WithLeftOut(root, graph, left_out) if left_out else graph


def bound_files(graph: Graph, rules: Rules) -> list[str]:
    """Most files, such as tests and documents, are in no module that a rule binds, and so need not be read."""
    return [path for path in parsed_paths(graph) if rules.binds(rules.module_of(path))]


def all_dependencies(root: str, graph: Graph, rules: Rules, paths: Iterable[str]) -> list[Dependency]:
    """Return the dependencies of some files, with those on files that are left out."""
    paths = list(paths)
    stored = dependencies(graph, paths)
    left_out = sparse.left_out(root)
    if not any(map(language_for, left_out)):
        return stored
    from outcrop.graph.resolver.linker import Linker

    again: list[Dependency] = []
    with closing(Linker(whole_repository(root, graph))) as linker:
        for path in paths:
            file = graph.file_id(path)
            if file and (facts := graph.facts(file)):
                again += linker.planned(path, facts)
    lines = {(each.path, each.line) for each in again if each.target in left_out}
    found = [each for each in stored if (each.path, each.line) not in lines]
    found += [each for each in again if (each.path, each.line) in lines]
    return sorted(as_accepted(root, rules, found), key=lambda each: (each.path, each.line))


def as_accepted(root: str, rules: Rules, found: list[Dependency]) -> list[Dependency]:
    """Give a dependency on a package that is left out the file that the baseline names for it.

    Which file of a Go or Java package is used cannot be told without their contents.
    """
    left_out = sparse.left_out(root)
    if not any(each.target in left_out for each in found):
        return found
    accepted: dict[tuple[str, str | None], list[str]] = defaultdict(list)
    for entry in sorted(read_baseline(root)):
        language = language_for(entry.path)
        if entry.uses in left_out and language and not language.NAMES.need_imports:
            accepted[entry.path, rules.module_of(entry.uses)].append(entry.uses)
    named = []
    for each in found:
        if each.target in left_out:
            uses = accepted.get((each.path, rules.module_of(each.target)))
            if uses and each.target not in uses:
                each = replace(each, target=uses[0])
        named.append(each)
    return named


class _WithLeftOut(Catalog):
    """The index's files, and an empty one for each that is left out."""

    def __init__(self, root: str, graph: Graph, left_out: frozenset[str]) -> None:
        super().__init__(graph.database)
        self._root = root
        self._left_out = left_out
        self._is_excluded = covered_by(read_settings(root).exclude)
        self._ids: dict[str, int] = {}
        self._configs: dict[str, dict[str, bytes]] = {}

    def file_id(self, path: str) -> int | None:
        if file := super().file_id(path):
            return file
        if self._lacks(path) and not path.endswith("/"):
            return self._ids.setdefault(path, _FIRST_ID + len(self._ids))
        return None

    def has_folder(self, path: str) -> bool:
        return super().has_folder(path) or self._lacks(path)

    def files_named(self, name: str) -> Sequence[str]:
        if name.startswith("*."):
            more = [path for path in self._left_out if path.endswith(name[1:])]
        else:
            more = self._by_name.get(name, [])
        return sorted({*super().files_named(name), *filter(self._lacks, more)})

    def sharers(self, name: str) -> Sequence[str]:
        family, _, shared = name.partition(" ")
        more = self._in_package(family, shared.removesuffix(OWN_FILES)) if shared.endswith(OWN_FILES) else []
        return sorted({*super().sharers(name), *more})

    def is_shared(self, name: str, apart_from: Collection[int] = ()) -> bool:
        family, _, package = name.partition(" ")
        return super().is_shared(name, apart_from) or bool(package and self._in_package(family, package))

    def config(self, path: str) -> str | None:
        name = name_of(path)
        if super().file_id(path) or not (self._lacks(path) and readers_of_config(name)):
            return super().config(path)
        if name not in self._configs:  # Whoever reads one `package.json` is likely to read them all.
            self._configs[name] = sparse.read_all(self._root, self._by_name[name])
        data = self._configs[name].get(path)
        return None if data is None else decode(data)

    def interface(self, file: int) -> Interface | None:
        return super().interface(file) if file < _FIRST_ID else self._empty

    def _lacks(self, path: str) -> bool:
        return path in self._left_out and not self._is_excluded(path)

    def _in_package(self, family: str, package: str) -> list[str]:
        """A package such as `shop.db.` is taken to be in the folders whose paths end that way.

        One of a single word is too easily met by chance. One with no name, as in Go, is narrowed by the caller.
        """
        if package.count(".") == 1:
            return []
        ending = "/" + package.lower().replace(".", "/")
        folders = [folder for spelling, folder in self._spellings if spelling.endswith(ending)]
        paths = [path for folder in folders for path in self._by_folder[folder]]
        return [path for path in paths if family_for(path) == family and self._lacks(path)]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self._left_out:
            paths[name_of(path)].append(path)
        return paths

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self._left_out:
            if not path.endswith("/"):
                paths[folder_of(path)].append(path)
        return paths

    @cached_property
    def _spellings(self) -> list[tuple[str, str]]:
        return [("/" + folder.lower().replace(".", "/"), folder) for folder in self._by_folder]

    @cached_property
    def _empty(self) -> Facts:
        from outcrop.languages.builder import Builder

        return Builder(b"").finish(0)
