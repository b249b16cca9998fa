"""Files of records that are known by their content: references, articles, RFCs, patents and graphs."""

from outcrop.documents.form import Format

FORMATS: tuple[Format, ...] = ()
