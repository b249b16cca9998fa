"""The captures that bind a name or use one: scopes, locals, imports and calls."""

import re
from collections.abc import Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING, ClassVar

from outcrop.languages.expressions import UNKNOWN, Expr, derived, member, module, union
from outcrop.languages.facts import CALLED, SPREAD, EdgeKind, Op
from outcrop.languages.structure.blocks import THROUGHOUT
from outcrop.languages.structure.matcher import Matcher
from outcrop.languages.structure.matches import Match
from outcrop.languages.structure.outliner import our_member

if TYPE_CHECKING:
    from tree_sitter import Node

_PATH = re.compile(r"[\w$']+(?:\s*[?!]*\.[\w$']+)*")
_PART = re.compile(r"[\w$']+")


class Names(Matcher):
    SELF: ClassVar[tuple[str, ...]] = ()
    SUPER: ClassVar[str] = ""
    ORDERED: ClassVar[bool] = False
    """Whether a name holds only from its definition onwards, and hides an earlier one."""
    MARKS_CALLED: ClassVar[bool] = False
    """Whether a function and a variable can have one name, so that a function's key ends in `CALLED`."""
    _mentioned_until = 0

    # Scopes

    def since(self, match: Match) -> int:
        if after := match.get("after"):
            return after.end_byte
        return match.node.start_byte if self.ORDERED else THROUGHOUT

    def on_scope(self, match: Match) -> None:
        block = self.enter(match.node.byte_range)
        if match.detail == "foreign":
            block.foreign, block.receiver = True, UNKNOWN

    def on_local(self, match: Match) -> None:
        if name := self.take(match.node):
            self.bind_local(name, match)

    def on_synonym(self, match: Match) -> None:
        """A name that is no definition, but stands for its `@value`."""
        value = self.value(match.get("value"))
        if value is not UNKNOWN and (name := self.take(match.get("name"))):
            self.bind_local(name, match, value)

    def bind_local(self, name: str, match: Match, value: Expr = UNKNOWN) -> None:
        block, after = self.block, match.get("after")
        # In `local a, b = 1, 2` the block of `a` has been entered, and `b` outlives it.
        while after and block.parent and block.start >= after.start_byte and block.end == after.end_byte:
            block = block.parent
        for key in {name, *self.call_keys(name)}:
            block.bind(key, value, self.since(match))

    # Imports

    def on_package(self, match: Match) -> None:
        """The package holds in `@body`, or with none in the rest of the file."""
        if body := match.get("body"):
            self.enter(body.byte_range).holder = self.file
        self.block.package = self.package_name(_PART.findall(self.text(match.node)))
        self.builder.declare_package(self.block.package)

    def package_name(self, parts: list[str]) -> str:
        return ".".join(parts)

    def on_import(self, match: Match) -> None:
        """With the detail `export`, all of the module's names are this file's too."""
        imported = self.imported(match.node)
        self.site(EdgeKind.IMPORTS, imported, match.node.start_byte)
        if match.detail == "export":
            self.file.bases.append(imported)

    def imported(self, node: "Node") -> Expr:
        return module(self.text(node).strip("'\""))

    def open(self, value: Expr, match: Match, only: Sequence[str] = (), hidden: Sequence[str] = ()) -> None:
        def read(key: str) -> Expr:
            name = key.removesuffix(CALLED)
            return UNKNOWN if name in hidden or (only and name not in only) else our_member(value, key)

        self.block.opened.append((self.since(match), read))

    # Calls

    def on_call(self, match: Match) -> None:
        if name := self.take(match.node):
            arguments = match.get("arguments")
            labels = self.labels(arguments) if arguments else [SPREAD]
            self.call(self.callee(name, match), match.node.start_byte, name, labels)

    def on_reference(self, match: Match) -> None:
        """A function that is named and not called, such as a callback."""
        if name := self.take(match.node):
            self.site(EdgeKind.REFERENCES, self.callee(name, match), match.node.start_byte, name)

    def on_mention(self, match: Match) -> None:
        """A type or a constant that is named, and not defined or called there."""
        node = match.node
        if node.start_byte >= self._mentioned_until and node.start_byte not in self.taken:
            parts = self.leading_path(node)
            self._mentioned_until = node.start_byte + len(".".join(parts))  # The parts of a path are no names.
            if any(part[0].isupper() for part in parts):
                self.site(EdgeKind.REFERENCES, self.type_named(node, parts), node.start_byte, parts[-1])

    def type_named(self, node: "Node", parts: Sequence[str]) -> Expr:
        return self.path(parts, node.start_byte)

    def callee(self, name: str, match: Match) -> Expr:
        if receiver := match.get("receiver"):
            return union(map(partial(member, self.value(receiver)), self.call_keys(name)))
        return self.lookup(self.call_keys(name), match.node.start_byte)

    def call_keys(self, name: str) -> Sequence[str]:
        return (name + CALLED if self.MARKS_CALLED else name,)

    def labels(self, arguments: "Node") -> list[str]:
        """Return the label of each argument of a call, or an empty string for one that has none."""
        return ["" for child in arguments.named_children if not child.is_extra]

    # Paths

    def value(self, node: "Node | None") -> Expr:
        """Return the value of a name or a dotted path. That of any other expression is unknown."""
        if node is None or node.end_byte - node.start_byte > 200 or not _PATH.fullmatch(text := self.text(node)):
            return UNKNOWN
        return self.path(_PART.findall(text), node.start_byte)

    def leading_path(self, node: "Node | None") -> list[str]:
        """Return the parts of the name that a type starts with."""
        path = _PATH.match(self.text(node))
        return _PART.findall(path[0]) if path else []

    def path(self, parts: Sequence[str], at: int) -> Expr:
        return reduce(member, parts[1:], self.head(parts[0], at)) if parts else UNKNOWN

    def head(self, name: str, at: int) -> Expr:
        if name in self.SELF:
            return self.block.receiver
        return derived(Op.SUPER, self.block.receiver) if name == self.SUPER else self.lookup((name,), at)
