"""The state of the walk of one TypeScript or JavaScript file."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.clues import Clues
from outcrop.languages.expressions import UNKNOWN, Expr, builtin
from outcrop.languages.facts import Op
from outcrop.languages.plugin import Plugins
from outcrop.languages.scopes import Scope
from outcrop.languages.syntax import Syntax
from outcrop.languages.typescript.plugin import TypeScriptPlugin
from outcrop.languages.walker import Walker

ANY = "<any>"
"""A name that nothing defines."""


class MemberAssignment(NamedTuple):
    """A statement such as `this.total = 0`, which may be all that declares a field."""

    owner: Draft
    name: str
    static: bool
    token: Node
    statement: Node
    declared: Expr
    value: Expr


class TypeScriptWalker(Walker):
    def __init__(self, syntax: Syntax, grammar: Grammar, source: bytes, shown: bytes, plugins: Plugins) -> None:
        super().__init__(syntax, grammar, source, shown)
        self.string_literal = builtin("String")
        self.any_type = Expr(Op.NAME, None, ANY) if self.details else UNKNOWN
        """A type that may have any member. It evaluates to nothing, but a close reading keeps its place in a union."""
        self.namespaces: dict[Scope, Draft] = {}
        self.exported: list[Expr] = []
        self.arguments: dict[Node, Expr] = {}
        """The value of each argument, in a close reading."""
        self.calls: dict[Node, list[Node]] = {}
        """Likewise, the arguments of each call before any spread, by the name that it calls."""
        self.member_assignments: list[MemberAssignment] = []
        self.is_javascript = grammar.id_for_node_kind("type_annotation", True) is None
        self.clues = Clues(self.builder) if self.is_javascript else None
        """TypeScript writes its types, and so needs none."""
        self.reads_jsdoc = self.is_javascript and any(tag in source for tag in (b"@type", b"@param", b"@return"))
        """Whether doc comments may hold types. In TypeScript they declare none."""
        self.plugins: Sequence[TypeScriptPlugin] = self.start_plugins(TypeScriptPlugin, plugins)
