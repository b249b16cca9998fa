"""Formats whose own text is canonical: Markdown, reStructuredText, plain text and agents' notes."""

import re

from outcrop.documents.form import Format

_NOTES = re.compile(
    r"(?i)(?:^|/)(?:(?:agents?|claude|gemini|memory|notes|todo|decisions|copilot-instructions)(?:\.local)?"
    r"|(?:adrs?|decisions|decision[-_]records)/[^/]+|adr[-_]?\d[^/]*)\.md$"
)
_BARE_NAMES = re.compile(
    "readme|install|notes|todo|news|changes|changelog|history|contributing|hacking|faq|building|upgrading|usage|design"
)
_DATA = re.compile(r"(?:^|[/_.-])(?:requirements?|constraints|cmakelists|cmakecache|robots)(?:[/_.-][^/]*)?\.txt$")
_WORDS = re.compile(r"[^\W\d_]{2}[,.]? [^\W\d_]{1,20}+,? [^\W\d_]{2}|[\u3040-\u9fff]{8}")
_MARKUP = re.compile(r"(?m)^(?:={3,}+$|-{3,}+$|\.\. [\w:-]{1,60}:)")
_SAMPLE = 4000


def _is_notes(path: str, text: str) -> bool:
    return path[-3:].lower() == ".md" and _NOTES.search(path) is not None


def _is_text(path: str, text: str) -> bool:
    """`.txt` is also the suffix of word lists, logs and settings, so it must read like prose."""
    path = path.lower()
    if not path.endswith((".txt", ".text")):
        return _BARE_NAMES.fullmatch(path.rpartition("/")[2]) is not None and not text.startswith("#!")
    if _DATA.search(path) and not _MARKUP.search(text, 0, _SAMPLE):
        return False
    lines = [line for line in text[:_SAMPLE].split("\n") if line.strip()]
    return bool(_MARKUP.search(text, 0, _SAMPLE)) or 4 * sum(bool(_WORDS.search(line)) for line in lines) > len(lines)


FORMATS = (
    Format("notes", "markup.notes:read", recognises=_is_notes),
    Format("markdown", "markup.reading:read_markdown", ".md .markdown .mdx .mdc .mdown .mkd"),
    Format("rst", "markup.reading:read_rst", ".rst .rest"),
    Format("text", "markup.reading:read_text", recognises=_is_text),
)
