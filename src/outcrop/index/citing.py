"""What the index keeps about evidence, so that no query reads every document. Each is a name that a file shares."""

from collections.abc import Collection, Iterable

from outcrop.documents import artifacts, citations
from outcrop.files import reading
from outcrop.graph.catalog import Catalog, below

CITES, LINKS, IS_ARTIFACT = "evidence cites ", "evidence links ", "evidence artifact"
_CITING_SUFFIXES = (".md", ".markdown", ".mdx", ".rst")


def names_of_document(path: str, text: str) -> set[str]:
    links = citations.may_link(path, text)
    return {*(CITES + each for each in citations.may_cite(path, text)), *(LINKS + each for each in links)}


def names_of_data(path: str, source: bytes) -> list[str]:
    return [IS_ARTIFACT] if artifacts.is_artifact(path, source) else []


def shared(catalog: Catalog, start: str) -> list[tuple[str, str]]:
    """Return each file that shares a name of one kind, with the rest of that name."""
    query = "SELECT path, name FROM shared CROSS JOIN files ON id = file WHERE name BETWEEN ? AND ?"
    return [(path, name[len(start) :]) for path, name in catalog.database.execute(query, below(start))]


def may_cite(catalog: Catalog, path: str | None) -> bool:
    """Return whether a document, or any, has a `(from …)` or a link to a file."""
    within = " AND file = (SELECT id FROM files WHERE path = ?)" if path else ""
    query = f"SELECT 1 FROM shared WHERE name BETWEEN ? AND ?{within} LIMIT 1"
    return any(catalog.one(query, *below(start), *filter(None, [path])) for start in (CITES, LINKS))


def cited(catalog: Catalog, root: str = "", fresh: Iterable[str] = (), gone: Collection[str] = ()) -> set[str]:
    """Return the files that pages cite. The `fresh` ones are read from disk, so that it is known before indexing."""
    found: set[str] = set()
    pages = {path for path in fresh if path.lower().endswith(_CITING_SUFFIXES)}
    for path in pages:
        try:
            data = reading.read_bytes(root, path)
        except (reading.Skipped, FileNotFoundError):
            continue
        found |= citations.may_cite(path, reading.decode(data))
    for path, target in shared(catalog, CITES):
        if path not in pages and path not in gone and path.lower().endswith(_CITING_SUFFIXES):
            found.add(target)
    return found
