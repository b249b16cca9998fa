"""What the index keeps of a document: its canonical form, and a node for each section."""

from outcrop.files.masking.secrets import masked
from outcrop.formats import registry
from outcrop.formats.document import Document, Format, Unreadable
from outcrop.index.contents import ReadOptions
from outcrop.languages import listed_for
from outcrop.languages.builder import Builder
from outcrop.languages.facts import Outline

_LONGEST_HEADING = 200
_MOST_SECTIONS = 200_000
_MOST_CHARACTERS = 32 * 2**20


def format_of(path: str, text: str, options: ReadOptions) -> Format | None:
    """Return the format that a file is indexed as. A page with a place among the code stays a part of the code."""
    if options.adapter:
        return registry.FORMATS.get(options.adapter)
    listed = listed_for(path, text.encode(), options.language)
    if listed.is_code or (listed.depth in ("types", "structure") and not options.is_ingested):
        return None
    return registry.by_content(path, text)


def read(format: Format, data: bytes, text: str) -> Document:
    """Raise `Unreadable`, whatever a reader's library does with a damaged file."""
    try:
        document = registry.read(format, data, text, masked)
    except Unreadable as error:
        raise Unreadable(masked(str(error))) from None
    except Exception as error:
        raise Unreadable(f"damaged: not readable as {format.name} ({type(error).__name__}); save it again") from None
    if len(document.sections or ()) > _MOST_SECTIONS or len(document.text or "") > _MOST_CHARACTERS:
        raise Unreadable(
            f"too large: over {_MOST_SECTIONS:,} parts or {_MOST_CHARACTERS // 2**20} MiB of text; split it"
        )
    document.problems = list(map(masked, document.problems))
    if document.text is not None:  # What a reader decodes may not have looked like a secret in the file.
        document.places = [(line, masked(place)) for line, place in document.places]
        for section in document.sections or ():
            section.heading = masked(section.heading)
            section.caption = section.caption and masked(section.caption)
    return document


def outline_of(document: Document, text: str) -> list[Outline]:
    builder = Builder(text.encode())
    outline = [builder.file.outline]
    around: list[Outline] = []
    for section in document.sections or ():
        while around and around[-1].end_line < section.line:
            around.pop()
        heading = section.heading[:_LONGEST_HEADING]
        caption = section.caption or heading
        if document.places:
            caption += f" ({document.place_of(section.line)})"
        span = (section.line, section.line, 0, min(section.end_line, outline[0].end_line), 0)
        # An id holds only the section's own anchor, as a link to it does.
        node = builder.define(Outline(0, 0, section.anchor, "", section.kind, *span, caption, "", "public")).outline
        node.name = heading
        node.parent = around[-1].slot if around else 0
        around.append(node)
        outline.append(node)
    return outline
