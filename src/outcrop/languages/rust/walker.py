"""The state of the walk of one Rust file."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node

from outcrop.languages.builder import Draft, Field
from outcrop.languages.expressions import UNKNOWN, Expr
from outcrop.languages.plugin import Plugins
from outcrop.languages.rust.plugin import RustPlugin
from outcrop.languages.syntax import Syntax
from outcrop.languages.walker import Walker


class ModuleBody(NamedTuple):
    draft: Draft
    """The file, or an inline `mod`."""
    heads: dict[str, Expr]
    """The names that are sure to start paths in it, such as those of its own modules."""


class RustWalker(Walker):
    def __init__(self, syntax: Syntax, grammar: Grammar, source: bytes, shown: bytes, plugins: Plugins) -> None:
        super().__init__(syntax, grammar, source, shown)
        self.plugins: Sequence[RustPlugin] = self.start_plugins(RustPlugin, plugins)

        self.modules: list[ModuleBody] = []
        """Those that the walk is in, the file first."""
        self.specifiers: dict[str, Expr] = {}
        """One expression for each module that is named by a specifier."""
        self.submodules: dict[tuple[Draft, str], Field] = {}
        """By their parent and their name. Under different `cfg`s, a name may have several."""
        self.item_scope = self.module
        """The scope of the module or block in which items are being bound."""
        self.items = self.builder.file.members
        """What that module or block has, by name."""
        self.attributes: list[Node] = []
        """Those of the item that is being walked."""
        self.trait = ""
        """The trait whose `impl` is being walked."""

        self.macro_depth = 0
        """How many macros' arguments the walk is in. Each level parses its text once more."""
        self.condition = ""
        """What must hold for the branch of a `cfg_if!` that the walk is in."""

        self.placeholder = UNKNOWN
        """What `_` stands for in the type that is being read."""
        self.holes: dict[Expr, list[Expr]] = {}
        """For each container that started empty, its type arguments. What is put into it fills them in."""
        self.break_values: list[Expr] = []
        """What the `break`s of the loop that is being walked give."""

        self.blocks: dict[int, Draft] = {}
        """Each `impl`, by its first byte."""
        self.made: set[Expr] = set()
        """For the details: the results of the calls that name their function by a path."""
        self.listings: list[tuple[Expr, Node]] = []
        """For the details: each literal or pattern that lists fields, with its type or variant."""

    def note_listing(self, named: Expr, node: Node) -> None:
        if self.details:
            self.builder.asides.append(named)
            self.listings.append((named, node))
