"""What part a name plays where it stands, as far as the syntax tree alone can say."""

import re
from collections.abc import Mapping
from typing import Literal

from tree_sitter import Node, Parser

from outcrop.languages import Listed
from outcrop.languages.text_regions import COMPONENTS, lines_of_markup

Role = Literal[
    "name",
    "member",
    "label",
    "shorthand",
    "pattern",
    "binder",
    "import",
    "export",
    "unparsed",
    "ambiguous",
    "string",
    "comment",
]
"""`name` stands alone, and `member` after a dot. `ambiguous` may be a shorthand, and cannot be written out.

The others are described in `RenameRules`."""
_BEFORE_A_SHORTHAND = re.compile(rb"(?:(?<!\{)\{|\{[^(){}]*,)\s*\Z")
_AFTER_A_SHORTHAND = re.compile(rb"\s*[,}]")
_LOOK_BACK = 300
_DOTS = (".", "?.", "::", "?->")
_SCOPES = re.compile(
    r"function(?!_declarator)|method_de|lambda$|lambda_expression|closure_expression|func_literal|constr"
)
_CALLABLE_NAME = re.compile(r"(function|method)_(signature|declaration|definition)/name:\w+$")


class Tree:
    def __init__(self, path: str, listed: Listed, source: bytes) -> None:
        language = listed.language
        assert language
        assert language.RENAMING
        self._rules = language.RENAMING
        self._source = source
        self._markup: set[int] = set()
        if path.endswith(COMPONENTS):
            lines = source.split(b"\n")
            self._markup = lines_of_markup(lines)
            code = [b" " * len(line) if number in self._markup else line for number, line in enumerate(lines, 1)]
            source = re.sub(rb"</?script[^>\n]*>", lambda tag: b" " * len(tag[0]), b"\n".join(code))
        self._root = Parser(language.grammar(listed.suffix_for(path), source)).parse(source).root_node

    def role(self, line: int, start: int, end: int) -> Role | None:
        """Return None for what is only a part of a name, as `user` is of `user$`."""
        if line in self._markup:
            return "member" if self._source[start - 1 : start] == b"." else self._role_in_tokens(start, end)
        leaf = self._leaf(start, end)
        path = _path_of(leaf)
        if "comment" in path:
            return "comment"
        if not re.search(r"identifier|implicit_parameter", leaf.type):
            return "export" if self._is_in_export_list(leaf) else "string"
        if leaf.byte_range != (start, end):
            return "unparsed" if self._source[leaf.start_byte : start] in (b"r#", b"@") else None
        return self._role_in_code(leaf, path)

    def scope(self, start: int, end: int) -> tuple[int, int]:
        """Return the bytes of the function around a name, or else of the file."""
        node = self._leaf(start, end)
        while node.parent and not _SCOPES.search(node.type):
            node = node.parent
        return node.byte_range

    def shadowed_by(self, start: int, end: int) -> tuple[int, int]:
        """Return the bytes in which a binder surely hides what else has its name: the rest of its block, or none."""
        node = self._leaf(start, end)
        while node.parent and not (_SCOPES.search(node.type) or node.type == "block"):
            if node.type in self._rules.shadowing:
                return node.end_byte, node.parent.end_byte
            node = node.parent
        return 0, 0

    def variable_homes(self, spans: Mapping[tuple[int, int], bool]) -> dict[int, tuple[int, int]]:
        """Given where a name stands and whether it is bound there, return the bytes of its scope, by its start."""
        if self._rules.variable_homes is None:
            return {}
        homes = self._rules.variable_homes({self._leaf(*span): is_bound for span, is_bound in spans.items()})
        return {token.start_byte: home.byte_range for token, home in homes.items()}

    def exported_as(self, start: int, end: int) -> str:
        """Return `b` for the `a` of `export { a as b }`, and nothing for a name that is not being exported."""
        leaf = self._leaf(start, end)
        if not (leaf.parent and re.search(self._rules.exports, _path_of(leaf))):
            return ""
        alias = leaf.parent.child_by_field_name("alias") or leaf
        return self._source[alias.start_byte : alias.end_byte].decode(errors="replace")

    def names_a_function(self, start: int, end: int) -> bool:
        return _CALLABLE_NAME.search(_path_of(self._leaf(start, end))) is not None

    def is_parameter(self, start: int, end: int) -> bool:
        """A parameter can declare a field as well, and is still a variable of its function."""
        parent = self._leaf(start, end).parent
        return parent is not None and parent.type.endswith("parameter")

    def _leaf(self, start: int, end: int) -> Node:
        return self._root.descendant_for_byte_range(start, end) or self._root

    def _role_in_code(self, leaf: Node, path: str) -> Role:
        rules = self._rules
        before = leaf.prev_sibling
        while before and before.is_extra:
            before = before.prev_sibling
        if re.search(rules.shorthands, path):
            return "shorthand"
        if re.search(rules.shorthand_patterns, path):
            return "ambiguous" if before and before.type not in ("{", ",") else "pattern"  # As after `ref` or `mut`.
        if re.search(rules.binders, path):
            return "binder"
        if re.search(rules.imports, path):
            return "import"
        if before and (before.type in _DOTS or (before.type == "->" and re.search(r"/(field|name):\w+$", path))):
            return "member"
        if re.search(rules.labels, path):
            return "label"
        # Among bare tokens, only those in braces can be keys.
        may_be_a_key = leaf.parent is not None and leaf.parent.children[0].type == "{"
        if "ERROR" in path or (may_be_a_key and re.search(rules.unparsed, path)):
            return self._role_in_tokens(*leaf.byte_range)
        return "name"

    def _role_in_tokens(self, start: int, end: int) -> Role:
        before = self._source[max(start - _LOOK_BACK, 0) : start]
        if _BEFORE_A_SHORTHAND.search(before) and _AFTER_A_SHORTHAND.match(self._source, end):
            return "ambiguous"
        return "unparsed"

    def _is_in_export_list(self, node: Node) -> bool:
        while node.parent and not node.type.endswith("statement"):
            node = node.parent
        variable = self._rules.export_list.encode()
        return bool(variable and node.parent) and self._source.startswith(variable, node.start_byte)


def _path_of(node: Node) -> str:
    steps = []
    while parent := node.parent:
        field = parent.field_name_for_child(parent.children.index(node))
        steps.append(f"{field}:{node.type}" if field else node.type)
        node = parent
    return "/" + "/".join(reversed(steps))
