"""Python functions, classes and type aliases."""

from collections.abc import Sequence
from functools import cache
from inspect import cleandoc

import tree_sitter_python
from tree_sitter import Language as Grammar
from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.expressions import UNKNOWN, Expr, builtin, derived, first, instance, union
from outcrop.languages.facts import SPREAD, EdgeKind, Op
from outcrop.languages.python.bindings import visibility
from outcrop.languages.python.control import Control
from outcrop.languages.scopes import Scope
from outcrop.languages.walker import handles

_IMPLICITLY_OF_THE_CLASS = ("__new__", "__init_subclass__", "__class_getitem__")


@cache
def grammar() -> Grammar:
    return Grammar(tree_sitter_python.language())


class Extractor(Control):
    def walk_file(self, root: Node) -> None:
        self.visit_children(root)
        file = self.builder.file
        file.outline.doc = self._docstring(root)
        for name in self.module.names:
            file.field(name).assigned.append(self.module.final(name))

    @handles("decorated_definition")
    def decorated(self, node: Node) -> None:
        definition = node.child_by_field_name("definition")
        decorators = [self.code_children(child) for child in node.named_children if child.type == "decorator"]
        if definition is None:
            self.visit_children(node)
        elif definition.type == "class_definition":
            self.class_definition(definition, node, [inner[0] for inner in decorators if inner])
        else:
            self.function_definition(definition, node, [inner[0] for inner in decorators if inner])

    @handles("function_definition")
    def function_definition(self, node: Node, whole: Node | None = None, decorators: Sequence[Node] = ()) -> None:
        token, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if token is None or body is None:
            return self.visit_children(node)
        outer, name = self.frame, self.text(token)
        marks = [self.last_name(decorator) for decorator in decorators]
        of_class = outer.owner.outline.kind == "class"
        before = self.builder.draft_of(outer.scope.names.get(name, UNKNOWN))
        header = self._header(node)
        if before and before.value.declared and not before.value.assigned and not before.holds:
            draft = before
            self.extend(draft, token, node, header)
        else:
            kind = "method" if of_class else "function"
            runs = name.startswith("test") and (of_class or outer.scope is self.module)
            if runs and decorators:
                runs = not any("fixture" in self.text(decorator).partition("(")[0] for decorator in decorators)
            draft = self.define("test" if runs else kind, name, token, whole or node, header)
            draft.outline.visibility = visibility(name)
        draft.outline.doc = self._docstring(body)
        draft.holds = bool(marks) and any(mark.endswith("property") or mark == "reify" for mark in marks)

        annotation, type_parameters = (
            node.child_by_field_name("return_type"),
            node.child_by_field_name("type_parameters"),
        )
        frame = self.enter(draft, self.open_scope(outer.scope, block=True) if type_parameters else outer.scope)
        for decorator in decorators:
            self.visit(decorator)
        if of_class:
            frame.receiver_class = outer.owner
            frame.receiver = UNKNOWN if "staticmethod" in marks else outer.owner.receiver
        if type_parameters:
            self.declare_type_parameters(type_parameters)
        receiver = frame.receiver if of_class else UNKNOWN
        if (
            marks and any(mark in ("classmethod", "classproperty") for mark in marks)
        ) or name in _IMPLICITLY_OF_THE_CLASS:
            receiver = derived(Op.CLASS_OF, receiver)
        scope = self.open_scope(frame.scope)
        parameters, required = self._parameters(node.child_by_field_name("parameters"), scope, receiver)
        frame.returns = self.annotation(annotation)
        frame.scope = scope
        self.visit_children(body)
        self.leave()

        asynchronous = node.child(0).type == "async"
        returns = frame.returns if annotation else union(frame.returned)
        if frame.yielded and not annotation:
            returns = builtin("AsyncGenerator" if asynchronous else "Generator", union(frame.yielded))
        elif asynchronous and not frame.yielded:
            returns = builtin("Awaitable", returns)
        if draft.holds:
            draft.value.assigned.append(returns)
        elif "overload" in marks:
            draft.value.declared.append(self.function_value(returns, parameters, required))
        elif (
            returns is not UNKNOWN
            or draft.value.declared
            or (parameters and any(value is not UNKNOWN for _, value in parameters))
        ):
            draft.value.assigned.append(self.function_value(returns, parameters, required))
        # A property's setter does not take over its name.
        if not (before and any(mark in ("setter", "deleter") for mark in marks)):
            self.bind(name, draft.expr)
        return None

    def lambda_function(self, node: Node) -> Expr:
        expected, outer = self.take_expected(), self.frame
        scope = self.open_scope(outer.scope)
        parameters, required = self._parameters(node.child_by_field_name("parameters"), scope, UNKNOWN)
        for position, (name, _) in enumerate(parameters):
            if name != SPREAD:
                scope.names[name] = derived(Op.PARAMETER, expected, position)
        self.enter(outer.owner, scope)
        returns = self.visit_field(node, "body")
        self.leave()
        return self.function_value(returns, parameters, required)

    def _parameters(self, node: Node | None, scope: Scope, receiver: Expr) -> tuple[list[tuple[str, Expr]], int]:
        """Bind parameters in a function's scope. Return those that a caller fills, and how many it must."""
        parameters: list[tuple[str, Expr]] = []
        required = 0
        for parameter in node.named_children if node else ():
            kind = parameter.type
            token, annotation, default = parameter, None, None
            if kind.endswith("_parameter"):
                token = parameter.child(0)
                annotation, default = parameter.child_by_field_name("type"), parameter.child_by_field_name("value")
            elif kind != "identifier" and not kind.endswith("splat_pattern"):
                continue
            name = self.text(token)
            if receiver is not UNKNOWN and name[0] != "*":
                scope.names[name] = self._receiver(receiver, annotation)
                receiver = UNKNOWN
                continue
            declared = self.annotation(annotation)
            fallback = self.visit(default)
            if name[0] == "*":
                many = builtin("dict", UNKNOWN, declared) if name[1] == "*" else builtin("tuple", declared)
                scope.names[name.lstrip("* ")] = many
                parameters.append((SPREAD, declared if name[1] != "*" else UNKNOWN))
                continue
            if annotation:
                scope.declared[name] = declared
            # A default that is a plain string or container says little of what callers pass.
            scope.names[name] = declared if annotation or fallback.op in (Op.BUILTIN, Op.TUPLE) else fallback
            parameters.append((name, declared))
            required += default is None
        return parameters, required

    def _receiver(self, receiver: Expr, annotation: Node | None) -> Expr:
        """`self: T` and `cls: type[T]` make `T` another name for `Self`."""
        if annotation is None:
            return receiver
        written = self.text(annotation).strip("\"'")
        name = written.removeprefix("Type[").removeprefix("type[").removesuffix("]")
        variable = self.variables.get(name)
        if variable and any(
            value.subject and value.subject.op == Op.TYPE_VARIABLE for value in variable.value.assigned
        ):
            self.frame.scope = self.open_scope(self.frame.scope, block=True)
            self.bind(name, derived(Op.CLASS_OF, self.frame.receiver))
            return receiver
        return first(self.annotation(annotation), receiver)

    @handles("class_definition")
    def class_definition(self, node: Node, whole: Node | None = None, decorators: Sequence[Node] = ()) -> None:
        token, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if token is None or body is None:
            return self.visit_children(node)
        outer, name = self.frame, self.text(token)
        draft = self.define("class", name, token, whole or node, self._header(node))
        draft.outline.doc, draft.outline.visibility = self._docstring(body), visibility(name)
        frame = self.enter(draft, self.open_scope(outer.scope, block=True))
        frame.receiver, frame.receiver_class = UNKNOWN, draft
        for decorator in decorators:
            self.visit(decorator)
        draft.type_parameters = self.declare_type_parameters(node.child_by_field_name("type_parameters"))
        for base in self.code_children(node.child_by_field_name("superclasses")):
            self._base(draft, base)
        scope = frame.scope = self.open_scope(frame.scope)
        scope.seen_by_closures = False
        self.visit_children(body)
        self.leave()
        for member, value in scope.names.items():
            field = draft.field(member)
            # A method, or a declared type, outranks whatever is assigned to `self.name` elsewhere.
            (field.declared if value.op == Op.SYMBOL or member in scope.declared else field.assigned).append(value)
        self.bind(name, draft.expr)
        return None

    def _base(self, draft: Draft, node: Node) -> None:
        head, nodes = self.subscripted(node) if node.type == "subscript" else (node, [])
        if node.type == "keyword_argument":
            self.visit(node)
            return
        arguments = [self.annotation(argument) for argument in nodes]
        name = self.last_name(head)
        if name in ("Generic", "Protocol") and arguments:
            draft.type_parameters = arguments + draft.type_parameters
        else:
            draft.type_parameters += arguments
        named = self.visit(head)
        draft.bases.append(instance(named, *arguments))
        self.site(EdgeKind.INHERITS, draft.bases[-1], head, name)

    @handles("type_alias_statement")
    def type_alias(self, node: Node) -> None:
        left = node.child_by_field_name("left")
        token = left.named_child(0) if left and left.named_child_count else None
        if token is None:
            return None
        parameters = None
        if token.type == "generic_type":
            token, parameters = token.named_child(0), token.named_child(1)
        elif token.type != "identifier":  # The grammar reads `type(x).name = value` as an alias.
            return self.visit_children(node)
        draft = self.define("type", self.text(token), token, node, (node.start_byte, node.end_byte))
        draft.holds, draft.outline.visibility = True, visibility(draft.outline.name)
        self.enter(draft, self.open_scope(self.frame.scope))
        draft.type_parameters = self.declare_type_parameters(parameters)
        draft.value.declared.append(derived(Op.CLASS_OF, self.annotation(node.child_by_field_name("right"))))
        self.leave()
        self.bind(draft.outline.name, draft.expr)
        return None

    def _header(self, node: Node) -> tuple[int, int]:
        colon = node.child_count - 2
        while colon > 0 and node.child(colon).type == "comment":
            colon -= 1
        return node.start_byte, node.child(colon).end_byte

    def _docstring(self, body: Node) -> str:
        if self.source[body.start_byte : body.start_byte + 1] not in b"\"'#rRuU":
            return ""
        statement = body.child(0) if body.child_count else None
        while statement and statement.type == "comment":
            statement = statement.next_sibling
        if statement is None or statement.type != "expression_statement":
            return ""
        string = statement.child(0)
        if string.type != "string" or string.child_count != 3:
            return ""
        text = self.text(string.child(1))
        return cleandoc(text).strip() if "\n" in text else text.strip()
