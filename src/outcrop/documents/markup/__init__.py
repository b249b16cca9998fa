"""Formats whose own text is canonical: Markdown, reStructuredText and plain text."""

from outcrop.documents.form import Format

FORMATS = (Format("markdown", "markup.reading:read_markdown", ".md .markdown .mdx"),)
