"""Linking many files: in this process, or shared among workers when they can read the database too."""

import sqlite3
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from outcrop.graph.catalog import Catalog
from outcrop.graph.resolver.linker import Linker
from outcrop.graph.writer import LinkRows
from outcrop.index import workers

_BATCH = 40
Files = Sequence[tuple[int, str]]


def link_here(catalog: Catalog, files: Files, linker: Linker | None = None) -> Iterator[LinkRows]:
    linker = linker or Linker(catalog)
    for file, path in files:
        if facts := catalog.facts(file):
            yield LinkRows.of(file, *linker.link(path, facts))


def link_in_workers(catalog: Catalog, files: Files, location: str) -> Iterator[LinkRows]:
    """The file at `location` must hold all the facts, and stay as it is until this is done."""
    # Neighbouring files need the same answers, so a batch keeps them together.
    batches = [files[start : start + _BATCH] for start in range(0, len(files), _BATCH)]
    for batch, rows in workers.spread(lambda batch: (batch, workers.call(_link, (location, batch))), batches):
        yield from link_here(catalog, batch) if rows is None else rows


def _link(task: tuple[str, Files]) -> list[LinkRows]:
    location, files = task
    catalog, linker = _open(location)
    return list(link_here(catalog, files, linker))


@lru_cache(maxsize=1)
def _open(location: str) -> tuple[Catalog, Linker]:
    catalog = Catalog(sqlite3.connect(f"{Path(location).as_uri()}?immutable=1", uri=True))
    return catalog, Linker(catalog)
