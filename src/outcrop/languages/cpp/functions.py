"""Functions and methods: their prototypes, their definitions, and what joins the two."""

import re
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from tree_sitter import Node

from outcrop.languages.builder import Draft
from outcrop.languages.cpp.definitions import Definitions
from outcrop.languages.cpp.expressions import CONSTANT, LASTING, MUTABLE
from outcrop.languages.cpp.names import DEFINED, Context
from outcrop.languages.cpp.standard import is_standard
from outcrop.languages.cpp.statements import Parameters
from outcrop.languages.cpp.types import STARRED, TARGET, Path, declared_by, path_of, pointed_at
from outcrop.languages.expressions import UNKNOWN, Expr, derived, first, member, union
from outcrop.languages.facts import (
    BODY,
    CALL_MEMBER,
    CONSTRAINED,
    CONSTRUCTOR,
    CONVERTED,
    CONVERTED_FROM,
    TEMPORARY,
    TYPE_ARGUMENT,
    EdgeKind,
    Op,
)

_NOT_OF_THE_TYPE = re.compile(rb"\w*::|\b(?:struct|class|enum|typename|const)\b|\s+")
_POINTS_AT_CONSTANT = re.compile(rb"\bconst\b.*[*&]").search
_CONDITION = re.compile(rb"(?i)enable_?if|\brequires\b|->\s*decltype").search
_ENTRIES = ("main", "wmain", "WinMain", "wWinMain", "DllMain", "LLVMFuzzerTestOneInput")


class Identity(NamedTuple):
    """What tells a function from the others of one file."""

    home: str
    """Its namespaces and classes, with dots between them."""
    name: str
    parameters: tuple[str, ...]
    """Their types as they are written, and last what follows them, such as `const`. In C, nothing."""
    specialised: str


class Function(Struct):
    draft: Draft
    identity: Identity
    holder: Draft | None
    """Its class, or the extension of a class that it is defined in."""
    context: Context
    is_usual: bool
    is_defined: bool
    is_internal: bool
    is_template: bool = False


