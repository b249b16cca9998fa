"""Rust's calls, variables and other expressions."""

import re

from tree_sitter import Node

from outcrop.languages.expressions import (
    UNKNOWN,
    Expr,
    builtin,
    call,
    derived,
    first,
    instance,
    item,
    labelled,
    member,
    overload,
    union,
)
from outcrop.languages.facts import AWAITED_MEMBER, DEREFERENCED, RESULT, SURELY, TYPE_ARGUMENT, EdgeKind, Op
from outcrop.languages.rust import PRIMITIVES, manners
from outcrop.languages.rust.modules import STANDARD
from outcrop.languages.rust.paths import PATHS, SLICE, STR, TUPLE
from outcrop.languages.rust.patterns import BRANCHING, FIELD, LOCAL, Patterns, element_of, unwrapped
from outcrop.languages.walker import handles

SIBLING = "Self."
"""It starts the name, in the scope of an `impl`, of one of its own methods."""
_GIVES_BOOL = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||"))
_UNARY = {"-": "Neg", "!": "Not"}
_BINARY = {
    "+": "Add",
    "-": "Sub",
    "*": "Mul",
    "/": "Div",
    "%": "Rem",
    "&": "BitAnd",
    "|": "BitOr",
    "^": "BitXor",
    "<<": "Shl",
    ">>": "Shr",
}
_STARTS_EMPTY = re.compile(
    r"(Vec|VecDeque|HashSet|BTreeSet|HashMap|BTreeMap)::(new|default|with_capacity)\(|(vec!\[\]|None)$"
).match
_FILLS = frozenset(("push", "push_back", "push_front", "insert"))
_TAKES_ITS_TYPE_FROM_OUTSIDE = re.compile(rb"\.into\(\)|Default::default\(\)|\|").search
_FORWARDED = {"into": "from", "try_into": "try_from", "parse": "from_str", "to_string": "Display::fmt"}
"""The standard methods that only run one of a trait's."""


