"""One update of the index: list, find the files whose contents changed, and have those indexed."""

from collections.abc import Collection

from outcrop.files.globs import covered_by
from outcrop.files.listing import Listing, relist
from outcrop.graph.nodes import IN_LIST, as_list
from outcrop.graph.writer import Writer
from outcrop.index.contents import examine
from outcrop.index.work import Progress, Work


def update(
    writer: Writer, root: str, changed: Collection[str], progress: Progress, draft: str = ""
) -> tuple[Listing, Work]:
    """Bring the index up to date, in the open transaction. `draft` is its file, if that is not yet live."""
    listing = relist(root, writer, changed)
    settings = listing.settings
    writer.set_entries(listing.entries.values(), listing.gone)
    touched = [*listing.gone, *listing.entries]
    known = {
        file.path: file
        for file in (writer.files() if listing.whole else writer.files(f"path {IN_LIST}", as_list(touched)))
    }
    same_rules = writer.one("SELECT redact FROM state") == repr(settings.redact)
    writer.database.execute("UPDATE state SET generation = generation + 1, redact = ?", (repr(settings.redact),))

    redacted = covered_by(settings.redact)
    new: dict[str, str] = {}
    for path in listing.files:
        file = known.pop(path, None)
        if file and same_rules and path not in listing.entries:
            continue
        # With nothing to compare with, reading is left to the workers.
        contents = examine(root, path, redacted) if file or not draft else None
        if file and contents and (contents.digest or contents.reason) == (file.digest or file.reason):
            continue
        new[path] = contents.digest if contents else ""
        if file:
            known[path] = file
    if not (new or known):
        return listing, Work()

    from outcrop.index import workers

    workers.prepare(1 if new else 0)
    from outcrop.index.pipeline import Pipeline  # Only now is it worth importing numpy and the resolver.

    return listing, Pipeline(writer, root, settings, progress, draft).run(known, new)
