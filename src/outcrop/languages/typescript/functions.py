"""JavaScript functions and object literals, and the patterns that bind names."""

import re

from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.expressions import UNKNOWN, Expr, builtin, call, derived, first, item, labelled, member, union
from outcrop.languages.facts import SPREAD, TYPE_ARGUMENT, Op
from outcrop.languages.scopes import Scope
from outcrop.languages.typescript.expressions import FUNCTIONS, TRANSPARENT, Expressions
from outcrop.languages.typescript.types import ELEMENT
from outcrop.languages.walker import Frame, handles

_TEST_CALL = re.compile(
    r"(?:[fx]?(?:it|describe)|test|suite|context|specify|Deno\.test)\b(?!\.(?:step|use|extend|before|after))"
)
_PROPERTY_MARKS = ("accessibility_modifier", "readonly", "override_modifier")


class Functions(Expressions):
    def bind_name(self, token: Node, value: Expr, scope: Scope | None) -> None:
        """Declare a name in a scope, or with no scope assign to the one that has it."""
        raise NotImplementedError

    def declare(self, kind: str, name: str, token: Node, whole: Node, inner: Node | None = None) -> Draft:
        """Define something whose signature runs up to the body of `inner`, with the comment above it as its doc."""
        body = (inner or whole).child_by_field_name("body")
        end = body.start_byte if body else whole.end_byte
        draft = self.define(kind, name, token, whole, (self.header_start(whole), end))
        draft.outline.doc = self.comment_above(whole)
        draft.outline.visibility = "private"
        return draft

    def header_start(self, whole: Node) -> int:
        return next((part for part in whole.children if part.type not in ("decorator", "comment")), whole).start_byte

    def comment_above(self, node: Node) -> str:
        lines: list[str] = []
        while (before := node.prev_sibling) and before.type in ("comment", "decorator"):
            trailing = before.prev_sibling and before.prev_sibling.end_point[0] == before.start_point[0]
            text = self.text(before)
            if trailing or (before.end_point[0] < node.start_point[0] - (2 if text.startswith("/**") else 1)):
                break
            if text.startswith("/*"):
                lines = lines or [re.sub(r"^\s*\* ?", "", line) for line in text.strip("/*").split("\n")]
                break
            if before.type == "comment":
                lines.insert(0, text.lstrip("/").strip())
            node = before
        return "\n".join(lines).strip()

    def function_in(self, node: Node | None) -> Node | None:
        """Return the function literal that an expression is, behind any brackets and casts."""
        while node and node.type in TRANSPARENT:
            node = next(iter(self.code_children(node)), None)
        return node if node and node.type in FUNCTIONS else None

    @handles(*FUNCTIONS)
    def anonymous(self, node: Node) -> Expr:
        return self.function(node, None, self.take_expected())

    def function(
        self,
        node: Node,
        draft: Draft | None,
        expected: Expr = UNKNOWN,
        receiver: Expr = UNKNOWN,
        of: Draft | None = None,
    ) -> Expr:
        """Walk a function or a bodiless signature, and return its type. `receiver` is its `this`, of the class `of`."""
        frame = self.enter(draft or self.frame.owner, self.open_scope(self.frame.scope))
        if receiver is not UNKNOWN or node.type != "arrow_function":
            frame.receiver, frame.receiver_class = receiver, of
        if node.type in FUNCTIONS and (name := node.child_by_field_name("name")):
            frame.scope.names[self.text(name)] = draft.expr if draft else UNKNOWN
        parameters = [(TYPE_ARGUMENT, variable) for variable in self.declare_type_parameters(node)]
        required = self._parameters(node, frame, expected, parameters)
        annotation, body = node.child_by_field_name("return_type"), node.child_by_field_name("body")
        declared = self.visit(annotation)
        frame.returns = declared if annotation else call(expected)
        asynchronous = any(part.type == "async" for part in node.children)
        if asynchronous:
            frame.returns = derived(Op.AWAIT, frame.returns)
        if body and body.type == "statement_block":
            self.visit_children(body)
        else:
            frame.returned.append(self.visit_expecting(body, frame.returns))
        self.leave()
        returns = builtin("Generator", union(frame.yielded)) if frame.yielded else union(frame.returned)
        if asynchronous and not frame.yielded:
            returns = builtin("Promise", returns)
        value = self.function_value(declared if annotation else returns, parameters, required)
        if draft:
            (draft.value.assigned if body else draft.value.declared).append(value)
        return value

    def _parameters(self, node: Node, frame: Frame, expected: Expr, parameters: list[tuple[str, Expr]]) -> int:
        lone = node.child_by_field_name("parameter")
        required = position = 0
        for parameter in [lone] if lone else self.code_children(node.child_by_field_name("parameters")):
            pattern = parameter.child_by_field_name("pattern") or parameter
            annotation, default = parameter.child_by_field_name("type"), parameter.child_by_field_name("value")
            for decorator in parameter.children_by_field_name("decorator"):
                self.visit(decorator)
            declared = self.visit(annotation)
            if pattern.type == "this":
                frame.receiver = declared
                continue
            rest = pattern.type == "rest_pattern"
            fallback = self.visit_expecting(default, declared)
            given = derived(Op.PARAMETER, expected, position)
            value = declared if annotation else builtin("Array", given) if rest else first(given, fallback)
            self.unpack(pattern, value, frame.scope)
            if annotation and pattern.type == "identifier":
                frame.scope.declared[self.text(pattern)] = declared
            if frame.receiver_class and any(part.type in _PROPERTY_MARKS for part in parameter.children):
                frame.receiver_class.field(self.text(pattern)).declared.append(value)
            parameters.append((SPREAD, member(declared, ELEMENT)) if rest else ("", declared))
            required += not (rest or default or parameter.type in ("optional_parameter", "assignment_pattern"))
            position += 1
        return required

    def unpack(self, pattern: Node | None, value: Expr, scope: Scope | None) -> None:
        if pattern is None:
            return
        match pattern.type:
            case "identifier" | "shorthand_property_identifier_pattern":
                self.bind_name(pattern, value, scope)
            case "object_pattern":
                for part in self.code_children(pattern):
                    key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
                    if key.type == "computed_property_name":
                        self.visit(key)
                    taken = value if part.type == "rest_pattern" else member(value, self.key(key))
                    self.unpack(part.child_by_field_name("value") or part, taken, scope)
            case "array_pattern":
                position = 0
                for part in pattern.children:
                    position += part.type == ","
                    if part.is_named and not part.is_extra:
                        taken = item(value, position, member(value, ELEMENT))
                        self.unpack(part, value if part.type == "rest_pattern" else taken, scope)
            case "assignment_pattern" | "object_assignment_pattern":
                self.unpack(pattern.child(0), first(value, self.visit_field(pattern, "right")), scope)
            case "rest_pattern":
                self.unpack(pattern.child(pattern.child_count - 1), value, scope)
            case _:
                self.visit(pattern)

    @handles("object")
    def object_literal(self, node: Node) -> Expr:
        """Its methods are definitions. So are its function-valued properties, unless it is a mere argument."""
        expected = self.take_expected()
        members = []
        holder = self.frame.owner
        this = holder.expr if holder.outline.kind == "variable" and self._is_value_of_variable(node) else UNKNOWN
        named = not self._is_argument(node) or holder.outline.kind in ("variable", "file")
        for part in self.code_children(node):
            token = part.child_by_field_name("key") or part.child_by_field_name("name") or part
            name, inner = self.key(token), part.child_by_field_name("value")
            if token.type == "computed_property_name":
                self.visit(token)
            function = part if part.type == "method_definition" else self.function_in(inner)
            if part.type == "spread_element":
                members.append(self.last(part))
            elif function and (named or function is part):
                receiver = UNKNOWN if function.type == "arrow_function" else this
                members.append(
                    labelled(name, self.method(name, token, part, function, member(expected, name), receiver).expr)
                )
            else:
                members.append(labelled(name, self.visit_expecting(inner or part, member(expected, name))))
        return Expr(Op.RECORD, None, "", tuple(members))

    def _is_argument(self, node: Node) -> bool:
        parent = node.parent
        while parent and parent.type in ("pair", "object", "array"):
            parent = parent.parent
        return parent is not None and parent.type in ("arguments", "jsx_expression")

    def _is_value_of_variable(self, node: Node) -> bool:
        parent = node.parent
        while parent and parent.type in TRANSPARENT:
            parent = parent.parent
        return (
            parent is not None
            and parent.type == "variable_declarator"
            and self.frame.scope is self.frame.scope.function
        )

    def method(
        self,
        name: str,
        token: Node,
        whole: Node,
        function: Node,
        expected: Expr,
        receiver: Expr,
        of: Draft | None = None,
    ) -> Draft:
        draft = self.declare("method", name, token, whole, function)
        marks = [self.text(part) for part in whole.children if part.type in ("accessibility_modifier", "get")]
        draft.outline.visibility = (
            "private" if name.startswith("#") else next((m for m in marks if m != "get"), "public")
        )
        signature = self.function(function, draft, expected, receiver, of)
        if "get" in marks:
            draft.holds, draft.value.declared = True, [signature.subject or UNKNOWN]
            draft.value.assigned.clear()
        return draft

    def test_case(self, node: Node, function: Node, arguments: list[Node]) -> bool:
        """Define `it("title", () => {})`, or a suite of them, as a test."""
        body = next((argument for argument in arguments[1:] if argument.type in FUNCTIONS), None)
        head = self.shown[function.start_byte : min(function.end_byte, function.start_byte + 40)].decode(
            errors="ignore"
        )
        if body is None or arguments[0].type not in ("string", "template_string") or not _TEST_CALL.match(head):
            return False
        title = " ".join(self.key(arguments[0]).split())
        title = title if len(title) <= 200 else title[:200] + "…"
        draft = self.define("test", title or "(untitled)", arguments[0], node, (node.start_byte, arguments[0].end_byte))
        draft.outline.signature += ")"
        self.enter(draft, self.frame.scope)
        self.called(self.callee(function), arguments, [])
        self.leave()
        return True
