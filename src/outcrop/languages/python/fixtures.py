"""pytest's fixtures: a parameter finds one in its class, then in its module, then in each `conftest.py` above."""

import re
from collections.abc import Sequence
from functools import cached_property

from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.expressions import UNKNOWN, Expr, first, item, member
from outcrop.languages.facts import EdgeKind, Op
from outcrop.languages.python.control import Control
from outcrop.languages.python.modules import CONFTEST
from outcrop.languages.scopes import Scope

_CONFTESTS = 4
"""How many of the nearest are searched."""
_AUTOMATIC = "automatic fixtures"
_PARAMETRIZED = re.compile(rb"""parametrize\(\s*(?:#.*\s*)*(?:argnames\s*=\s*)?("[^"]*"|'[^']*'|[(\[][^)\]]*)""")


class Fixtures(Control):
    """A fixture is bound under a name that no code can spell, as the pair of its function and the value it gives."""

    def fixture_options(self, decorators: Sequence[Node]) -> dict[str, str]:
        """Return the keyword arguments of a `fixture` decorator, as written."""
        return {
            self.text(argument.child(0)): self.text(argument.child_by_field_name("value"))
            for decorator in decorators
            if decorator.type == "call" and self.last_name(decorator.child(0)) == "fixture"
            for argument in self.code_children(decorator.child_by_field_name("arguments"))
            if argument.type == "keyword_argument"
        }

    def offer_fixture(self, name: str, draft: Draft, gives: Expr, token: Node, *, automatic: bool) -> None:
        self.bind(_key(name), Expr(Op.TUPLE, None, "tuple", (draft.expr, gives)))
        if automatic:  # It runs for every test of the class or file around it.
            self.site(EdgeKind.REFERENCES, draft.expr, token, draft.outline.name)
            self.frame.owner.field(_AUTOMATIC).assigned.append(draft.expr)

    def request_automatic_fixtures(self) -> None:
        """Make a file that holds tests depend on the `autouse` fixtures of each `conftest.py` above it."""
        if any(draft.outline.kind == "test" for draft in self.builder.drafts.values()):
            self.sites += [(EdgeKind.REFERENCES, 0, member(each, _AUTOMATIC), 1, "") for each in self._conftests]

    def request_fixture(self, token: Node, scope: Scope) -> Expr:
        """Record that a parameter asks for a fixture, and return what that gives."""
        name = self.text(token)
        if name in self._parametrized:
            return UNKNOWN
        key = _key(name)
        shared = [member(conftest, key) for conftest in self._conftests]
        found = first(member(self.frame.receiver, key), scope.lookup(key), *shared)
        self.site(EdgeKind.REFERENCES, item(found, 0, UNKNOWN), token, name)
        return item(found, 1, UNKNOWN)

    @cached_property
    def _conftests(self) -> list[Expr]:
        return [Expr(Op.MODULE, None, f"{CONFTEST}{nearer}") for nearer in range(_CONFTESTS)]

    @cached_property
    def _parametrized(self) -> set[str]:
        """The names that `parametrize` fills. A mark can be applied from anywhere in the file, so all of them count."""
        return set(re.findall(r"\w+", b" ".join(_PARAMETRIZED.findall(self.source)).decode(errors="replace")))


def _key(name: str) -> str:
    return f"fixture {name}"
