"""Finding the parts of a canonical text."""

import re

from outcrop.documents.form import Block, Document, Section, Span, Syntax


def read_markdown(text: str) -> Document:
    return Document("markdown")


def sections(text: str, syntax: Syntax) -> list[Section]:
    lines = text.removesuffix("\n").split("\n")
    found: list[Section] = []
    for number, line in enumerate(lines, 1):
        if heading := re.match(r"(#{1,6}) +(.+)", line):
            for each in found:
                if each.level >= len(heading[1]):
                    each.end_line = min(each.end_line, number - 1)
            found.append(Section(heading[2], heading[2].lower().replace(" ", "-"), len(heading[1]), number, len(lines)))
    return found


def blocks_and_spans(text: str, syntax: Syntax) -> tuple[list[Block], list[Span]]:
    return [], [
        Span("code", text.count("\n", 0, each.start()) + 1, each[1]) for each in re.finditer(r"`([^`\n]+)`", text)
    ]