class Expressions(Patterns):
    CONTEXTUAL = frozenset(("closure_expression", "call_expression", "try_expression", *BRANCHING))

    holes: dict[Expr, list[Expr]]
    """For each container that started empty, its type arguments. What is put into it fills them in."""
    trait: str
    """The trait whose `impl` is being walked."""

    # Names

    @handles("identifier", "self")
    def identifier(self, node: Node) -> Expr:
        return self.frame.scope.names.get(LOCAL + self.text(node)) or self.refer(self.path(node), node)

    @handles("scoped_identifier", "generic_function")
    def named_by_path(self, node: Node) -> Expr:
        if node.type == "generic_function":
            self.types_in(node.child(node.child_count - 1))
            return self.visit(node.child(0))
        return self.refer(self.path(node), self.last_token(node))

    @handles("field_expression")
    def field(self, node: Node) -> Expr:
        receiver, name = self.visit(node.child(0)), self.text(node.child_by_field_name("field"))
        value = member(receiver, FIELD + name)
        return item(receiver, int(name), value) if name.isdecimal() and len(name) < 3 else value

    @handles("let_declaration")
    def variable(self, node: Node) -> None:
        written, right = node.child_by_field_name("type"), node.child_by_field_name("value")
        if written and "_" in re.split(r"\W+", self.text(written)):
            declared = UNKNOWN
            value = self._collected(right, written) or first(self.visit(right), self.visit(written))
        else:
            declared = self.visit(written)
            value = self.visit_expecting(right, declared)
        self.visit_field(node, "alternative")
        if declared is UNKNOWN and (right is None or right.end_byte - right.start_byte < 80):
            value = self._awaiting_contents(self.text(right)) or value
        manner = manners.of_type(self.text(written)) if written else self.manner_of(right)
        self.unpack(node.child_by_field_name("pattern"), value if declared is UNKNOWN else declared, manner)

    def _awaiting_contents(self, text: str) -> Expr | None:
        if not text:
            value = Expr(Op.UNION)
            self.holes[value] = [value]
        elif empty := _STARTS_EMPTY(text):
            name = (empty[1] or ("Option" if text == "None" else "Vec")).replace("BTree", "Hash")
            holes = [Expr(Op.UNION) for _ in range(1 + name.endswith("Map"))]
            value = builtin(name, *holes)
            self.holes[value] = holes
        else:
            return None
        return value

    def _fill(self, container: Expr, values: list[Expr]) -> None:
        for hole, value in zip(reversed(self.holes.get(container, ())), reversed(values), strict=False):
            hole.arguments += (value,) * (len(hole.arguments) < 3)

    @handles("assignment_expression")
    def assignment(self, node: Node) -> None:
        target = self.visit_field(node, "left")
        value = self.visit_expecting(node.child_by_field_name("right"), UNKNOWN if target in self.holes else target)
        if target in self.holes:
            is_option = target.name == "Option"
            self._fill(
                target, [value if target.op == Op.UNION else unwrapped(value) if is_option else element_of(value)]
            )

    # Calls

    @handles("call_expression")
    def invocation(self, node: Node) -> Expr:
        expected, function = self.take_expected(), node.child(0) or node
        arguments = [
            each for each in self.code_children(node.child(node.child_count - 1)) if each.type != "attribute_item"
        ]
        given: list[Expr] = []
        if function.type == "generic_function":
            if collected := self._collected(node, next(iter(self.code_children(function.children[-1])), None)):
                return collected
            given, function = self.types_in(function.children[-1]), function.children[0]
        extra = [labelled(TYPE_ARGUMENT, each) for each in given]
        if function.type == "field_expression":
            name = self.text(function.child_by_field_name("field")) if given else ""
            return self._method(
                function,
                arguments,
                extra,
                first(*[builtin("Result", each) for each in given if name == "parse"], expected),
            )
        if function.type not in ("identifier", "scoped_identifier"):
            callee = self.visit(function)
            return call(first(_ours(callee, DEREFERENCED), callee), *map(self.visit, arguments))
        token = self.last_token(function) or function
        name = self.text(token)
        callee = (function == token and self.frame.scope.names.get(LOCAL + name)) or self.path(function)
        if name[:1].isupper():
            extra += [labelled(RESULT, expected)] * (expected is not UNKNOWN)
            return self.invoke(callee, token, arguments, name=name, extra=extra)
        if function.type in PATHS:
            return self._associated(function, callee, arguments, extra, expected)
        result = self.invoke(callee, token, arguments, overloaded=True, name=name, extra=extra)
        is_variable = LOCAL + name in self.frame.scope.names  # It may hold a `Box<dyn Fn>`.
        return first(result, call(_ours(callee, DEREFERENCED))) if is_variable else result

    def _method(self, function: Node, arguments: list[Node], extra: list[Expr], expected: Expr) -> Expr:
        token = function.child_by_field_name("field") or function
        name = self.text(token)
        receiver = self._unwrapping(function.child(0), expected if name in ("unwrap", "expect") else UNKNOWN)
        callee = member(receiver, name)
        if self.trait and self.text(function.child(0)) == "self":
            callee = self._on_own_type(receiver, name)
        elif self.trait and name == "fmt" and arguments:  # Of the traits that have it, that is the one in scope.
            callee = first(_ours(receiver, f"{self.trait}::fmt"), callee)
        if name in _FORWARDED and not arguments:
            return self._forwarded(token, receiver, self.manner_of(function.child(0)), expected)
        result = self.invoke(callee, token, arguments, overloaded=True, name=name, extra=extra)
        self._give_manners(result, function.child(0), arguments)
        if name in _FILLS and receiver in self.holes:
            self._fill(receiver, [*result.arguments])
        return first(expected, result) if name == "collect" else result

    def _give_manners(self, result: Expr, receiver: Node | None, arguments: list[Node]) -> None:
        if result.subject and (given := "".join(map(self.manner_of, (receiver, *arguments)))).strip():
            result.subject.name = given

    def _unwrapping(self, node: Node | None, expected: Expr) -> Expr:
        return self.visit_expecting(node, UNKNOWN if expected is UNKNOWN else builtin("Result", expected))

    def _on_own_type(self, receiver: Expr, name: str) -> Expr:
        """In a trait's `impl`, the type's own method comes first, and then this `impl`'s."""
        origin = self.frame.receiver
        while origin.subject:
            origin = origin.subject
        own = member(receiver, f"::{name}")
        if name != self.frame.owner.outline.name:
            sibling = self.frame.scope.lookup(SIBLING + name)
            # Asking the type, and not the value, keeps what it derefs to from coming before the `impl`.
            inherent = Expr(Op.PROVIDED, member(derived(Op.CLASS_OF, receiver), f"::{name}"), "", (sibling,))
            return first(inherent, sibling, member(receiver, name))
        # A method that calls its own name mostly hands the call on: to another `impl`, or to a standard method.
        return own if origin.name in PRIMITIVES or origin.name in STANDARD else first(own, member(receiver, name))

    def _forwarded(self, token: Node, receiver: Expr, manner: str, expected: Expr) -> Expr:
        name = self.text(token)
        own, target = member(receiver, name), _FORWARDED[name]
        if name == "to_string":
            runs, result = member(receiver, target), builtin("String")
        elif name == "parse":
            runs, result = member(derived(Op.CLASS_OF, unwrapped(expected)), target), expected
        else:
            made, result = expected if name == "into" else unwrapped(expected), expected
            runs = Expr(Op.OVERLOAD, member(derived(Op.CLASS_OF, made), target), f" {manner}", (receiver,), SURELY)
        self.site(EdgeKind.CALLS, first(overload(own), runs), token, name)
        return first(call(own), result)

    def _associated(
        self, function: Node, callee: Expr, arguments: list[Node], extra: list[Expr], expected: Expr
    ) -> Expr:
        """Walk `Type::f(..)`. In `Trait::f(x)` and `<Type as Trait>::f(..)`, what runs is in an `impl` of the trait."""
        token, prefix = self.last_token(function) or function, function.child_by_field_name("path")
        name, outer = self.text(token), self.text(self.last_token(prefix))
        is_trait = outer in ("Default", "From") or callee.op != Op.MEMBER
        made_by_name = UNKNOWN if is_trait else self.instance_of(callee.subject or UNKNOWN)
        if trait := re.search(r" as (?:[\w:]*::)?(\w+)(<.*)?>$", outer):
            callee = first(_ours(callee.subject or UNKNOWN, f"{trait[1]}::{name}"), callee)
            self.builder.file.field(trait[1], static=True)
        elif self.trait and outer in PRIMITIVES and name == self.frame.owner.outline.name:
            callee = self._on_own_type(self.primitive(outer), name)
        elif outer[:1].isupper() and outer != "Self":
            receiver = self.quietly(arguments[0]) if arguments and _is_place(self.text(arguments[0])) else UNKNOWN
            made = derived(Op.CLASS_OF, expected)
            callee = first(_ours(receiver, f"{outer}.{name}"), _ours(made, f"{outer}::{name}"), callee)
        result = self.invoke(callee, token, arguments, overloaded=True, name=name, extra=extra)
        self._give_manners(result, None, arguments)
        # There are always more of these than the source shows.
        if name in ("from", "try_from") and len(arguments) == 1 and result.subject:
            result.subject.number = SURELY
        return first(result, made_by_name, expected) if name in ("from", "default") else result

    def _collected(self, call_node: Node | None, written: Node | None) -> Expr | None:
        """Walk a call of `collect` into a type that leaves its items to be inferred. Return None for any other."""
        function = call_node.child(0) if call_node and call_node.type == "call_expression" else None
        function = function.child(0) if function and function.type == "generic_function" else function
        token = function and function.child_by_field_name("field")
        if not (function and token and self.text(token) == "collect"):
            return None
        receiver, text = self.visit(function.child(0)), self.text(written)
        self.site(EdgeKind.CALLS, member(receiver, "collect"), token, "collect")
        each = element_of(receiver)
        each = unwrapped(each) if re.match(r"[\w:]*(Result|Option)<", text) else each
        self.hole = item(each, 1, UNKNOWN) if "Map<" in text else each
        value, self.hole = self.visit(written), UNKNOWN
        return value

    def takes_context(self, argument: Node) -> bool:
        kind = argument.type
        if kind == "closure_expression":
            return True
        start, end = argument.byte_range
        return kind in ("call_expression", "reference_expression") and bool(
            _TAKES_ITS_TYPE_FROM_OUTSIDE(self.source, max(start, end - 24), end)
        )

    @handles("closure_expression")
    def function_literal(self, node: Node) -> Expr:
        expected, annotation = self.take_expected(), node.child_by_field_name("return_type")
        declared = self.visit(annotation)
        parameters: list[tuple[str, Expr]] = []

        def walk(node: Node) -> Expr:
            listed = node.child_by_field_name("parameters")
            for part in listed.children if listed else ():
                if (part.is_named and not part.is_extra) or part.type == "_":
                    given = derived(Op.PARAMETER, expected, len(parameters))
                    is_typed = part.type == "parameter"
                    parameters.append(("", first(self.visit_field(part, "type"), given) if is_typed else given))
                    self.unpack(part.child_by_field_name("pattern") if is_typed else part, parameters[-1][1])
            return self.visit_expecting(node.child_by_field_name("body"), self.frame.returns)

        value, returned = self.closure(declared if annotation else call(expected), walk, node)
        return self.function_value(declared if annotation else union([value, *returned]), parameters, len(parameters))

    # Operators and literals

    @handles("try_expression")
    def tried(self, node: Node) -> Expr:
        return unwrapped(self._unwrapping(node.child(0), self.take_expected()))

    @handles("await_expression")
    def awaited(self, node: Node) -> Expr:
        future = self.visit(node.child(0))
        return first(member(future, AWAITED_MEMBER), future)

    @handles("unary_expression")
    def unary(self, node: Node) -> Expr:
        operand = self.visit(node.child(node.child_count - 1))
        if self.source.startswith(b"**", node.start_byte):
            return first(member(operand, DEREFERENCED), operand)
        return _operated(_UNARY.get(self.text(node.child(0))), operand)

    @handles("binary_expression")
    def binary(self, node: Node) -> Expr:
        left, right = self.visit_field(node, "left"), self.visit_field(node, "right")
        operator = self.text(node.child_by_field_name("operator"))
        return self.primitive("bool") if operator in _GIVES_BOOL else _operated(_BINARY.get(operator), left, right)

    @handles("type_cast_expression")
    def cast(self, node: Node) -> Expr:
        return first(self.visit_field(node, "type"), self.visit_field(node, "value"))

    @handles("index_expression")
    def element(self, node: Node) -> Expr:
        written = self.code_children(node)
        container, index = self.visit(written[0]), self.visit(written[-1])
        if written[-1].type == "range_expression":
            return first(_ours(container, DEREFERENCED), container)
        return call(overload(member(container, "index"), index))

    @handles("range_expression")
    def range(self, node: Node) -> Expr:
        return builtin("_Items", first(*map(self.visit, self.code_children(node))))

    @handles("array_expression")
    def array(self, node: Node) -> Expr:
        return builtin(SLICE, first(*[self.visit(each) for each in self.code_children(node)][:1]))

    @handles("tuple_expression")
    def tuple_of(self, node: Node) -> Expr:
        return Expr(Op.TUPLE, None, TUPLE, tuple(map(self.visit, self.code_children(node))))

    @handles("struct_expression")
    def struct(self, node: Node) -> Expr:
        written = node.child_by_field_name("name")
        token = self.last_token(written)
        named = self.refer(self.path(written), token)
        # A variant is no type, but calling it gives its enum.
        made, prefix = first(self.instance_of(named), call(named)), f"{FIELD}{self.text(token)}{FIELD}"
        fields = []
        for part in self.code_children(node.child_by_field_name("body")):
            name = self.text(part.child_by_field_name("field") or part)
            wanted = first(member(made, FIELD + name), member(made, prefix + name))
            given = part.child_by_field_name("value") or next(reversed(self.code_children(part)), None)
            value = self.visit_expecting(given, made if part.type == "base_field_initializer" else wanted)
            fields.append(labelled(name, value))
        return first(call(member(named, "{}"), *fields), made) if len(fields) < 8 else made

    @handles("string_literal", "raw_string_literal")
    def string(self, node: Node) -> Expr:
        return builtin(SLICE, self.primitive("u8")) if self.source[node.start_byte] == ord("b") else builtin(STR)

    @handles("char_literal", "boolean_literal")
    def character(self, node: Node) -> Expr:
        return self.primitive({ord("'"): "char", ord("b"): "u8"}.get(self.source[node.start_byte], "bool"))


def _ours(subject: Expr, name: str) -> Expr:
    """Return a member that may well not exist, and is then not to be taken for an external one."""
    return derived(Op.INSIDE, member(subject, name))


def _operated(trait: str | None, left: Expr, *right: Expr) -> Expr:
    """Return what an operator gives: the `Output` of the left operand's `impl`, or else that operand's type."""
    if trait is None:
        return left
    ours = derived(Op.INSIDE, instance(derived(Op.CLASS_OF, left)))  # A number's own `impl`s cannot be seen.
    return first(call(overload(_ours(ours, f"{trait}::{trait.lower()}"), *right)), left)


def _is_place(text: str) -> bool:
    return re.fullmatch(r"(&(mut )?)?\**[a-z_][\w.]*", text) is not None
