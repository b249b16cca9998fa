"""Formats that are converted to Markdown: HTML, PDF and the office formats."""

from outcrop.documents.form import Format

FORMATS: tuple[Format, ...] = ()
