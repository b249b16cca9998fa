"""TypeScript and JavaScript declarations: functions, classes, interfaces, aliases, enums and namespaces."""

from functools import cache

from tree_sitter import Language as Grammar
from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.expressions import UNKNOWN, Expr, derived, first, instance
from outcrop.languages.facts import EdgeKind, Op
from outcrop.languages.typescript.control import Control
from outcrop.languages.walker import handles

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")


@cache
def grammar(dialect: str) -> Grammar:
    if dialect == "javascript":
        import tree_sitter_javascript

        return Grammar(tree_sitter_javascript.language())
    import tree_sitter_typescript as typescript

    return Grammar(typescript.language_tsx() if dialect == "tsx" else typescript.language_typescript())


class Extractor(Control):
    def walk_file(self, root: Node) -> None:
        self.visit_children(root)
        for scope in self.scopes:
            scope.settle()
        for value in self.exported:
            self._publish(value, 3)

    def _publish(self, value: Expr, depth: int) -> None:
        if draft := self.builder.draft_of(value):
            draft.outline.visibility = "public"
        elif depth and value.op in (Op.UNION, Op.RECORD, Op.LABELLED):
            for part in [value.subject] if value.subject else value.arguments:
                self._publish(part, depth - 1)

    @handles("function_declaration", "generator_function_declaration", "function_signature")
    def function_declaration(self, node: Node) -> None:
        token = node.child_by_field_name("name")
        if token is None:
            return self.visit_children(node)
        name, whole = self.text(token), self.statement_around(node)
        known = self.frame.scope.names.get(name, UNKNOWN)
        draft = self._overloaded([known, *known.arguments] if known.op == Op.UNION else [known], token, whole, node)
        if draft is None:
            draft = self.declare("function", name, token, whole, node)
            self.introduce(name, draft)
        # By convention such a function is called with `new`.
        constructs = name[:1].isupper()
        self.function(node, draft, UNKNOWN, draft.receiver if constructs else UNKNOWN, draft if constructs else None)
        return None

    def _overloaded(self, known: list[Expr], token: Node, whole: Node, function: Node) -> Draft | None:
        """Return the definition that this signature continues, if the ones before it had no body."""
        for draft in filter(None, map(self.builder.draft_of, known)):
            if draft.value.declared and not draft.value.assigned and not draft.holds:
                body = function.child_by_field_name("body")
                self.extend(
                    draft, token, whole, (self.header_start(whole), body.start_byte if body else whole.end_byte)
                )
                draft.outline.doc = self.comment_above(whole) or draft.outline.doc
                return draft
        return None

    @handles("class_declaration", "abstract_class_declaration", "interface_declaration", "class")
    def class_declaration(self, node: Node) -> Expr:
        token = node.child_by_field_name("name")
        draft = self.class_like(node, self.text(token) or "(anonymous)", token or node, self.statement_around(node))
        if node.type != "class":
            self.introduce(draft.outline.name, draft)
        return draft.expr

    def class_like(self, node: Node, name: str, token: Node, whole: Node) -> Draft:
        draft = self.declare("interface" if node.type == "interface_declaration" else "class", name, token, whole, node)
        frame = self.enter(draft, self.open_scope(self.frame.scope, block=True))
        if node.type == "class" and (own := node.child_by_field_name("name")):
            self.bind(self.text(own), draft.expr)
        for decorator in dict.fromkeys(
            whole.children_by_field_name("decorator") + node.children_by_field_name("decorator")
        ):
            self.visit(decorator)
        frame.receiver_class = draft
        draft.type_parameters = self.declare_type_parameters(node)
        for part in node.named_children:
            if part.type in ("class_heritage", "extends_type_clause"):
                self._heritage(draft, part)
        this = draft.receiver
        decorators: list[Node] = []
        for part in self.code_children(node.child_by_field_name("body")):
            if part.type == "decorator":
                decorators.append(part)
                continue
            static = part.type == "class_static_block" or any(
                token.type.startswith("static") for token in part.children[:6]
            )
            frame.receiver = derived(Op.CLASS_OF, this) if static else this
            owner = self._member(draft, part, static) or draft
            self.enter(owner, frame.scope)
            for decorator in decorators + part.children_by_field_name("decorator"):
                self.visit(decorator)
            self.leave()
            if decorators and owner is not draft:
                owner.outline.start_line, owner.outline.start_column = (
                    decorators[0].start_point[0] + 1,
                    decorators[0].start_point[1],
                )
            decorators = []
        self.leave()
        return draft

    def _heritage(self, draft: Draft, node: Node) -> None:
        for part in self.code_children(node):
            if part.type == "implements_clause":
                self._heritage(draft, part)
                continue
            if part.type == "extends_clause" or node.type == "class_heritage":
                head = part.child_by_field_name("value") if part.type == "extends_clause" else part
                named = self.visit(head)
                # A base can be any constructor, such as the result of a mixin.
                base = first(instance(named, *self.type_arguments(part)), derived(Op.CALL, named))
            else:
                head, base = part.child_by_field_name("name") or part, self.visit(part)
            draft.bases.append(base)
            self.site(EdgeKind.INHERITS, base, head or part, self.text(head).rpartition(".")[2][:100])

    def _member(self, owner: Draft, node: Node, static: bool) -> Draft | None:
        """Walk one member of a class or interface. Return its definition, if it is one."""
        name, receiver = self.member_name(node), self.frame.receiver
        token = node.child_by_field_name("name") or node.child_by_field_name("property") or node
        if node.type == "class_static_block" or node.is_error:
            self.visit_children(node)
            return None
        if token.type == "computed_property_name":
            self.visit(token)
        field = owner.field(name, static=static)
        if node.type in _METHODS:
            if draft := self._overloaded(field.declared, token, node, node):
                self.function(node, draft, UNKNOWN, receiver, owner)
                return draft
            draft = self.method(name, token, node, node, UNKNOWN, receiver, owner)
            # A setter gives way to its getter.
            (field.assigned if any(part.type == "set" for part in node.children) else field.declared).append(draft.expr)
            return draft
        if node.type not in _FIELDS:
            field.declared.append(self.member_type(node))
            return None
        annotation, right = node.child_by_field_name("type"), node.child_by_field_name("value")
        written = next(iter(self.code_children(annotation)), None)
        function = self.function_in(right) or (
            written if written and written.type == "function_type" and not right else None
        )
        if function and (right or owner.outline.kind == "interface"):
            declared = self.visit(annotation) if right else UNKNOWN
            draft = self.method(name, token, node, function, declared, receiver, owner)
            draft.value.declared.append(declared)
            field.declared.append(draft.expr)
            return draft
        declared = self.visit(annotation)
        field.declared.append(declared)
        field.assigned.append(self.visit_expecting(right, declared))
        return None

    @handles("type_alias_declaration")
    def type_alias(self, node: Node) -> None:
        token, whole = node.child_by_field_name("name") or node, self.statement_around(node)
        draft = self.variable(self.text(token), token, whole)
        draft.outline.kind = "type"
        self.enter(draft, self.open_scope(self.frame.scope, block=True))
        draft.type_parameters = self.declare_type_parameters(node)
        written = node.child_by_field_name("value")
        draft.value.declared.append(derived(Op.CLASS_OF, self.visit(written)))
        self.leave()
        self.introduce(draft.outline.name, draft)

    @handles("enum_declaration")
    def enum(self, node: Node) -> None:
        token = node.child_by_field_name("name") or node
        draft = self.declare("class", self.text(token), token, self.statement_around(node), node)
        self.introduce(draft.outline.name, draft)
        self.enter(draft, self.frame.scope)
        self.visit_field(node, "body")
        self.leave()

    @handles("internal_module", "module")
    def namespace(self, node: Node) -> None:
        token, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        name = self.key(token)
        draft = self.variable(name, token, self.statement_around(node))
        if token.type == "identifier":
            self.introduce(name, draft)
        frame = self.enter(draft, self.open_scope(self.frame.scope))
        self.namespaces[frame.scope] = draft
        if body:
            self.visit_children(body)
        self.leave()
