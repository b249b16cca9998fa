"""Turns a Go file into facts. The handlers for each kind of node are in the modules that are listed here."""

import re

from tree_sitter import Language as Grammar

from outcrop.languages.expressions import module
from outcrop.languages.facts import Facts
from outcrop.languages.go import calls, declarations, expressions, imports, statements, types
from outcrop.languages.go.modules import OWN
from outcrop.languages.go.walker import GoWalker
from outcrop.languages.plugin import Plugins
from outcrop.languages.syntax import Syntax, handlers_in

SYNTAX = Syntax(handlers=handlers_in(calls, declarations, expressions, imports, statements, types))

_NEW_OF_A_VALUE = re.compile(rb"""new\((?!(?:chan|func|interface|struct)\b)(?=[-"'`&!\d]|[\w.]++(?:[({]| [^ )]))""")


def extract(grammar: Grammar, source: bytes, shown: bytes, plugins: Plugins) -> Facts:
    walker = GoWalker(SYNTAX, grammar, _parsable(source), shown, plugins)
    root = walker.root()
    walker.visit_children(root)
    walker.builder.file.bases.insert(0, module(OWN + walker.package))
    imports.bind_renamed_packages(walker)
    facts = walker.finish()
    if walker.details:
        from outcrop.languages.go.close_reading import read_closely

        read_closely(walker, root, walker.details)
    return facts


def _parsable(source: bytes) -> bytes:
    """The grammar takes only a type after `new`. Under another name a value parses, and text is not cut from this."""
    return _NEW_OF_A_VALUE.sub(b"neW(", source)
