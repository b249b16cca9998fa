"""The state of the walk of one Python file."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.clues import Clues
from outcrop.languages.expressions import UNKNOWN, Expr, builtin
from outcrop.languages.plugin import Plugins
from outcrop.languages.python.plugin import PythonPlugin
from outcrop.languages.scopes import Changes, Scope
from outcrop.languages.syntax import Syntax
from outcrop.languages.walker import Walker


class Loop(NamedTuple):
    """A loop that is being walked, and what the names held at each jump out of its body."""

    depth: int
    breaks: list[tuple[Changes, bool]]
    continues: list[tuple[Changes, bool]]


class ClassBody(NamedTuple):
    """What the walk of a class has found of its fields."""

    scope: Scope
    defined: set[str]
    """The names of its methods and inner classes."""
    fields: dict[str, Draft]
    first_stores: dict[str, Node]
    """The first `self.name` that is assigned, for each name."""


class PythonWalker(Walker):
    def __init__(self, syntax: Syntax, grammar: Grammar, source: bytes, shown: bytes, plugins: Plugins) -> None:
        super().__init__(syntax, grammar, source, shown)
        self.clues = Clues(self.builder)
        self.str_literal = builtin("str")
        self.variables: dict[str, Draft] = {}
        """The module's variables, by name."""
        self.outer_scopes: dict[tuple[Scope, str], Scope] = {}
        """Where each name that a function declares `global` or `nonlocal` lives."""
        self.class_bodies: dict[Draft, ClassBody] = {}
        self.operands: list[tuple[Node, Expr]] = []
        """The values on which the syntax calls a special method. Only the details need them."""
        self.loop: Loop | None = None
        self.untyped_signatures: dict[tuple[int, ...], Expr] = {}
        # Assignments are so common that it pays to find their fields by number.
        self.right_field = grammar.field_id_for_name("right") or 0
        self.type_field = grammar.field_id_for_name("type") or 0
        self.plugins: Sequence[PythonPlugin] = self.start_plugins(PythonPlugin, plugins)

    def operand(self, node: Node | None, value: Expr) -> Expr:
        """Note that a value is called, indexed, looped over or entered, and return it."""
        if self.details and node and value is not UNKNOWN:
            self.builder.asides.append(value)
            self.operands.append((node, value))
        return value
