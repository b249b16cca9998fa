"""The state of the walk of one Go file."""

from collections.abc import Sequence

from tree_sitter import Language as Grammar
from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.expressions import UNKNOWN, Expr
from outcrop.languages.go.plugin import GoPlugin
from outcrop.languages.plugin import Plugins
from outcrop.languages.syntax import Syntax
from outcrop.languages.walker import Walker


class GoWalker(Walker):
    def __init__(self, syntax: Syntax, grammar: Grammar, source: bytes, shown: bytes, plugins: Plugins) -> None:
        super().__init__(syntax, grammar, source, shown)
        self.plugins: Sequence[GoPlugin] = self.start_plugins(GoPlugin, plugins)
        self.package = ""
        """The name under which the file shares its own: a folder can also hold a program and a package of tests."""
        self.unaliased_imports: dict[str, Expr] = {}
        """By their paths. Their packages may be called otherwise than those suggest."""
        self.qualifiers: set[str] = set()
        """The names that stand before a dot, and may so be those of packages."""
        self.function_literals: set[Expr] = set()
        self.extensions: dict[str, Draft] = {}
        """What holds the file's methods, by the name of their receiver's type."""
        self.conversions: list[tuple[int, Expr, Expr, bool]] = []
        """The fields of each `Conversion`, while its values are not yet terms."""

    def convert(self, place: Node, value: Expr, target: Expr, *, is_assertion: bool = False) -> None:
        """Note, for the details, that a value is used as a type."""
        if self.details and value is not UNKNOWN and target is not UNKNOWN:
            self.builder.asides += (value, target)
            self.conversions.append((place.start_point[0] + 1, value, target, is_assertion))
