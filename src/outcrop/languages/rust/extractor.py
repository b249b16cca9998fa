"""Turns a Rust file into facts. The handlers for each kind of node are in the modules that are listed here."""

from tree_sitter import Language as Grammar

from outcrop.languages.facts import Facts
from outcrop.languages.plugin import Plugins
from outcrop.languages.rust import (
    blocks,
    calls,
    control,
    data_types,
    expressions,
    functions,
    macros,
    traits,
    types,
    uses,
)
from outcrop.languages.rust.walker import RustWalker
from outcrop.languages.syntax import Syntax, handlers_in

SYNTAX = Syntax(
    handlers=handlers_in(blocks, calls, control, data_types, expressions, functions, macros, traits, types, uses),
    contextual=frozenset(("closure_expression", "call_expression", "try_expression", *control.BRANCHING)),
    takes_context=calls.takes_context,
)


def extract(grammar: Grammar, source: bytes, shown: bytes, plugins: Plugins) -> Facts:
    walker = RustWalker(SYNTAX, grammar, source, shown, plugins)
    root = walker.root()
    blocks.walk_module_body(walker, walker.builder.file, root)
    facts = walker.finish()
    if walker.details:
        from outcrop.languages.rust.close_reading import read_closely

        read_closely(walker, root, walker.details)
    return facts
