"""What a worker does with a batch of files: read them, and make their facts, nodes and postings."""

from typing import NamedTuple

from msgspec.structs import astuple

from outcrop.files.globs import covered_by
from outcrop.files.paths import name_of
from outcrop.graph.catalog import File
from outcrop.graph.packing import pack, unpack
from outcrop.index.contents import Contents, examine, source_and_shown
from outcrop.languages import all_languages, language_for, name_for, suffix_of
from outcrop.languages.facts import SLOT_BITS, Facts, Outline
from outcrop.search import segments
from outcrop.search.priors import weight_of
from outcrop.search.segments import Document


class Job(NamedTuple):
    file: int
    path: str
    digest: str = ""
    facts: bytes | None = None
    """The facts that were cached for `digest`."""
    failure: str = ""
    """Why the file is not to be parsed."""


class Batch(NamedTuple):
    root: str
    redact: tuple[str, ...]
    jobs: list[Job]


class Extracted(NamedTuple):
    file: File
    facts: bytes | None
    nodes: list[tuple[object, ...]]
    parsed: bool


def extract(batch: Batch) -> tuple[list[Extracted], segments.Run]:
    """A file that is gone gives nothing."""
    redacted = covered_by(batch.redact)
    results: list[Extracted] = []
    documents: list[Document] = []
    for job in batch.jobs:
        if contents := examine(batch.root, job.path, redacted):
            results.append(_extract_file(job, contents, documents))
    return results, segments.joined(list(segments.runs_of(documents)))


def parse(task: tuple[str, bytes]) -> bytes:
    """Return the packed facts of contents that are not on disk, such as a file's last committed version."""
    path, data = task
    language = language_for(path)
    assert language
    try:
        return pack(language.extract(suffix_of(path), *source_and_shown(path, data)))
    except Exception:
        return b""


def _extract_file(job: Job, contents: Contents, documents: list[Document]) -> Extracted:
    path, name, language = job.path, name_of(job.path), language_for(job.path)
    source, shown = source_and_shown(path, contents.data) if contents.data else (b"", b"")
    reason, facts = contents.reason or job.failure, None
    packed = job.facts if job.digest == contents.digest and not reason else None
    parsed = bool(language and not reason and not packed)
    if packed:
        facts = unpack(packed, Facts)
    elif language and parsed:
        try:
            facts = language.extract(suffix_of(path), source, shown)
            packed = pack(facts)
        except RecursionError:
            reason = "text only: nested too deeply to parse"
        except Exception as error:
            reason = f"text only: the parser failed ({type(error).__name__})"
    if facts and facts.error_line:
        reason = f"partial: syntax error at line {facts.error_line}"

    text = shown.decode(errors="replace")
    is_test = any(known.is_test_file(path) for known in ([language] if language else all_languages()))
    config = None
    for known in () if language or reason else all_languages():
        if known.is_config(name, shown):
            config = text
            if problem := known.config_problem(name, text):
                reason = f"partial: {problem}, so what it says about modules is not used"
    file = File(job.file, path, name_for(path), contents.digest, contents.in_graph, is_test, reason, None, config)
    if not file.in_graph:
        return Extracted(file, None, [], parsed)
    outline = facts.outline if facts else [Outline.of_file(shown)]
    outline[0].name = name
    if not is_test:
        _demote_tests(outline)
    documents.append(Document(job.file, path, text, outline, weight_of(path, file.language, is_test)))
    base = job.file << SLOT_BITS
    return Extracted(file, packed, [(base | symbol.slot, *astuple(symbol)[1:]) for symbol in outline], parsed)


def _demote_tests(outline: list[Outline]) -> None:
    """Facts hold no path, so they call a test whatever would be one in a test file."""
    classes = {symbol.slot for symbol in outline if symbol.kind == "class"}
    for symbol in outline:
        if symbol.kind == "test":
            symbol.kind = "method" if symbol.parent in classes else "function"
