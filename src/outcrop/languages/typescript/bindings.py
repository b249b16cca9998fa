"""JavaScript variables and assignments, which is also how CommonJS exports and prototypes are written."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.expressions import UNKNOWN, Expr, first, union
from outcrop.languages.facts import EdgeKind, Op
from outcrop.languages.scopes import Scope
from outcrop.languages.typescript.expressions import TRANSPARENT
from outcrop.languages.typescript.functions import Functions
from outcrop.languages.walker import handles

_EXPORTS = ("module.exports", "exports")


class Bindings(Functions):
    def __init__(self, grammar: Grammar, source: bytes, shown: bytes) -> None:
        super().__init__(grammar, source, shown)
        self.namespaces: dict[Scope, Draft] = {}
        self.exported: list[Expr] = []

    def class_like(self, node: Node, name: str, token: Node, whole: Node) -> Draft:
        raise NotImplementedError

    def statement_around(self, node: Node) -> Node:
        """Return a declaration together with its `export` and `declare`."""
        while (parent := node.parent) and parent.type in ("export_statement", "ambient_declaration"):
            node = parent
        return node

    def introduce(self, name: str, draft: Draft, scope: Scope | None = None) -> None:
        """Bind a definition's name. A type and a value, or two declarations that merge, share one."""
        scope = scope or self.frame.scope
        before = scope.names.get(name, UNKNOWN)
        value = (
            union([before, draft.expr])
            if before.op in (Op.SYMBOL, Op.UNION, Op.MEMBER) and self._is_top(scope)
            else draft.expr
        )
        self.flow.assign(scope, name, value)

    def _is_top(self, scope: Scope) -> bool:
        return scope is self.module or scope in self.namespaces

    # Variables

    @handles("lexical_declaration", "variable_declaration", "using_declaration")
    def declaration(self, node: Node) -> None:
        scope = self.frame.scope.function if node.type == "variable_declaration" else self.frame.scope
        declarators = [part for part in node.named_children if part.type == "variable_declarator"]
        for declarator in declarators:
            self._declarator(declarator, node if len(declarators) == 1 else declarator, scope)

    def _declarator(self, node: Node, whole: Node, scope: Scope) -> None:
        token, annotation, right = node.child(0), node.child_by_field_name("type"), node.child_by_field_name("value")
        name = self.text(token) if token.type == "identifier" else ""
        function = self.function_in(right) if name else None
        if function:
            draft = self.declare("function", name, token, self.statement_around(whole), function)
            self.introduce(name, draft, scope)
            self._typed_function(draft, function, annotation, right)
        elif name and right and right.type == "class":
            self.introduce(name, self.class_like(right, name, token, self.statement_around(whole)), scope)
        elif self._is_top(scope) and not self._is_required(right):
            self._top_level(token, self.statement_around(whole), annotation, right, scope)
        else:
            declared = self.visit(annotation)
            if annotation and name:
                scope.declared[name] = declared
            self.unpack(token, first(declared, self.visit_expecting(right, declared)), scope)

    def _typed_function(self, draft: Draft, function: Node, annotation: Node | None, right: Node | None) -> None:
        self.enter(draft, self.frame.scope)
        declared = self.visit(annotation)
        while right and right.type in TRANSPARENT:
            right, *types = self.code_children(right)
            declared = first(declared, *map(self.visit, types))
        self.leave()
        self.function(function, draft, declared)
        draft.value.declared.append(declared)

    def _top_level(self, pattern: Node, whole: Node, annotation: Node | None, right: Node | None, scope: Scope) -> None:
        """A destructuring's first name owns the code on its right."""
        variables = [self.variable(self.text(token), token, whole) for token in self.names_in(pattern)]
        self.enter(variables[0] if variables else self.frame.owner, self.frame.scope)
        declared = self.visit(annotation)
        for variable in variables:
            self.introduce(variable.outline.name, variable, scope)
        if right and right.type == "assignment_expression" and self.text(right.child(0)) in _EXPORTS and variables:
            self.builder.file.value.assigned.append(variables[0].expr)
            self.exported.append(variables[0].expr)
        value = self.visit_expecting(right, declared)
        self.leave()
        if pattern.type == "identifier":
            variables[0].value.declared.append(declared)
            variables[0].value.assigned.append(value)
        else:
            self.unpack(pattern, first(declared, value), None)

    def variable(self, name: str, token: Node, whole: Node) -> Draft:
        draft = self.declare("variable", name, token, whole)
        draft.holds = True
        draft.outline.signature = self.signature(*self.first_line(self.header_start(whole), whole.end_byte))
        return draft

    def names_in(self, pattern: Node) -> list[Node]:
        if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
            return [pattern]
        inner = pattern.child_by_field_name("value") or pattern.child_by_field_name("left")
        return [name for part in ([inner] if inner else pattern.named_children) for name in self.names_in(part)]

    def _is_required(self, node: Node | None) -> bool:
        while node and node.type == "member_expression":
            node = node.child(0)
        return node is not None and node.type == "call_expression" and self.text(node.child(0)) == "require"

    def bind_name(self, token: Node, value: Expr, scope: Scope | None) -> None:
        name = self.text(token)
        if scope:
            self.flow.assign(scope, name, value)
            if scope is self.module:
                self.site(EdgeKind.REFERENCES, value, token, name)
            return
        scope = self.frame.scope.binder(name)
        if scope is None:
            return
        variable = self.builder.draft_of(scope.names[name])
        if variable and variable.holds and variable.outline.name == name:
            variable.value.assigned.append(value)
            self.site(EdgeKind.REFERENCES, variable.expr, token, name)
            return
        value = first(scope.declared.get(name, UNKNOWN), value)
        if scope.function is self.frame.scope.function:
            self.flow.assign(scope, name, value)
        else:
            scope.earlier.setdefault(name, []).append(value)
            self.flow.assign(self.frame.narrowed, name, Expr(Op.NARROWED, self.frame.scope.lookup(name), "", (value,)))

    # Assignments

    @handles("assignment_expression", "augmented_assignment_expression")
    def assignment(self, node: Node) -> Expr:
        target, right = node.child(0), node.child_by_field_name("right")
        if node.type != "assignment_expression" and self.text(node.child_by_field_name("operator")) not in (
            "??=",
            "||=",
        ):
            self.visit_children(node)
            return UNKNOWN
        if target.type != "member_expression":
            value = self.visit_expecting(right, self.quietly(target) if target.type == "identifier" else UNKNOWN)
            self.unpack(target, value, None)
            return value
        path, token = self.text(target), target.child_by_field_name("property") or target
        function = self.function_in(right)
        whole = node.parent if node.parent and node.parent.type == "expression_statement" else node
        if path == "module.exports":
            return self.export_value(self.builder.file.value.assigned, right, token, whole)
        name, (owner, static) = self.text(token), self._owner(target.child(0))
        if owner and function and not self._holds_callback(owner, target):
            value = self._attached(owner, static, token, whole, function)
        elif owner is self.builder.file and right and right.type == "class":
            value = self.class_like(right, name, token, whole).expr
        else:
            value = self.visit_expecting(right, self.visit(target))
        if owner and name == "prototype" and static:
            owner.bases.append(value)
            owner.field("constructor")
        elif owner:
            owner.field(name, static=static).assigned.append(value)
            if owner is self.builder.file:
                self.exported.append(value)
        self.store_member(target, value)
        return value

    def _holds_callback(self, owner: Draft, target: Node) -> bool:
        """`this.handler = () => {}` in a class fills a field. Only in a constructor does it define a method."""
        return (
            target.child(0).type == "this"
            and owner.outline.kind == "class"
            and self.frame.owner.outline.name != "constructor"
        )

    def _attached(self, owner: Draft, static: bool, token: Node, whole: Node, function: Node) -> Expr:
        name, file = self.text(token), self.builder.file
        if owner is file:
            draft = self.declare("function", name, token, whole, function)
            self.function(function, draft)
            return draft.expr
        receiver = owner.expr if static else owner.receiver
        self.enter(owner, self.frame.scope)
        arrow = function.type == "arrow_function"
        draft = self.method(
            name, token, whole, function, UNKNOWN, UNKNOWN if arrow else receiver, None if static else owner
        )
        self.leave()
        return draft.expr

    def _owner(self, receiver: Node) -> tuple[Draft | None, bool]:
        """Return the definition that an assignment to a member of this receiver adds to, and whether statically."""
        text = self.text(receiver) if receiver.end_byte - receiver.start_byte < 100 else ""
        if text == "this":
            if self.frame.receiver_class:
                return self.frame.receiver_class, self.frame.receiver.op == Op.CLASS_OF
            owner = self.frame.owner
            constructs = owner.outline.kind == "function" and owner.outline.name[:1].isupper()
            return (owner, False) if constructs else (self.builder.draft_of(self.frame.receiver), True)
        name = text.removesuffix(".prototype")
        scope = self.frame.scope.binder(name)
        if text in _EXPORTS and (scope is None or (text == "exports" and scope is self.module)):
            return self.builder.file, False
        if scope is None or scope.function is not self.frame.scope.function:
            return None, False
        named = self.builder.draft_of(scope.names[name])
        return (named, name == text) if named and named.outline.name == name else (None, False)

    def export_value(self, into: list[Expr], node: Node | None, token: Node, whole: Node) -> Expr:
        """Walk what `export default` or `module.exports =` gives. Something with no name of its own is `default`."""
        function = self.function_in(node)
        own = (function or node).child_by_field_name("name") if node and (function or node.type == "class") else None
        name = self.text(own) or "default"
        if function:
            draft = self.declare("function", name, own or token, whole, function)
            self.function(function, draft)
            value = draft.expr
        elif node and node.type == "class":
            value = self.class_like(node, name, own or token, whole).expr
        elif whole.type == "export_statement" and node and node.type not in ("identifier", "member_expression"):
            draft = self.variable(name, token, whole)
            self.enter(draft, self.frame.scope)
            draft.value.assigned.append(self.visit(node))
            self.leave()
            value = draft.expr
        else:
            value = self.visit(node)
        into.append(value)
        self.exported.append(value)
        return value