class Functions(Definitions):
    @cached_property
    def functions(self) -> dict[Identity, list[Function]]:
        """Those of one identity are in different branches of an `#if`."""
        return {}

    def function(self, node: Node, declarator: Node) -> bool:
        """Walk a prototype or a definition. Return False if the declarator is of neither."""
        token, head = declared_by(declarator)
        if token is None or head is None:
            return False
        whole, templates = self.take_templates(node)
        path, last = path_of(token), node.children[-1]
        if last.type == "delete_method_clause":
            return True
        body = last if last.type in ("compound_statement", "try_statement", "default_method_clause") else None
        words = self.source[node.start_byte : declarator.start_byte].split()
        function, is_new = self._function(path, head, whole, body, words)
        function.is_template = bool(templates)
        draft, outer = function.draft, (self.visibility, self.in_body)
        frame = self.enter_definition(draft)
        variables = self.type_parameters(templates)
        self.in_body, self.visibility = True, "private"
        returns = self.declarator(self.type_of(path.token if _is_cast(path) else node), declarator).type
        with self.inside(self._context_of(path, function)):
            parameters, required = self.bind_parameters(head.child_by_field_name("parameters"))
            returns = first(self.trailing_type(head), returns)
            for part in node.children if body else ():
                if part.type in ("declaration", "field_initializer_list") or part == body:
                    self.visit(part)
        self.leave()
        self.visibility, self.in_body = outer
        if draft.outline.kind == "constructor":
            returns = self.instance_of(derived(Op.CLASS_OF, frame.receiver))
            variables = [*(function.holder.type_parameters if function.holder else ()), *variables]
        elif returns is UNKNOWN and b"auto" in words:
            returns = first(*frame.returned[:1])
        # In C, a prototype with empty brackets says nothing of the parameters.
        if is_new and (self.is_cpp or body or not self.source.endswith(b"()", 0, head.end_byte)):
            is_constrained = bool(templates and _CONDITION(self.code, whole.start_byte, last.start_byte))
            listed = [*((TYPE_ARGUMENT, each) for each in variables), *parameters]
            self._sign(function, returns, listed, required, is_constrained)
            if function.holder and not (path.scopes or path.arguments):
                _add_method(function.holder, draft, returns, parameters, required < 2 and b"explicit" not in words)
        return True

    def _sign(self, function: Function, returns: Expr, listed: Parameters, required: int, is_constrained: bool) -> None:
        if not (self.is_cpp or self.is_header):  # C chooses nothing by types, so no caller need depend on them.
            listed = [(label, UNKNOWN) for label, _ in listed]
        signature = self.function_value(returns, listed, required)
        *types, after = function.identity.parameters or ("",)
        receiver = TEMPORARY if "&&" in after else CONSTANT if "const" in after else MUTABLE
        manners = [receiver, *(TEMPORARY if "&&" in each else LASTING for each in types), CONSTRAINED * is_constrained]
        signature.name = "".join(manners)
        function.draft.value.declared.append(signature)

    def _function(
        self, path: Path, head: Node, whole: Node, body: Node | None, words: list[bytes]
    ) -> tuple[Function, bool]:
        """Return a function, and whether it is new. A prototype and its definition in one file are one node."""
        owner, token = self.context.draft, path.token
        classes = [*(owner.outline.qualified.split(".") if owner else ()), *self.qualifiers(path)]
        written = self.shown[token.start_byte : head.start_byte if _is_cast(path) else token.end_byte]
        name = re.sub(r"\s+(?!\w)|(?<!\w)\s+", "", written.decode(errors="replace"))
        home = ".".join(filter(None, [self.context.namespace, *classes]))
        identity = Identity(home, name, self._spelling(head) if self.is_cpp else (), self.text(path.arguments))
        variants, is_usual = self.functions.setdefault(identity, []), self.preprocessed.is_usual(whole.start_byte)
        if variants and not (body and variants[0].is_defined):
            if body:
                self.move(variants[0].draft, token, whole, body)
                variants[0].is_usual, variants[0].is_defined = is_usual, True
            return variants[0], False
        kind = "function" if not classes else "constructor" if name == classes[-1].partition("#")[0] else "method"
        holder = self.extension_for(path) or owner
        draft = self.node(kind, name, token, whole, body or whole.child(whole.child_count - 1), holder)
        is_internal = not (holder or self.is_header) and (b"static" in words or self.visibility == "private")
        if not owner:
            draft.outline.visibility = "private" if is_internal else "public"
        if body and name in _ENTRIES and not classes:
            draft.outline.entry = "main"
        variants.append(Function(draft, identity, holder, self.context, is_usual, bool(body), is_internal))
        return variants[-1], True

    def _spelling(self, head: Node) -> tuple[str, ...]:
        listed, parts = head.child_by_field_name("parameters") or head, []
        for parameter in listed.named_children:
            token, _ = declared_by(parameter.child_by_field_name("declarator"))
            text = self.source[parameter.start_byte : token.start_byte if token else parameter.end_byte]
            text = text.partition(b"=")[0]
            parts.append(_NOT_OF_THE_TYPE.sub(b"", text) + b" const" * bool(_POINTS_AT_CONSTANT(text)))
        after = b"".join(re.findall(rb"^\s*(const)?\s*(&*)", self.source[listed.end_byte : head.end_byte])[0])
        return tuple([part.decode(errors="replace") for part in (*parts, after) if part != b"void"])

    def _context_of(self, path: Path, function: Function) -> Context:
        """Return a context for a body, which has in it the members of what the function's name is qualified by."""
        context = self.context.for_body()
        for named in self.owners(path):
            self.frame.receiver = derived(Op.SELF, named)
            context = Context(context, context.namespace, first(self.frame.receiver, named))
        if function.holder and self.is_cpp:
            self.qualify(".this", "const" in function.identity.parameters[-1])
        if path.scopes and function.holder and function.holder.outline.kind != "class":
            name = function.identity.name
            declared = member(context.holder, CONSTRUCTOR if function.draft.outline.kind == "constructor" else name)
            self.site(EdgeKind.OVERRIDES, declared, path.token, name)
        return context

    def share_functions(self) -> None:
        """Offer each function to other files, now that it is known which are defined here, and in which branches."""
        defined = [each for variants in self.functions.values() for each in variants if each.is_defined]
        self.builder.conditional = bool(defined) and not any(each.is_usual for each in defined)
        for each in defined:
            if not each.holder and not each.is_internal:
                (_, name, _, _), outline = each.identity, each.draft.outline
                self.sites.append(
                    (EdgeKind.OVERRIDES, outline.slot, member(each.context.holder, name), outline.line, name)
                )
        for identity, variants in self.functions.items():
            function = max(variants, key=lambda each: each.is_usual)
            if len(variants) > 1:
                function.draft.field(BODY, static=True).declared.append(union(each.draft.expr for each in variants))
            if not identity.specialised:  # A specialisation is reached through its template.
                self._share(function)

    def _share(self, function: Function) -> None:
        draft, holder, (home, name, parameters, _) = function.draft, function.holder, function.identity
        is_stand_in = not function.is_usual and (is_standard(name, self.is_cpp) or (home, name) in self.offers)
        if not (holder or is_stand_in):
            self.builder.share(home, name, draft.expr)
        # A definition is looked for by the spelling of its parameters, and failing that by their types.
        loose = "<>" if function.is_template and not holder else ""
        endings = dict.fromkeys((f"({','.join(parameters)})" if parameters else "", loose))
        # A method's keys have its class's name, so that a base's definition is never taken for its own.
        start = DEFINED + (f"{holder.outline.name}.{name}" if holder else name)
        if not function.is_defined:
            if draft.outline.signature.replace(" ", "").endswith("=0"):
                del endings[loose]  # A pure method seldom has a body, and must not take an overload's.
            where = holder.receiver if holder else function.context.linked
            draft.field(BODY, static=True).declared.append(first(*(member(where, start + end) for end in endings)))
        elif not function.is_internal and not (holder and holder.outline.kind == "class"):
            for ending in endings:
                # What qualifies its name may be a class or a namespace.
                self.builder.share(home, DEFINED + name + ending, draft.expr)
                if holder:
                    holder.field(start + ending).declared.append(draft.expr)


def _is_cast(path: Path) -> bool:
    return path.token.type == "operator_cast"


def _add_method(holder: Draft, draft: Draft, returns: Expr, parameters: Parameters, converts: bool) -> None:
    name = draft.outline.name
    if draft.outline.kind == "constructor":
        name = CONSTRUCTOR
        if converts and parameters:
            holder.field(CONVERTED_FROM).declared.append(parameters[0][1])
    elif name == "operator->":
        holder.field(TARGET).declared.append(pointed_at(returns, TARGET))
    elif name == "operator*" and not parameters:
        holder.field(STARRED).declared.append(returns)
    elif name == "operator()":
        holder.field(CALL_MEMBER).declared.append(draft.expr)
    elif name.startswith("operator ") and converts:
        holder.field(CONVERTED).declared.append(returns)
    holder.field(name).declared.append(draft.expr)
