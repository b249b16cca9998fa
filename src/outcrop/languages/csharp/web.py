"""ASP.NET's routes: the attributes of controllers, and the calls of minimal APIs."""

import re

from tree_sitter import Node

from outcrop.languages import routes
from outcrop.languages.builder import Draft
from outcrop.languages.csharp.statements import Statements
from outcrop.languages.expressions import UNKNOWN, Expr

VERBS = {f"Http{method.title()}": method for method in routes.METHODS}
_MAPS = {f"Map{method.title()}": method for method in routes.METHODS}
Attributes = list[tuple[str, Node]]
"""Each by its short name."""


class Web(Statements):
    groups: dict[Expr, str]
    """The prefix of each value that came from `MapGroup`."""

    def call_member(self, receiver: Expr, name: str, token: Node, listed: Node | None, extra: list[Expr]) -> Expr:
        if name in _MAPS and listed and len(arguments := self.code_children(listed)) == 2:
            path = routes.joined(self.groups.get(receiver, ""), self._path(listed))
            frame, route = self.frame, self.route(_MAPS[name], path, token, token)
            self.extend(route, token, listed, self.first_line(token.start_byte, listed.end_byte))
            handler = arguments[1].child(0)
            if handler and handler.type in ("identifier", "member_access_expression"):
                routes.refer(self, route, routes.HANDLER, self.quietly(handler))
            owner, frame.owner = frame.owner, route
            super().call_member(receiver, name, token, listed, extra)
            frame.owner = owner
            return UNKNOWN
        result = super().call_member(receiver, name, token, listed, extra)
        if (name == "MapGroup" or receiver in self.groups) and result is not UNKNOWN:
            own = self._path(listed) if name == "MapGroup" else ""
            self.groups[result] = routes.joined(self.groups.get(receiver, ""), own)
        return result

    def route_to(self, action: Draft, attributes: Attributes, around: Attributes) -> None:
        """Record the requests that reach an action of the controller which is being walked."""
        verbs = [(VERBS[name], self._path(node.children[-1]), node) for name, node in attributes if name in VERBS]
        paths = [(self._path(node.children[-1]), node) for name, node in attributes if name == "Route"]
        mapped = [each for each in verbs if each[1] or not paths]
        for verb in [verb for verb, path, _ in verbs if not path] or [routes.ANY]:
            mapped += [(verb, path, node) for path, node in paths]
        prefixes = [self._path(node.children[-1]) for name, node in around if name == "Route"] or [""]
        tokens = {
            "[controller]": self.frame.owner.outline.name.removesuffix("Controller"),
            "[action]": action.outline.name.removesuffix("Async"),
        }
        for verb, path, node in mapped:
            for parts in [[path.lstrip("~")]] if path.startswith(("/", "~/")) else [[up, path] for up in prefixes]:
                if any(parts):  # With no path at all, it is routed by a convention that is set elsewhere.
                    whole = re.sub(r"\[\w+\]", lambda token: tokens.get(token[0], routes.UNTOLD), routes.joined(*parts))
                    routes.refer(self, self.route(verb, whole, node, node), routes.HANDLER, action.expr)

    def _path(self, listed: Node | None) -> str:
        """Return the first of some arguments, unless it is named."""
        for argument in self.code_children(listed)[:1]:
            if argument.type.endswith("argument") and argument.child_count == 1:
                is_literal = argument.children[0].type in ("string_literal", "verbatim_string_literal")
                return self.text(argument).lstrip("@")[1:-1] if is_literal else routes.UNTOLD
        return ""
