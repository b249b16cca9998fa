"""Files of records that are known by their content: references, articles, RFCs, patents and graphs."""

from outcrop.documents.form import Format
from outcrop.documents.sources import signs

# XML and JSON are taken as bytes: XML declares its encoding, and masking before parsing could break either.
FORMATS = (
    Format("bibtex", "sources.bibtex:read", ".bib .bibtex", signs.is_bibtex, is_large=True),
    Format("jats", "sources.articles:read_jats", "", signs.is_jats, is_binary=True),
    Format("pubmed", "sources.articles:read_pubmed", "", signs.is_pubmed, is_binary=True),
    Format("rfc", "sources.rfc:read", "", signs.is_rfc, is_binary=True),
    Format("patent", "sources.patents:read", "", signs.is_patent, is_binary=True),
    Format("crossref", "sources.crossref:read", "", signs.is_crossref, is_binary=True),
    Format("graph", "sources.graphs:read", "", signs.is_graph, is_binary=True),
)
