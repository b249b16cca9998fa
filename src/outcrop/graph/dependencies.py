"""Which files and packages each file depends on: as it is, as other contents would, or with one more import."""

from collections.abc import Iterable
from contextlib import closing

from outcrop.graph.blobs import unpack
from outcrop.graph.catalog import Catalog
from outcrop.graph.links import Dependency
from outcrop.graph.nodes import IN_LIST, Graph, as_list
from outcrop.languages.facts import EdgeKind, Facts

__all__ = ["Dependency", "dependencies", "dependencies_of_facts", "resolve"]


def dependencies(graph: Graph, paths: Iterable[str] | None = None) -> list[Dependency]:
    """Return the dependencies of some files, or of all, by path and line."""
    query = "SELECT packed FROM files CROSS JOIN dependencies ON file = id"
    if paths is None:
        blobs = graph.column(f"{query} ORDER BY path")
    else:
        blobs = graph.column(f"{query} WHERE path {IN_LIST} ORDER BY path", as_list(paths))
    return [dependency for packed in blobs for dependency in unpack(packed, list[Dependency])]


def dependencies_of_facts(graph: Catalog, path: str, facts: Facts) -> list[Dependency]:
    """Return what a file would depend on with other contents. It need not exist, and nothing is written."""
    from outcrop.graph.resolver.linker import Linker

    with closing(Linker(graph)) as linker:
        return linker.link(path, facts).dependencies


def resolve(graph: Catalog, path: str, specifier: str) -> list[Dependency]:
    """Return what an import would mean in a file, which need not exist; nothing if that cannot be told.

    `specifier` is what the language's import statement names, or such a statement. No parser reads it.
    """
    from outcrop.graph.resolver.linker import Linker
    from outcrop.languages.builder import Builder

    language = graph.listed(path).language
    if language is None:
        return []
    builder = Builder(b"")
    builder.sites += [(EdgeKind.IMPORTS, 0, named, 0, token) for named, token in language.imports_in(specifier.strip())]
    with closing(Linker(graph)) as linker:
        return linker.planned(path, builder.finish(0))
