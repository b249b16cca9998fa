"""pytest's fixtures: a name finds one in its class, its module, each `conftest.py` above, and then the plugins."""

import re
from collections.abc import Sequence
from functools import cached_property

from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.expressions import UNKNOWN, Expr, first, item, member, module, union
from outcrop.languages.facts import EdgeKind, Op
from outcrop.languages.python.control import Control
from outcrop.languages.python.modules import CONFTEST
from outcrop.languages.scopes import Scope

_CONFTESTS = 4
"""How many of the nearest are searched."""
_AUTOMATIC, _PLUGINS, _OF_FUNCTION = "automatic fixtures", "fixture plugins", "its fixture"
_PARAMETRIZED = re.compile(rb"""parametrize\(\s*(?:#.*\s*)*(?:argnames\s*=\s*)?("[^"]*"|'[^']*'|[(\[][^)\]]*)""")


class Fixtures(Control):
    """A fixture is bound under a name that no code can spell, as the pair of its function and the value it gives."""

    SPECIAL_CALLS = frozenset(("usefixtures", "getfixturevalue"))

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
        pair = Expr(Op.TUPLE, None, "tuple", (draft.expr, gives))
        self.bind(_key(name), pair)
        if name == draft.outline.name:  # It goes with the function, to whoever imports that.
            draft.field(_OF_FUNCTION, static=True).assigned.append(Expr(Op.TUPLE, None, "tuple", (pair,)))
        if automatic:  # It runs for every test of the class or file around it.
            self.site(EdgeKind.REFERENCES, draft.expr, token, draft.outline.name)
            self.frame.owner.field(_AUTOMATIC).assigned.append(draft.expr)

    def take_plugins(self, listed: Node) -> None:
        for written in [listed] if listed.type == "string" else self.code_children(listed):
            if written.type == "string":
                self.builder.file.field(_PLUGINS).assigned.append(module(self._string(written)))

    def request_automatic_fixtures(self) -> None:
        """Make a file that holds tests depend on the `autouse` fixtures of each `conftest.py` and plugin."""
        if any(draft.outline.kind == "test" for draft in self.builder.drafts.values()):
            shared = (*self._conftests, self._plugins)
            self.sites += [(EdgeKind.REFERENCES, 0, member(each, _AUTOMATIC), 1, "") for each in shared]

    def request_fixture(self, token: Node, scope: Scope) -> Expr:
        """Record that a parameter asks for a fixture, and return what that gives."""
        name = self.text(token)
        return UNKNOWN if name in self._parametrized else self._request(name, token, self.frame.receiver, scope)

    def special_call(self, node: Node, name: str, callee: Expr) -> Expr | None:
        """Record the fixtures that a call names, for the test, class or file around it. Return what the last gives."""
        frame, owner, gives = self.frame, self.frame.owner, UNKNOWN
        if owner.outline.name == "pytestmark":
            frame.owner = self.builder.file
        holder = owner if owner.outline.kind == "class" else self.builder.drafts[owner.outline.parent]
        receiver = holder.receiver if holder.outline.kind == "class" else UNKNOWN
        for argument in self.code_children(node.child_by_field_name("arguments")):
            if argument.type == "string" and self._string(argument).isidentifier():
                gives = self._request(self._string(argument), argument, receiver, frame.scope)
            else:
                self.visit(argument)
        frame.owner = owner
        return gives

    def _request(self, name: str, token: Node, receiver: Expr, scope: Scope) -> Expr:
        key, imported = _key(name), self.module.names.get(name, UNKNOWN)
        own = _imported(imported) if imported.op == Op.MEMBER else UNKNOWN
        if name not in self._shared:
            near = [found for each in self._conftests for found in (member(each, key), _imported(member(each, name)))]
            self._shared[name] = first(*near, member(self._plugins, key))
        found = first(member(receiver, key), scope.lookup(key), own, self._shared[name])
        self.site(EdgeKind.REFERENCES, item(found, 0, UNKNOWN), token, name)
        return item(found, 1, UNKNOWN)

    def _string(self, node: Node) -> str:
        return self.text(node).strip("\"'")

    @cached_property
    def _shared(self) -> dict[str, Expr]:
        """For each name that has been asked for, the fixture that other files offer."""
        return {}

    @cached_property
    def _conftests(self) -> list[Expr]:
        return [module(f"{CONFTEST}{nearer}") for nearer in range(_CONFTESTS)]

    @cached_property
    def _plugins(self) -> Expr:
        """The modules that `pytest_plugins` lists, in this file or a `conftest.py`."""
        own = self.builder.file.members.get(_PLUGINS)
        return union([*(own.assigned if own else ()), *(member(each, _PLUGINS) for each in self._conftests)])

    @cached_property
    def _parametrized(self) -> set[str]:
        """The names that `parametrize` fills. A mark can be applied from anywhere in the file, so all of them count."""
        return set(re.findall(r"\w+", b" ".join(_PARAMETRIZED.findall(self.source)).decode(errors="replace")))


def _imported(function: Expr) -> Expr:
    """Something external seems to have any member, but no item of one. So the pair is kept as an item."""
    return item(member(function, _OF_FUNCTION), 0, UNKNOWN)


def _key(name: str) -> str:
    return f"fixture {name}"
