"""Python decorators, and the other marks by which a file shows that something in it is reached from outside."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.facts import EdgeKind
from outcrop.languages.python.entries import registers
from outcrop.languages.python.routes import Routes

_MAIN_GUARD = re.compile(rb"""if\W+(?:__name__\s*(?:==|in)\W+__main__|__main__["']\s*==\s*__name__)""")


class Decorators(Routes):
    def marks(self, decorators: Sequence[Node]) -> frozenset[str]:
        """Return the last name of each decorator. The few that matter are known by it, however they were imported."""
        return frozenset(self.last_name(_function_of(decorator)) for decorator in decorators)

    def decorate(self, draft: Draft, decorators: Sequence[Node]) -> None:
        """Walk a definition's decorators as its own code, and note those that register it."""
        frame, owner = self.frame, self.frame.owner
        for decorator in decorators:
            self.decorator_routes(decorator, draft)
            written = self.text(_function_of(decorator))
            if not draft.outline.entry and len(written) < 80 and registers(written):
                draft.outline.entry = f"@{written}"
            frame.owner = draft
            self.visit(decorator)
            frame.owner = owner

    def mark_entries(self, root: Node) -> None:
        """Mark what `__all__` lists, and a `__main__` block with the functions of this file that it calls."""
        for name in self.builder.offered or ():
            if name in self.module.names and (draft := self.builder.draft_of(self.module.names[name])):
                draft.outline.entry = draft.outline.entry or "__all__"
        for block in root.named_children if b"__main__" in self.source else ():
            if _MAIN_GUARD.match(self.source, block.start_byte):
                lines = range(block.start_point[0] + 1, block.end_point[0] + 2)
                called = [value for kind, _, value, line, _ in self.sites if kind == EdgeKind.CALLS and line in lines]
                for draft in (self.builder.file, *filter(None, map(self.builder.draft_of, called))):
                    if draft.outline.kind in ("file", "function"):
                        draft.outline.entry = "__main__"


def _function_of(decorator: Node) -> Node:
    return decorator.child(0) if decorator.type == "call" else decorator
