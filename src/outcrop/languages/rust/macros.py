"""Rust's macros. None is expanded, but most take ordinary code, which is parsed again where it stands."""

import re
from collections.abc import Iterator

from tree_sitter import Node, Parser, Range

from outcrop.languages.expressions import UNKNOWN, Expr, builtin, call, first, member
from outcrop.languages.facts import EdgeKind, Op
from outcrop.languages.rust.expressions import Expressions
from outcrop.languages.rust.patterns import unwrapped
from outcrop.languages.walker import handles

_NOT_CODE = re.compile(r"(parse_)?quote\w*|stringify|cfg|concat_idents").fullmatch
_TAKES_A_PATTERN = re.compile(r"(\w+_)?matches").fullmatch
_NAMES_SOMETHING = re.compile(rb"[(!{]|::|\b[A-Z]").search
_DEEPEST = 8


class Macros(Expressions):
    depth: int
    """How many macros' arguments the walk is in. Each level parses its text once more."""

    def items(self, parent: Node) -> None:
        raise NotImplementedError

    def macro_named(self, written: Node | None) -> tuple[str, Expr]:
        token = self.last_token(written)
        key = self.text(token) + "!"
        # A macro is in scope by the order of the crate's text, which comes to: wherever its crate is.
        own = self.frame.scope.binder(key)
        value = own.names[key] if own else first(member(self.found(""), key), Expr(Op.NAME, None, key))
        if token:
            self.site(EdgeKind.REFERENCES, value, token, key[:-1])
        return key[:-1], value

    @handles("macro_invocation")
    def expression_macro(self, node: Node) -> Expr:
        name, macro = self.macro_named(node.child_by_field_name("macro"))
        tree, value = node.children[-1], UNKNOWN
        if not _NOT_CODE(name) and (name == "vec" or _NAMES_SOMETHING(self.source, tree.start_byte + 1, tree.end_byte)):
            start = len(self.sites)
            for root in self._parsed(tree, 0):
                statements = [
                    each.child(0) if each.type == "expression_statement" else each for each in root.named_children
                ]
                value = first(*[self.scoped(self.visit, each) for each in statements if each])
            if _TAKES_A_PATTERN(name):  # What looks like the call of a variant only tests for it.
                self.sites[start:] = [
                    (EdgeKind.REFERENCES if site[4][:1].isupper() else site[0], *site[1:])
                    for site in self.sites[start:]
                ]
        if name == "vec":
            return builtin("Vec", *value.arguments[:1])
        return (
            builtin("String")
            if name == "format"
            else unwrapped(value)
            if name in ("try", "r#try")
            else call(macro, value)
        )

    def item_macro(self, node: Node) -> None:
        """Walk a macro that stands where an item does. If it holds only items, those are taken to be defined."""
        name, tree = self.text(self.last_token(node.child_by_field_name("macro"))), node.children[-1]
        bodies = [each for each in tree.children if self.text(each.child(0)) == "{"] if name == "cfg_if" else [tree]
        roots = [root for body in bodies for root in self._parsed(body, 1)]
        if _NOT_CODE(name) or not roots or any(root.has_error for root in roots):
            self.expression_macro(node)
            return
        self.macro_named(node.child_by_field_name("macro"))
        self.depth += 1
        for root in roots:
            self.items(root)
        self.depth -= 1

    def _parsed(self, tree: Node, inset: int) -> Iterator[Node]:
        """Parse a tree of tokens as code, with its brackets or without. The positions stay those of the file."""
        (row, column), (last_row, last_column) = tree.start_point, tree.end_point
        if self.depth < _DEEPEST and tree.type == "token_tree" and tree.end_byte - tree.start_byte > 2 and last_column:
            span = Range(
                (row, column + inset), (last_row, last_column - inset), tree.start_byte + inset, tree.end_byte - inset
            )
            self.depth += 1
            yield Parser(self.grammar, included_ranges=[span]).parse(self.source).root_node
            self.depth -= 1

    def macro_body(self, tree: Node) -> None:
        """Record what look like calls in a macro's rules. What they mean depends on where it is used."""
        before = token = None
        for part in tree.children:
            if part.child_count:
                is_call = token and token.type == "identifier" and self.source[part.start_byte] == ord("(")
                if token and is_call and not (before and before.type == "fn"):
                    self.site(EdgeKind.CALLS, UNKNOWN, token, self.text(token))
                self.macro_body(part)
            before, token = token, part
